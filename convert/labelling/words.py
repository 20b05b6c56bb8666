"""The words of a fact as a set, by which most rules can pass it over without parsing it."""

import re
from collections.abc import Iterable
from functools import lru_cache

_WORD = re.compile(r"[a-z]+|\d+")


@lru_cache(maxsize=2048)
def word_set(text: str) -> frozenset[str]:
    """Its runs of letters, in lower case, and of digits."""
    return frozenset(_WORD.findall(text.lower()))


def key_words(phrases: Iterable[str]) -> frozenset[str]:
    """The longest word of each. A text that has none of these has none of the phrases."""
    return frozenset(max(_WORD.findall(phrase), key=len) for phrase in phrases)
