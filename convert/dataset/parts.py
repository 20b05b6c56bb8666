"""The finished work of a run. A part is a stretch of one split's input rows: a shard per target, and its rejections.

A part gets its final name only when it is whole, with a seal that shows whether it still is.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from itertools import chain, count, groupby, islice, takewhile
from pathlib import Path

import pyarrow as pa
import pyarrow.json as arrow_json
import pyarrow.parquet as pq

from convert.case import Rejected
from convert.dataset.columns import arrow_schema
from convert.dataset.folder import REJECTED, read_rejected, read_shards
from convert.dataset.hashing import hash_folder
from convert.dataset.rows import Kept, json_lines
from convert.errors import ConvertError
from convert.settings import Target

Converted = Kept | Rejected

ROWS_PER_PART = 5_000
# The JSON that is held in memory per target before it becomes a Parquet row group.
ROW_GROUP_BYTES = 2_000_000
# Arrow's JSON reader refuses a line of over a million bytes.
_LONGEST_FOR_ARROW = 900_000
# Hidden, so that the hash in it doesn't cover itself.
_SEAL = ".seal"
_log = logging.getLogger(__name__)


class Parts:
    def __init__(self, folder: Path, targets: Sequence[Target], vouch: Callable[[], None]) -> None:
        """Takes over the sound parts that the folder has. `vouch` raises if a new part's rows can't be trusted."""
        self._folder = folder
        self._targets = targets
        self._vouch = vouch
        self.finished = list(takewhile(_is_sound, map(self._part, count())))
        # A run can only go on from where it stopped, so the parts after a damaged one go with it.
        others = [path for path in folder.glob("*") if path not in self.finished]
        if any(path.name.isdecimal() for path in others):
            _log.warning("Some of the work that an earlier run saved is damaged, and is done again.")
        for path in others:
            remove(path)

    def write(self, outcomes: Iterable[Converted]) -> None:
        """Add parts after the finished ones."""
        unfinished = self._folder / "unfinished"
        for split, rest in groupby(outcomes, key=lambda outcome: outcome.split):
            for first in rest:
                part = self._part(len(self.finished))
                self._write_part(unfinished, split, chain([first], islice(rest, ROWS_PER_PART - 1)))  # noqa: B031
                self._vouch()
                (unfinished / _SEAL).write_bytes(_seal(unfinished, part.name))
                flush_to_disk(unfinished)
                self.finished.append(unfinished.rename(part))

    def replay(self) -> Iterator[Converted]:
        """What the finished parts hold, so that a resumed run counts, hashes and reports it like the rest."""
        for part in self.finished:
            yield from read_rejected(part / REJECTED)
            for shard in (part / self._targets[0]).glob("*.parquet"):
                cases = (
                    groupby(read_shards([part / target / shard.name]), key=lambda row: row.get("case_id", row["id"]))
                    for target in self._targets
                )
                for groups in zip(*cases, strict=True):
                    lines = (json_lines(rows) for _, rows in groups)
                    yield Kept(shard.stem, dict(zip(self._targets, lines, strict=True)))

    def assemble(self, folder: Path) -> dict[tuple[Target, str], list[str]]:
        """Lay the parts out as a data set. Returns the shards' paths by target and split."""
        parts = self.finished
        if not all(map(_is_sound, parts)):
            raise ConvertError(
                f"The work saved in {self._folder.parent} was damaged during the run. Any previous output is "
                "unchanged. Run the same command again to redo what is damaged."
            )
        with (folder / REJECTED).open("wb") as rejected:
            for part in parts:
                rejected.write((part / REJECTED).read_bytes())
        shards: dict[tuple[Target, str], list[Path]] = {}
        for target in self._targets:
            for shard in (shard for part in parts for shard in (part / target).glob("*.parquet")):
                shards.setdefault((target, shard.stem), []).append(shard)
        names: dict[tuple[Target, str], list[str]] = {key: [] for key in shards}
        for (target, split), paths in shards.items():
            (folder / target).mkdir(exist_ok=True)
            for number, path in enumerate(paths):
                name = f"{target}/{split}-{number:05}-of-{len(paths):05}.parquet"
                _link(path, folder / name)
                names[target, split].append(name)
        return names

    def _part(self, number: int) -> Path:
        return self._folder / f"{number:05}"

    def _write_part(self, part: Path, split: str, outcomes: Iterable[Converted]) -> None:
        part.mkdir(parents=True)
        with ExitStack() as stack:
            # A broken row's message may quote a lone surrogate, whose escape is valid JSON.
            rejected = stack.enter_context((part / REJECTED).open("w", encoding="utf-8", errors="backslashreplace"))
            shards = {
                target: stack.enter_context(closing(_Shard(part / target / f"{split}.parquet", target)))
                for target in self._targets
            }
            for outcome in outcomes:
                if isinstance(outcome, Rejected):
                    rejected.write(json.dumps(asdict(outcome), ensure_ascii=False) + "\n")
                else:
                    for target, lines in outcome.lines.items():
                        shards[target].add(lines)
            for shard in shards.values():
                shard.flush()


def _seal(folder: Path, name: str) -> bytes:
    return f"{name} {hash_folder(folder).sha256}".encode()


def _is_sound(part: Path) -> bool:
    try:
        return (part / _SEAL).read_bytes() == _seal(part, part.name)
    except OSError:
        return False


class _Shard:
    """A Parquet file that exists once it has a row."""

    def __init__(self, path: Path, target: Target) -> None:
        self._path = path
        self._schema = arrow_schema(target)
        self._pending = bytearray()
        self._has_long_row = False
        self._writer: pq.ParquetWriter | None = None

    def add(self, lines: bytes) -> None:
        self._pending += lines
        self._has_long_row |= len(lines) > _LONGEST_FOR_ARROW
        if len(self._pending) >= ROW_GROUP_BYTES:
            self.flush()

    def flush(self) -> None:
        if not self._pending:
            return
        if self._writer is None:
            self._path.parent.mkdir()
            self._writer = pq.ParquetWriter(self._path, self._schema, compression="zstd", write_page_checksum=True)
        self._writer.write_table(self._table())
        self._pending, self._has_long_row = bytearray(), False

    def _table(self) -> pa.Table:
        if self._has_long_row:
            return pa.Table.from_pylist(list(map(json.loads, self._pending.splitlines())), self._schema)
        # Arrow's JSON reader is several times quicker than its conversion of Python objects, which also imports pandas.
        return arrow_json.read_json(
            pa.BufferReader(self._pending),
            arrow_json.ReadOptions(use_threads=False, block_size=len(self._pending)),
            arrow_json.ParseOptions(explicit_schema=self._schema, unexpected_field_behavior="error"),
        )

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()


def flush_to_disk(folder: Path) -> None:
    """Before a rename publishes the files: else a power cut could leave them empty."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()


def _link(source: Path, destination: Path) -> None:
    """Linked rather than moved, so that a failure from here on loses no work."""
    try:
        destination.hardlink_to(source)
    except OSError:
        # FAT drives and some network shares have no hard links.
        shutil.copyfile(source, destination)
