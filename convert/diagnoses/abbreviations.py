"""The abbreviations and other names that an article gives to diseases."""

import re
from collections.abc import Iterator

from convert.diagnoses.disease_names import disease_names
from convert.text.lexicon import cues

BRACKETED = re.compile(r"\(([A-Za-z][\w-]{1,9})\)")
_ALIAS = re.compile(r"(?:also|formerly|previously|otherwise|commonly) (?:known as|called|termed|named|referred to as) ")


def definitions(article: str) -> dict[str, str]:
    """Each abbreviation that the text spells out, as in "renal cell carcinoma (RCC)", with its long form."""
    defined: dict[str, str] = {}
    for found in BRACKETED.finditer(article):
        short = found[1].removesuffix("s")
        if sum(map(str.isupper, short)) >= 2 and short not in defined:
            before = re.split(r"[.,;:()\n] ?", article[max(0, found.start() - 120) : found.start()])[-1]
            if long_form := _long_form(short, before.split()[-len(short) - 3 :]):
                defined[short] = long_form
    return defined


def _long_form(short: str, words: list[str]) -> str | None:
    """The last words whose initials are the abbreviation's letters, or else the fewest that hold them in order."""
    letters = [letter for letter in short.lower() if letter.isalpha()]
    phrases = [" ".join(words[start:]) for start in reversed(range(len(words)))]
    for phrase in phrases:
        initials = [word[0] for word in re.findall(r"[^\W\d]{2,}", phrase.lower()) if word not in ("of", "the", "and")]
        if sorted(initials) == sorted(letters):
            return phrase
    for phrase in phrases:
        rest = iter(phrase.lower())
        if phrase[0].lower() == letters[0] and all(letter in rest for letter in letters):
            return phrase
    return None


def initialisms(text: str) -> dict[str, str]:
    """The initials that the text's diseases may go by without being defined: "MCC" for "Merkel cell carcinoma"."""
    found = {}
    for name in disease_names(text):
        words = re.findall(r"[^\W\d_]+(?:['’]s)?", BRACKETED.sub("", name.core))
        for start in range(len(words) - 1):
            short = "".join(word[0] for word in words[start:])
            # "CCL syndrome" leaves the last word out of the initials.
            for form in (short, short[:-1]) if len(short) > 3 else (short,):
                if form.lower() not in cues("diagnoses/disease_words", "everyday abbreviations"):
                    found[form.upper()] = " ".join(words[start:])
    return found


def aliases(article: str) -> Iterator[tuple[str, str]]:
    """The X and Y of each "X, also known as Y"."""
    for found in _ALIAS.finditer(article):
        before = re.split(r"[.\n] ?", article[max(0, found.start() - 100) : found.start()])[-1]
        first = next(disease_names(before), None)
        second = next(disease_names(article[found.end() : found.end() + 80]), None)
        if first and second and second.start < 5:
            yield first.core, second.core
