"""The cells of a worksheet as Excel shows them, which is often not as it stores them."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from xlfmt import format_value

from convert.sources.files.rows import cell_text

_PLAIN_DECIMALS = re.compile(r"[#,]*0\.0+")


def shown_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and cells. `sheet.iter_rows` would lose superscripts, and trust a sheet's stated size."""
    book = sheet.parent
    with sheet._get_source() as source:
        parser = WorkSheetParser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
            rich_text=True,
        )
        for number, cells in parser.parse():
            texts = {cell["column"]: text for cell in cells if (text := _shown(ReadOnlyCell(sheet, **cell)))}
            yield number, [texts.get(column, "") for column in range(1, max(texts, default=0) + 1)]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str | CellRichText):
        return unescape(value if isinstance(value, str) else _rich_text(value)).replace("\r\n", "\n").strip()
    style = cell.number_format or "General"
    if isinstance(value, date) and "y" in style.lower() and "d" in style.lower():
        # A whole date is shown in the order of the reader's country, so it is written in one that all can read.
        return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)
    if isinstance(value, bool) or style in ("General", "@"):
        # Excel keeps 15 digits, so that 0.1 + 0.2 is 0.3.
        return cell_text(float(f"{value:.15g}") if isinstance(value, float) else value)
    text = " ".join(format_value(value / timedelta(days=1) if isinstance(value, timedelta) else value, style).split())
    # Zeros after the point change no value, but they would change the case's id.
    is_padded = _PLAIN_DECIMALS.fullmatch(style) and float(text.replace(",", "")) == value
    return cell_text(value) if is_padded else text


def _rich_text(runs: CellRichText) -> str:
    text = ""
    for run in runs:
        is_raised = isinstance(run, TextBlock) and run.font and run.font.vertAlign == "superscript"
        is_power = is_raised and text[-1:].isdigit() and re.match(r"[-−+]?\d", str(run))
        text += f"^{run}" if is_power else str(run)
    return text
