"""Lines of an Excel workbook."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from openpyxl import load_workbook

from convert.errors import ConvertError
from convert.sources.fields.columns import names_case
from convert.sources.files.grids import HEAD_LINES, GridLine
from convert.sources.files.rows import plain_name
from convert.sources.files.text_files import open_archive
from convert.sources.files.worksheet_cells import shown_rows


def workbook_lines(path: Path, mapped: Collection[str]) -> Iterator[GridLine]:
    """The lines of the one sheet that holds cases."""
    with open_archive(path) as file:
        try:
            with warnings.catch_warnings():
                # openpyxl warns of styles and extensions that it would lose on saving.
                warnings.simplefilter("ignore")
                workbook = load_workbook(file, read_only=True, data_only=True, rich_text=True)
            with closing(workbook):
                sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
                yield from _lines(_sheet_of_cases(sheets, path.name, mapped))
        except (BadZipFile, KeyError, OSError, ParseError, SyntaxError, ValueError) as error:
            raise ConvertError(
                f"{path.name} is not a readable .xlsx workbook ({error}). If it is an archive, unpack it; "
                "otherwise save it again as .xlsx or CSV."
            ) from error


def _sheet_of_cases(sheets: list[Any], name: str, mapped: Collection[str]) -> Any:
    heads = [(sheet, [cells for _, cells in islice(_lines(sheet), HEAD_LINES) if any(cells)]) for sheet in sheets]
    filled = [(sheet, head) for sheet, head in heads if head]
    named = [(sheet, head) for sheet, head in filled if any(_names_vignette(cells, mapped) for cells in head[:-1])]
    # A sheet that describes the columns names them too, but has no long texts below.
    with_text = [(sheet, head) for sheet, head in named if any(len(cell) > 80 for cells in head for cell in cells)]
    candidates = [sheet for sheet, _ in with_text or named or filled] or sheets
    if len(candidates) != 1:
        titles = ", ".join(sheet.title for sheet in candidates)
        raise ConvertError(f"{name}: several sheets may hold cases ({titles}). Save each as a file of its own.")
    return candidates[0]


def _names_vignette(cells: list[str], mapped: Collection[str]) -> bool:
    return any(plain_name(cell) in mapped or names_case(cell) for cell in cells if cell)


def _lines(sheet: Any) -> Iterator[tuple[str, list[str]]]:
    return ((f"row {number}", cells) for number, cells in shown_rows(sheet))
