"""Finds the pieces of a sentence that can't be cut apart, since one gives the other its time, sample, side or cause."""

import re

from convert.context.care import is_treatment, tells_change
from convert.context.gaps import is_sequel
from convert.context.glosses import names_sample, says_where
from convert.context.moments import has_own_date
from convert.context.reading import Reading
from convert.context.sites import is_unplaced
from convert.grammar.clauses import Clause, has_time, is_negated
from convert.grammar.tokens import cued, says
from convert.text.lexicon import cues

_SIDES = ("left", "right", "left-sided", "right-sided")
_TREATED = ("treated", "managed", "discharged")
_BOTH_SIDES = ("both", "bilateral", "bilaterally", "other", "contralateral", "all")
_TOLD_IN_PRESENT = re.compile(r"[^.]*\b(?:comes|presents|is brought|is admitted|visits)\b")


def belong_together(before: Reading, piece: Reading) -> bool:
    if not (_may_lean(before, piece) and (first := before.clause) and (second := piece.clause)):
        return False
    if is_bare_treatment(piece):
        return True
    if _shares_side(first, second) or (_is_sided(second, first) and _takes_site(first, second)):
        return not (before.is_background or piece.is_background)
    if first.main_verb.word != second.main_verb.word and (_is_upshot(before, piece) or _is_next_event(before, piece)):
        return True
    has_own_subject = [token.word for token in first.subject] != [token.word for token in second.subject]
    return has_own_subject and (_shares_time(before, piece) or _shares_sample(before, piece))


def _may_lean(before: Reading, piece: Reading) -> bool:
    """Most pieces are the items of a list in the present tense, and need not be parsed."""
    names_side = not (before.words.isdisjoint(_SIDES) and piece.words.isdisjoint(_SIDES))
    return names_side or before.may_be_care or piece.may_be_past or is_sequel(piece) or _has_but(piece)


def _has_but(piece: Reading) -> bool:
    return " but " in piece.sentence.span.of(piece.vignette)


def is_bare_treatment(reading: Reading) -> bool:
    """ "He was treated with nystatin" says neither when nor for what."""
    if reading.words.isdisjoint(_TREATED) or "for" in reading.words or reading.clause is None:
        return False
    is_undated = not has_time(reading.tokens) and not has_own_date(reading)
    return says(reading.clause.verb, *_TREATED) and bool(reading.is_past) and reading.is_about_person and is_undated


def _is_next_event(before: Reading, piece: Reading) -> bool:
    """Whether only the piece before says when it happened, or why."""
    assert before.clause and piece.clause
    if is_sequel(piece) and not is_sequel(before) and not before.is_result:
        return True
    # "He had shingles a month ago and continues to have pain."
    if before.is_past and has_own_date(before) and piece.clause.main_verb.word == "continues":
        return True
    has_own_time = has_time(piece.clause.lead + piece.clause.verb + piece.clause.rest)
    if not (before.is_past and piece.is_past) or has_own_time or before.is_visit:
        return False
    # "She had a like attack a year ago and was found to have a clot", or "He fell asleep while driving and crashed."
    is_dated = cued(before.clause.rest, "time units", "ages") or says(before.clause.rest, "while", "when", "during")
    return is_dated and piece.clause.subject[-1].word == before.clause.subject[-1].word


def _is_upshot(before: Reading, piece: Reading) -> bool:
    """As in "He is given oxygen, and his pulse falls", "She took iron, but is still pale" and "but sought no care"."""
    if is_treatment(before) and not before.is_past:
        return tells_change(piece) or piece.is_result or "applied" in before.words
    assert before.clause and piece.clause
    if not _has_but(piece) or piece.is_result:
        return False
    is_tried = before.clause.main_verb.cued("providing") and tells_change(piece)
    is_untreated = says(piece.tokens, "seek", "sought", "treated") and is_negated(piece.tokens)
    is_unhelped = says(piece.tokens, "relief", "improvement") and is_negated(piece.tokens)
    return is_tried or is_untreated or is_unhelped


def _shares_time(before: Reading, piece: Reading) -> bool:
    assert before.clause
    if not (before.is_past and piece.is_past):
        return False
    # "His last count was 500, and the load was low."
    if says(before.clause.subject, "last", "previous", "prior"):
        return not has_own_date(piece) or piece.is_result
    if before.is_result or piece.is_result or piece.is_about_person or has_own_date(piece):
        return False
    # In a case that is told in the present tense, "She had a bleed, and warfarin was stopped" is one past episode.
    return bool(_TOLD_IN_PRESENT.match(piece.vignette))


def _shares_sample(before: Reading, piece: Reading) -> bool:
    """ "A stool sample is taken, and microscopy shows cysts"."""
    assert before.clause and piece.clause
    is_taken = before.clause.main_verb.cued("testing") and names_sample(before.tokens)
    return is_taken and piece.is_result and not says_where(piece.clause.subject)


def _shares_side(first: Clause, second: Clause) -> bool:
    """ "The left arm is limp, and the wrist is flexed"."""
    if not _is_sided(first, second):
        return False
    paired = cues("context/references", "paired")
    is_limb = says(first.tokens, *paired, "left-sided", "right-sided")
    is_same_limb = is_limb and says(second.tokens, *paired) and not says(second.rest, "his", "her")
    return is_same_limb or _takes_site(second, first)


def _is_sided(clause: Clause, other: Clause) -> bool:
    """Whether it alone of the two names a side."""
    return says(clause.tokens, *_SIDES) and not says(other.tokens, *_SIDES, *_BOTH_SIDES)


def _takes_site(clause: Clause, other: Clause) -> bool:
    """As the dullness does in "There is dullness and reduced breath sounds at the right base"."""
    return is_unplaced(clause) and not says(clause.subject, "range of motion") and cued(other.tokens, "sites")
