"""The finished work of a run. A part is a stretch of one split's input rows: a shard per target, and its rejections.

A part gets its final name only when it is whole, so a later run can trust every part that it finds.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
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
from convert.dataset.rows import Kept, json_lines
from convert.settings import Target

Converted = Kept | Rejected

ROWS_PER_PART = 5_000
# The JSON that is held in memory per target before it becomes a Parquet row group.
ROW_GROUP_BYTES = 2_000_000


class Parts:
    def __init__(self, folder: Path, targets: Sequence[Target]) -> None:
        self._folder = folder
        self._targets = targets

    def finished(self) -> list[Path]:
        return list(takewhile(Path.is_dir, (self._folder / f"{number:05}" for number in count())))

    def write(self, outcomes: Iterable[Converted]) -> None:
        """Add parts after the finished ones."""
        numbers = count(len(self.finished()))
        unfinished = self._folder / "unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        for split, rest in groupby(outcomes, key=lambda outcome: outcome.split):
            for first in rest:
                self._write_part(unfinished, split, chain([first], islice(rest, ROWS_PER_PART - 1)))  # noqa: B031
                unfinished.rename(self._folder / f"{next(numbers):05}")

    def replay(self) -> Iterator[Converted]:
        """What the finished parts hold, so that a resumed run counts, hashes and reports it like the rest."""
        for part in self.finished():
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
        parts = self.finished()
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
        flush_to_disk(part)


class _Shard:
    """A Parquet file that exists once it has a row."""

    def __init__(self, path: Path, target: Target) -> None:
        self._path = path
        self._schema = arrow_schema(target)
        self._pending = bytearray()
        self._writer: pq.ParquetWriter | None = None

    def add(self, lines: bytes) -> None:
        self._pending += lines
        if len(self._pending) >= ROW_GROUP_BYTES:
            self.flush()

    def flush(self) -> None:
        if not self._pending:
            return
        # Arrow's JSON reader is several times quicker than its conversion of Python objects, which also imports pandas.
        table = arrow_json.read_json(
            pa.BufferReader(self._pending),
            arrow_json.ReadOptions(use_threads=False, block_size=len(self._pending)),
            arrow_json.ParseOptions(explicit_schema=self._schema, unexpected_field_behavior="error"),
        )
        if self._writer is None:
            self._path.parent.mkdir()
            self._writer = pq.ParquetWriter(self._path, self._schema, compression="zstd")
        self._writer.write_table(table)
        self._pending = bytearray()

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()


def flush_to_disk(folder: Path) -> None:
    """Before a rename publishes the files: else a power cut could leave them empty."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())


def _link(source: Path, destination: Path) -> None:
    """Linked rather than moved, so that a failure from here on loses no work."""
    try:
        destination.hardlink_to(source)
    except OSError:
        # FAT drives and some network shares have no hard links.
        shutil.copyfile(source, destination)
