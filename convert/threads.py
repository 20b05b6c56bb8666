"""Running a function over a stream in threads."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def bounded_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int, window: int, *, in_order: bool = True
) -> Generator[Result]:
    """Like `Executor.map`, but it reads at most `window` items ahead, where that would read them all first."""
    pool = ThreadPoolExecutor(threads, thread_name_prefix="case")
    pending: deque[Future[Result]] = deque()

    def next_result() -> Result:
        future = pending[0] if in_order else next(as_completed(pending))
        pending.remove(future)
        return future.result()

    try:
        for item in items:
            pending.append(pool.submit(function, item))
            while pending and (len(pending) >= window or pending[0].done()):
                yield next_result()
        while pending:
            yield next_result()
    finally:
        # Threads that still wait end when the caller closes the client, or kills the workers.
        pool.shutdown(wait=False, cancel_futures=True)


def map_in_threads(function: Callable[[Item], Result], items: Iterable[Item], concurrency: int) -> Generator[Result]:
    """For a function that mostly waits for a model, which has room for `concurrency` requests."""
    # Twice the threads, so that a case is ready whenever a request ends. With the long window, the others go on
    # while one slow reply holds up the output.
    return bounded_map(function, items, threads=2 * concurrency, window=32 * concurrency)
