"""Spells out the shorthand of clinical notes, so that "65M c/o cough x2d" is read as any other sentence is."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from convert.case import Span
from convert.text.ages import ages_with_sex
from convert.text.lexicon import any_of, cue_groups, cues
from convert.text.rewriting import Edit, Rewritten
from convert.text.word_cache import word_cache
from convert.text.words import article_for

_UNITS = {"d": "day", "w": "week", "h": "hour", "y": "year", "mo": "month", "mt": "month", "mi": "minute"}
_LENGTH = re.compile(
    r"(?<=[^\W\d] )[x×] ?(?P<count>\d{1,3}(?:[-–.]\d{1,2})?) ?"
    r"(?P<unit>d|days?|w|wks?|weeks?|h|hrs?|hours?|y|yrs?|years?|mos?|mths?|months?|mins?|minutes?)(?![\w/])"
)
_PERSON = re.compile(
    r"(?<![\w./-])(?P<age>\d{1,3})(?:[- ]?(?P<years>(?i:y[./]?o|yrs?[- ]old|years?[- ]old)\.?)[- ]?|[ /]?)"
    r"(?P<sex>[MF]|(?(years)(?i:[mf]|male|female|man|woman|boy|girl|gentleman|lady)|(?!)))(?![\w/°-])"
)
# "Mr Patel, 67, presents", "A woman, 52, presents" and "Mrs. Jones is 81 and".
_BARE_AGE = re.compile(
    r"^(?:(?:Mrs?|Ms|Miss)\.?(?: [A-Z][\w'’-]*\.?){1,3}|(?:A )?(?P<noun>(?i:(?:wo)?man|boy|girl|(?:fe)?male)))"
    r"(?:, (?P<apposed>\d{1,3})(?:,|$)| is (?P<stated>\d{1,3})(?=[.,](?!\d)| and ))"
)
_INFANT = re.compile(r"(?:^|(?<=: )|(?<=\n))(?P<age>\d{1,2}) ?(?P<unit>mo|m/o|wk|wo|w/o) ?(?P<sex>[MF])(?![\w/°-])")
_AFTER_NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+, $")
_AFTER_PERSON = re.compile(
    r"[,.:]|$| (?:[cphsk]/[owpc]|w/|with|who|pres|compl|c[ao]me|brought|here|hx|pmh|biba|has|is|reports|g\d|admitted)",
    re.IGNORECASE,
)
_WITH = re.compile(r",? (?:w/(?!o) ?|with )(?P<past>(?:an? |no )?(?:h/o|hx|pmh|known|(?:\w+ ){0,2}history))?", re.I)
_VISIT = re.compile(r"\b(?:p/w|present\w*|c[ao]mes?|brought|here|seen|admitted|arriv\w+|referred|is|was|biba)\b", re.I)
_HOW_LONG = re.compile(r"\b[x×] ?\d+ ?[dwhym]|\d[- ](?:hour|day|week|month)s?(?: history| hx)? of\b")
_COMPLAINS = re.compile(r"(?<![\w/])c/o(?![\w/])", re.IGNORECASE)
_SIGN = re.compile(r"(?:^|(?<=: ))(?:\((?P<bracketed>[-+−–])\) ?|(?P<bare>[-+−–])(?!ve\b)|\+ )(?=[A-Za-z]{2})")
_PATIENT = re.compile(r"^[Pp]t\.?(?= [a-z])")
# Each kind of shorthand has one of these in a word, and looking for them is far quicker than all of their searches.
_HINT = re.compile(
    r"[?×]|\b[A-Za-z]/(?![\dA-Z]{2})|\bx(?:\d|$)|(?:^|\d|mo|wk)(?:/?[MF]\b|[yY][./]?[oO](?!u))|[-+]ve\b"
    r"|^\(?[-+−–]|\b(?i:neg|pos|hx|nkda|biba|pt)\b|^(?:Mrs?|Ms|Miss)\b|(?i:man|boy|girl|male),$"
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


@lru_cache(maxsize=1024)
def _edits(text: str) -> tuple[Edit, ...]:
    if not any(map(_has_hint, text.split())):
        return ()
    people = (*_people(text), *_infants(text), *_bare_ages(text))
    return (*people, *_lengths(text), *_complaints(text), *_marks(text), *_listed(text))


@word_cache
def _has_hint(unspaced: str) -> bool:
    return _HINT.search(unspaced) is not None


def _people(text: str) -> Iterator[Edit]:
    for found in _PERSON.finditer(text):
        before, age = text[max(0, found.start() - 20) : found.start()], int(found["age"])
        rest = re.split(r"\. |\n", text[found.end() : found.end() + 300])[0]
        is_spelled_out = found["years"] and "old" in found["years"].lower() and len(found["sex"]) > 1
        stands_alone = found["years"] or _is_age_and_sex(age, before, rest)
        if is_spelled_out or not (stands_alone or (not before and any(one.start == 0 for one in ages_with_sex(text)))):
            continue
        opens = not before or before.endswith((": ", "\n"))
        is_female = found["sex"].lower() in ("f", "female", "woman", "girl", "lady")
        # "Male" suits both "57M woke at night" and "57M driver".
        nouns = (("man", "woman"), ("boy", "girl"))[age < 18] if stands_alone else ("male", "female")
        noun = nouns[is_female]
        article = _article(found["age"]) if opens else ""
        yield found.start(), found.end(), f"{article}{age}-year-old {noun}"
        if opens and (verb := _missing_verb(rest)):
            yield found.end(), found.end() + verb[0], verb[1]


def _infants(text: str) -> Iterator[Edit]:
    for found in _INFANT.finditer(text):
        unit, noun = "month" if found["unit"][0] == "m" else "week", "girl" if found["sex"] == "F" else "boy"
        yield found.start(), found.end(), f"{_article(found['age'])}{found['age']}-{unit}-old {noun}"


def _bare_ages(text: str) -> Iterator[Edit]:
    found = _BARE_AGE.match(text)
    if found is None:
        return
    if found["noun"] and found["apposed"]:
        # Only "A woman, 52," is sure to go on with a verb, before which the comma must go.
        end = found.end() if text.startswith("A ") else found.end("apposed")
        yield 0, end, f"{_article(found['apposed'])}{found['apposed']}-year-old {found['noun'].lower()}"
    else:
        group = "apposed" if found["apposed"] else "stated"
        yield *found.span(group), f"{found[group]} years old"


def _article(age: str) -> str:
    return f"{article_for(age).capitalize()} "


def _is_age_and_sex(age: int, before: str, rest: str) -> bool:
    """Whether "65M" is a person. "101 F" is a temperature, "a 16F catheter" a size and "3 M saline" a strength."""
    is_followed = _AFTER_PERSON.match(rest) is not None
    if before:
        is_heading = re.search(
            r"(?i)(?:^|\s)(?:cc|hpi|hpc|id|s|subjective|pt|patient|history|illness|complaint|information): $", before
        )
        is_introduced = before.lower().endswith(("is a ", "\n")) or before == "A " or _AFTER_NAME.search(before)
        return is_followed and age <= 94 and bool(is_heading or is_introduced)
    if age > 94:
        return is_followed and age <= 110 and rest[1:2].isalpha()
    return is_followed or _HOW_LONG.search(rest) is not None


def _missing_verb(rest: str) -> tuple[int, str] | None:
    """For what follows the person: how many of its characters to replace, and by what verb."""
    if here := re.match(r",? here (?=for |with |w/)", rest):
        return here.end(), " presents "
    if _VISIT.search(rest) or _COMPLAINS.search(rest):
        return None
    if link := _WITH.match(rest):
        return (link.start("past"), " has ") if link["past"] else (link.end(), " presents with ")
    link = re.match(r"[,:]? (?=\w)", rest)
    is_told = re.match(r"(?i)\W*(?:has|had|who|h/o|hx|pmh|s/p|on|g\d|\w+(?:s|ed|ing) (?:an?|to|of|for|with)\b)", rest)
    is_length_first = re.match(r"\W*\d", rest)
    if (
        link
        and _HOW_LONG.search(rest.partition(", ")[0] or rest[2:].partition(", ")[0])
        and (is_length_first or not is_told)
    ):
        return link.end(), " presents with "
    return None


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
        # After a label, a lone dash may be a bullet.
        if sign.start() and sign["bare"] not in (None, "+") and "+" not in text:
            continue
        yield (sign.start(), sign.end(), "") if "+" in sign[0] else _as_word(sign, "no")
    for mark in re.finditer(r"\? ?", text):
        if is_query_mark(text, mark.start()):
            yield _as_word(mark, "possible")
    if patient := _PATIENT.match(text):
        yield 0, patient.end(), "The patient"


def _as_word(mark: re.Match[str], word: str) -> Edit:
    """A mark that touches the next word takes in its first letter, or the two would be put together again as one."""
    letter = "" if mark[0].endswith(" ") else mark.string[mark.end()]
    return mark.start(), mark.end() + len(letter), f"{word} {letter}"


@cache
def _meanings() -> dict[str, str]:
    return {short: words for words, shorts in cue_groups("text/shorthand").items() for short in shorts}


@cache
def _listed_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/])(?i:{any_of(_meanings())})(?:(?![\w/-])|(?<=[wW]/)(?=[a-z]{{3}}))")


def _listed(text: str) -> Iterator[Edit]:
    for found in _listed_pattern().finditer(text):
        # In capitals, "D/T" and "POS" may be anything.
        if not found[0].isupper() or found[0] in (
            "H/O",
            "W/O",
            "S/P",
            "R/O",
            "K/C/O",
            "P/W",
            "NKDA",
            "BIBA",
            "NEG",
            "O/E",
        ):
            glued = text[found.end() : found.end() + 1].isalpha()
            yield found.start(), found.end(), _meanings()[found[0].lower()] + " " * glued
