"""Holds a step of an argument, which is in free words, against the sentences that it cites."""

from convert.text.lexicon import cue_pattern
from convert.verification.pairing import SourceText
from convert.verification.words import keys


def contradicts(step: str, cited: str) -> bool:
    """Whether the step has a figure or a side that the sentences lack, or plainly turns their yes or no round."""
    ours, theirs = SourceText(step), SourceText(cited)
    figures = {ours.words[at].key for at in ours.units if ours.words[at].text[:1].isdigit()}
    sides = ours.places.keys() & keys("verification/words", "side") - _both_sides(theirs)
    return bool((figures | sides) - theirs.places.keys()) or _denies(ours, theirs) or _denies(theirs, ours)


def _both_sides(text: SourceText) -> frozenset[str]:
    is_both = "both" in text.all_keys or len(text.places.keys() & keys("verification/words", "side")) > 1
    return keys("verification/words", "side") if is_both else frozenset()


def _denies(one: SourceText, other: SourceText) -> bool:
    """Whether one denies a whole thing that the other states, with no word of doubt anywhere."""
    if other.has_negation or cue_pattern("verification/rewording", "arguing").search(other.text.lower()):
        return False
    polarity = one.negations.polarity
    affirmed = {one.words[at].key for at in one.segment_at if at not in polarity}
    denied = ({one.words[at].key for at in part.content if polarity.get(at) == "negated"} for part in one.segments)
    return any(terms - affirmed and terms <= other.places.keys() for terms in denied)
