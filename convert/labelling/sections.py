"""Says which part of a clinical record a statement belongs to, from its own words and the statement before it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast, get_args

from convert.case import ENDING_SECTIONS, Section
from convert.labelling.persons import is_about_relative
from convert.text.lexicon import cue_groups, cues

_TESTS: tuple[Section, ...] = ("imaging", "other_tests", "laboratory")
_FINDINGS: tuple[Section, ...] = (*_TESTS, "physical_exam")
_LATE = (*_FINDINGS, "vital_signs", *ENDING_SECTIONS)
_BACKGROUND = ("past_history", "medications", "social_history", "treatment", "allergies")
# A heading that names one of these still leaves room for a fact's own cues.
_LOOSE_HEADINGS = ("physical_exam", "past_history", "present_illness")
_NOWHERE = 10_000
_NEAR_START = 7

_WORD = re.compile(r"[^\s,;:()\"“”]+")
_WHO = re.compile(
    r"(?:the patient|s?he) (?:is|was) an? (?:[\w./-]+,? ){0,5}"
    r"(?:[\w-]*old|man|woman|boy|girl|male|female)\b(?: \w+)?\.$"
)
_AGE_FACT = re.compile(r"\b(?:is|was|of|report|present|describe) an? [\w. -]{1,25}old(?: [\w-]+){0,4}\.$")
_LENGTH_OF_ILLNESS = re.compile(r"(?:hour|day|week|month|year)s?(?:-long|['’])? history of")
_LATELY = re.compile(r"(?:in|during|over|for) the (?:past|last) (?:\S+ ){0,2}(?:hour|day|week|month|year)")


@cache
def _cue_index() -> dict[str, list[tuple[list[str], str]]]:
    """Each cue under its first word, so that a statement is read once for all of them."""
    groups = {name: phrases for name, phrases in cue_groups("text/sections").items() if not name.startswith("heading")}
    groups["vital_signs"] = cue_groups("text/measurements")["vital signs"]
    groups["clinician"] = cue_groups("text/people")["clinicians"]
    index: dict[str, list[tuple[list[str], str]]] = {}
    for name, phrases in groups.items():
        for phrase in phrases:
            index.setdefault(phrase.split()[0], []).append((phrase.split(), name))
    return index


def _without_number(word: str) -> str:
    return word.rpartition("/")[2] if "/m" in word and word[0].isdigit() else word


@dataclass(slots=True)
class _Statement:
    text: str
    length: int
    # For each group that it has a cue of, how many words stand before the first.
    cued: dict[str, int]
    previous: Section | None

    @classmethod
    def read(cls, text: str, previous: Section | None) -> "_Statement":
        text = text.lower()
        words = [word.rstrip(".") for word in _WORD.findall(text)]
        # A unit is a cue too, also where it is glued to its number: "4,500/mm3".
        firsts = [_without_number(word) for word in words] if "/m" in text else words
        cued: dict[str, int] = {}
        index = _cue_index()
        for position, first in enumerate(firsts):
            if first in index:
                for phrase, name in index[first]:
                    if name not in cued and (len(phrase) == 1 or words[position : position + len(phrase)] == phrase):
                        cued[name] = position
        return cls(text, len(words), cued, previous)

    def has(self, *groups: str) -> bool:
        return not self.cued.keys().isdisjoint(groups)

    def at(self, *groups: str) -> int:
        # The cues are in the order of the text.
        for group in self.cued:
            if group in groups:
                return self.cued[group]
        return _NOWHERE

    @property
    def is_late(self) -> bool:
        """Whether the record has moved on from the history."""
        return self.previous in _LATE

    @property
    def is_acute(self) -> bool:
        return self.has("recent") or bool(_LENGTH_OF_ILLNESS.search(self.text))


def cued_sections(text: str) -> set[Section]:
    """Every section that the statement's own words point to. Without any, its label is a guess from position."""
    groups = {"past_history" if name == "conditions" else name for name in _Statement.read(text, None).cued}
    return {section for section in get_args(Section) if section in groups}


@cache
def _heading_sections() -> dict[str, Section]:
    headed = {
        name.removeprefix("heading:"): phrases for name, phrases in cue_groups("text/sections").items() if ":" in name
    }
    return {phrase: cast(Section, name) for name, phrases in headed.items() for phrase in phrases}


