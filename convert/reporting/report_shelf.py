"""The entries of the report's list. They wait on disk, so memory doesn't grow with their text."""

import heapq
import json
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO

Rank = tuple[float | str, ...]


@dataclass(frozen=True, slots=True)
class _Place:
    rank: Rank
    start: int
    size: int

    def __lt__(self, other: "_Place") -> bool:
        """The heap's first is the one to give up first."""
        return self.rank > other.rank


class Shelf:
    """Holds the lowest-ranked entries that fit both limits, whatever the order in which they come."""

    def __init__(self, most_entries: int, most_bytes: int) -> None:
        self._most_entries, self._most_bytes = most_entries, most_bytes
        self._places: list[_Place] = []
        self._bytes = 0
        self._given_up: Rank | None = None

    def __len__(self) -> int:
        return len(self._places)

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, _discard, file)
        return file

    def add(self, rank: Rank, view: Callable[[], object]) -> None:
        if self._given_up is not None and rank >= self._given_up:
            return
        line = json.dumps(view(), separators=(",", ":")).encode() + b"\n"
        heapq.heappush(self._places, _Place(rank, self._file.seek(0, 2), self._file.write(line)))
        self._bytes += len(line)
        while len(self._places) > self._most_entries or self._bytes > self._most_bytes:
            last = heapq.heappop(self._places)
            self._bytes -= last.size
            self._given_up = last.rank

    def lines(self) -> Iterator[bytes]:
        """Each entry as a line of JSON, by rank."""
        for place in sorted(self._places, key=lambda place: place.rank):
            self._file.seek(place.start)
            yield self._file.read(place.size)


def _discard(file: IO[bytes]) -> None:
    # Closing writes what is buffered. On a full disk that fails again, after the run has said so.
    with suppress(OSError):
        file.close()
