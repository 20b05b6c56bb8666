"""Lines of CSV, whatever the separator."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import TextIO

from convert.sources.fields.columns import is_usual_name, names_case
from convert.sources.fields.contents import opens_case
from convert.sources.files.grids import HEAD_LINES, GridLine, known_names
from convert.sources.files.rows import plain_name

_SEPARATORS = ",\t;|"
_HEAD_TEXT_LINES = 400
_ANKI_NOTE = re.compile(r"#(separator|html|tags|columns|notetype|deck|(?:guid|notetype|deck|tags) column):(.*)")
_ANKI_SEPARATORS = {"comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}


def delimited_lines(file: TextIO, mapped: Collection[str]) -> Iterator[GridLine]:
    # The default of 128 KB would make a long cell a parsing fault, where it should meet our own limit.
    csv.field_size_limit(2**31 - 1)
    head = list(islice(file, _HEAD_TEXT_LINES))
    if notes := [note for line in takewhile(_ANKI_NOTE.match, head) if (note := _ANKI_NOTE.match(line))]:
        return _anki_lines({note[1]: note[2] for note in notes}, chain(["\n"] * len(notes), head[len(notes) :], file))
    separator = max(_SEPARATORS, key=lambda separator: _fit(head, separator, mapped))
    return _parse(chain(head, file), separator)


def _anki_lines(notes: dict[str, str], text: Iterable[str]) -> Iterator[GridLine]:
    """Anki has notes in place of a header. Of the columns that they don't name, the first two are a card's sides."""
    named = notes.get("separator", "\t")
    separator = _ANKI_SEPARATORS.get(named.lower(), named if len(named) == 1 else "\t")
    lines = (line for line in _parse(text, separator) if line[1])
    head = list(islice(lines, HEAD_LINES))
    roles = {place: note.split()[0].replace("guid", "id") for note, place in notes.items() if note.endswith(" column")}
    sides = iter(["vignette", "answer"])
    width = max((len(cells) for _, cells in head if isinstance(cells, list)), default=0)
    header = [roles.get(str(place)) or next(sides, f"#{place}") for place in range(1, width + 1)]
    return chain([("line 1", header)], head, lines)


def is_table(head: str, mapped: Collection[str]) -> bool:
    """Whether the start of a .txt or .md file is that of a table, as against prose that has commas."""
    lines = head.strip().splitlines(keepends=True)
    if not lines or _ANKI_NOTE.match(lines[0]):
        return bool(lines)
    for separator in _SEPARATORS:
        grid = [cells for _, cells in islice(_parse(lines, separator), HEAD_LINES) if isinstance(cells, list)]
        grid = [cells for cells in grid if any(cells)]
        width, count = max(Counter(map(len, grid)).items(), key=lambda pair: pair[::-1], default=(0, 0))
        rows = [cells for cells in grid if len(cells) == width]
        if width > 1 and count * 2 >= len(grid) and _has_columns(rows, separator, mapped):
            return True
    # One column: its name, then a case on each line.
    first, *rest = filter(None, map(str.strip, lines))
    is_named = plain_name(first) in mapped or (first[0] != "#" and is_usual_name(first, "vignette", "question"))
    cases = sum(line[0] == '"' or line[-1] == "?" or opens_case(line) for line in rest)
    return is_named and bool(rest) and cases * 4 >= len(rest) * 3


def _has_columns(rows: list[list[str]], separator: str, mapped: Collection[str]) -> bool:
    is_header = len(rows) > 1 and all(len(cell.split()) < 5 and not cell.endswith((".", "?")) for cell in rows[0])
    if any(plain_name(cell) in mapped or (is_header and names_case(cell) and cell.count(":") == 0) for cell in rows[0]):
        return any(len(cell) > 40 or opens_case(cell) for cells in rows for cell in cells)
    # Under a header of unknown names, or none, each row has to hold a case of its own.
    cases = rows[is_header:]
    is_keyed = all(len(cells) > 3 and len(cells[-1]) == 1 for cells in cases)
    return is_keyed or ((is_header or separator == "\t") and all(any(map(opens_case, cells)) for cells in cases))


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
        # A quote that is still open here would run into the same fault as the one that swallowed this line.
        if taken and again:
            return None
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