def section_of(
    text: str,
    previous: Section | None = None,
    headings: Sequence[str] = (),
    *,
    is_row: bool = False,
    is_first: bool = False,
) -> Section:
    """`is_first` says that the statement comes from the sentence that opens the record."""
    statement = _Statement.read(text, previous)
    labels = [statement.text.partition(":")[0], *[heading.lower().rstrip(":") for heading in reversed(headings)]]
    headed = next(filter(None, map(_heading_sections().get, labels)), None)
    if headed and headed not in _LOOSE_HEADINGS:
        return headed
    if section := _presentation(statement, is_first) or _relatives(statement, text) or _finding(statement):
        return section
    if is_row or headed == "physical_exam" or not cues("text/sections", "test headings").isdisjoint(labels):
        return headed or (previous if previous in _TESTS else "laboratory" if is_row else "other_tests")
    return _course(statement) or _background(statement) or _by_position(statement, headed, is_first)


def _presentation(statement: _Statement, is_first: bool) -> Section | None:
    is_age = is_first and statement.previous is None and bool(_AGE_FACT.search(statement.text))
    if is_age or (_WHO.match(statement.text) and not statement.has(*_BACKGROUND, "conditions")):
        return "demographics"
    visit = statement.at("visit")
    is_early = is_first or (visit <= 3 and statement.previous in (None, "demographics", "chief_complaint"))
    return "chief_complaint" if is_early and visit < statement.at("long ago", "recent", *_FINDINGS) else None


def _relatives(statement: _Statement, text: str) -> Section | None:
    if not statement.has("birth", "of illness", "conditions", "past_history") or not is_about_relative(text):
        return None
    return "past_history" if statement.has("birth") else "family_history"


def _finding(statement: _Statement) -> Section | None:
    """The source of a finding is named first: in "A CT scan shows enlarged nodes", the scan decides."""
    if _is_vital_sign(statement):
        return "vital_signs"
    if not statement.has(*_FINDINGS):
        return None
    found = [section for section in _FINDINGS if section in statement.cued]
    verb = statement.at("verb") % _NOWHERE
    if named := [section for section in found if statement.cued[section] < verb]:
        is_history = statement.has("long ago") and not statement.is_late and statement.has("past tense")
        return "past_history" if is_history else named[0]
    if "history" in statement.text:
        return None
    first = min(found, key=statement.at)
    if (statement.has(*_BACKGROUND, "speech") and not statement.is_late) or statement.at(
        *ENDING_SECTIONS
    ) < statement.at(first):
        return None
    # "The mass is not tender" is an examination, but "The mass appears cystic" goes on describing a scan.
    goes_on = first == "physical_exam" and statement.at("patient") > 1 and "tender" not in statement.text
    return statement.previous if goes_on and statement.previous in _TESTS else first


def _is_vital_sign(statement: _Statement) -> bool:
    if "vital_signs" not in statement.cued or statement.has("medications", "treatment", "not vital"):
        return False
    is_measured = any(map(str.isdigit, statement.text)) or statement.has("vital states")
    is_first_named = statement.at("vital_signs") < statement.at(*_TESTS)
    return is_measured and is_first_named and (statement.is_late or not statement.has("speech"))


def _course(statement: _Statement) -> Section | None:
    course = next((section for section in ENDING_SECTIONS if section in statement.cued), None)
    if course is None or statement.has("long ago") or statement.at("medications", "speech") < statement.at(course):
        return None
    return course if statement.is_late or (course != "outcome" and not statement.has("past tense")) else None


def _background(statement: _Statement) -> Section | None:
    if statement.has("allergies") and "seasonal" not in statement.text:
        return "allergies"
    if statement.has("own history"):
        return "past_history"
    if statement.at("medications") < statement.at("past_history") and not statement.has("exposures"):
        return "medications"
    is_main_matter = statement.at("social_history") < _NEAR_START or (
        statement.has("social_history") and statement.length < 14
    )
    if statement.has("exposures") or (is_main_matter and not statement.is_acute):
        return "social_history"
    if statement.is_acute:
        return None
    if statement.has("past_history") and ("history" in statement.text or not _LATELY.search(statement.text)):
        return "past_history"
    is_old = statement.has("long ago") and statement.has(*ENDING_SECTIONS)
    return "past_history" if is_old or (statement.has("conditions") and statement.has("of illness")) else None


def _by_position(statement: _Statement, headed: Section | None, is_first: bool) -> Section:
    previous = statement.previous
    if statement.at("clinician") <= 2 and not is_first:
        return "treatment" if statement.has("care") else "other"
    if statement.is_late and statement.has("care") and statement.at("patient") <= 1:
        return "treatment"
    if previous is None or not statement.is_late or statement.has("speech", "new event"):
        return headed or ("chief_complaint" if is_first else "present_illness")
    is_bedside = previous == "vital_signs" or (previous in _TESTS and statement.at("patient") <= 1)
    return "physical_exam" if is_bedside else previous
