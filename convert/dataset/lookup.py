"""Finds one case in a converted folder."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from convert.case import Case
from convert.dataset.folder import REJECTED, REPORT, read_manifest, read_rejected, read_shards
from convert.dataset.manifest import Table
from convert.dataset.rows import ROW_TYPES, case_of, fullest_target
from convert.errors import ConvertError
from convert.settings import Target

_IDS_LISTED = 5


class Found(NamedTuple):
    # Its first row in the fullest target, as stored.
    row: dict[str, Any]
    case: Case


class _Entry(NamedTuple):
    id: str
    source_id: str
    split: str
    shard: Path
    row: int


def find_case(folder: Path, typed: str) -> Found:
    """By its id, else by the source's id for it, else by the start of its id, with or without the source's name."""
    manifest = read_manifest(folder)
    target = fullest_target(manifest.targets)
    wanted = typed.strip().rsplit("@", 1)[0]
    starts = (wanted, *(f"{name}-{wanted}" for name in manifest.sources or [manifest.source.name]))
    by_source: dict[str, _Entry] = {}
    by_start: dict[str, _Entry] = {}
    examples: list[str] = []
    for entry in _entries(folder, target, manifest.targets[target]):
        if len(examples) < _IDS_LISTED and entry.id not in examples:
            examples.append(entry.id)
        if entry.id in (wanted, typed):
            return _read(entry, target)
        if entry.source_id == wanted:
            by_source[entry.id] = entry
        # A short number is a row's, even if that row was rejected.
        elif entry.id.startswith(starts) and not (wanted.isdecimal() and len(wanted) < 8):
            by_start[entry.id] = entry
    _refuse_rejected(folder, wanted)
    found = list((by_source or by_start).values())
    if not found:
        first = f" Its first ids are {', '.join(examples)}; {REPORT} lists more." if examples else ""
        raise ConvertError(f"{folder} has no case {typed!r}.{first}")
    if len(found) > 1:
        listed = ", ".join(f"{entry.id} ({entry.split})" for entry in found[:_IDS_LISTED])
        raise ConvertError(f"{typed!r} fits {len(found):,} cases in {folder}. Give a whole id, such as {listed}.")
    return _read(found[0], target)


def _entries(folder: Path, target: Target, tables: dict[str, Table]) -> Iterator[_Entry]:
    column = ROW_TYPES[target].case_column
    for split, table in tables.items():
        for shard in (folder / name for name in table.files):
            for number, row in enumerate(read_shards([shard], [column, "source_id"])):
                yield _Entry(row[column], row["source_id"], split, shard, number)


def _read(entry: _Entry, target: Target) -> Found:
    row = next(islice(read_shards([entry.shard]), entry.row, None))
    return Found(row, case_of(row, target, entry.split))


def _refuse_rejected(folder: Path, case_id: str) -> None:
    for rejected in read_rejected(folder / REJECTED) if (folder / REJECTED).is_file() else ():
        if rejected.id == case_id:
            raise ConvertError(f"{case_id} was rejected ({rejected.reason}): {rejected.message}")
