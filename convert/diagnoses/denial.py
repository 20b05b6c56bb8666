"""Finds the words of a diagnosis that name what the patient does not have: negated, ruled out or mimicked."""

from collections.abc import Set
from functools import cache

from convert.text.phrases import Phrasebook
from convert.text.spelling import spelt_cues
from convert.text.words import Word

_STOPS = frozenset(".;\n?!")


def denied_positions(words: list[Word], named: Set[int]) -> set[int]:
    """Positions in `words` that a cue denies. Words at `named` belong to a disease's name and are no cues."""
    denied: set[int] = set()
    denying = False
    # Where the sentence and its last comma-free part began, counting from the last turn.
    sentence = part = 0
    plural = False
    for position, end, groups in _cues().segments(["" if at in named else w.spelling for at, w in enumerate(words)]):
        gap = words[position].gap
        if _STOPS.intersection(gap) or ")" in gap:
            denying = False
        if "denied after" in groups and _ends_clause(words, end):
            denied.update(range(sentence if plural else part, position))
            sentence = part = position
        elif "denied before" in groups and gap != "-":
            denying = True
        elif "turns" in groups:
            denying, sentence, part = False, position, position
        elif _STOPS.intersection(gap):
            sentence, part, plural = position, position, False
        elif gap not in (" ", "-", "") and words[position].spelling not in ("which", "was"):
            part = position
        plural = plural or words[position].spelling in ("were", "are", "all")
        if denying:
            denied.add(position)
    return denied


def is_denied_by_next(words: list[Word], end: int) -> bool:
    """Whether the name before `end` is only a likeness or a modifier: "sarcoidosis-like", "rabies vaccine"."""
    if end == len(words) or words[end].spelling not in spelt_cues("diagnoses/context", "denied next"):
        return False
    # In "lymphoma mimics sarcoidosis" and "lymphoma, negative for ALK" the word belongs to what follows.
    if words[end].spelling in ("mimic", "negative") and words[end].gap != "-":
        return _ends_clause(words, end + 1)
    return words[end].gap in (" ", "-", ")", ")–")


def _ends_clause(words: list[Word], position: int) -> bool:
    if position == len(words) or words[position].gap not in (" ", "-", "/"):
        return True
    return words[position].spelling in ("by", "on", "after", "with", "in", "and", "but", "because", "given", "based")


@cache
def _cues() -> Phrasebook[str]:
    names = ("turns", "denied before", "denied after", "harmless")
    groups = {name: spelt_cues("diagnoses/context", name) for name in names}
    groups["denied before"] |= spelt_cues("text/negation", "lists", "nouns", "verbs")
    return Phrasebook((cue.split(), name) for name, listed in groups.items() for cue in listed)
