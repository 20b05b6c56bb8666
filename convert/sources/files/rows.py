"""A row of a data file, whatever the format."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from convert.sources.ids import letters_and_digits

_SURROGATE = re.compile("[\ud800-\udfff]")


@lru_cache(maxsize=1024)
def plain_name(column: str) -> str:
    """ "Correct Answer " and "correct_answer" are one name."""
    return letters_and_digits(column)


def cell_text(value: object) -> str:
    """A cell as text. Only null and NaN are empty: "None" and "NA" are real options."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


def holds_broken_characters(value: object) -> bool:
    """Whether any text in the value has undecodable bytes or half a surrogate pair, which no output can store."""
    return any(not text.isascii() and _SURROGATE.search(text) for text in _texts(value))


def _texts(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict):
            pending += [*item, *item.values()]
        elif isinstance(item, list):
            pending += item


@dataclass(frozen=True, slots=True)
class InputRow:
    values: Mapping[str, object]
    # Counts from 0, broken rows included.
    number: int
    # As in "cases.csv, line 41".
    place: str

    def get(self, *names: str) -> object:
        """The value of the first of these columns that the row has, whatever its letter case and spacing."""
        for name in names:
            if name in self.values:
                return self.values[name]
            for column, value in self.values.items():
                if plain_name(column) == plain_name(name):
                    return value
        return None

    def text(self, *names: str) -> str:
        return cell_text(self.get(*names))


@dataclass(frozen=True, slots=True)
class BrokenRow:
    """A row that could not be parsed. `message` gives the cause and the remedy, without the place."""

    number: int
    place: str
    message: str


class RowError(Exception):
    """What makes one row unusable. The reader rejects the row and goes on."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
