"""Spells out the acronyms of a diagnosis where the case's own text defines them."""

import re

_ACRONYM = re.compile(r"(?<![\w(])[a-z]?[A-Z][A-Za-z]?[A-Z0-9][A-Za-z0-9]{0,7}(?![\w)])")
_DEFINED = re.compile(r"\(([A-Za-z][A-Za-z0-9]{1,10})\)")
_LONGEST_DEFINITION = 120


def spelt_out(diagnosis: str, text: str) -> str:
    """The diagnosis with each acronym replaced by the words that `text` gives as "long form (ACRONYM)"."""
    wanted = set(_ACRONYM.findall(diagnosis))
    if not wanted:
        return diagnosis
    long_forms: dict[str, str] = {}
    for found in _DEFINED.finditer(text):
        if found[1] in wanted and found[1] not in long_forms:
            before = text[max(0, found.start() - _LONGEST_DEFINITION) : found.start()]
            if long_form := _long_form(found[1], re.split(r"[.;:()\n]", before)[-1].rstrip()):
                long_forms[found[1]] = long_form
    return _ACRONYM.sub(lambda found: long_forms.get(found[0], found[0]), diagnosis)


def _long_form(acronym: str, before: str) -> str | None:
    """The shortest run of last words that holds the acronym's letters in order and starts with its first."""
    words = before.split()
    for count in range(1, min(len(words), len(acronym) + 3) + 1):
        candidate = " ".join(words[-count:])
        letters = iter(candidate.lower())
        if candidate[0].lower() == acronym[0].lower() and all(letter in letters for letter in acronym.lower()):
            return candidate
    return None
