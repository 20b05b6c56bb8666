"""Ends the Ray that a run started if the run is killed. Left alone, Ray's agents go on waiting for their head."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil


def descendants() -> set[int]:
    return {process.pid for process in psutil.Process().children(recursive=True)}


@contextmanager
def watching(processes: set[int], home: str) -> Iterator[None]:
    """If this process dies within the block, another kills these processes and deletes the folder `home`."""
    command = [sys.executable, "-P", __file__, home, *map(str, processes)]
    # In a session of its own, out of reach of a signal to all of the terminal's processes.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as watchdog:
        try:
            yield
        finally:
            watchdog.kill()


def _watch(home: str, *ids: str) -> None:
    # Looked up now, so that psutil can tell if the system has given an id to another process since.
    processes = []
    for pid in ids:
        with suppress(psutil.Error):
            processes.append(psutil.Process(int(pid)))
    # The pipe closes however the run ends.
    sys.stdin.read()
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    shutil.rmtree(home, ignore_errors=True)


if __name__ == "__main__":
    _watch(*sys.argv[1:])
