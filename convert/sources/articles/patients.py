"""Whom a narrative is about: a person, an animal, or a series that has to be told apart."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from convert.sources.articles.document import Paragraph
from convert.text.lexicon import any_of, cues

_PERSON = any_of(cues("sources/articles/subjects", "person"))
_ANIMAL = any_of(cues("sources/articles/subjects", "animal"))
_UNIT = r"(?:year|yr|month|week|day|hour)s?"
_AGE = (
    rf"(?:\d{{1,3}}(?:\.\d)?|[a-z]{{3,9}}(?:-[a-z]{{3,5}})?)[\s‐‑–-]{{0,3}}(?:{_UNIT}[\s‐‑–-]{{1,3}}old|y/?o\b|y\.o\.)"
)
_DESCRIBING = r"(?:,? (?!(?:with|who|was|is|in|of|by|to|after|presented|and his|and her)\b)[\w’'/-]{1,25})"
_INTRODUCTIONS = (
    # A previously healthy 40-year-old Thai woman
    rf"\b(?:an?|this|the|our){_DESCRIBING}{{0,3}}?,? {_AGE}{_DESCRIBING}{{0,5}}?,? "
    rf"(?:{_PERSON}|with|who|presented|was)\b",
    # A woman aged 40; a man in his sixties
    rf"\b(?:an?|the|this){_DESCRIBING}{{0,3}}? {_PERSON}"
    rf"(?:,? (?:aged?|of|between) \d|, \d{{1,3}} {_UNIT}| in (?:his|her) (?:\w+[ -])?(?:\d0|\w+tie)'?s)",
    # The patient was a 40-year-old
    rf"\b{_PERSON} (?:is|was) (?:an? )?{_AGE}|^{_AGE} {_PERSON}\b",
    # A male infant was born
    rf"\ban?{_DESCRIBING}{{0,4}}? {_PERSON} (?:presented|was (?:born|admitted|referred|brought))\b",
)
_INTRODUCTION = re.compile("|".join(_INTRODUCTIONS), re.IGNORECASE)
# An introduction that opens a sentence, so not "born to a 30-year-old woman" or "the donor was a 20-year-old man".
_NEW_PATIENT = re.compile(
    r"(?:^|(?<=[.:] ))(?:(?:In|On) [\w ]{4,25}, |(?:We|Here)[\w ,]{0,20} (?:present|report|describe)[\w ]{0,16} "
    r"|(?:The|Our) (?:first|second|third|fourth|other|next) (?:case|patient)[\w ]{0,16},? )?"
    rf"(?i:(?:an?|another){_DESCRIBING}{{0,2}}? (?P<who>{_AGE}){_DESCRIBING}{{0,4}}?,? (?P<noun>{_PERSON})\b(?! donor))"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NUMERALS = {
    word: str(number)
    for words in (
        _ORDINALS,
        ("one", "two", "three", "four", "five", "six"),
        ("i", "ii", "iii", "iv", "v", "vi"),
        "abcdef",
    )
    for number, word in enumerate(words, 1)
}
_LABEL = (
    r"(?:(?:clinical |illustrative )?(?:case|patient|observation|sibling|twin|proband)"
    r"(?: report| presentation| study| description)?(?: no\.?| number)?[ #-]{0,3}"
    r"(?P<number>\d{1,2}(?![\d-]| ?(?:year|month|week|day))"
    r"|(?:one|two|three|four|five|six|(?-i:[IV]{1,3}|[A-F]))\b(?![ -]\d))"
    rf"|(?:the |our )?(?P<ordinal>{'|'.join(_ORDINALS)}) (?:case|patient|observation)(?: report)?\b)"
)
_OPENING_LABEL = re.compile(_LABEL, re.IGNORECASE)
_AFTER_LABEL = re.compile(r" ?[:.)–-] ?| (?=[A-Z])|$")
_LABEL_AT_SENTENCE = re.compile(rf"(?<=[.] )(?={_LABEL})", re.IGNORECASE)
_ANY_LABEL = re.compile(rf"\b{_LABEL}", re.IGNORECASE)
_COUNT = r"(?:two|three|four|five|six|seven|eight|nine|ten|[2-9]|1\d)"
_SERIES_TITLE = re.compile(
    rf"\bcase series\b|(?<!review of )(?<!type )\b{_COUNT}(?: (?!of|in|with|years?|months?)[\w-]+){{0,2}} "
    r"(?:cases|case reports|patients|siblings|sisters|brothers|children|infants|neonates|adults|women|men)\b",
    re.IGNORECASE,
)
_SEVERAL = re.compile(rf"\b{any_of(cues('sources/articles/subjects', 'several_patients'))}\b", re.IGNORECASE)
_REFERENCE = re.compile(
    r"\b(?:he|she|his|her|(?:the|our|this) (?:patient|proband|propositus|child|infant|baby|boy|girl))\b", re.I
)
_ANIMAL_SUBJECT = re.compile(
    rf"(?:^|[.:] |, |case of |was |is |as )(?:an?|the|this|one|{_COUNT}){_DESCRIBING}{{0,9}}? {_ANIMAL}s?"
    r"(?= (?:was|were|is|presented|with|weighing|on|from|had|named|that|showed|died|developed|of)\b| ?[(,])",
    re.IGNORECASE,
)
_ANIMAL_TITLE = re.compile(
    rf"\b(?:in|of|from) (?:an?|{_COUNT}|\d+)(?: [\w-]+){{0,4}}? {_ANIMAL}s?(?=$|[:,.]| (?:with|in|from|\w+ly|\w+ed)\b)"
    r"|\bin (?:sheep|cattle|dogs|cats|horses|goats|pigs|calves|lambs)\b",
    re.IGNORECASE,
)
_VETERINARY = re.compile(rf"\b{any_of(cues('sources/articles/subjects', 'veterinary'))}\b", re.IGNORECASE)
_HUMAN = re.compile(r"\b(?:man|woman|boy|girl|gentleman|lady|child|infant)\b", re.IGNORECASE)
_OPENING_CHARACTERS = 400


def introduces_patient(text: str) -> bool:
    return bool(_INTRODUCTION.search(text))


def refers_to_patient(text: str) -> bool:
    return bool(_REFERENCE.search(text))


def speaks_of_several(text: str) -> bool:
    return bool(_SERIES_TITLE.search(text) or _SEVERAL.search(text))


def is_about_animal(narrative: str, title: str = "") -> bool:
    opening = narrative[:_OPENING_CHARACTERS]
    # "The bite of a dog" heads a report on a person.
    if _ANIMAL_TITLE.search(title) and not _HUMAN.search(f"{title} {opening}") and not _introduces_person(opening):
        return True
    animal = _ANIMAL_SUBJECT.search(opening) or _VETERINARY.search(opening)
    if not animal:
        return False
    person = _INTRODUCTION.search(opening)
    # "A 40-year-old woman was bitten. The dog was a stray."
    introduced_before = person and re.search(r"[.] ", opening[person.end() : animal.end()])
    return not _HUMAN.search(opening[: animal.end()]) and not introduced_before


def _introduces_person(text: str) -> bool:
    person = _INTRODUCTION.search(text)
    return bool(person and not re.search(rf"(?i)\b{_ANIMAL}\b", text[person.start() : person.end() + 20]))


def split_series(paragraphs: Sequence[Paragraph], title: str) -> list[list[Paragraph]] | None:
    """Each patient's paragraphs, or None where there are several patients who can't be told apart."""
    series = _by_label(paragraphs) or _by_introduction(paragraphs)
    if len(series) > 1:
        # Findings told of several patients at once belong to no one case, and without them too little is left.
        own = [[p for p in patient if not _is_shared(p.text)] for patient in series]
        if 3 * sum(len(_joined(patient)) for patient in own) < 2 * sum(len(_joined(patient)) for patient in series):
            return None
        is_clear = all(patient and introduces_patient(_joined(patient)) for patient in own)
        return own if is_clear and all(len(_by_introduction(patient)) == 1 for patient in own) else None
    text = _joined(paragraphs)
    is_series = _SERIES_TITLE.search(title) or len(_labels_in(text)) > 1 or len(_SEVERAL.findall(text)) > 1
    return None if is_series else series


def _joined(paragraphs: Sequence[Paragraph]) -> str:
    return " ".join(paragraph.text for paragraph in paragraphs)


def _number(label: re.Match[str]) -> str:
    word = (label["number"] or label["ordinal"]).lower()
    return _NUMERALS.get(word, word)


def _labels_in(text: str) -> set[str]:
    return {_number(label) for label in _ANY_LABEL.finditer(text)}


def _is_shared(text: str) -> bool:
    return bool(_SEVERAL.search(text)) or len(_labels_in(text)) > 1


def is_patient_label(heading: str) -> bool:
    return bool(_OPENING_LABEL.match(heading))


def _by_label(paragraphs: Sequence[Paragraph]) -> list[list[Paragraph]]:
    """Split at "Case 1" and "The second patient", as a heading or at the start of a sentence."""
    patients: dict[str, list[Paragraph]] = {}
    current: list[Paragraph] = []
    # Where labelled sections nest their subsections, a section outside them belongs to no single patient.
    is_nested = any(is_patient_label(heading) for p in paragraphs for heading in p.headings[:-1])
    for paragraph in paragraphs:
        heading = next(filter(None, map(_OPENING_LABEL.match, paragraph.headings)), None)
        if heading:
            current = patients.setdefault(_number(heading), [])
        elif is_nested or re.search(r"(?i)result|method", " ".join(paragraph.headings)):
            current = []
        starts = [0, *(found.start() for found in _LABEL_AT_SENTENCE.finditer(paragraph.text)), len(paragraph.text)]
        for start, end in pairwise(starts):
            text = paragraph.text[start:end].strip()
            if label := _OPENING_LABEL.match(text):
                current = patients.setdefault(_number(label), [])
                # "Case 2: A man ..." loses its label. In "Case 2 was a man ..." the label is the subject.
                run_in = _AFTER_LABEL.match(text, label.end())
                text = text[run_in.end() :] if run_in else text
            if text:
                current.append(replace(paragraph, text=text))
    return list(patients.values()) if len(patients) > 1 else []


def _by_introduction(paragraphs: Sequence[Paragraph]) -> list[list[Paragraph]]:
    """Split where a sentence introduces someone of another age."""
    patients: list[list[Paragraph]] = [[]]
    ages: set[str] = set()
    for paragraph in paragraphs:
        start = 0
        for found in _NEW_PATIENT.finditer(paragraph.text):
            age = re.sub(r"\W|s\b", "", found["who"].lower())
            if ages and age not in ages:
                if before := paragraph.text[start : found.start()].strip():
                    patients[-1].append(replace(paragraph, text=before))
                patients.append([])
                start = found.start()
            ages.add(age)
        patients[-1].append(replace(paragraph, text=paragraph.text[start:]))
    return patients
