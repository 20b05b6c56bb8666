"""Sources that other packages add. They hand over a spec and plain mappings, and see none of our classes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.fields.table_reader import TableReader
from convert.sources.files.rows import BrokenRow, InputRow
from convert.sources.files.tables import rows_from
from convert.sources.source import Source
from convert.sources.spec import load_spec, parse_spec, source_from

GROUP = "medconvert.sources"


def plugin_entries() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)}


def plugin_source(entry: EntryPoint) -> Source:
    """The entry point names the path of a spec, or a spec as a mapping, which may add a `rows` function."""
    place = f"The source {entry.name} ({entry.value})"
    try:
        given = entry.load()
    except Exception as error:
        raise ConvertError(f"{place} cannot be loaded: {error!r}. Reinstall or update its package.") from error
    if isinstance(given, str | Path):
        return source_from(load_spec(Path(given)), Path(given).parent)
    if not isinstance(given, Mapping):
        raise ConvertError(f"{place} is neither a mapping nor the path of a spec. Update its package.")
    content = {"name": entry.name, **given}
    rows = content.pop("rows", None)
    source = source_from(parse_spec(content, place), Path())
    if rows is None:
        return source
    return replace(source, read=TableReader(source.info.name, own_data=True, table=partial(_rows, rows, place)))


def _rows(
    read: Callable[[Path], Iterable[object]], place: str, path: Path, _settings: SourceSettings
) -> Iterator[InputRow | BrokenRow]:
    try:
        records = (
            (f"record {count}", dict(values) if isinstance(values, Mapping) else "the plug-in gave no mapping for it.")
            for count, values in enumerate(read(path), 1)
        )
        yield from rows_from(records, path.name)
    except Exception as error:
        raise ConvertError(
            f"{place} failed on {path.name}: {error!r}. Check the file, or update its package."
        ) from error
