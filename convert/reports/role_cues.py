"""Finds the cues of clinical_roles.txt, and those that only a pattern can describe."""

import re
from functools import cache, lru_cache

from convert.text.lexicon import cue_groups

Cues = frozenset[str]

FINDINGS = frozenset({"examination", "test", "specimen"})
INTERVENTIONS = frozenset({"treatment", "operation"})
PAST = frozenset({"background", "earlier"})
AFTERMATH = frozenset({"follow-up", "outcome"})

_WORD = re.compile(r"[^\W_]+(?:[-/][^\W_]+)*")
# As in a table's "Sodium (before dialysis): 122".
_BASELINE_COLUMN = re.compile(r"\((?:before|pre-?(?:op|treat))[^()]{0,40}\)")
_PATTERNS = {
    "operation": re.compile(r"\w{3}(?:ectom(?:y|ies)|plasty|ostomy|rrhaphy|pexy|desis|(?<!ana)(?<!phleb)otomy)\b"),
    # A dose, as against a concentration.
    "treatment": re.compile(
        r"\d ?(?:mg|mcg|gy|iu)\b(?! ?/ ?(?:[dmμ]?l|g|mmol|24 ?h\w*|100)\b| per (?:deci|milli)?lit| ?%|\.$)"
    ),
    "result": re.compile(r"\d ?(?:[mμ]mol/l|meq/l|[mn]?g/[dm]?l|i?u/l|mm ?hg)\b"),
    "diagnosing": re.compile(r"\bdiagnos(?:ed|is|es)\b"),
    "negated": re.compile(r"\b(?:no|not|without|negative for|free of)\b"),
}


@cache
def _cues_by_first_word() -> dict[str, list[tuple[list[str], str]]]:
    index: dict[str, list[tuple[list[str], str]]] = {}
    for group, phrases in cue_groups("reports/clinical_roles").items():
        for words in map(str.split, phrases):
            index.setdefault(words[0], []).append((words, group))
    return index


@lru_cache(maxsize=1024)
def cues_in(text: str) -> Cues:
    """The groups that the text has a cue of. The longest cue wins: "after surgery" tells of no operation."""
    lowered = _BASELINE_COLUMN.sub("at baseline", text.lower())
    words = _WORD.findall(lowered)
    found = {group for group, pattern in _PATTERNS.items() if pattern.search(lowered)}
    index, position = _cues_by_first_word(), 0
    while position < len(words):
        known = index.get(words[position])
        if known is None:
            position += 1
            continue
        matches = [(len(cue), group) for cue, group in known if words[position : position + len(cue)] == cue]
        longest = max((length for length, _ in matches), default=1)
        found.update(group for length, group in matches if length == longest)
        position += longest
    if "provocation" in found:
        found = found - {"treatment"} | {"test"}
    return frozenset(found)
