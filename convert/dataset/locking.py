"""Keeps two runs from writing one folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from convert.errors import ConvertError


@contextmanager
def holding(out: Path, lock_file: Path) -> Iterator[None]:
    """Holds `out` against other runs, and leaves no file behind. The system frees the lock however the process ends."""
    lock = FileLock(lock_file)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise ConvertError(f"Another run is writing {out}. Wait for it to end, or name another --out.") from None
    except OSError as error:
        raise ConvertError(f"Cannot write in {lock_file.parent} ({error.strerror}). Name another --out.") from error
    try:
        yield
    finally:
        # While it is still held: filelock then sees to it that nobody else holds the deleted file. Windows refuses,
        # and there filelock deletes it on release.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()
