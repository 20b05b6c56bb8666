"""Tells whether a text states all that a fact says."""

from collections.abc import Set
from functools import cache

from convert.grammar.word_classes import verb_forms
from convert.openings.trouble import CUES
from convert.text.lexicon import cues
from convert.text.spelling import spelt_cues
from convert.text.words import plain_words

_SPECIALISTS = ("ologist", "ician", "iatrist", "ology")


@cache
def _frame_words() -> frozenset[str]:
    closed = ("determiners", "prepositions", "be", "have", "subject pronouns", "relatives", "coordinators")
    phrases = spelt_cues("text/words", *closed) | spelt_cues("text/visits", "frame")
    return frozenset(plain_words(" ".join(phrases))) - {"no", "without"}


def content_words(text: str) -> set[str]:
    """What a statement says, without the words that any way of putting it adds or drops."""
    return set(plain_words(text)) - _frame_words()


def says_no_more(statement: str, stated: Set[str]) -> bool:
    """Whether a statement has content words, and all of them have been stated."""
    words = content_words(statement)
    return bool(words) and words <= stated


def is_only_arrival(statement: str, stated: Set[str] = frozenset()) -> bool:
    """Whether a statement adds no more to what has been stated than "He is brought to the clinic by his wife"."""
    others = content_words(statement) - _arrival_words() - stated
    is_visit = not _arrival_verbs().isdisjoint(plain_words(statement))
    return is_visit and all(word.endswith(_SPECIALISTS) for word in others)


@cache
def _arrival_verbs() -> frozenset[str]:
    return frozenset(plain_words(" ".join(verb_forms("arriving"))))


@cache
def _arrival_words() -> frozenset[str]:
    people = cues("text/people", "clinicians", "female relatives", "male relatives", "kin", "companions")
    places = cues(CUES, "places", "arriving")
    return _arrival_verbs() | frozenset(plain_words(" ".join((people - cues(CUES, "telling escorts")) | places)))
