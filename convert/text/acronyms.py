"""Acronyms, and the words that a text says they stand for."""

import re
from collections.abc import Mapping

BRACKETED = re.compile(r"\(([A-Za-z][\w-]{1,10})\)")
_LONGEST_DEFINITION = 120


def is_acronym(word: str) -> bool:
    return sum(letter.isupper() or letter.isdigit() for letter in word) >= 2 and word[0].isalpha()


def own_acronyms(name: str) -> list[str]:
    """Those that a name gives for itself in brackets."""
    return list(filter(is_acronym, BRACKETED.findall(name)))


def initials(name: str) -> str:
    return "".join(word[0] for word in re.findall(r"[^\W\d]{2,}", name.lower()) if word not in ("of", "the", "and"))


def definitions(text: str) -> dict[str, str]:
    """Each acronym that the text spells out, as in "renal cell carcinoma (RCC)", with its long form."""
    defined: dict[str, str] = {}
    for found in BRACKETED.finditer(text):
        short = found[1].removesuffix("s")
        if is_acronym(short) and short not in defined:
            before = re.split(r"[.,;:()\n] ?", text[max(0, found.start() - _LONGEST_DEFINITION) : found.start()])[-1]
            if long_form := _long_form(short, before.split()[-len(short) - 3 :]):
                defined[short] = long_form
    return defined


def spelt_out(name: str, defined: Mapping[str, str]) -> str:
    """The name with the long form in place of each defined acronym, alone or before a hyphen."""

    def long_form(found: re.Match[str]) -> str:
        return defined.get(found[0]) or "-".join(defined.get(part, part) for part in found[0].split("-"))

    return re.sub(r"(?<![\w(])\w+(?:-\w+)*(?![\w)])", long_form, name)


def _long_form(short: str, words: list[str]) -> str | None:
    """The last words whose initials are the acronym's letters, or else the fewest that hold them in order."""
    letters = [letter for letter in short.lower() if letter.isalpha()]
    phrases = [" ".join(words[start:]) for start in reversed(range(len(words)))]
    for phrase in phrases:
        if sorted(initials(phrase)) == sorted(letters):
            return phrase
    for phrase in phrases:
        rest = iter(phrase.lower())
        if phrase[0].lower() == letters[0] and all(letter in rest for letter in letters):
            return phrase
    return None
