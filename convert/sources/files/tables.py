"""Reads the rows of a data file, telling its format by its content."""

import re
import zlib
from collections.abc import Iterable, Iterator
from gzip import BadGzipFile
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile, ZipFile

from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.fields.columns import split_columns
from convert.sources.files.delimited import delimited_lines, is_table
from convert.sources.files.documents import HTML_SUFFIXES, TEXT_SUFFIXES, document_records, folder_records
from convert.sources.files.grids import grid_records
from convert.sources.files.json_rows import PlacedValues, json_records
from convert.sources.files.rows import BrokenRow, InputRow, holds_broken_characters, plain_name
from convert.sources.files.text_files import open_archive, open_bytes, open_text

Format = Literal["Parquet", "xlsx", "JSON", "CSV", "text", "HTML", "Word", "documents"]

_HEAD_CHARACTERS = 1 << 16
_DATA_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".zip")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx or .docx, with no password",
    b"%PDF": "a PDF. Copy the cases into a table, one a row, or into text files",
    b"{\\rtf": "rich text (RTF). Save it as .docx or plain text",
    b"\x1f\x8b": "compressed. Unpack it, or end its name with .gz",
    b"ARROW1": "an Arrow file. Save it as Parquet",
    b"\xff\xff\xff\xff": "an Arrow file. Save it as Parquet, with Dataset.to_parquet",
    b"version https://git-lfs": "a Git LFS pointer. Run `git lfs pull` to get the data",
}
_JSON_START = re.compile(r'^(?:\{\s*(?:"|$)|\[\s*(?:[{\]]|$))', re.MULTILINE)
_MARKUP_START = re.compile(r"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)
_BROKEN_CHARACTERS = "the row has bytes that are not text in the file's encoding. Correct it, or pass --encoding."


def is_data_file(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(_DATA_SUFFIXES) and not name.startswith((".", "~$"))


def file_format(path: Path, settings: SourceSettings) -> Format:
    if path.is_dir():
        return "documents"
    with open_bytes(path) as file:
        magic = file.read(32)
    if magic.startswith(b"PAR1"):
        return "Parquet"
    if magic.startswith(b"PK\x03\x04"):
        return _office_format(path)
    for start, description in _OTHER_FORMATS.items():
        if magic.startswith(start):
            raise ConvertError(f"{path.name} is {description}.")
    with open_text(path, settings.encoding) as text:
        head = text.read(_HEAD_CHARACTERS)
    if head.count("\0") * 10 > len(head):
        raise ConvertError(
            f"{path.name} is not text, Parquet or .xlsx. If it is UTF-16 with no byte-order mark, "
            "pass --encoding utf-16-le."
        )
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in HTML_SUFFIXES:
        return "HTML"
    if _MARKUP_START.match(head):
        raise ConvertError(
            f"{path.name} is a web page or XML, not a table. If the page is a case, end its name with .html. "
            "For JATS articles, use the source pmc."
        )
    first_line = next((line for line in head.lstrip().split("\n") if not line.startswith(("```", "//"))), "")
    named_json = "json" in "".join(path.suffixes[-2:]).lower()
    if _JSON_START.search(head[:4096] if named_json else first_line.strip()):
        return "JSON"
    whole_lines = head if len(head) < _HEAD_CHARACTERS else head.rpartition("\n")[0] or head
    return "text" if suffix in TEXT_SUFFIXES and not is_table(whole_lines, _mapped_names(settings)) else "CSV"


def _office_format(path: Path) -> Format:
    try:
        with open_archive(path) as file, ZipFile(file) as archive:
            folders = {name.partition("/")[0] for name in archive.namelist()}
    except BadZipFile:
        # The format's own reader says what is wrong.
        return "Word" if path.suffix.lower() == ".docx" else "xlsx"
    if "ppt" in folders or "content.xml" in folders:
        kind = "a PowerPoint file" if "ppt" in folders else "an OpenDocument file"
        raise ConvertError(f"{path.name} is {kind}. Save its cases as .xlsx, CSV or .docx.")
    return "Word" if "word" in folders else "xlsx"


def read_table(path: Path, settings: SourceSettings) -> Iterator[InputRow | BrokenRow]:
    """Streams a table in any format, or documents as rows. A fault that hides later rows raises ConvertError."""
    try:
        yield from rows_from(_records(path, settings), path.name)
    except UnicodeError as error:
        raise ConvertError(f"{path.name} cannot be decoded ({error}). Name its encoding with --encoding.") from error
    except (BadGzipFile, BadZipFile, EOFError, zlib.error) as error:
        raise ConvertError(f"{path.name} cannot be unpacked ({error}). Copy or download it again.") from error


def rows_from(records: Iterable[PlacedValues], file: str) -> Iterator[InputRow | BrokenRow]:
    for number, (where, values) in enumerate(records):
        place = f"{file}, {where}"
        if isinstance(values, str):
            yield BrokenRow(number, place, values)
        elif holds_broken_characters(values):
            yield BrokenRow(number, place, _BROKEN_CHARACTERS)
        else:
            yield InputRow(values, number, place)


def _mapped_names(settings: SourceSettings) -> set[str]:
    names = {plain_name(one) for columns in settings.columns.values() for one in (columns, *split_columns(columns))}
    return {name for name in names if len(name) > 1 and not name.isdigit()}


def _records(path: Path, settings: SourceSettings) -> Iterator[PlacedValues]:
    mapped, kind = _mapped_names(settings), file_format(path, settings)
    if kind in ("documents", "text", "HTML", "Word") and settings.columns.get("vignette", "vignette") != "vignette":
        raise ConvertError(f"{path.name} is read as running text, which has no columns. Leave out --map vignette.")
    if kind == "documents":
        yield from folder_records(path, settings.encoding)
    elif kind in ("text", "HTML", "Word"):
        yield from document_records(path, settings.encoding, Path(path.name))
    elif kind == "Parquet":
        from convert.sources.files.parquet_rows import parquet_records

        yield from parquet_records(path)
    elif kind == "xlsx":
        from convert.sources.files.workbooks import workbook_lines

        yield from grid_records(workbook_lines(path, mapped), path.name, mapped, ragged=True)
    else:
        with open_text(path, settings.encoding) as file:
            if kind == "JSON":
                yield from json_records(file, path.name)
            else:
                yield from grid_records(delimited_lines(file, mapped), path.name, mapped, ragged=False)
