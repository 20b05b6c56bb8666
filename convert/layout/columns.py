"""Puts each cell of a row together with its column's heading."""

import re

from convert.layout.table_headings import table_title
from convert.layout.tables import cells, is_value
from convert.text.lexicon import cues

ONE_VALUE = re.compile(r"(?:[<>≤≥~] ?)?[-+−–]?\.?\d")


def readings(row: str, columns: str) -> list[tuple[str, str]]:
    """Each label of a row with its value. There is one, unless the labels are the column headings."""
    values = cells(row)
    names = cells(columns) if len(cells(columns)) == len(values) else [""] * len(values)
    if all(names) and ONE_VALUE.match(values[0]) and names[0].lower() not in cues("text/tables", "row names"):
        return [(name, value) for name, value in zip(names, values, strict=True) if value]
    # "Liver | ALT | 40" has two labels.
    if (
        len(values) > 2
        and (not values[0] or names[1].lower() in cues("text/tables", "row kinds"))
        and not is_value(values[1])
    ):
        names, values = names[1:], [", ".join(filter(None, values[:2])), *values[2:]]
    label = f"{names[0]} {values[0]}" if ONE_VALUE.match(values[0]) and names[0] else values[0]
    rest = [(name, value) for name, value in zip(names[1:], values[1:], strict=True) if value]
    unit = next((value for name, value in rest if name.lower() in ("unit", "units")), "")
    results = [(name, value) for name, value in rest if name.lower() not in ("unit", "units")]
    worded = [_cell(name, f"{value} {unit}" if unit and value[-1].isdigit() else value) for name, value in results]
    return [(label, ", ".join(worded or [unit]).replace(", (", " ("))]


def _cell(column: str, value: str) -> str:
    if re.search(r"(?i)\b(?:reference|normal|ref)\b", column):
        return f"({column[0].lower()}{column[1:]} {value})"
    is_answer = value.lower() in ("yes", "no") and column.lower().rstrip("?") in ("present", "reported")
    return f"{value} ({column})" if table_title(column) and not is_answer else value
