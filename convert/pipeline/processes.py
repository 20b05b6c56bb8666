"""Worker processes that may die, or be killed, at any moment.

The standard library's pools share one pipe among their workers, and hang for good if a worker dies halfway through
writing to it. Here each has its own.
"""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, TypeVar

from convert.errors import ConvertError

Item = TypeVar("Item")
Result = TypeVar("Result")

# A forked worker inherits the loaded libraries and starts at once. On other systems forking is unsafe.
FORKS = sys.platform == "linux"


@contextmanager
def in_workers(function: Callable[[Item], Result], count: int) -> Iterator[Callable[[Item], Result]]:
    """Yields a stand-in for `function` that any thread may call, and that runs it in the next idle worker."""
    context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
    idle: SimpleQueue[Connection] = SimpleQueue()
    workers = []

    def call(item: Item) -> Result:
        pipe = idle.get()
        try:
            pipe.send(item)
            result: Result | Exception = pipe.recv()
        except (EOFError, OSError) as error:
            raise _died() from error
        finally:
            idle.put(pipe)
        if isinstance(result, Exception):
            raise result
        return result

    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_serve, args=(function, theirs), daemon=True)
            worker.start()
            workers.append(worker)
            theirs.close()
            idle.put(ours)
        yield call
    finally:
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()


def _serve(function: Callable[[Item], Result], pipe: Connection) -> None:
    # Ctrl-C reaches every process of the terminal; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Else the collector would walk, and so copy, all the memory shared with the parent.
    gc.freeze()
    collect_garbage_rarely()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_result_or_error(function, pipe.recv()))


def _result_or_error(function: Callable[[Item], Result], item: Item) -> Result | Exception:
    try:
        return function(item)
    except Exception as error:
        error.add_note(f"In a worker: {traceback.format_exc()}")
        return error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _died() -> ConvertError:
    unguarded = "" if FORKS else ' A script must call build_dataset under `if __name__ == "__main__":`.'
    return ConvertError(
        "A worker process died; the system may have killed it for want of memory. Any previous output is unchanged. "
        f"Run the same command again to resume, if need be with fewer --jobs.{unguarded}"
    )


def collect_garbage_rarely() -> None:
    """Libraries and stages make many small objects and few cycles. Call it only in a process that we started."""
    gc.set_threshold(200_000, 20, 100)
    # Else Python would walk all of the libraries' objects on its way out, which takes up to a third of a second.
    atexit.register(gc.freeze)
