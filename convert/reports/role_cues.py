"""Finds the cues of clinical_roles.txt, and those that only a pattern can describe."""

import re
from functools import cache, lru_cache
from itertools import chain

from convert.text.lexicon import any_of, cue_groups, cues
from convert.text.phrases import Phrasebook
from convert.text.spelling import american

Cues = frozenset[str]

FINDINGS = frozenset({"examination", "test", "specimen"})
INTERVENTIONS = frozenset({"treatment", "operation"})
PAST = frozenset({"background", "earlier"})
AFTERMATH = frozenset({"follow-up", "outcome"})

# "Post-treatment" is one word, and no treatment.
_COMPOUND = re.compile(r"[^\W_]+(?:[-/][^\W_]+)*")
# As in a table's "Sodium (before dialysis): 122".
_BASELINE_COLUMN = re.compile(r"\((?:before|pre-?(?:op|treat))[^()]{0,40}\)")
_PATTERNS = {
    "operation": re.compile(r"\w{3}(?:ectom(?:y|ies)|plasty|ostomy|rrhaphy|pexy|desis|(?<!ana)(?<!phleb)otomy)\b"),
    # A dose, as against a concentration.
    "treatment": re.compile(
        r"\d ?(?:mg|mcg|gy|iu)\b(?! ?/ ?(?:[dmμ]?l|g|mmol|24 ?h\w*|100)\b| per (?:deci|milli)?lit| ?%|\.$)"
    ),
    "result": re.compile(r"\d ?(?:[mμ]mol/l|meq/l|[mnμp]?g/[dm]?l|i?u/l|mm ?hg)\b"),
    "caring": re.compile(
        r"\b(?:was|were|is|are|be|been|being|we) (?:\w+ly |then |also |thus |therefore |later |not )*(?:\w+ed and )?"
        rf"{any_of(cues('reports/clinical_roles', 'caring'))}\b(?! (?:a|the) diagnosis)"
        r"|(?<!\bthe )(?<!\bwas )(?<!\bwere )(?<!\bwe )(?<!\bspecimen )\breceiv(?:ed|es)\b"
    ),
    "standing": re.compile(r"\bfrom (?:19|20)\d\d (?:to|until) "),
    "outcome": re.compile(r"\b(?:remainder|rest|duration) of (?:\S+ ){1,3}(?:stay|admission|hospitali[sz]ation)\b"),
    "diagnosing": re.compile(r"\bdiagnos(?:ed|is|es)\b"),
    "negated": re.compile(rf"\b{any_of(cues('text/negation', 'findings'))}\b"),
}
# What one word must hold for each pattern to be worth trying on the whole text.
_SIGNS = {
    "operation": _PATTERNS["operation"],
    "treatment": re.compile("mg|mcg|gy|iu"),
    "result": re.compile("/|hg"),
    "caring": re.compile(any_of({"receiv", *(cue.split()[0] for cue in cues("reports/clinical_roles", "caring"))})),
    "standing": re.compile("19|20"),
    "outcome": re.compile("^(?:remainder|rest|duration)$"),
    "diagnosing": _PATTERNS["diagnosing"],
    "negated": re.compile(rf"\b{any_of({cue.split()[0] for cue in cues('text/negation', 'findings')})}\b"),
}


@cache
def _cues() -> Phrasebook[str]:
    groups = cue_groups("reports/clinical_roles")
    return Phrasebook(
        (_words(cue), group)
        for group, listed in groups.items()
        if group not in ("caring", "described", "bench work")
        for cue in listed
    )


def _words(text: str) -> list[str]:
    return list(chain.from_iterable(map(_words_of, text.split())))


@lru_cache(maxsize=20_000)
def _words_of(unspaced: str) -> tuple[str, ...]:
    return tuple(map(american, _COMPOUND.findall(unspaced)))


@lru_cache(maxsize=20_000)
def _patterns_for(unspaced: str) -> tuple[str, ...]:
    return tuple(group for group, sign in _SIGNS.items() if sign.search(unspaced))


@lru_cache(maxsize=1024)
def cues_in(text: str) -> Cues:
    """The groups that the text has a cue of. The longest cue wins: "after surgery" tells of no operation."""
    lowered = _BASELINE_COLUMN.sub("at baseline", text.lower())
    likely = set(chain.from_iterable(map(_patterns_for, lowered.split())))
    found = {group for group in likely if _PATTERNS[group].search(lowered)}
    found.update(group for phrase in _cues().find(_words(lowered)) for group in phrase.meanings)
    if "caring" in found and "receive" in lowered:
        found.add("treatment")
    if "traces" in found and found & {"doing", "caring", "decision"}:
        found.add("operation")
    if "standing" in found:
        found.add("earlier")
    if "tissue" in found:
        found.add("specimen")
    if "provocation" in found:
        found = found - {"treatment", "caring"} | {"test"}
    return frozenset(found)
