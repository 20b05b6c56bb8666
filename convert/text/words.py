"""Cuts text into words that can be compared, however they were typed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from convert.text.lexicon import cues
from convert.text.spelling import number_words, roman_value, spell
from convert.text.word_cache import word_cache

DISEASE_ENDINGS = ("itis", "osis", "iasis", "oma", "pathy", "ism", "philia")
_POSSESSIVE = r"(?:['’`][sS]\b|(?<=s)['’])?"
_PLAIN_WORD = re.compile(rf"([^\W_]+(?:[\u0300-\u036f][^\W_]*)*){_POSSESSIVE}")
# Letters run on to the next word of a CamelCase name.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_CAMEL_CASE = re.compile(r"(?<=[a-z]{3})[A-Z][a-z]")
_NAME_WORD = re.compile(rf"(\d+(?:\.\d+)?|{_LETTER}(?:[a-z]+|(?!{_CAMEL_CASE.pattern}){_LETTER})*){_POSSESSIVE}")
_NUMERAL = re.compile(r"([IVX]+)([A-Ea-e]?)")
_HYPHENS = frozenset("-‐‑–−")
_TAKES_AN = re.compile(r"8|1[18](?!\d)|[ai]|e(?!u)|o(?!ne\b)|u(?![bcfklrstv][aeiou]|ni(?![mn]|de))|hiv|hour")
_TYPE_WORDS = ("type", "subtype", "factor")


def lower_case(text: str) -> str:
    """With the same offsets, which the lower case of "İ" would shift."""
    return text.replace("İ", "I").lower()


def written_words(text: str) -> list[str]:
    """Runs of letters and digits, without possessive endings."""
    return _PLAIN_WORD.findall(text)


def plain_words(text: str) -> list[str]:
    """The words of running text, each in the one spelling."""
    return list(_plain_words(text))


@lru_cache(maxsize=2048)
def _plain_words(text: str) -> tuple[str, ...]:
    """Many rules ask for the words of one fact, and many facts have the same words."""
    return tuple(chain.from_iterable(map(_plain_words_of, text.split())))


@word_cache
def _plain_words_of(unspaced: str) -> tuple[str, ...]:
    return tuple(map(spell, written_words(unspaced)))


def article_for(phrase: str) -> str:
    return "an" if _TAKES_AN.match(phrase) else "a"


class Word(NamedTuple):
    """A word of a name, such as a disease's, in which numerals and punctuation matter."""

    start: int
    end: int
    written: str
    # As `spell` gives it, with Arabic numerals.
    spelling: str
    # The punctuation between the word before and this one: " " for none, "-" for a hyphen, "" where they touch.
    gap: str

    @property
    def is_designator(self) -> bool:
        """A number or letter, as in "type 2B" or "22q11". Their order matters, unlike that of words."""
        return len(self.spelling) == 1 or self.spelling[0].isdigit()

    @property
    def is_acronym(self) -> bool:
        return not self.is_designator and sum(map(str.isupper, self.written)) > 1 and len(self.written) <= 10


def read_words(text: str) -> list[Word]:
    """A prefix is one word with what follows it, so that "non-Hodgkin" doesn't hold "Hodgkin"."""
    words: list[Word] = []
    for found in _NAME_WORD.finditer(text):
        before = words[-1] if words else None
        starts_word = before is None or _CAMEL_CASE.match(text, found.start())
        gap = _gap(text[before.end : found.start()]) if before and not starts_word else " "
        if before and gap in (" ", "-") and before.spelling in cues("text/names", "prefixes"):
            joined = spell(before.spelling + found[1])
            words[-1] = Word(before.start, found.end(), text[before.start : found.end()], joined, before.gap)
            continue
        for spelling in _spellings(found[1], before is not None and before.spelling in _TYPE_WORDS):
            words.append(Word(found.start(), found.end(), found[1], spelling, gap))
            gap = ""
    return words


def name_spellings(name: str) -> list[str]:
    return [word.spelling for word in read_words(name)]


def may_have_words(text: str, spellings: Iterable[str]) -> bool:
    """A quick test, which is false only if `read_words` would not find all of these spellings in the text."""
    found = set(chain.from_iterable(map(_name_words_of, text.split())))
    # Numerals, their letters and words with a prefix are read by their neighbours, so they can't be ruled out here.
    return all(
        one in found or len(one) == 1 or one[0].isdigit() or one.startswith(_prefix_starts()) for one in spellings
    )


@word_cache
def _name_words_of(unspaced: str) -> tuple[str, ...]:
    return tuple(map(spell, _NAME_WORD.findall(unspaced)))


@cache
def _prefix_starts() -> tuple[str, ...]:
    """Without the last letter, which spelling may merge with the next word's first."""
    return tuple(prefix[:-1] for prefix in cues("text/names", "prefixes"))


def _gap(between: str) -> str:
    if between in _HYPHENS:
        return "-"
    if "\n" in between:
        return "\n"
    # Emphasis marks, quotes and the underscores of snake_case separate words as a space does.
    return between and (between.strip(" \t\u00a0\u2009*_\"'“”‘’") or " ").replace("-", "–")


def _spellings(written: str, after_type: bool) -> tuple[str, ...]:
    """One spelling, or two for a numeral with a letter: "IIb" gives "2" and "b"."""
    if after_type and written.lower() in number_words():
        return (str(number_words()[written.lower()]),)
    plain = unicodedata.normalize("NFKC", written)
    numeral = _NUMERAL.fullmatch(plain.upper() if after_type or plain in ("i", "ii", "iii", "iv") else plain)
    value = numeral and roman_value(numeral[1])
    # Without "type" before them, "X" and "XX" are chromosomes and "IA" or "VA" acronyms.
    if not numeral or not value or (not after_type and (plain[0] == "X" or (numeral[2] and len(plain) == 2))):
        return (spell(written),)
    return (str(value), numeral[2].lower()) if numeral[2] else (str(value),)
