"""What a table's columns hold, judged by its first rows."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from convert.sources.articles.patients import introduces_patient
from convert.sources.fields.records import case_text
from convert.sources.files.rows import RowError, cell_text
from convert.text.demographics import find_demographics, has_patient

_SAMPLE = 20
_OPENING = 400
_WORD = re.compile(r"\w+")


def opens_case(text: str) -> bool:
    """Whether a text says who its patient is. "What is the patient's risk?" only mentions one."""
    return " " in text and (introduces_patient(text[:_OPENING]) or find_demographics(text[:_OPENING]).age is not None)


class Column:
    def __init__(self, name: str, rows: Sequence[Mapping[str, object]]) -> None:
        self.name = name
        self.length = sum(len(cell_text(row.get(name))) for row in rows) / len(rows)
        self._rows = [row for row in rows if cell_text(row.get(name))][:_SAMPLE]

    def mostly(self, test: Callable[[object], object]) -> bool:
        return sum(bool(test(row[self.name])) for row in self._rows) * 2 > len(self._rows)

    @cached_property
    def words(self) -> float:
        """How many words a filled cell has, as a vignette. None has any if it could not be one."""
        return sum(len(self._text(row).split()) for row in self._rows) / max(len(self._rows), 1)

    @cached_property
    def opens_cases(self) -> float:
        return self._share(opens_case)

    @cached_property
    def mentions_patients(self) -> float:
        return self._share(lambda text: " " in text and has_patient(text))

    def adds_to(self, other: "Column") -> bool:
        """Whether it says more than the other column, as against repeating or tagging it."""
        new = total = 0
        for row in self._rows:
            value = row[self.name]
            words = set(_WORD.findall(str(list(value.values()) if isinstance(value, dict) else value).lower()))
            new += len(words.difference(_WORD.findall(other._text(row).lower())))
            total += len(words)
        return new * 5 > total * 2

    def _share(self, test: Callable[[str], bool]) -> float:
        return sum(test(self._text(row)) for row in self._rows) / max(len(self._rows), 1)

    def _text(self, row: Mapping[str, object]) -> str:
        try:
            return case_text({self.name: row.get(self.name)})
        except RowError:
            return ""


class Contents(dict[str, Column]):
    """The columns by name, in the file's order."""

    def __init__(self, rows: Sequence[Mapping[str, object]]) -> None:
        super().__init__({name: Column(name, rows) for name in dict.fromkeys(name for row in rows for name in row)})

    def add_columns(self, row: Mapping[str, object]) -> bool:
        """Whether the row has columns that no earlier one had."""
        new = {name: Column(name, [row]) for name in row if name not in self}
        self.update(new)
        return bool(new)
