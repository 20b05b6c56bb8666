"""Hashes the inputs, and notices one that changes during the run: the rows would come from no one version of it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from convert.dataset.hashing import named_hash
from convert.errors import ConvertError
from convert.files import visible_files


class _Stamp(NamedTuple):
    size: int
    modified: int
    # Moves when a file is replaced by one of the same size and time, but also when only its attributes change.
    touched: int


class WatchedInput:
    """A file or a folder."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Taken first, so that they vouch for the hash too.
        self._stamps = {os.fspath(file): _stamp(file) for file in _files(path)}
        self.hash = named_hash(path)

    def require_unchanged(self) -> None:
        for name in self._changed():
            raise ConvertError(
                f"{name} changed while it was being read. Any previous output is unchanged. "
                "Run the same command again once nothing is writing to it."
            )

    def _changed(self) -> Iterator[str]:
        moved = {name: now for name, before in self._stamps.items() if (now := _stamp(Path(name))) != before}
        yield from (name for name, now in moved.items() if now[:2] != self._stamps[name][:2])
        if moved and named_hash(self._path) != self.hash:
            yield from moved
        self._stamps |= moved


def _files(path: Path) -> list[Path]:
    # People send a run's messages to a log in the folder that it reads.
    return [file for file in visible_files(path) if file.suffix not in (".log", ".out")] if path.is_dir() else [path]


def _stamp(file: Path) -> _Stamp:
    try:
        status = file.stat()
    except FileNotFoundError:
        return _Stamp(-1, 0, 0)
    return _Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
