"""Finds the rare diseases that a diagnosis names: whole phrases, the longest first."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from convert.case import RareDisease
from convert.diagnoses.denial import denied_positions, is_denied_by_next
from convert.diagnoses.rare.keys import is_silent, meaning, ordered_key, unordered_key
from convert.diagnoses.rare.typos import correct
from convert.diagnoses.rare.vocabulary import NOT_RARE, Vocabulary
from convert.text.spelling import spelt_cues
from convert.text.words import Word, read_words

_LONGEST_NAME = 18
_ADJECTIVE = re.compile(r"(?:al|ic|ive|ed|ous|ary|ory|ent|ant|ing|lar|ile|ble|ly|ete|ate|oid|form)$")


class _Match(NamedTuple):
    # Positions of words; `end` is exclusive.
    start: int
    end: int
    disease: int


def find_rare_diseases(diagnosis: str, vocabulary: Vocabulary) -> tuple[RareDisease, ...]:
    words = [word._replace(spelling=correct(word.spelling, vocabulary.is_ordinary)) for word in read_words(diagnosis)]
    matches, named = [], set[int]()
    for match in sorted(_matches(words, vocabulary), key=lambda match: (match.start - match.end, match.start)):
        if named.isdisjoint(range(match.start, match.end)):
            named.update(range(match.start, match.end))
            matches.append(match)
    denied = denied_positions(words, named) if matches else set()
    tags: dict[int, RareDisease] = {}
    for start, end, disease in sorted(matches):
        if disease != NOT_RARE and start not in denied and not is_denied_by_next(words, _skip_acronym(words, end)):
            code, name, level = vocabulary.diseases[disease]
            tags.setdefault(code, RareDisease(code, name, diagnosis[words[start].start : words[end - 1].end], level))
    return tuple(tags.values())


def _matches(words: list[Word], vocabulary: Vocabulary) -> Iterator[_Match]:
    for start, first in enumerate(words):
        names_type = first.spelling == "type" and start + 1 < len(words) and words[start + 1].is_designator
        if is_silent(first) and not names_type:
            continue
        for end, phrase, unbroken in _phrases_from(words, start):
            disease = vocabulary.ordered.get(ordered_key(phrase))
            if disease is None and unbroken:
                disease = _unordered_match(phrase, vocabulary)
            if disease is not None and _starts_name(words, start, phrase, vocabulary) and _ends_name(words, end):
                yield _Match(start, end, disease)


def _phrases_from(words: list[Word], start: int) -> Iterator[tuple[int, list[Word], bool]]:
    """Growing phrases: their end, their telling words, and whether no punctuation parts them."""
    phrase: list[Word] = []
    unbroken = True
    position = start
    while position < min(len(words), start + _LONGEST_NAME):
        word = words[position]
        if position > start:
            resumes = _skip_acronym(words, position - 1) == position and words[position - 1].gap == "("
            gap = " " if resumes and word.gap == ")" else word.gap
            if _skip_acronym(words, position) > position:
                position += 1
                continue
            if gap not in ("", " ", "-", "–", ",", "/", "(", ")", ":", "+"):
                return
            unbroken &= gap in ("", " ", "-") or word.spelling in ("type", "subtype")
        position += 1
        if not is_silent(word):
            phrase.append(word)
            yield position, phrase, unbroken


def _skip_acronym(words: list[Word], position: int) -> int:
    """The position after an acronym in brackets, as in "adenoid cystic carcinoma (ACC) of the trachea"."""
    bracketed = position + 1 < len(words) and words[position].gap == "(" and words[position + 1].gap.startswith(")")
    return position + 1 if bracketed and words[position].is_acronym else position


def _unordered_match(phrase: list[Word], vocabulary: Vocabulary) -> int | None:
    disease = vocabulary.unordered.get(unordered_key(phrase))
    if disease is not None or phrase[0].spelling in (passable := spelt_cues("diagnoses/rare/words", "passable")):
        return disease
    essential = [word for word in phrase if word.spelling not in passable]
    if len(essential) == len(phrase) or phrase[-1] is not essential[-1]:
        return None
    return vocabulary.unordered.get(unordered_key(essential))


def _starts_name(words: list[Word], start: int, phrase: list[Word], vocabulary: Vocabulary) -> bool:
    first = words[start]
    if first.written == "a":
        return False
    if start == 0 or first.gap not in ("", " ", "-"):
        return True
    before = words[start - 1]
    if first.gap == "":
        return False
    # The nomenclature names an acquired form where there is one; the plain name is the inherited disease.
    if before.spelling == "acquired" and before.gap != "-":
        return False
    if first.is_designator and before.spelling in spelt_cues("diagnoses/rare/words", "scales"):
        return False
    if first.gap == "-":
        return before.is_acronym or before.spelling in spelt_cues("diagnoses/context", "joined before")
    return not _continues_eponym(before, phrase, vocabulary)


def _continues_eponym(before: Word, phrase: list[Word], vocabulary: Vocabulary) -> bool:
    """Whether `before` is a surname that makes the phrase another eponym, as in "Parsonage Turner syndrome"."""
    if vocabulary.is_ordinary.get(phrase[0].spelling) or phrase[-1].spelling not in spelt_cues(
        "diagnoses/rare/words", "heads"
    ):
        return False
    if before.written[0].isupper() != phrase[0].written[0].isupper():
        return False
    return not (
        before.is_designator
        or is_silent(before)
        or before.written.lower().startswith("post-")
        or (before.is_acronym and not phrase[0].written.isupper())
        or vocabulary.is_ordinary.get(meaning(before.spelling))
        or before.spelling in spelt_cues("diagnoses/rare/words", "qualifiers")
        or _ADJECTIVE.search(before.spelling)
    )


def _ends_name(words: list[Word], end: int) -> bool:
    if end == len(words):
        return True
    last, after = words[end - 1], words[end]
    if last.is_designator:
        is_article = last.written == "a" and last.gap != "" and words[end - 2].spelling != "type" and after.gap == " "
        return not is_article and after.spelling not in spelt_cues("diagnoses/rare/words", "units")
    if after.gap != "-" or after.is_designator or after.is_acronym:
        return True
    return last.spelling in spelt_cues("diagnoses/rare/words", "heads") or after.spelling in spelt_cues(
        "diagnoses/context", "joined after"
    )
