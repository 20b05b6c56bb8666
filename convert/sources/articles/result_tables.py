"""Turns a table of a patient's results into lines that each stand alone."""

import re

from convert.sources.articles.document import CITATION, LOSS
from convert.sources.articles.numbers import lost_numbers
from convert.text.lexicon import any_of, cues


def _cue(group: str) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(cues('sources/articles/subjects', group))}\b", re.IGNORECASE)


_RESULTS, _OTHER, _SPECIMEN, _TIME = map(_cue, ("results_table", "other_table", "specimen", "occasion"))
_TEST_COLUMN, _BLOOD = map(_cue, ("test_column", "blood"))
_RANGE = re.compile(
    r"^(?:ref(?!err)|normal|range|expected)|\b(?:reference|normal) (?:range|value|interval)s?$", re.IGNORECASE
)
_UNIT = re.compile(r"^units?$", re.IGNORECASE)
_PLAIN_VALUE = re.compile(
    r"^(?:(?:the |our )?patient['’]?s?|test|lab|observed|measured|values?|results?|findings?| )*$"
)
_TIME_COLUMN = re.compile(r"(?:hospital |post-?operative )?(?:date|day|time|week|month|hour|visit)s?\b", re.IGNORECASE)
_NUMBER = re.compile(r"[<>≤≥~]? ?[-−+]?\.?\d[\d.,]*(?![\d.,]*-?[A-Za-z]{2}[-(])")
_LONGEST_LABEL = 80
_DASHES = frozenset("-–—−")
_EMPTY = frozenset({"", "/", "na", "n/a", "nd"}) | _DASHES


def holds_results(description: str) -> bool:
    return bool(_RESULTS.search(description)) and not _OTHER.search(description)


def result_lines(caption: str, grid: list[list[str]], head_rows: int) -> tuple[str, ...]:
    """A line for each value, as in "Sodium (day 2): 122 mmol/L (reference range 135-145)". None for other tables."""
    if not grid or len(grid[0]) < 2:
        return ()
    if not head_rows and not any(character.isdigit() for cell in grid[0][1:] for character in cell):
        head_rows = 1
    columns = [" ".join(dict.fromkeys(filter(None, column[:head_rows]))) for column in zip(*grid, strict=True)]
    cites = sum(CITATION in "".join(row) for row in grid[head_rows:])
    if not holds_results(" | ".join([caption, *columns])) or cites > 1:
        return ()
    rows = _with_negatives([[cell.replace(CITATION, "").strip() for cell in row] for row in grid[head_rows:]], columns)
    columns = [name.replace(CITATION, "") for name in columns]
    # A wide table may be two narrow ones side by side.
    starts = [
        0,
        *(index for index, name in enumerate(columns) if index > 1 and name == columns[0] != columns[index - 1]),
    ]
    parts = [slice(start, end) for start, end in zip(starts, [*starts[1:], len(columns)], strict=True)]
    lines = [line for part in parts for line in _lines(columns[part], [r[part] for r in rows], _specimen(caption))]
    values = {cell for row in rows for name, cell in zip(columns[1:], row[1:], strict=True) if _is_value(name, cell)}
    is_whole = not lost_numbers(" ".join(set(re.findall(r"\d+", " ".join(values - {row[0] for row in rows})))), lines)
    return (*lines, *([] if is_whole else [LOSS]))


def _is_value(column: str, cell: str) -> bool:
    return bool(_NUMBER.match(cell)) and not _RANGE.search(column) and not _UNIT.match(column)


def _with_negatives(rows: list[list[str]], columns: list[str]) -> list[list[str]]:
    """A dash is an empty cell, unless other cells of its column are plus signs."""
    signed = {index for row in rows for index, cell in enumerate(row) if re.fullmatch(r"\d?\++", cell)}
    signed -= {index for index, name in enumerate(columns) if _RANGE.search(name)}
    return [["negative" if at in signed and cell in _DASHES else cell for at, cell in enumerate(row)] for row in rows]


