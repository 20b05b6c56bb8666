"""report.html: one self-contained page of counts, charts and cases."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from convert.case import Case
from convert.reporting.report_cases import ReportedCase, Selection
from convert.reporting.report_figures import Figures
from convert.version import VERSION

if TYPE_CHECKING:
    from convert.auditing.findings import Finding


class Report:
    """Counts every case and keeps a bounded few. The page doesn't depend on the order in which they come."""

    def __init__(self) -> None:
        self._figures = Figures()
        self._selection = Selection()

    def add(self, case: Case, findings: Iterable["Finding"] = ()) -> None:
        entry = ReportedCase(case, tuple(findings))
        self._figures.add(entry)
        self._selection.add(entry)

    def write(self, path: Path, title: str, *, rejected: Mapping[str, int] | None = None) -> None:
        """`rejected` counts the rows that were left out, by reason."""
        from jinja2 import Environment, StrictUndefined

        environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        script = _asset("report.js")
        page = environment.from_string(_asset("report.html.j2")).render(
            title=title,
            version=VERSION,
            total=self._figures.cases,
            tiles=self._figures.tiles(rejected or {}),
            charts=self._figures.charts(rejected or {}),
            cases=self._selection.shown(),
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        path.write_bytes(page.encode(errors="replace"))


def _asset(name: str) -> str:
    return files("convert.reporting").joinpath(name).read_text(encoding="utf-8")
