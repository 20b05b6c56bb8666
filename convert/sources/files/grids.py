"""Finds the header in a grid of cells, a CSV file or a worksheet, and names the cells below it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from convert.errors import ConvertError
from convert.sources.fields.columns import is_usual_name
from convert.sources.files.json_rows import PlacedValues
from convert.sources.files.rows import plain_name

# Where the line is, and its cells or what is wrong with it.
GridLine = tuple[str, list[str] | str]

HEAD_LINES = 40
_LONGEST_NAME = 80
_ANSWER_KEY = re.compile(r"[A-Ea-e]")


def known_names(cells: Sequence[str], mapped: Collection[str]) -> int:
    """How many cells read as column names. A lone letter doesn't count: it may be an answer."""
    names = set(map(plain_name, cells))
    return sum(name in mapped or (len(name) > 1 and is_usual_name(name)) for name in names)


def grid_records(
    lines: Iterable[GridLine], name: str, mapped: Collection[str], *, ragged: bool
) -> Iterator[PlacedValues]:
    """`ragged` allows rows that stop short, as a worksheet's do."""
    filled = (line for line in lines if isinstance(line[1], str) or any(line[1]))
    head = list(islice(filled, HEAD_LINES))
    grid = [[] if isinstance(cells, str) else cells for _, cells in head]
    if not any(grid):
        yield from ((where, cells) for where, cells in chain(head, filled) if isinstance(cells, str))
        return
    start, header = _find_header(grid, mapped)
    names = _column_names(header, f"{name}, {head[max(start - 1, 0)][0]}")
    for where, cells in chain(head[start:], filled):
        if isinstance(cells, str):
            yield where, cells
        elif not ragged and (len(cells) < len(names) or any(cells[len(names) :])):
            remedy = "Put quotes around a cell that holds the separator, and keep the separators of empty cells."
            yield where, f"the row has {len(cells)} cells where the table has {len(names)} columns. {remedy}"
        elif cells[: len(header)] != header:
            yield where, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def _count(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((index + 1 for index, cell in enumerate(cells) if cell), default=0)]


def _find_header(grid: list[list[str]], mapped: Collection[str]) -> tuple[int, list[str]]:
    """The first line of data and the header; blank names where the table has none."""
    width = max(_count(cells) for cells in grid)
    # Titles and notes above a table fill few of its columns.
    wide = [index for index, cells in enumerate(grid) if _count(cells) * 2 > width]
    first_data = next((index for index in wide if _is_data(_trimmed(grid[index]), mapped)), len(grid))
    scores = [(known_names(cells, mapped), index in wide) for index, cells in enumerate(grid[:first_data])]
    best = max(scores, default=(0, False))
    if any(best):
        return scores.index(best) + 1, _trimmed(grid[scores.index(best)])
    usual_width = Counter(len(_trimmed(grid[index])) for index in wide).most_common(1)[0][0]
    return wide[0], [""] * usual_width


def _is_data(cells: list[str], mapped: Collection[str]) -> bool:
    if any(plain_name(cell) in mapped for cell in cells):
        return False
    if len(cells) > 3 and _ANSWER_KEY.fullmatch(cells[-1]) and len(cells[-2]) > 1 and not is_usual_name(cells[0]):
        return True
    return any(map(_is_prose, cells)) and (known_names(cells, ()) < 2 or _is_prose(cells[0]))


def _is_prose(cell: str) -> bool:
    return len(cell) > _LONGEST_NAME or (cell.endswith(("?", ":", ".")) and cell.count(" ") > 3)


def _column_names(header: list[str], place: str) -> list[str]:
    """A column without a name goes by its position, counted from 1."""
    names = [cell or f"#{position}" for position, cell in enumerate(header, 1)]
    for repeated, count in Counter(names).items():
        if count > 1:
            raise ConvertError(f'{place}: {count} columns are named "{repeated}". Give each a name of its own.')
    return names
