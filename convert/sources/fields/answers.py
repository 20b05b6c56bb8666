"""Finds the option that a row's answer names: by letter, number or text, and never by a near match."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from convert.case import Option
from convert.errors import ConvertError
from convert.sources.files.rows import RowError

NO_LABEL = -1
_REMEDY = "Correct the row, or supply the right key with --corrections."
_LEAD_IN = r"(?:(?:the )?(?:correct )?(?:answer|ans|option|choice)(?: is)?[\s:._-]{1,3})?"
_LABEL = re.compile(rf"{_LEAD_IN}[(\[]?([a-z])[)\].:]{{0,2}}", re.IGNORECASE)
_LABEL_AND_TEXT = re.compile(rf"{_LEAD_IN}[(\[]?([a-z])(?:[)\].:]{{1,2}}| [-–] )\s*(.+)", re.IGNORECASE | re.DOTALL)
_NUMBER = re.compile(rf"{_LEAD_IN}(-?\d{{1,3}})(?:[.,]0+)?(?:e\+?0+)?", re.IGNORECASE)
# One reading of a file's answers wins when the rows that prove it outnumber those against by this much.
_DECISIVE = 20


@dataclass(frozen=True)
class GivenAnswer:
    """A row's options, and what its `answer_key` and `answer` columns say."""

    options: tuple[Option, ...]
    key: str
    answer: str


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()


def _comparable(text: str) -> str:
    return "".join(_folded(text).replace("’", "'").split()).strip('"“”').rstrip(".")


def _by_text(value: str, options: Sequence[Option]) -> list[Option]:
    """Letter case counts only where it tells options apart, as in genotypes."""
    for form in (str, _comparable, lambda text: _comparable(text).casefold()):
        wanted = form(value)
        if found := [option for option in options if form(option.text) == wanted]:
            return found
    return []


def _by_label(value: str, options: Sequence[Option]) -> Option | None:
    value = _folded(value)
    label = _LABEL.fullmatch(value)
    if label and label[1].isascii():
        return _at(ascii_uppercase.index(label[1].upper()), options)
    key = value.upper() if (number := _number(value)) is None else str(number)
    return next((option for option in options if option.key == key), None)


def _number(value: str) -> int | None:
    match = _NUMBER.fullmatch(_folded(value))
    return int(match[1]) if match else None


def _at(position: int, options: Sequence[Option]) -> Option | None:
    """Counts from 0, and counts the options that were left empty."""
    if not all(len(option.key) == 1 and option.key in ascii_uppercase for option in options):
        return options[position] if 0 <= position < len(options) else None
    return next((option for option in options if ascii_uppercase.index(option.key) == position), None)


def is_letter(value: str) -> bool:
    return _LABEL.fullmatch(value) is not None


def is_open_answer(value: str) -> bool:
    """Whether it means something without options."""
    return bool(value) and not is_letter(value) and _number(value) is None


