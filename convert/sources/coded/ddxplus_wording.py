"""Our statement for each DDXPlus evidence and value."""

import re
import zlib
from dataclasses import dataclass
from functools import cache
from typing import cast

from convert.case import Section, Sex
from convert.sources.coded.narrative import rewordings
from convert.sources.ids import letters_and_digits
from convert.text.lexicon import cue_groups

_SLOT = re.compile(r"\{(\w+)\}")
_SIDE = re.compile(r"(.+?)\s*\(([RL])\)")
_PRONOUN = re.compile(r"\b(?:of his(?= ha)|[Hh]e|[Hh]is|him)\b")
_FEMININE = {"He": "She", "he": "she", "His": "Her", "his": "her", "him": "her", "of his": "of hers"}


@dataclass(frozen=True, slots=True)
class EvidenceWording:
    # The evidence's code in the English release.
    code: str
    # Its place in a vignette.
    order: int
    section: Section
    template: str
    # For the default value; empty where that says nothing.
    negative: str

    @property
    def complaint(self) -> str:
        return self.template.partition("<")[2].partition(">")[0]

    def statement(self, value: str) -> str:
        plain = self.template.replace("<", "").replace(">", "")
        return _SLOT.sub(lambda slot: _value_words(slot[1], value), plain)


def find_wording(code: str, questions: list[str]) -> EvidenceWording | None:
    """By the wording of either question, which both releases share, else by the English release's code."""
    keys = [*(f"{zlib.crc32(letters_and_digits(question).encode()):08x}" for question in questions), code]
    return next((_wordings()[key] for key in keys if key in _wordings()), None)


def for_sex(text: str, sex: Sex) -> str:
    return _PRONOUN.sub(lambda pronoun: _FEMININE[pronoun[0]], text) if sex == "female" else text


@cache
def _wordings() -> dict[str, EvidenceWording]:
    lines = [
        (section, line) for section, group in cue_groups("sources/coded/ddxplus_statements").items() for line in group
    ]
    wordings: dict[str, EvidenceWording] = {}
    for order, (section, line) in enumerate(lines):
        code, english, french, statements = line.split(" ", 3)
        template, _, negative = statements.partition(" ~ ")
        wording = EvidenceWording(code, order, cast(Section, section), template, negative)
        wordings |= {code: wording, english: wording, french: wording}
    return wordings


def _value_words(slot: str, value: str) -> str:
    if slot == "score":
        return value
    ours = rewordings("sources/coded/ddxplus_values", slot)
    sided = _SIDE.fullmatch(value)
    if not sided:
        return ours.get(value, value)
    site, side = ours.get(sided[1], sided[1]), "right" if sided[2] == "R" else "left"
    return site.replace("*", side) if "*" in site else f"{side} {site}"
