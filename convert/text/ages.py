"""Finds the ages in a text, whoever's they are."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from convert.case import Sex
from convert.text.lexicon import any_of, cue_groups, cues

_YEARS_IN = {"y": 1.0, "mo": 1 / 12, "w": 7 / 365.25, "d": 1 / 365.25, "h": 1 / 8766, "mi": 1 / 525960}
_UNIT_NAMES = {"y": "year", "mo": "month", "w": "week", "d": "day", "h": "hour", "mi": "minute"}
_UNIT = r"(?:years?|yrs?|months?|mos?|mths?|weeks?|wks?|days?|hours?|hrs?|minutes?)"
_SEXES: dict[str, Sex] = {"F": "female", "M": "male"}
# "57M woke with ..." and "F/34." From 95 on, it is more likely a temperature.
_WITH_SEX = (
    re.compile(r"(?:^|(?<=[.:,-] )|(?<=[\n~]))(?P<number>[1-8]\d|9[0-4])(?P<sex>[MF])(?=[,.]? )"),
    re.compile(r"^(?P<sex>[MF])/(?P<number>\d{1,2})(?=[,.]? )"),
)


class Age(NamedTuple):
    start: int
    end: int
    # "6 years 3 months"
    words: str
    years: float
    # Where a letter goes with the number.
    sex: Sex | None = None


def marked_ages(lowered: str) -> Iterator[Age]:
    """Those that say that they are ages: "6-year-old", "aged 6", "6 y/o"."""
    return map(_age, _marked_pattern().finditer(lowered))


def ages_with_sex(text: str) -> Iterator[Age]:
    """As "57M" is. "Catheter: 16F" is a size, and "3M saline" a strength."""
    for pattern in _WITH_SEX:
        for found in pattern.finditer(text):
            before, after = text[: found.start()].lower().split()[-1:], text[found.end() :].lower().split()[:1]
            if cues("text/people", "sized").isdisjoint(word.strip(".,:") for word in before + after):
                yield _age(found)


def bare_ages(text: str) -> Iterator[Age]:
    """Numbers that are ages only if what stands before them is a person."""
    return (_age(found) for pattern in _bare_patterns() for found in pattern.finditer(text))


@cache
def _number_words() -> dict[str, int]:
    words = cue_groups("text/words")["numbers"]
    values = dict(zip(words, [*range(20), *range(20, 100, 10)], strict=False))
    tens = {
        f"{ten}{gap}{one}": values[ten] + values[one] for ten in words[20:28] for one in words[1:10] for gap in "- "
    }
    return values | tens


@cache
def _marked_pattern() -> re.Pattern[str]:
    number = rf"(?:\d{{1,3}}(?:\.\d{{1,2}}|,\d)?|{any_of(_number_words())})"
    person = any_of(cues("text/people", "female", "male", "neutral"))
    gap = r"[-– ]{0,3}"
    return re.compile(
        rf"(?<![\w.])(?:(?:aged?|age/sex):? (?:of )?(?P<aged>{number})(?: (?P<aged_unit>{_UNIT}))?(?![\w.]\d|\w)"
        rf"|(?P<number>{number})(?P<half>{gap}and{gap}a{gap}half| ?½| 1/2)?{gap}"
        rf"(?:(?P<unit>{_UNIT})\.?(?:,?{gap}(?:and{gap})?(?P<months>{number}){gap}months?)?"
        rf"(?:{gap}old|(?= of age\b)|(?=,?{gap}(?!the |pregnant )(?:\w+ )?{person}\b(?! sibling)))"
        rf"|y[./]?o\b|y\b(?= {person})|(?=/[mf]\b)))"
    )


@cache
def _bare_patterns() -> tuple[re.Pattern[str], ...]:
    # "Tessa Quill, 41, ...", "Boy, 4 years", "Woman of 28 years"
    apposed = (
        r"(?:, | (?:of )?(?=\d+ years))(?P<number>\d{1,2})"
        r"(?: (?P<unit>years?|months|weeks)(?: (?P<months>\d{1,2}) months?)?)?(?=,? who |, (?!\d)|\.(?!\d)|\n|$)"
    )
    bracketed = r" \((?P<number>\d{1,2})\)(?= [a-z])"
    # "Tessa is four.", "I'm 41 and ...", but not "She is five and a half months pregnant".
    stated = (
        rf"(?:,? who is| is| am|['’]m) (?!one )(?P<number>\d{{1,2}}|{any_of(_number_words())})(?P<half> and a half)?"
        r"(?=[.,](?!\d)| and (?!a half|\d)| with )"
    )
    return tuple(map(re.compile, (apposed, bracketed, stated)))


def _age(found: re.Match[str]) -> Age:
    parts = {name: part for name, part in found.groupdict().items() if part}
    amount = _amount(parts.get("number") or parts["aged"]) + (0.5 if "half" in parts else 0)
    written = (parts.get("unit") or parts.get("aged_unit", "y")).replace("mth", "mo")
    unit = written[:2] if written[0] == "m" else written[0]
    months = _amount(parts.get("months", "0"))
    words = f"{amount:g} {_UNIT_NAMES[unit]}{'' if amount == 1 else 's'}"
    words += f" {months:g} months" if "months" in parts else ""
    years = round(amount * _YEARS_IN[unit] + months / 12, 4)
    return Age(*found.span(), words, years, _SEXES.get(parts.get("sex", "")))


def _amount(number: str) -> float:
    return float(number.replace(",", ".")) if number[0].isdigit() else _number_words()[number]
