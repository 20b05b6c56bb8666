"""One spelling for each word, so that "Behçet's", "tumours" and "β" compare equal to "Behcet", "tumor" and "beta"."""

import re
import unicodedata
from functools import cache

from convert.text.lexicon import cues
from convert.text.word_cache import word_cache

_GREEK = str.maketrans({"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa", "ø": "o"})
_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"ae(?=[a-qs-z][a-z]|m$)", "e"),  # anaemia, but not aerobic or petechiae
        (r"(?:^|(?<=rh|pn|am)|(?<=[cfo]))oe(?=[a-z]{2}|a$)|(?<!i)oe(?=dem)", "e"),  # coeliac, but not toes
        (r"(?<=[a-z]{2})our(?=$|s$|ed$|ing|a[blt]|less)", "or"),  # tumour, but not hour
        (r"(?<=[a-z]{3}[lnrt])is(?=e[ds]?$|ing$|ation)", "iz"),  # generalised
        (r"(?<=[a-z]{2}[bt])re(?=s?$)", "er"),  # fibre
        ("leuc", "leuk"),
        ("sulph", "sulf"),
    )
]
_ANY_BRITISH = re.compile("|".join(british.pattern for british, _ in _BRITISH))
_ROMAN = re.compile(r"X{0,3}(?:IX|IV|V?I{0,3})")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10}
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


@word_cache
def american(written: str) -> str:
    """In lower case and American spelling, without accents, and with Greek letters by their names."""
    word = written.casefold()
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.translate(_GREEK))
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    for british, replacement in _BRITISH if _ANY_BRITISH.search(word) else ():
        word = british.sub(replacement, word)
    return word or written


def singular(word: str) -> str:
    """A key that a regular plural shares with its singular. It needn't be a word: "diabetes" gives "diabete"."""
    if len(word) <= 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 5:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "tches", "xes", "viruses")) else word[:-1]


@word_cache
def spell(written: str) -> str:
    return singular(american(written))


@cache
def spelt_cues(name: str, *groups: str) -> frozenset[str]:
    """Cues as `spell` writes their words."""
    return frozenset(" ".join(map(spell, phrase.split())) for phrase in cues(name, *groups))


@cache
def number_words() -> dict[str, int]:
    """From "zero" to "ninety nine"."""
    small = {word: value for value, word in enumerate(_SMALL_NUMBERS.split())}
    tens = {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
    return small | tens | {f"{ten} {one}": tens[ten] + small[one] for ten in tens for one in list(small)[1:10]}


def roman_value(numeral: str) -> int | None:
    if not numeral or not _ROMAN.fullmatch(numeral):
        return None
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
