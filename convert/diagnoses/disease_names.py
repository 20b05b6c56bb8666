"""Finds the names of diseases in a phrase, from the shape of their words. It needs no vocabulary of diseases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from convert.text.lexicon import cues
from convert.text.spelling import spelt_cues
from convert.text.word_cache import word_cache
from convert.text.words import plain_words

_TOKEN = re.compile(r"[^\W_]+(?:(?:[-–/+]|\.(?=\d)|['’](?=\w))[^\W_]+)*(?:(?<=s)['’]|\+)?|[^\w\s]")
_TYPE = re.compile(r"(?:type|grade|stage|class) (?:[0-9]{1,2}|[IVX]{1,4}|[A-Z])[A-Za-z]?\d?$", re.IGNORECASE)
_LATIN = re.compile(
    r"(?:ans|ens|[aeiou]sa|ica|ta|um|us|aris|alis|vera|gravis|ssiva|ulare|igna|formis|ides|rubra|rosea|alba|versicolor|nodosa|simplex|complex)$"
)
# The shape of a germ's name: "Listeria monocytogenes".
SPECIES = re.compile(r"\b([A-Z][a-z]{4,}) ([a-z]{3,}(?:i|ae|is|um|us|a|ens|ans|es))\b")
_UNIT = re.compile(r"(?i)day|week|month|year|cm|mm")
# "Hepatic and peritoneal hydatid disease", "neck of femur fracture".
_LINKED = re.compile(r"\w{3}(?:[^cv]al|ccal|ic|lar|ary|eous) and$|^(?:neck|head|shaft|base|tail|sinus) of$", re.I)
# After these, "A" is no article.
_LETTERED = ("type", "hepatitis", "group")
_MAX_MODIFIERS = 6
_MAX_SITE_WORDS = 4


@dataclass(frozen=True, slots=True)
class DiseaseName:
    """As in "hydatid cyst of the liver", whose `core` is "hydatid cyst"."""

    text: str
    core: str
    start: int
    end: int


@cache
def _endings(group: str) -> tuple[str, ...]:
    return tuple(spelt_cues("diagnoses/disease_words", group))


def is_kind(word: str) -> bool:
    return word in spelt_cues("diagnoses/disease_words", "kinds")


@word_cache
def is_specific(word: str) -> bool:
    """Whether a plain word names a disease by itself."""
    if is_kind(word) or word in spelt_cues("diagnoses/disease_words", "not diseases"):
        return False
    return word in spelt_cues("diagnoses/disease_words", "diseases") or (
        len(word) > 5 and word.endswith(_endings("endings"))
    )


def is_tumor(word: str) -> bool:
    is_disease = is_specific(word) or is_kind(word)
    return (
        is_disease
        and word.endswith(("oma", "leukemia"))
        and word not in spelt_cues("diagnoses/disease_words", "not tumors")
    )


def is_germ(word: str) -> bool:
    is_shaped = len(word) > 6 and word.endswith(_endings("germ endings"))
    return word in spelt_cues("diagnoses/disease_words", "germs") or (
        is_shaped and word not in spelt_cues("diagnoses/disease_words", "not germs")
    )


def is_unspecific(name: DiseaseName) -> bool:
    """Whether it is a sign, or a whole field of medicine."""
    heads = _heads(name)
    return bool(heads) and (is_vague(name) or cues("diagnoses/disease_words", "signs").issuperset(heads))


def is_vague(name: DiseaseName) -> bool:
    """Whether no word narrows it to one disease: "severe infection", "hematologic disorder"."""
    heads = _heads(name)
    narrowing = set(plain_words(name.text)) - {*heads} - cues("diagnoses/disease_words", "qualifiers")
    return bool(heads) and all(map(is_kind, heads)) and cues("diagnoses/disease_words", "vague").issuperset(narrowing)


def _heads(name: DiseaseName) -> list[str]:
    return [word for word in plain_words(name.core) if is_kind(word) or is_specific(word)]


@word_cache
def _is_head(token: str) -> bool:
    # A number may belong to the name: "COVID-19".
    return any(is_kind(word) or is_specific(word) for word in plain_words(re.sub(r"[-–]\d+$", "", token))[-1:])


def _can_modify(token: str) -> bool:
    word = token.lower()
    is_grammar = word in cues("text/words") and word not in ("multiple", "well", "first", "second")
    return token[0].isalnum() and not is_grammar and word not in cues("diagnoses/disease_words", "filler")


def disease_names(text: str) -> Iterator[DiseaseName]:
    """Each run of words that ends in a disease, with the type and the site that follow it."""
    return iter(_disease_names(text))


@lru_cache(maxsize=512)
def _disease_names(text: str) -> tuple[DiseaseName, ...]:
    """Many rules ask about one title or diagnosis, and most other texts name no disease."""
    tokens = _TOKEN.findall(text)
    heads = [index for index, is_head in enumerate(map(_is_head, tokens)) if is_head]
    found = list(_TOKEN.finditer(text)) if heads else []
    names = []
    floor = 0
    for index in heads:
        if index < floor:
            continue
        first, last = _first_modifier(tokens, index, floor), _last_of_core(tokens, index)
        end = _last_of_site(tokens, last)
        words = plain_words(" ".join(tokens[first : end + 1]))
        if len(words) > 1 or not is_kind(words[0]):
            start = found[first].start()
            core = text[start : found[last].end()]
            names.append(DiseaseName(text[start : found[end].end()], core, start, found[end].end()))
        floor = end + 1
    return tuple(names)


def leading_phrase(text: str) -> DiseaseName | None:
    """The noun phrase that opens the text, whatever its shape, for where the context says that it is a disease."""
    found = list(_TOKEN.finditer(text))
    tokens = [token[0] for token in found]
    last = -1
    while last + 1 < min(len(tokens), _MAX_MODIFIERS) and _can_modify(tokens[last + 1]):
        is_final_word = not _can_modify(_at(tokens, last + 2) or ".")
        if last > 0 and is_final_word and tokens[last + 1].lower().endswith(("ed", "ly")):
            break
        last += 1
    if last < 0:
        return None
    last += 3 * _abbreviation_at(tokens, last + 1)
    end = found[_last_of_site(tokens, last)].end()
    return DiseaseName(text[:end], text[: found[last].end()], 0, end)


def _abbreviation_at(tokens: list[str], index: int) -> bool:
    """Whether "(ABC)" starts here."""
    three = tokens[index : index + 3] if index >= 0 else []
    return len(three) == 3 and three[0] == "(" and three[2] == ")" and not three[1].islower()


def _first_modifier(tokens: list[str], head: int, floor: int) -> int:
    first = head
    while first > floor and head - first < _MAX_MODIFIERS:
        before = tokens[first - 1]
        second = tokens[first - 2] if first - 2 >= floor else ""
        is_genus_initial = before == "." and re.fullmatch("[A-Z]", second)
        if _abbreviation_at(tokens, first - 3) and first - 4 >= floor:
            first -= 4
        elif is_genus_initial or (first < head and _LINKED.search(f"{second} {before}")):
            first -= 2
        elif _can_modify(before) or (before == "A" and _at(tokens, first - 2).lower() in _LETTERED):
            first -= 1
        else:
            break
    return first


def _last_of_core(tokens: list[str], head: int) -> int:
    """Runs on to a later head ("hernia sac tumor"), a Latin epithet, an abbreviation or a type."""
    last = ahead = head
    while ahead < min(len(tokens) - 1, last + 3, head + _MAX_MODIFIERS) and _can_modify(tokens[ahead + 1]):
        ahead += 1
        token = tokens[ahead]
        is_epithet = ahead == last + 1 and (_LATIN.search(token.lower()) or re.fullmatch(r"[B-E]|\d\d?", token))
        if _is_head(token) or (is_epithet and not _UNIT.match(_at(tokens, ahead + 1))):
            last = ahead
        elif token.lower().endswith(("ed", "ing")):
            break
    if _abbreviation_at(tokens, last + 1):
        last += 3
    return last + 2 if _TYPE.match(" ".join(tokens[last + 1 : last + 3])) else last


def _last_of_site(tokens: list[str], last: int) -> int:
    if _at(tokens, last + 1).lower() != "of":
        return last
    start = last + 2 + (_at(tokens, last + 2).lower() == "the")
    end = start
    while end < len(tokens) and end - start < _MAX_SITE_WORDS and _can_modify(tokens[end]):
        if end > start and tokens[end].lower().endswith(("ed", "ing")):
            break
        end += 1
    return end - 1 if end > start else last


def _at(tokens: list[str], index: int) -> str:
    return tokens[index] if 0 <= index < len(tokens) else ""
