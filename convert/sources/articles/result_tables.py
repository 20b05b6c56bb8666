"""Turns a table of a patient's results into lines that each stand alone."""

import re

from convert.sources.articles.document import CITATION
from convert.text.lexicon import any_of, cues

_RESULTS = re.compile(rf"\b{any_of(cues('sources/articles/subjects', 'results_table'))}\b", re.IGNORECASE)
_OTHER = re.compile(rf"\b{any_of(cues('sources/articles/subjects', 'other_table'))}\b", re.IGNORECASE)
_RANGE = re.compile(r"^(?:ref|normal|range|expected)", re.IGNORECASE)
_UNIT = re.compile(r"^units?$", re.IGNORECASE)
_PLAIN_VALUE = re.compile(
    r"^(?:(?:the |our )?patient['’]?s?|test|lab|observed|measured|values?|results?|findings?| )*$"
)
_EMPTY = frozenset({"", "-", "–", "—", "/", "na", "n/a", "nd"})


def result_lines(caption: str, grid: list[list[str]], head_rows: int) -> tuple[str, ...]:
    """A line for each value, as in "Sodium (day 2): 122 mmol/L (reference range 135-145)". None for other tables."""
    if not grid or len(grid[0]) < 2:
        return ()
    if not head_rows and not any(character.isdigit() for cell in grid[0][1:] for character in cell):
        head_rows = 1
    columns = [" ".join(dict.fromkeys(filter(None, column[:head_rows]))) for column in zip(*grid, strict=True)]
    description = " | ".join([caption, *columns])
    rows = grid[head_rows:]
    cites = sum(CITATION in "".join(row) for row in rows)
    if not _RESULTS.search(description) or _OTHER.search(description) or cites > 1:
        return ()
    # A wide table may be two narrow ones side by side.
    starts = [0, *(index for index, name in enumerate(columns) if index > 1 and name and name == columns[0])]
    parts = [slice(start, end) for start, end in zip(starts, [*starts[1:], len(columns)], strict=True)]
    return tuple(
        line.replace(CITATION, "") for part in parts for line in _lines(columns[part], [r[part] for r in rows])
    )


def _lines(columns: list[str], rows: list[list[str]]) -> list[str]:
    lines: list[str] = []
    group = ""
    for row in rows:
        if len(set(row) - {""}) <= 1:
            # Only a specimen changes what the rows below it mean.
            group = row[0] if re.search(r"(?i)urin|csf|fluid|arterial|venous|stool|marrow", row[0]) else ""
        elif row[0]:
            lines += _row_lines(f"{group}, {row[0]}" if group else row[0], columns[1:], row[1:])
    return lines


def _row_lines(test: str, columns: list[str], row: list[str]) -> list[str]:
    cells = [(column, cell) for column, cell in zip(columns, row, strict=True) if cell.lower() not in _EMPTY]
    unit = "".join(f" {cell}" for column, cell in cells if _UNIT.match(column))
    limits = "".join(f" (reference range {cell})" for column, cell in cells if _RANGE.match(column))
    lines = []
    for column, cell in cells:
        if not _UNIT.match(column) and not _RANGE.match(column):
            is_plain = _PLAIN_VALUE.match(re.sub(r"\((?:ref|normal)[^)]*\)", "", column.lower()))
            lines.append(f"{test}{'' if is_plain else f' ({column})'}: {cell}{unit}{limits}")
    return lines
