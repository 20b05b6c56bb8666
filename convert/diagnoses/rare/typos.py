"""Forgives one slip of the fingers in a long, ordinary word. Eponyms, numbers and prefixes are never changed."""

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase

_SHORTEST = 9
_LONGEST = 40
# A word's first letters hold its prefix and its last ones its kind, so a change there makes another word.
_KEPT_AT_START = 3
_KEPT_AT_END = 4
_VOWELS = "aeiouy"
# Parts of words that are one letter away from another part.
_ROOTS = re.compile(r"hypo|hyper|micro|macro|cyst|cyt|myx|myel|myo|chondr|chord|ile[ou]|ili[aou]|inter|intra")


def correct(word: str, is_ordinary: Mapping[str, bool]) -> str:
    """The one word of the vocabulary that `word` is a typo of, else `word` itself."""
    if not _SHORTEST <= len(word) <= _LONGEST or word in is_ordinary:
        return word
    roots = _ROOTS.findall(word)
    meant = {
        near
        for near in _near_words(word)
        if is_ordinary.get(near) and near[-1] == word[-1] and all(root in near for root in roots)
    }
    return meant.pop() if len(meant) == 1 else word


def _near_words(word: str) -> Iterator[str]:
    for cut in range(_KEPT_AT_START, len(word)):
        head, letter, tail = word[:cut], word[cut], word[cut + 1 :]
        yield head + tail
        yield head + tail[:1] + letter + tail[1:]
        yield from (head + extra + letter + tail for extra in ascii_lowercase)
        # Another consonant is usually another word: dysphagia, dysphasia.
        if letter in _VOWELS and cut < len(word) - _KEPT_AT_END:
            yield from (head + vowel + tail for vowel in _VOWELS)
