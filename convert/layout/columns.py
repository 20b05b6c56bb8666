"""Puts each cell of a row together with its column's heading."""

import re

from convert.layout.table_headings import table_title
from convert.layout.tables import cells
from convert.text.lexicon import cues

ONE_VALUE = re.compile(r"(?:[<>≤≥~] ?)?[-+−–]?\.?\d")


def readings(row: str, columns: str) -> list[tuple[str, str]]:
    """Each label of a row with its value. There is one, unless the labels are the column headings."""
    values = cells(row)
    names = cells(columns) if len(cells(columns)) == len(values) else [""] * len(values)
    if all(names) and ONE_VALUE.match(values[0]) and names[0].lower() not in cues("text/tables", "row names"):
        return [(name, value) for name, value in zip(names, values, strict=True) if value]
    label = f"{names[0]} {values[0]}" if ONE_VALUE.match(values[0]) and names[0] else values[0]
    rest = [(name, value) for name, value in zip(names[1:], values[1:], strict=True) if value]
    unit = next((value for name, value in rest if name.lower() in ("unit", "units")), "")
    results = [(name, value) for name, value in rest if name.lower() not in ("unit", "units")]
    worded = [_cell(name, f"{value} {unit}" if unit and value[-1].isdigit() else value) for name, value in results]
    return [(label, ", ".join(worded or [unit]).replace(", (", " ("))]


def _cell(column: str, value: str) -> str:
    if re.search(r"(?i)\b(?:reference|normal|ref)\b", column):
        return f"({column[0].lower()}{column[1:]} {value})"
    return f"{value} ({column})" if table_title(column) else value
