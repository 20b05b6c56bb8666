"""Gives their cells back to tables whose columns only single spaces part: "Today Last year" over "Urea 30 55"."""

import re

from convert.layout.table_headings import is_table_heading, names_columns
from convert.layout.tables import is_row
from convert.text.durations import HOUR_OR_LONGER

# A column's name starts with a capital, or with the number of a time: "6 months ago".
_NAME_START = re.compile(rf" (?=[A-Z][a-z]|\d+ {HOUR_OR_LONGER}s? (?:ago|later|earlier))")
# The second number of "4 x 10" or "3 - 5" starts no new value, and nor does that of "t = 5".
_VALUE_START = re.compile(r"(?<! x)(?<![×–<>≤≥=-]) (?=(?:[<>≤≥] ?)?\d)")
_BRACKETS = re.compile(r"\([^()]*\)")
# A line of a wrapped paragraph starts in mid-sentence, or has the end of a clause.
_PROSE = re.compile(r"^[a-z]+ [a-z]|[a-z)][.,;](?: |$)")
_FEWEST_CELLS = 3


def with_spaced_tables(text: str) -> str:
    """A table is marked only if every row has one value for each name above it."""
    lines = text.split("\n")
    for top in range(len(lines) - 1):
        heading, row = lines[top : top + 2]
        if "|" in heading or len(_cells(row)) < _FEWEST_CELLS or _PROSE.search(heading):
            continue
        if names_columns(heading, row) or is_table_heading(heading, row):
            marked = _table(heading, lines[top + 1 :])
            lines[top : top + len(marked)] = marked
    return "\n".join(lines)


def _table(heading: str, below: list[str]) -> list[str]:
    names = _NAME_START.split(heading)
    rows = [["", *names]]
    for line, following in zip(below, [*below[1:], ""], strict=True):
        if is_row(line):
            rows.append(_cells(line))
        elif len(_cells(following)) == len(rows[0]) and is_table_heading(line, following):
            rows.append([line, *[""] * len(names)])
        else:
            break
    is_even = all(len(row) == len(rows[0]) for row in rows)
    return [f"| {' | '.join(row)} |" for row in rows] if is_even else []


def _cells(row: str) -> list[str]:
    masked = _BRACKETS.sub(lambda brackets: "x" * len(brackets[0]), row)
    gaps = [gap.start() for gap in _VALUE_START.finditer(masked)] if len(row) < 100 else []
    return [row[start + 1 : end] for start, end in zip([-1, *gaps], [*gaps, len(row)], strict=True)]
