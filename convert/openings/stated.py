"""Tells whether a text states all that a fact says."""

import re
from collections.abc import Set
from functools import cache

from convert.grammar.word_classes import verb_forms
from convert.openings.trouble import CUES
from convert.text.lexicon import cues
from convert.text.spelling import spelt_cues
from convert.text.words import plain_words

_SPECIALISTS = ("ologist", "ician", "iatrist", "etrist", "ology", "counselor")
# The name of a clinic, and a date of the calendar.
_WHERE_AND_WHEN = re.compile(
    r"\b(?:to|at|in) (?:the|our|an?) (?:(?!for |with |after |because |disease)[\w&'’-]+ ){1,4}"
    r"(?i:clinic|department|hospital|center)\b"
    r"(?: of(?: the)?(?:,? [A-Z][\w.'’-]*)+)*"
    r"|\b(?:[Oo]n|[Ii]n) (?:\d+\w* )?[A-Z][a-z]+(?: \d+\w*)?,? \d{4}\b"
)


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
    if _arrival_verbs().isdisjoint(plain_words(statement)):
        return False
    others = content_words(_WHERE_AND_WHEN.sub("", statement)) - _arrival_words() - stated
    return all(word.endswith(_SPECIALISTS) for word in others)


@cache
def _arrival_verbs() -> frozenset[str]:
    return frozenset(plain_words(" ".join(verb_forms("arriving"))))


@cache
def _arrival_words() -> frozenset[str]:
    people = cues("text/people", "clinicians", "female relatives", "male relatives", "kin", "companions")
    places = cues(CUES, "places", "arriving")
    return _arrival_verbs() | frozenset(plain_words(" ".join((people - cues(CUES, "telling escorts")) | places)))
