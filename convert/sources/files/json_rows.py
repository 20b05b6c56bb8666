"""Rows of JSON: one object a line, an array, or one object that holds the rows."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

from convert.errors import ConvertError
from convert.sources.fields.chats import chat_turns
from convert.sources.fields.columns import names_case

# Where the row is ("line 4"), and its values or what is wrong with it.
PlacedValues = tuple[str, dict[str, object] | str]

_DECODER = json.JSONDecoder(strict=False)
# Code fences and comments, which come along when JSON is copied from a chat or a README.
_DECORATION = ("```", "//")
_BETWEEN_VALUES = re.compile(r"(?:[\s,]+|(?:```|//)[^\n]*\n?)*")
_BLOCK = 1 << 18
_HEAD_LINES = 50


def json_records(file: TextIO, name: str) -> Iterator[PlacedValues]:
    start = file.tell()
    head = [line.rstrip() for line in islice(iter(lambda: file.readline(_BLOCK), ""), _HEAD_LINES)]
    is_whole_file = len(head) < _HEAD_LINES
    head = [line for line in head if line and not line.lstrip().startswith(_DECORATION)]
    file.seek(start)
    if not head or _is_json_lines(head, is_whole_file):
        return _lines(file)
    opening = head[0].lstrip()[0]
    return _array(file, name) if opening == "[" else _objects(file, name) if opening == "{" else _lines(file)


def _is_json_lines(head: list[str], is_whole_file: bool) -> bool:
    """Even if some lines are broken. In a document, no first or last line is a whole object, and commas follow."""
    if len(head) == 1:
        return False
    if _is_object(head[0].removesuffix(",")) or (is_whole_file and _is_object(head[-1])):
        return True
    return sum(map(_is_object, head)) > 1


def _is_object(line: str) -> bool:
    try:
        return line.startswith("{") and isinstance(_DECODER.decode(line), dict)
    except (ValueError, RecursionError):
        return False


def _record(where: str, value: object) -> PlacedValues:
    if isinstance(value, dict):
        return where, value
    return where, f'the row is {json.dumps(value)[:40]}, not an object. Write it as {{"column": "value"}}.'


def _lines(file: TextIO) -> Iterator[PlacedValues]:
    for number, raw in enumerate(file, 1):
        # Files that were joined with `cat` keep their byte-order marks.
        line = raw.strip().removeprefix("\ufeff").removesuffix(",")
        if not line or line.startswith(_DECORATION):
            continue
        try:
            yield _record(f"line {number}", _DECODER.decode(line))
        except (ValueError, RecursionError) as error:
            yield f"line {number}", f"not valid JSON ({_cause(error)}). Correct the line."


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at character {error.colno}"
    return "nested too deeply" if isinstance(error, RecursionError) else str(error)


class _Values:
    """Decodes JSON values one after another, holding little more than one in memory.

    Unlike streaming parsers, it accepts the NaN that Python and pandas write, and it knows the line.
    """

    def __init__(self, file: TextIO, name: str) -> None:
        self._file, self._name = file, name
        self._text, self._position = "", 0
        self.line = 1

    def peek(self) -> str:
        """The first character of what comes next; empty at the end of the file."""
        while True:
            gap = _BETWEEN_VALUES.match(self._text, self._position)
            assert gap is not None
            if gap.end() < len(self._text) or not self._read_more():
                self.skip(gap.end() - self._position)
                return self._text[self._position : self._position + 1]

    def skip(self, count: int) -> None:
        self.line += self._text.count("\n", self._position, self._position + count)
        self._position += count

    def take(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except (ValueError, RecursionError) as error:
                if not self._read_more():
                    self.skip(getattr(error, "pos", self._position) - self._position)
                    raise self.fault(_cause(error)) from None
            else:
                self.skip(end - self._position)
                return value

    def fault(self, cause: str) -> ConvertError:
        return ConvertError(
            f"{self._name}, line {self.line}: not valid JSON ({cause}), so the rows after it cannot be read. "
            "Correct the file there."
        )

    def _read_more(self) -> bool:
        more = self._file.read(max(_BLOCK, len(self._text) - self._position))
        if more:
            self._text, self._position = self._text[self._position :] + more, 0
        return bool(more)


def _array(file: TextIO, name: str) -> Iterator[PlacedValues]:
    values = _Values(file, name)
    count = 0
    while values.peek() == "[":
        values.skip(1)
        while (ahead := values.peek()) != "]":
            if not ahead:
                raise values.fault("the file ends before the array's closing ]")
            count += 1
            line = values.line
            yield _record(f"line {line}" if line > 1 else f"record {count}", values.take())
        values.skip(1)
    if values.peek():
        raise values.fault("there is text after the array's closing ]")


def _objects(file: TextIO, name: str) -> Iterator[PlacedValues]:
    """One object that holds the rows, or several objects that each are one."""
    values = _Values(file, name)
    values.peek()
    line, first = values.line, values.take()
    if not values.peek() and isinstance(first, dict) and (rows := _rows_within(first, name)) is not None:
        yield from (_record(f"record {count}", row) for count, row in enumerate(rows, 1))
        return
    yield _record(f"line {line}", first)
    while values.peek():
        yield _record(f"line {values.line}", values.take())


def _rows_within(document: dict[str, Any], name: str) -> list[Any] | None:
    parts = list(document.values())
    if any(_holds_case(key, part) for key, part in document.items()):
        return None
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(map(str, document["columns"]), cells, strict=False)) for cells in document["data"]]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for part in parts for key in part):
            # pandas writes {column: {row label: value}} by default.
            labels = dict.fromkeys(label for part in parts for label in part)
            return [{column: part.get(label) for column, part in document.items()} for label in labels]
        return [{"id": key, **part} for key, part in document.items()]
    lists = {key: part for key, part in document.items() if isinstance(part, list) and part}
    if len(lists) == len(parts) and any(isinstance(part[0], str) for part in parts):
        return _rows_of_columns(lists, name)
    tables = [key for key, part in lists.items() if isinstance(part[0], dict)]
    if len(tables) > 1:
        raise ConvertError(f"{name} holds several lists of rows ({', '.join(tables)}). Save each as a file of its own.")
    return lists[tables[0]] if tables else None


def _holds_case(key: str, part: object) -> bool:
    return names_case(key) if isinstance(part, str) else bool(chat_turns(part))


def _rows_of_columns(columns: dict[str, list[Any]], name: str) -> list[Any]:
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = ", ".join(f"{column} has {len(cells)}" for column, cells in columns.items())
        raise ConvertError(f"{name}: the columns differ in length ({lengths}). Give each one value per row.")
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
