"""The abbreviations and other names that an article gives to diseases."""

import re
from collections.abc import Iterator

from convert.diagnoses.disease_names import disease_names
from convert.text.acronyms import BRACKETED
from convert.text.lexicon import cues

_ALIAS = re.compile(r"(?:also|formerly|previously|otherwise|commonly) (?:known as|called|termed|named|referred to as) ")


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