class AnswerReader:
    """Reads the answers of one file. Where a row can be read in two ways, the file as a whole decides."""

    def __init__(self, file: str, base: int | None, scan: Callable[[], Iterable[GivenAnswer]]) -> None:
        self._file, self._given_base, self._scan = file, base, scan

    def option_for(self, given: GivenAnswer) -> Option | None:
        """None where the row has no label."""
        if not given.key or _number(given.key) == NO_LABEL:
            return self._resolve(given.answer, given.options, "answer") if given.answer else None
        option = self._resolve(given.key, given.options, "key")
        if given.answer and not self._agrees(given, option):
            raise RowError(
                "answer_mismatch",
                f'the key {given.key} names "{option.text[:80] if option else ""}", but the answer is '
                f'"{given.answer[:80]}". {_REMEDY}',
            )
        return option

    def _agrees(self, given: GivenAnswer, option: Option | None) -> bool:
        if option is None:
            return False
        if named := _by_text(given.answer, given.options):
            return option in named or option == _by_label(given.answer, given.options)
        try:
            return option == self._resolve(given.answer, given.options, "answer")
        except RowError:
            return False

    def _resolve(self, value: str, options: Sequence[Option], column: str) -> Option | None:
        labelled, number = _by_label(value, options), _number(value)
        if labelled and column == "key":
            return labelled
        named = _by_text(value, options)
        if named and ((labelled and named != [labelled]) or (number is not None and not labelled)):
            if self._holds_texts(column, value):
                labelled = number = None
            else:
                named = []
        if labelled:
            return labelled
        if len(named) > 1:
            keys = " and ".join(option.key for option in named)
            raise RowError("ambiguous_answer", f'answer "{value[:80]}" is the text of options {keys}. {_REMEDY}')
        if named:
            return named[0]
        if number == NO_LABEL:
            return None
        if option := self._by_position(number, options, column) or _by_label_and_text(value, options):
            return option
        keys = ", ".join(option.key for option in options)
        raise RowError("answer_not_an_option", f'answer "{value[:80]}" is not among the options ({keys}). {_REMEDY}')

    def _by_position(self, number: int | None, options: Sequence[Option], column: str) -> Option | None:
        # Where options are numbered, a number is a label in every row, not a position in some.
        if number is None or options[0].key.isdigit():
            return None
        if not (_at(number, options) or _at(number - 1, options)):
            return None
        others = self._evidence[column, "text"] + self._evidence[column, "letter"]
        # A stray "2" among letters or texts is more likely a dose or a slip than a position.
        if others > self._evidence[column, "number"]:
            return None
        return _at(number - self.base, options)

    def _holds_texts(self, column: str, value: str) -> bool:
        texts = self._evidence[column, "text"]
        keys = self._evidence[column, "letter"] + self._evidence[column, "number"]
        if texts == keys == 0 and (column == "key" or (self._given_base is not None and _number(value) is not None)):
            return False
        if max(texts, keys) <= min(texts, keys) * 4:
            raise RowError(
                "ambiguous_answer",
                f'answer "{value}" is both the text of an option and a key, and the other rows do not show which is '
                "meant. Put the letter in a column named answer_key.",
            )
        return texts > keys

    @cached_property
    def _evidence(self) -> Counter[tuple[str, str | int]]:
        """By column, counts the rows with only one reading; under "base", those that fit only 0 or only 1."""
        counts: Counter[tuple[str, str | int]] = Counter()
        for given in self._scan():
            for column, value in (("key", given.key), ("answer", given.answer)):
                if not value or not given.options:
                    continue
                named, labelled, number = (
                    _by_text(value, given.options),
                    _by_label(value, given.options),
                    _number(value),
                )
                if number is not None and number != NO_LABEL and not labelled and (column == "key" or not named):
                    counts[column, "number"] += 1
                    counts.update(("base", base) for base in _only_base(number, given, column))
                elif bool(named) != bool(labelled) and (labelled or number is None or number > len(given.options)):
                    counts[column, "letter" if labelled else "text"] += 1
        return counts

    @cached_property
    def base(self) -> int:
        """What the file's numeric answers count from."""
        zero, one = self._evidence["base", 0], self._evidence["base", 1]
        if self._given_base is not None:
            agreeing, against = (one, zero) if self._given_base else (zero, one)
            if against >= _DECISIVE * (agreeing + 1):
                raise ConvertError(
                    f"{self._file}: the answers are taken to count from {self._given_base}, but {against} rows fit "
                    f"only counting from {1 - self._given_base}. Pass --answer-base {1 - self._given_base}."
                )
            return self._given_base
        if (zero or one) and max(zero, one) >= _DECISIVE * min(zero, one):
            return int(one > zero)
        cause = f"{zero} rows fit only counting from 0 and {one} only from 1" if zero else "every row fits both ways"
        raise ConvertError(
            f"{self._file}: the answers are numbers, and it is not clear whether the first option is 0 or 1: {cause}. "
            "Pass --answer-base 0 or --answer-base 1."
        )

    @property
    def used_base(self) -> int | None:
        """The base, if any answer so far was read as a position."""
        return self.base if "base" in self.__dict__ else None


def _only_base(number: int, given: GivenAnswer, column: str) -> list[int]:
    possible = (column == "key" and given.answer and _by_text(given.answer, given.options)) or given.options
    bases = [base for base in (0, 1) if _at(number - base, given.options) in possible]
    return bases if len(bases) == 1 else []


def _by_label_and_text(value: str, options: Sequence[Option]) -> Option | None:
    """ "B. Croup" counts only if both parts name the same option."""
    match = _LABEL_AND_TEXT.fullmatch(_folded(value))
    option = _by_label(match[1], options) if match else None
    return option if match and option in _by_text(match[2], options) else None
