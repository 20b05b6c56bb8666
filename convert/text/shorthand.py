"""Spells out the shorthand of clinical notes, so that "65M c/o cough x2d" is read as any other sentence is."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from convert.case import Span
from convert.text.lexicon import any_of, cue_groups, cues
from convert.text.rewriting import Edit, Rewritten

_UNITS = {"d": "day", "w": "week", "h": "hour", "y": "year", "mo": "month", "mt": "month", "mi": "minute"}
_LENGTH = re.compile(
    r"(?<=[^\W\d] )[x×] ?(?P<count>\d{1,3}(?:[-–.]\d{1,2})?) ?"
    r"(?P<unit>d|days?|w|wks?|weeks?|h|hrs?|hours?|y|yrs?|years?|mos?|mths?|months?|mins?|minutes?)(?![\w/])"
)
_PERSON = re.compile(
    r"(?<![\w./-])(?P<age>\d{1,3})(?:[- ]?(?P<years>(?i:y[./]?o|yrs?[- ]old|years?[- ]old)\.?)[- ]?|[ /]?)"
    r"(?P<sex>[MF]|(?(years)(?i:[mf]|male|female|man|woman|boy|girl|gentleman|lady)|(?!)))(?![\w/°-])"
)
_AFTER_PERSON = re.compile(
    r"[,.:]|$| (?:[cphsk]/[owpc]|w/|with|who|pres|compl|c[ao]me|brought|here|hx|pmh|biba|has|is|reports|g\d|admitted)",
    re.IGNORECASE,
)
_WITH = re.compile(r",? (?:w/(?!o) ?|with )(?P<past>(?:an? |no )?(?:h/o|hx|pmh|known|(?:\w+ ){0,2}history))?", re.I)
_VISIT = re.compile(r"\b(?:p/w|present\w*|c[ao]mes?|brought|here|seen|admitted|arriv\w+|referred|is|was|biba)\b", re.I)
_COMPLAINS = re.compile(r"(?<![\w/])c/o(?![\w/])", re.IGNORECASE)
_SIGN = re.compile(r"(?:^|(?<=: ))(?:\((?P<bracketed>[-+−–])\) ?|(?P<bare>[-+−–])(?!ve\b)|\+ )(?=[A-Za-z]{2})")
_PATIENT = re.compile(r"^[Pp]t\.?(?= [a-z])")
# Each kind of shorthand has one of these, and one search is far quicker than all of theirs.
_ANY = re.compile(
    r"[?×]|\b[A-Za-z]/(?![\dA-Z]{2})|\bx ?\d|\d ?(?:[MF]\b|/[MF]\b|[yY][./]?[oO])|old [MF]\b|[-+]ve\b"
    r"|(?:^|: )\(?[-+−–]|\b(?i:neg|pos|hx|nkda|biba|pt)\b"
)


def has_shorthand(text: str) -> bool:
    return bool(_edits(text))


def spelled_out(text: str) -> str:
    return in_full(Rewritten.quoting(text, Span(0, len(text)))).text if has_shorthand(text) else text


def in_full(sentence: Rewritten) -> Rewritten:
    return sentence.edited(_edits(sentence.text))


def is_query_mark(text: str, at: int) -> bool:
    """Whether a question mark stands for "possible", as in "x-ray with ? pneumonia"."""
    before, after = text[max(0, at - 20) : at], text[at + 1 : at + 4]
    if (before and before[-1] not in " (\n") or not after.lstrip(" ")[:1].isalpha():
        return False
    last = before.rstrip(" ").rpartition(" ")[2]
    is_open = not last or last[-1] in ":,;.(\n" or last in cues("text/words", "prepositions", "coordinators")
    return is_open or after[0] != " " or after[1].islower()


@lru_cache(maxsize=256)
def _edits(text: str) -> tuple[Edit, ...]:
    if not _ANY.search(text):
        return ()
    return (*_people(text), *_lengths(text), *_complaints(text), *_marks(text), *_listed(text))


def _people(text: str) -> Iterator[Edit]:
    for found in _PERSON.finditer(text):
        before, age = text[max(0, found.start() - 20) : found.start()], int(found["age"])
        opens = not before or before.endswith((": ", "\n"))
        if found["years"] and "old" in found["years"].lower() and len(found["sex"]) > 1:
            continue
        # "101 F" is a temperature and "a 16F catheter" a size.
        is_placed = (opens or before.lower().endswith("is a ") or before == "A ") and _AFTER_PERSON.match(
            text, found.end()
        )
        is_temperature = (
            found["sex"] == "F" and age > 94 and not text[found.end() : found.end() + 2].strip(" ,.(").isalpha()
        )
        if not found["years"] and (not is_placed or is_temperature or age > 110 or (before and age > 94)):
            continue
        is_female = found["sex"].lower() in ("f", "female", "woman", "girl", "lady")
        noun = (("man", "woman"), ("boy", "girl"))[age < 18][is_female]
        article = ("An " if found["age"][0] == "8" or age in (11, 18) else "A ") if opens else ""
        yield found.start(), found.end(), f"{article}{age}-year-old {noun}"
        rest = text[found.end() : found.end() + 300].partition(". ")[0]
        if opens and (link := _WITH.match(rest)) and not _VISIT.search(rest) and not _COMPLAINS.search(rest):
            end = link.start("past") if link["past"] else link.end()
            yield found.end(), found.end() + end, " has " if link["past"] else " presents with "


def _lengths(text: str) -> Iterator[Edit]:
    for found in _LENGTH.finditer(text):
        unit = _UNITS[found["unit"][:2] if found["unit"][0] == "m" else found["unit"][0]]
        yield found.start(), found.end(), f"for {found['count']} {unit}{'' if found['count'] == '1' else 's'}"


def _complaints(text: str) -> Iterator[Edit]:
    for found in _COMPLAINS.finditer(text):
        before = text[max(0, found.start() - 200) : found.start()].rpartition(". ")[2]
        last = before.rstrip().rpartition(" ")[2].lower()
        if last in ("with", "w/", "no", "any", "has", "had", "chief"):
            words = "complaints of"
        else:
            words = "complaining of" if _VISIT.search(before) and last not in ("who", "and") else "complains of"
        yield found.start() - 2 * before.endswith(", "), found.end(), " " * before.endswith(", ") + words


def _marks(text: str) -> Iterator[Edit]:
    for sign in _SIGN.finditer(text):
        yield sign.start(), sign.end(), "" if "+" in sign[0] else "no "
    for mark in re.finditer(r"\? ?", text):
        if is_query_mark(text, mark.start()):
            yield mark.start(), mark.end(), "possible "
    if patient := _PATIENT.match(text):
        yield 0, patient.end(), "The patient"


@cache
def _meanings() -> dict[str, str]:
    return {short: words for words, shorts in cue_groups("text/shorthand").items() for short in shorts}


@cache
def _listed_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/])(?i:{any_of(_meanings())})(?:(?![\w/-])|(?<=[wW]/)(?=[a-z]{{3}}))")


def _listed(text: str) -> Iterator[Edit]:
    for found in _listed_pattern().finditer(text):
        # In capitals, "D/T" and "POS" may be anything.
        if not found[0].isupper() or found[0] in ("H/O", "W/O", "S/P", "R/O", "K/C/O", "P/W", "NKDA", "BIBA", "NEG"):
            glued = text[found.end() : found.end() + 1].isalpha()
            yield found.start(), found.end(), _meanings()[found[0].lower()] + " " * glued
