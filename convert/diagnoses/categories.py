"""Sorts a case into MedR-Bench's body systems and disorder types by the words of its diagnosis and findings."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from convert.case import Case, Section
from convert.text.lexicon import cue_groups
from convert.text.spelling import american
from convert.text.words import written_words

_NO_CATEGORY = "none"
_LONGEST_CUE = 30
# What follows these is a cause, a companion or a look-alike, and only counts if the words before say nothing.
_ASIDE = re.compile(r"\b(?:with|secondary to|due to|caused by|in the setting of|following|after)\b|[;\n]")
_LOOK_ALIKE = re.compile(r"\b(?:mimicking|masquerading|misdiagnosed|simulating|without|not)\b")
# The record decides a body system only when it points there this often, and twice as often as anywhere else.
_FEWEST_POINTERS = 3
_CLEAR_LEAD = 2
_LEAD_OF_VOTES = 1.2
_ANSWER_WEIGHT = 6
_WEIGHTS: Mapping[Section, int] = {
    "chief_complaint": 4,
    "imaging": 3,
    "other_tests": 3,
    "past_history": 1,
    **dict.fromkeys(("vital_signs", "medications", "allergies", "family_history", "social_history"), 0),
}
_ROUTE = re.compile(r"\b(?:oral|subcutaneous|intramuscular)\b(?! (?:ulcer|mucos|cavity|lesion|thrush|nodule|mass))")
_NORMAL = re.compile(r"\b(?:normal|unremarkable|clear|intact|regular|soft|supple|up.to.date)\b", re.IGNORECASE)


def category_names(kind: str) -> tuple[str, ...]:
    """The names of "body_systems" or "disorder_types"."""
    return tuple(name for name in cue_groups(f"diagnoses/{kind}") if name != _NO_CATEGORY)


def body_system(diagnosis: str, record: str) -> str | None:
    return _named_system(diagnosis) or _leader(Counter(_pointers("body_systems", record.lower())), _CLEAR_LEAD)


def body_system_of(case: Case) -> str | None:
    """The system that the diagnosis names; else the one to which the answer, the options and the findings point."""
    diagnosis = case.diagnosis or (case.answer if case.question_type == "diagnosis" else None) or ""
    if named := _named_system(diagnosis):
        return named
    votes = Counter[str]()
    for text, weight in _witnesses(case):
        lowered = _ROUTE.sub("", text.lower())
        systems = {*_pointers("body_systems", lowered), *_pointers("body_signs", lowered)}
        votes.update(dict.fromkeys(sorted(systems), weight))
    return _leader(votes, _LEAD_OF_VOTES)


def _witnesses(case: Case) -> Iterator[tuple[str, int]]:
    """Each text with its weight. A normal finding is told of every system, and so points to none."""
    yield case.answer or "", _ANSWER_WEIGHT
    yield case.question, _WEIGHTS["chief_complaint"]
    yield from ((option.text, 1) for option in case.options if option.key != case.answer_key)
    for fact in case.facts:
        if fact.assertion == "present" and fact.subject == "patient" and not _NORMAL.search(fact.text):
            # A value may be normal without saying so.
            is_value = fact.section == "laboratory" and any(map(str.isdigit, fact.text))
            yield fact.text, 1 if is_value else _WEIGHTS.get(fact.section, 2)


def _named_system(diagnosis: str) -> str | None:
    for part in _parts(diagnosis):
        # The site outweighs the tissue: "hemangioma of the tongue" belongs to the mouth.
        if found := _pointers("body_systems", part.partition(" of ")[2]) or _pointers("body_systems", part):
            return found[0]
    return None


def _leader(votes: Counter[str], lead: float) -> str | None:
    ranked = votes.most_common(2)
    is_clear = ranked and ranked[0][1] >= max(_FEWEST_POINTERS, *(lead * count for _, count in ranked[1:]), 0)
    return ranked[0][0] if is_clear else None


def disorder_type(diagnosis: str) -> str | None:
    found = {name for part in _parts(diagnosis) for name in _pointers("disorder_types", part)}
    return next((name for name in category_names("disorder_types") if name in found), None)


def _parts(diagnosis: str) -> list[str]:
    return _ASIDE.split(_LOOK_ALIKE.split(diagnosis.lower())[0])


def _pointers(kind: str, text: str) -> list[str]:
    """The category of each word or pair of words that has one, in order."""
    table = _table(kind)
    words = list(map(american, written_words(text)))
    found = []
    paired = False
    for word, following in zip(words, [*words[1:], ""], strict=False):
        pair = table.get(f"{word} {following}")
        if not paired and (name := pair or _category(kind, word)) and name != _NO_CATEGORY:
            found.append(name)
        paired = pair is not None
    return found


@lru_cache(maxsize=50_000)
def _category(kind: str, word: str) -> str | None:
    table = _table(kind)
    lengths = range(min(len(word), _LONGEST_CUE), 2, -1)
    cues = [word, *(cue for length in lengths for cue in (f"{word[:length]}*", f"*{word[-length:]}"))]
    return next((table[cue] for cue in cues if cue in table), None)


@cache
def _table(kind: str) -> dict[str, str]:
    return {american(cue): name for name, cues in cue_groups(f"diagnoses/{kind}").items() for cue in cues}
