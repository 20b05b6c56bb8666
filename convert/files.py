"""Paths as callers give them, and writing a file so that no failure leaves half of it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

AnyPath = str | os.PathLike[str]


def listed(given: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def local_paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(path).expanduser() for path in listed(given)]


def visible_files(folder: Path) -> list[Path]:
    """All files below the folder, in order, but for hidden ones and Python's caches."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts)
    )


def is_one_of(path: Path, files: Iterable[Path]) -> bool:
    """Whether writing to `path` would overwrite one of the files, under whatever name."""
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which takes the place of `path` if the block ends well, and is deleted if not."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Random, because processes on several machines may write the same file at once.
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
