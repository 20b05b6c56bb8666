"""Reads a JATS table into a grid of cells, with one value in each."""

import re
from itertools import pairwise

from lxml.etree import _Element as Element

from convert.layout.grid import cell_grid
from convert.sources.articles.document import LOSS
from convert.sources.articles.inline import lines_of, text_of
from convert.sources.articles.numbers import lost_numbers, marked_up_text
from convert.sources.articles.result_tables import holds_results, result_lines

_FOOTNOTE_MARK = re.compile(r"(?:(?:[a-z]|[*†‡§¶#‖]{1,3})(?:, ?|$))+")
_TRAILING_MARK = re.compile(r"(?<=[\w)%]) ?[*†‡§¶]+(?= \(|$)")

# The lines of each cell of a row.
_Row = list[list[str]]


def table_lines(table: Element) -> tuple[str, ...]:
    """Empty unless it holds a patient's results."""
    caption, rows = text_of(table.find("caption")), list(table.iter("tr"))
    if not rows:
        # The table is a picture, or in a model other than XHTML's.
        return (LOSS,) if holds_results(caption) else ()
    _remove_footnote_marks(table)
    head = sum(row.getparent().tag == "thead" or row.find("td") is None for row in rows)  # type: ignore[union-attr]
    grid = _grid(rows)
    flat = [[" ".join(cell) for cell in row] for row in grid[:head]]
    return result_lines(caption, flat + [one for row in grid[head:] for one in _unstacked(row)], head)


def _remove_footnote_marks(table: Element) -> None:
    """The "a" of "1.9a" is no part of the value. A raised digit is a mark if a footnote has it, and no power."""
    noted = {text_of(one) for foot in table.iter("table-wrap-foot") for one in foot.iter("label", "sup")}
    for raised in [one for cell in table.iter("td", "th") for one in cell.iter("sup")]:
        previous, parent, mark = raised.getprevious(), raised.getparent(), text_of(raised)
        before = (parent.text if previous is None and parent is not None else getattr(previous, "tail", "")) or ""
        after = raised.tail or ""
        is_degree = mark == "o" and after.lstrip()[:1] in ("C", "F")
        is_number = mark.isdigit() and mark in noted and not re.search(r"(?:10|\b[cdmμ]?m|[A-Z][a-z]?) ?$", before)
        if is_degree:
            raised.text = "°"
        elif (_FOOTNOTE_MARK.fullmatch(mark) or is_number) and not after[:1].isalnum():
            raised.text, raised[:] = "", []


def _grid(rows: list[Element]) -> list[_Row]:
    """The lines of each cell, in rows of one length."""
    lines = {cell: _cell_lines(cell) for row in rows for cell in row.iterchildren("td", "th")}
    grid = [[[] if cell is None else lines[cell] for cell in row] for row in cell_grid(rows)]
    columns = max(map(len, grid))
    return [row + [[]] * (columns - len(row)) for row in grid]


def _cell_lines(cell: Element) -> list[str]:
    lines = [_TRAILING_MARK.sub("", line) for line in lines_of(cell)]
    return [*lines[:-1], "".join(lines[-1:]) + LOSS] if lost_numbers(marked_up_text(cell), lines) else lines


def _unstacked(row: _Row) -> list[list[str]]:
    """Several tests may be stacked in one cell, with their results stacked beside them."""
    row = [_unwrapped(cell) for cell in row]
    stacked = [index for index, cell in enumerate(row) if len(cell) > 1]
    first = stacked[0] if stacked else 0
    is_label = first == 0 or (first == 1 and row[0] != row[1] and not re.match(r"[<>≤≥]? ?\d", row[1][0]))
    heights = {len(row[index]) for index in stacked[1:] if row[index] != row[first]}
    if not is_label or not heights:
        return [[_joined(cell) for cell in row]]
    height = heights.pop()
    if heights or len(row[first]) - height not in (0, 1):
        # Which result is whose can't be told.
        return [[_joined(cell) + LOSS * (index == first) for index, cell in enumerate(row)]]
    if len(row[first]) > height:
        group, *tests = row[first]
        row[first] = [f"{group.rstrip(':')}, {test}" for test in tests]
    return [[cell[line] if len(cell) == height else _joined(cell) for cell in row] for line in range(height)]


def _unwrapped(lines: list[str]) -> list[str]:
    """A line in brackets, such as a unit, goes with the one above."""
    return re.sub(r"\n(?=[(\[])", " ", "\n".join(lines)).split("\n") if lines else []


def _joined(lines: list[str]) -> str:
    """Two values must not run together, but a break may also be only where a long text was wrapped."""
    joints = ["; " if re.search(r"\d", one) and re.match(r"[A-Z\d]", other) else " " for one, other in pairwise(lines)]
    return "".join(joint + line for joint, line in zip(["", *joints], lines, strict=False))
