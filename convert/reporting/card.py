"""The dataset card, README.md: a template in cards/ filled from the manifest and the rows."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template, TemplateError, TemplateSyntaxError

from convert.dataset.folder import CARD
from convert.dataset.lineage import conversions_of, deriving_steps, distinct_sources, rebuilding_commands
from convert.dataset.manifest import Manifest
from convert.dataset.releases import Release
from convert.dataset.rows import ROW_TYPES, Row
from convert.errors import ConvertError
from convert.licenses import authors_requests, terms_of
from convert.reporting import markdown
from convert.reporting.card_metadata import default_target, title_of, with_metadata
from convert.reporting.card_samples import credited_articles, example_case
from convert.reporting.meanings import FLAGS

# The part of a card that publishing rewrites. The rest may have been edited by hand, and is left as it is.
_LOADING = re.compile(r"^<!-- medconvert:load -->$.*?^<!-- /medconvert:load -->$", re.DOTALL | re.MULTILINE)


def load_template(path: Path | None) -> Template:
    if path is None:
        return _environment().get_template("card.md.j2")
    try:
        return _environment().from_string(read_card(path))
    except TemplateSyntaxError as error:
        raise ConvertError(f"{path}, line {error.lineno}: {error.message} Correct the Jinja template.") from error


def read_card(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ConvertError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise ConvertError(f"{path} can't be read: {error.strerror}. Check the path.") from error


def render_card(manifest: Manifest, folder: Path, *, template: Path | None = None) -> str:
    """The card of a folder whose shards are in place."""
    articles, more_articles = credited_articles(manifest, folder)
    conversions = conversions_of(manifest)
    requests = authors_requests(distinct_sources(conversions))
    common = Row.model_fields
    row_types = {target: ROW_TYPES[target] for target in manifest.targets}
    context = {
        "manifest": manifest,
        "source": manifest.source,
        "conversions": conversions,
        "sources": distinct_sources(conversions),
        "commands": rebuilding_commands(manifest),
        "steps": deriving_steps(manifest),
        "title": title_of(manifest),
        "example": None if requests else example_case(manifest, folder),
        "authors_requests": requests,
        "articles": articles,
        "more_articles": more_articles,
        "licenses": {name: terms_of(name) for name in manifest.licenses},
        "row_types": row_types,
        "common_columns": {name: field.description for name, field in common.items()},
        "added_columns": {
            target: {
                name: field.description or "" for name, field in row_type.model_fields.items() if name not in common
            }
            for target, row_type in row_types.items()
        },
        "load_call": load_call(manifest, "path/to/this/folder"),
        "releases": (),
    }
    try:
        card = load_template(template).render(context)
    except (TemplateError, TypeError, ValueError) as error:
        raise ConvertError(f"{template}: {error}. A card template may use: {', '.join(context)}.") from error
    return with_metadata(card, manifest, folder, str(template))


def card_for_release(card: str, manifest: Manifest, folder: Path, repo_id: str, releases: Sequence[Release]) -> str:
    """The same card, saying how to load the last of `releases` from the Hub and what each version changed."""
    call = load_call(manifest, repo_id, f"v{releases[-1].version}")
    section = _environment().get_template("load.md.j2").render(load_call=call, releases=releases)
    card, replaced = _LOADING.subn(lambda _: section.strip(), card, count=1)
    return with_metadata(card if replaced else f"{card.rstrip()}\n\n{section}", manifest, folder, CARD)


def load_call(manifest: Manifest, place: str, revision: str | None = None) -> str:
    target = default_target(manifest)
    splits = manifest.targets[target]
    split = "test" if "test" in splits else next(iter(splits), "test")
    pinned = f', revision="{revision}"' if revision else ""
    return f'load_dataset({json.dumps(place, ensure_ascii=False)}, "{target}", split="{split}"{pinned})'


def local_load_call(manifest: Manifest, folder: Path) -> str:
    # `datasets` takes a bare name such as "csv" or "text" for one of its own loaders.
    return load_call(manifest, folder.as_posix() if len(folder.parts) > 1 else f"./{folder}")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("convert.cards", ""),
        undefined=StrictUndefined,
        finalize=markdown.escape,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["meanings"] = FLAGS
    environment.filters.update(
        code=markdown.code,
        code_list=markdown.code_list,
        code_block=markdown.code_block,
        link=markdown.link,
        markdown=markdown.Markdown,
        number="{:,}".format,
        percent=_percent,
    )
    return environment


def _percent(share: float) -> str:
    """100% is a claim that nothing is missing, so nothing less rounds up to it."""
    return f"{min(share, 0.9999) if share < 1 else share:.2%}"
