"""Fills the template of a self-contained page, which has its style and its script within it."""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files


def asset(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


def filled_page(package: str, name: str, script: str, /, **values: object) -> Iterator[str]:
    """Pieces of the package's NAME.html.j2 with NAME.css. Values are escaped, and only `script` may run."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = "{:,}".format
    return environment.from_string(asset(package, f"{name}.html.j2")).generate(
        values,
        style=asset(package, f"{name}.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
