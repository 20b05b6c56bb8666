"""Leaves out the lines that open and sign a letter, which say nothing of the patient."""

import re

from convert.layout.lines import Line, is_clause
from convert.text.lexicon import cues

_SALUTATION = re.compile(r"Dear(?: [\w.&/'’-]+){1,5}[,:]?")
# A signature has a name, and perhaps a post and a place.
_SIGNATURE_LINES = 3
_SIGNATURE_WORDS = 8


def without_greetings(lines: list[Line]) -> list[Line]:
    kept = []
    signature = 0
    for line in lines:
        first, _, rest = line.content.partition(",")
        if first.lower().rstrip(".") in cues("layout/sentences", "sign-offs") and _may_sign(rest):
            signature = _SIGNATURE_LINES
        elif signature and not line.follows_blank and _may_sign(line.content):
            signature -= 1
        elif not _SALUTATION.fullmatch(line.content):
            signature = 0
            kept.append(line)
    return kept or lines


def _may_sign(words: str) -> bool:
    return len(words.split()) <= _SIGNATURE_WORDS and not is_clause(words) and not re.search(r"[?:\d]|^P\.?S\b", words)
