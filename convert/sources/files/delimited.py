"""Lines of CSV, whatever the separator."""

import csv
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from convert.sources.files.grids import HEAD_LINES, GridLine, known_names

_SEPARATORS = ",\t;|"
_HEAD_TEXT_LINES = 400


def delimited_lines(file: TextIO, mapped: Collection[str]) -> Iterator[GridLine]:
    # The default of 128 KB would make a long cell a parsing fault, where it should meet our own limit.
    csv.field_size_limit(2**31 - 1)
    head = list(islice(file, _HEAD_TEXT_LINES))
    separator = max(_SEPARATORS, key=lambda separator: _fit(head, separator, mapped))
    return _parse(chain(head, file), separator)


def _fit(head: list[str], separator: str, mapped: Collection[str]) -> tuple[int, int]:
    """csv.Sniffer counts characters, and so takes the commas of a vignette for separators."""
    grid = [cells for _, cells in islice(_parse(head, separator), HEAD_LINES) if isinstance(cells, list) and any(cells)]
    known = max((known_names(cells, mapped) for cells in grid), default=0)
    widths = Counter(len(cells) for cells in grid if len(cells) > 1 or known)
    return known, max(widths.values(), default=0)


def _parse(lines: Iterable[str], separator: str) -> Iterator[GridLine]:
    numbered = enumerate(lines, 1)
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def next_line() -> str | None:
        line = again.popleft() if again else next(numbered, None)
        if line is None:
            return None
        taken.append(line)
        return line[1]

    while True:
        taken.clear()
        reader = csv.reader(iter(next_line, None), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            # An open quote swallows the lines below it; they get another chance as rows of their own.
            again.extendleft(reversed(taken[1:]))
            remedy = 'Close it, and write a quote inside a quoted cell as "".'
            yield f"line {taken[0][0]}", f"a quote is left open or stands in the wrong place. {remedy}"
        else:
            if not taken[0][1].startswith("```"):
                yield f"line {taken[0][0]}", cells
