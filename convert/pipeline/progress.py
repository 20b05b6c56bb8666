"""Progress on standard error: a bar in a terminal, and in a log a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice

from convert.errors import ConvertError
from convert.sources.files.tables import is_data_file, read_table
from convert.sources.stream import OpenedSource

SECONDS_PER_REDRAW = 0.2
SECONDS_PER_LOG_LINE = 30.0


@contextmanager
def progress_meter(
    shown: bool, count_rows: Callable[[], int | None], label: str = "Converting"
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the number of rows done."""
    if not shown:
        yield lambda _: None
    elif sys.stderr.isatty():
        with _bar(label, count_rows()) as draw:
            yield _at_most_every(SECONDS_PER_REDRAW, draw)
    else:
        yield _at_most_every(SECONDS_PER_LOG_LINE, lambda rows: print(f"{rows:,} rows done", file=sys.stderr))


def expected_rows(source: OpenedSource) -> int | None:
    """The length of the bar, where the input is a table. Counting its rows takes a hundredth of converting them."""
    if not all(file.path.is_file() and is_data_file(file.path.name) for file in source.files):
        return None
    splits = (files for _, files in groupby(source.files, key=lambda file: file.split))
    tables = ((row for file in files for row in read_table(file.path, source.settings)) for files in splits)
    try:
        return sum(1 for rows in tables for _ in islice(rows, source.limit))
    except ConvertError:
        # The source's own reader says what is wrong, if anything is.
        return None


@contextmanager
def _bar(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), "rows", TimeElapsedColumn(), TimeRemainingColumn())
    # No refresh thread: a worker forked while it held the terminal's lock would inherit the lock held.
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda rows: bar.update(task, completed=rows, refresh=True)


def _at_most_every(seconds: float, show: Callable[[int], None]) -> Callable[[int], None]:
    last = time.monotonic()

    def update(rows: int) -> None:
        nonlocal last
        if time.monotonic() - last >= seconds:
            show(rows)
            last = time.monotonic()

    return update
