"""Tells what a text gives away: an answer, or all that a fact says."""

import re
from collections.abc import Set
from functools import cache, lru_cache

from convert.text.lexicon import cues

_WORD = re.compile(r"(?<!['’])[^\W_]+|(?<=['’])[^\W_]{2,}")
_BRACKETS = re.compile(r"\([^()]*\)")


def _words(text: str) -> list[str]:
    """Alike in case, possessives and plurals."""
    return [word for chunk in text.split() for word in _chunk_words(chunk)]


@lru_cache(maxsize=50_000)
def _chunk_words(chunk: str) -> tuple[str, ...]:
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in _WORD.findall(chunk.lower()))


def names_answer(text: str, answer: str | None) -> bool:
    """Whether the answer stands in the text as whole words. Bare letters and numbers are never counted."""
    name = " ".join(_words(_BRACKETS.sub(" ", answer or "")))
    if sum(map(str.isalpha, name)) < 3 or name.partition(" ")[0] not in text.lower():
        return False
    return f" {name} " in f" {' '.join(_words(text))} "


@cache
def _frame_words() -> frozenset[str]:
    closed = cues(
        "text/words", "determiners", "prepositions", "be", "have", "subject pronouns", "relatives", "coordinators"
    )
    return frozenset(_words(" ".join(closed | cues("text/visits", "frame")))) - {"no", "without"}


def content_words(text: str) -> set[str]:
    """What a statement says, without the words that any way of putting it adds or drops."""
    return set(_words(text)) - _frame_words()


def says_no_more(statement: str, stated: Set[str]) -> bool:
    """Whether a statement has content words, and all of them have been stated."""
    frame = _frame_words()
    for chunk in statement.split():
        for word in _chunk_words(chunk):
            if word not in stated and word not in frame:
                return False
    return bool(content_words(statement))


@cache
def _arrival_words() -> frozenset[str]:
    return frozenset(_words(" ".join(cues("text/visits", "arrival"))))


def is_only_arrival(statement: str) -> bool:
    """Whether a statement says no more than "He is brought to the clinic"."""
    return says_no_more(statement, _arrival_words())
