"""Places the cells of a table in HTML or JATS by row and column."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_MOST_SPANNED = 50


def cell_grid(rows: Sequence["Element"]) -> list[list["Element | None"]]:
    """A merged cell is in each place that it covers. A row ends with its last cell, and a gap before that is None."""
    placed: list[dict[int, Element]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in row.iterchildren("td", "th"):
            while left in placed[top]:
                left += 1
            for covered in placed[top : top + _extent(cell, "rowspan")]:
                covered.update(dict.fromkeys(range(left, left + _extent(cell, "colspan")), cell))
    return [[cells.get(column) for column in range(max(cells, default=-1) + 1)] for cells in placed]


def _extent(cell: "Element", name: str) -> int:
    given = cell.get(name) or ""
    return min(max(int(given), 1), _MOST_SPANNED) if re.fullmatch(r"[0-9]{1,9}", given) else 1
