"""What each word of a diagnosis counts for when two diagnoses are compared."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise, permutations

from rapidfuzz.distance import Prefix

from convert.consultation.scoring.answer_parts import CUES, EXTENTS, listed_diseases, listed_words
from convert.diagnoses.disease_names import is_germ, is_kind, is_specific, is_tumor
from convert.diagnoses.mentions import ADJECTIVE_ENDING
from convert.text.lexicon import cues
from convert.text.spelling import spelt_cues

_PLACED = re.compile(r"(?:intra|extra|inter|retro|sub|peri|supra|infra)\w{3,}(?:al|ar|ic|ary|eous|ine)")
# A tumour shares this many first letters with its kin ("glioma", "glioblastoma"). Other words need one more.
_SHARED_ROOT = 4
# "Intraventricular" is in the ventricle, "vaccination" is with a vaccine, and "larynx" changes before its "-eal".
_DERIVED = [
    (re.compile(ending), plain)
    for ending, plain in (
        (r"^(?:intra|endo)(?=\w{6})", ""),
        (r"cular$", "cle"),
        (r"bular$", "ble"),
        (r"(?<=\w{5})ation$", ""),
        (r"(?<=[ie])u[ms]$", "al"),
        (r"llary$", "lla"),
        (r"nx$", "ngeal"),
        (r"ix$", "iceal"),
        (r"ax$", "acic"),
        (r"men$", "minal"),
    )
]
# What is left without these says where or what the disease is: the "myo" of "myopathy" and "polymyositis".
_DISEASE_ENDING = re.compile(r"(?<=\w{3})(?:s?itis|[oi]?a?sis|oma|pathy|emia|algia)$")


@lru_cache(maxsize=50_000)
def root(word: str) -> str:
    """What a word shares with its adjective. A disease keeps its ending: a lipoma is no lipomatosis."""
    if is_disease(word) or len(word) <= 4 or " " in word:
        return word
    for ending, plain in _DERIVED:
        word = ending.sub(plain, word)
    return ADJECTIVE_ENDING.sub("", word)


def roots(words: Iterable[str]) -> set[str]:
    return set(map(root, words))


def is_disease(word: str) -> bool:
    return is_specific(word) or is_kind(word) or word in listed_diseases()


def is_distinct_disease(word: str) -> bool:
    """Whether the word is a diagnosis with no site or cause added, as "schwannoma" is and "carcinoma" is not."""
    return is_disease(word) and not is_kind(word) and word not in _listed("families")


def is_diagnosis_itself(word: str) -> bool:
    """As against a sign of one: "ulcer" and "failure" are, "fever" and "anemia" are not."""
    return is_disease(word) and word not in _listed("signs")


def is_growth(word: str) -> bool:
    return is_tumor(word) or word in ("tumor", "cancer", "cyst")


def is_generic(word: str) -> bool:
    return word in _listed("kinds")


def is_broad(word: str) -> bool:
    return word in _listed("broad")


def is_qualifier(word: str) -> bool:
    is_listed = word in spelt_cues("diagnoses/disease_words", "qualifiers") or word in _listed("qualifiers")
    return is_listed or _is_extent(word)


def is_decisive(word: str) -> bool:
    return word in _listed("decisive")


def is_designator(word: str) -> bool:
    return len(word) == 1 or word[0].isdigit()


def is_adjective(word: str) -> bool:
    return len(word) > 5 and word.endswith(("al", "ic", "ous", "ar", "ary", "ive"))


def is_site(word: str) -> bool:
    return root(word) in _site_roots() or bool(_PLACED.fullmatch(word))


def is_eponym(name: Sequence[str]) -> bool:
    """Whether it is a "disease" or a "syndrome" that is named after neither an organ nor another disease."""
    words = telling(name)
    is_named = not all(map(is_adjective, words)) and not any(is_site(word) or is_disease(word) for word in words)
    return is_named and not {"disease", "syndrome"}.isdisjoint(name)


def telling(words: Sequence[str]) -> list[str]:
    """Without the words that an answer may leave out."""
    kept = {word for pair in pairwise(words) if pair in _essential_pairs() for word in pair}
    return [word for word in words if word in kept or not (is_qualifier(word) or is_generic(word))]


def are_opposed(key: Sequence[str], answer: Sequence[str]) -> bool:
    """Whether one has a word that excludes a word of the other, and that the other doesn't have too."""
    only_key, only_answer = roots(key) - roots(answer), roots(answer) - roots(key)
    if any((first, second) in _contrasts() for first in only_key for second in only_answer):
        return True
    if any(any(map(counts, only_key)) and any(map(counts, only_answer)) for counts in (is_designator, _is_extent)):
        return True
    bare_key = {_unprefixed(word) for word in key if root(word) in only_key}
    return any(_unprefixed(word) in bare_key for word in answer if root(word) in only_answer)


def may_be_related(first: str, second: str) -> bool:
    is_inside = min(len(first), len(second)) > _SHARED_ROOT and (root(first) in second or root(second) in first)
    start = Prefix.similarity(_unprefixed(first), _unprefixed(second))
    return (
        root(first) == root(second)
        or is_inside
        or start >= _SHARED_ROOT + (not (first.endswith("oma") or second.endswith("oma")))
    )


def may_be_one_disease(first: str, second: str) -> bool:
    """As against two that are surely different, though they may be of one organ."""
    is_inside = _DISEASE_ENDING.sub("", first) in second
    return is_inside or may_be_related(first, second) or second in _synonyms_of(first)


def is_infection_by(disease: str, germ: str) -> bool:
    """Whether the disease is the germ's own: named after it, as listeriosis is after Listeria, or listed with it."""
    if is_distinct_disease(disease) and germ in _synonyms_of(disease) - {disease} and not is_disease(germ):
        return True
    stem = _DISEASE_ENDING.sub("", disease)
    return disease.endswith("sis") and is_germ(germ) and len(stem) > _SHARED_ROOT and germ.startswith(stem)


@lru_cache(maxsize=50_000)
def _synonyms_of(word: str) -> set[str]:
    lines = (line.split(" = ") for line in cues("diagnoses/disease_words", "synonyms"))
    return {other for line in lines if word in line for other in line}


def _is_extent(word: str) -> bool:
    return " " in word and word.partition(" ")[0] in EXTENTS


def _unprefixed(word: str) -> str:
    prefix = next((prefix for prefix in cues(CUES, "prefixes") if word.startswith(prefix)), "")
    return word.removeprefix(prefix)


@cache
def _listed(group: str) -> frozenset[str]:
    return frozenset(word for words in listed_words(group) for word in words)


@cache
def _essential_pairs() -> frozenset[tuple[str, ...]]:
    return frozenset(pair for words in listed_words("essential") for pair in pairwise(words))


@cache
def _contrasts() -> frozenset[tuple[str, ...]]:
    return frozenset(pair for words in listed_words("contrasts") for pair in permutations(roots(words), 2))


@cache
def _site_roots() -> frozenset[str]:
    # What is septic is not in the septum.
    return frozenset(roots(spelt_cues("text/body", "sites", "positions") - {"septum"}))
