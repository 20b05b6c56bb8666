"""Reading a converted folder."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path, PureWindowsPath
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from convert.case import Case, Rejected
from convert.dataset.hashing import hash_file
from convert.dataset.manifest import FORMAT_VERSION, Manifest
from convert.dataset.rows import ROW_TYPES, case_of, fullest_target
from convert.errors import ConvertError, require_known_format
from convert.settings import Target

MANIFEST = "manifest.json"
CARD = "README.md"
REJECTED = "rejected.jsonl"
REPORT = "report.html"

_ROWS_IN_MEMORY = 128
_DAMAGE = (OSError, pa.ArrowException, UnicodeDecodeError)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder" if folder.exists() else "does not exist"
        raise ConvertError(f"{folder} {cause}. Name a folder that `convert SOURCE --to TARGET` wrote.")
    try:
        values = json.loads(path.read_bytes())
    except ValueError as error:
        raise ConvertError(f"{path} is not valid JSON ({error}). Convert the source again.") from error
    if not isinstance(values, dict) or values.get("tool") != "medconvert":
        raise ConvertError(f"{path} is another tool's. Name a folder that `convert SOURCE --to TARGET` wrote.")
    require_known_format(path, values.get("format_version"), FORMAT_VERSION)
    try:
        manifest = Manifest.model_validate(values)
    except ValidationError as error:
        raise ConvertError(f"{path} is damaged ({_first_problem(error)}). Convert the source again.") from error
    if not manifest.targets:
        raise ConvertError(f"{path} is damaged (it names no target). Convert the source again.")
    _require_inside(manifest, path)
    return manifest


def read_rows(folder: Path, target: Target, split: str | None = None) -> Iterator[dict[str, Any]]:
    """The rows of one target in their order: one split, or all of them."""
    tables = read_manifest(folder).targets
    if target not in tables:
        raise ConvertError(f"{folder} has no {target} target, only {', '.join(tables)}. Convert with --to {target}.")
    if split is not None and split not in tables[target]:
        raise ConvertError(f"{folder} has no split {split!r}. Its splits are: {', '.join(tables[target]) or 'none'}.")
    shards = (path for name, table in tables[target].items() if split in (None, name) for path in table.files)
    return read_shards(folder / path for path in shards)


def read_cases(folder: Path, split: str | None = None) -> Iterator[Case]:
    """Each case once, with all of its facts, from the fullest target that the folder has."""
    targets = read_manifest(folder).targets
    target = fullest_target(targets)
    for name in targets[target] if split is None else [split]:
        for _, rows in groupby(read_rows(folder, target, name), key=itemgetter(ROW_TYPES[target].case_column)):
            row = next(rows)
            try:
                yield case_of(row, target, name)
            except ValidationError as error:
                raise damaged_row(folder, row["id"], error) from error


def damaged_row(folder: Path, row_id: str, error: ValidationError) -> ConvertError:
    return ConvertError(f"{folder}, case {row_id}: the row is damaged ({_first_problem(error)}). Convert it again.")


def read_shards(paths: Iterable[Path], columns: list[str] | None = None) -> Iterator[dict[str, Any]]:
    for path in paths:
        try:
            with pq.ParquetFile(path, pre_buffer=False, page_checksum_verification=True) as shard:
                for batch in shard.iter_batches(_ROWS_IN_MEMORY, columns=columns, use_threads=False):
                    yield from batch.to_pylist()
        except _DAMAGE as error:
            raise ConvertError(f"{path} can't be read ({error}). Convert or download the folder again.") from error


def read_rejected(path: Path) -> Iterator[Rejected]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                values = json.loads(line)
                yield Rejected(**{name: values[name] for name in Rejected.__dataclass_fields__ if name in values})
            except (ValueError, TypeError) as error:
                raise ConvertError(
                    f"{path}, line {number} is damaged. Convert or download the folder again."
                ) from error


def check_files(folder: Path) -> list[str]:
    """How the folder's data files differ from its manifest, one sentence each; empty if they don't."""
    files = read_manifest(folder).files
    problems = []
    for name, recorded in files.items():
        if not (folder / name).is_file():
            problems.append(f"{name} is missing.")
        elif hash_file(folder / name) != recorded:
            problems.append(f"{name} has changed since it was written.")
    shards = (path.relative_to(folder).as_posix() for name in ROW_TYPES for path in folder.glob(f"{name}/*.parquet"))
    return problems + [f"{name} is not in the manifest." for name in sorted(shards) if name not in files]


def _require_inside(manifest: Manifest, path: Path) -> None:
    """A manifest may come from a stranger, and must not make us read or upload files outside its folder."""
    shards = [name for tables in manifest.targets.values() for table in tables.values() for name in table.files]
    for name in (*manifest.files, *shards):
        if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
            raise ConvertError(f"{path} names {name!r}, which is outside its folder. Convert the source again.")


def _first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"


def choose_split(folder: Path, split: str | None) -> str:
    """The named split, or the only one, or else `test`."""
    splits = [name for name, counts in read_manifest(folder).splits.items() if counts.kept]
    chosen = split or (splits[0] if len(splits) == 1 else "test")
    if chosen not in splits:
        remedy = f"Choose one with --split: {', '.join(splits)}." if splits else "It holds no cases."
        raise ConvertError(f"{folder} has no split {chosen!r}. {remedy}")
    return chosen


def read_schema(shard: Path) -> pa.Schema:
    try:
        return pq.read_schema(shard)
    except _DAMAGE as error:
        raise ConvertError(f"{shard} can't be read ({error}). Convert or download the folder again.") from error