def _specimen(caption: str) -> str:
    """What all of a table's results are of, where its caption says so: "Analysis of the cerebrospinal fluid"."""
    named = _SPECIMEN.findall(caption)
    is_alone = len({one.lower() for one in named} - {"csf"}) < 2 and not _BLOOD.search(_SPECIMEN.sub("", caption))
    return named[0][0].upper() + named[0][1:] if named and is_alone else ""


def _has_two_labels(columns: list[str], rows: list[list[str]]) -> bool:
    """Whether the first column names a group or a specimen, and the second the test."""
    if len(columns) < 3 or _UNIT.match(columns[1]) or _RANGE.search(columns[1]):
        return False
    filled = [row for row in rows if row[1] and row[2:] != [row[1]] * len(row[2:]) and any(row[2:])]
    if sum(bool(_NUMBER.match(row[1])) for row in filled) * 4 >= len(filled):
        return False
    if any(len(row[1]) > _LONGEST_LABEL for row in filled):
        return False
    is_grouped = len({row[0] for row in filled} - {""}) < len(filled)
    is_headed = columns[1] == columns[0] != "" or (
        _TEST_COLUMN.search(columns[1]) and "result" not in columns[1].lower()
    )
    return is_grouped or bool(is_headed)


def _lines(columns: list[str], rows: list[list[str]], specimen: str) -> list[str]:
    labels = 2 if _has_two_labels(columns, rows) else 1
    by_time = labels == 1 and _TIME_COLUMN.match(columns[0]) and len(columns) > 2 and not _TIME.search(columns[1])
    lines: list[str] = []
    group, above = specimen, ""
    for row in rows:
        if not any(row):
            continue
        if len(set(row) - {""}) == 1 and (row[0] or not _NUMBER.match("".join(row))):
            # Only a specimen or an occasion changes what the rows below it mean.
            title = next(filter(None, row))
            group, above = title if _SPECIMEN.search(title) or _TIME.search(title) else specimen, row[0]
            continue
        # A label that is left out is the one above.
        above = row[0] or above
        if by_time and all(columns[1:]):
            when = f"{columns[0]} {above}" if above.isdecimal() else above
            cells = [
                (name, cell) for name, cell in zip(columns[1:], row[1:], strict=True) if cell.lower() not in _EMPTY
            ]
            lines += [f"{_label(group, name)} ({when}): {cell}" for name, cell in cells]
        elif test := _label(group, above, *row[1:labels]):
            lines += _row_lines(test, columns[labels:], row[labels:])
    return list(dict.fromkeys(lines))


def _label(*names: str) -> str:
    """From the outermost to the test's own name, without one that the next repeats."""
    kept = [name.rstrip(":") for name in names if name]
    *groups, test = [name for at, name in enumerate(kept) if name.lower() not in map(str.lower, kept[at + 1 :])] or [""]
    is_specimen = groups and (_SPECIMEN.fullmatch(groups[-1]) or groups[-1].lower() in ("blood", "serum", "plasma"))
    return ", ".join([*groups[:-1], f"{groups[-1]} {test}"] if is_specimen else [*groups, test])


def _row_lines(test: str, columns: list[str], row: list[str]) -> list[str]:
    cells = [(column, cell) for column, cell in zip(columns, row, strict=True) if cell.lower() not in _EMPTY]
    unit = "".join(f" {cell}" for column, cell in cells if _UNIT.match(column))
    limits = "".join(f" (reference range {cell})" for column, cell in cells if _RANGE.search(column))
    lines = []
    for column, cell in cells:
        if not _UNIT.match(column) and not _RANGE.search(column):
            is_plain = _PLAIN_VALUE.match(re.sub(r"\((?:ref|normal)[^)]*\)", "", column.lower()))
            lines.append(f"{test}{'' if is_plain else f' ({column})'}: {cell}{unit}{limits}")
    return lines
