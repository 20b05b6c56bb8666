"""Cuts a disease name or a diagnosis into words whose spelling, number and numerals are normalised."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from convert.text.lexicon import cues

# Letters run on to the next word of a CamelCase name. A possessive ending is no part of the word.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_NEXT_WORD = r"(?<=[a-z]{3})[A-Z][a-z]"
_WORD = re.compile(rf"(\d+(?:\.\d+)?|{_LETTER}(?:(?!{_NEXT_WORD}){_LETTER})*)(?:['’`][sS]\b|(?<=s)['’])?")
_CAMEL_CASE = re.compile(_NEXT_WORD)
_ROMAN = re.compile(r"(X{0,3}(?:IX|IV|V?I{0,3}))([A-Ea-e]?)")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10}
_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_GREEK = str.maketrans({"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa", "ø": "o"})
_BRITISH = re.compile(r"[ao](?=e.)|(?<=..o)u(?=rs?$)")
_HYPHENS = frozenset("-‐‑–−")
_TYPE_WORDS = ("type", "subtype", "factor")


class Word(NamedTuple):
    start: int
    end: int
    written: str
    # Lower case, singular, American spelling, Arabic numerals.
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
    words: list[Word] = []
    for found in _WORD.finditer(text):
        before = words[-1] if words else None
        starts_word = before is None or _CAMEL_CASE.match(text, found.start())
        gap = _gap(text[before.end : found.start()]) if before and not starts_word else " "
        if before and gap in (" ", "-") and before.spelling in cues("diagnoses/rare/words", "prefixes"):
            joined = before.spelling + spell(found[1])
            words[-1] = Word(before.start, found.end(), text[before.start : found.end()], joined, before.gap)
            continue
        for spelling in _numerals(found[1], before is not None and before.spelling in _TYPE_WORDS):
            words.append(Word(found.start(), found.end(), found[1], spelling, gap))
            gap = ""
    return words


@lru_cache(maxsize=50_000)
def spell(written: str) -> str:
    letters = unicodedata.normalize("NFKD", written.casefold().translate(_GREEK))
    word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if len(word) <= 3:
        return word or written
    word = _BRITISH.sub("", word).replace("leuc", "leuk").replace("sulph", "sulf").replace("fibre", "fiber")
    if word.endswith("ies") and len(word) > 6:
        return word[:-3] + "y"
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


@cache
def spelt_cues(name: str, group: str) -> frozenset[str]:
    """A group of cues, in the spelling that words have."""
    return frozenset(" ".join(map(spell, phrase.split())) for phrase in cues(name, group))


def is_silent(word: Word) -> bool:
    return word.spelling in cues("diagnoses/rare/words", "silent")


def ordered_key(words: list[Word]) -> str:
    """Equal for names that differ only in spaces and hyphens."""
    return "".join(f"<{word.spelling}>" if word.is_designator else word.spelling for word in words)


def unordered_key(words: list[Word]) -> str:
    """Equal for names that differ in word order, as "renal agenesis" and "agenesis of the kidney" do."""
    plain = sorted(meaning(word.spelling) for word in words if not word.is_designator)
    return " ".join([*plain, *(word.spelling for word in words if word.is_designator)])


def meaning(spelling: str) -> str:
    return _meanings().get(spelling, spelling)


@cache
def _meanings() -> dict[str, str]:
    lines = [[spell(word) for word in line.split()] for line in cues("diagnoses/rare/words", "same")]
    return {word: line[0] for line in lines for word in line}


def _gap(between: str) -> str:
    if between in _HYPHENS:
        return "-"
    if "\n" in between:
        return "\n"
    # Emphasis marks, quotes and the underscores of snake_case separate words as a space does.
    return between and (between.strip(" \t\u00a0\u2009*_\"'“”‘’") or " ").replace("-", "–")


def _numerals(written: str, after_type: bool) -> tuple[str, ...]:
    if after_type and written.lower() in _NUMBER_WORDS:
        return (_NUMBER_WORDS[written.lower()],)
    plain = unicodedata.normalize("NFKC", written)
    roman = _ROMAN.fullmatch(plain.upper() if after_type or plain in ("i", "ii", "iii", "iv") else plain)
    # Without "type" before them, "X" and "XX" are chromosomes and "IA" or "VA" acronyms.
    if not roman or not roman[1] or (not after_type and (plain[0] == "X" or (roman[2] and len(plain) == 2))):
        return (spell(written),)
    values = [_ROMAN_VALUES[letter] for letter in roman[1]]
    number = sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    return (str(number), roman[2].lower()) if roman[2] else (str(number),)
