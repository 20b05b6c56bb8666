"""Finds the parts of a sentence that share a time, a sample or a side which only one of them names."""

import re

from convert.context.care import is_manoeuvre
from convert.context.named_tests import named_test
from convert.context.reading import Reading
from convert.context.scenes import has_own_date
from convert.context.sites import is_unplaced
from convert.context.specimens import names_sample, says_where
from convert.grammar.clauses import Clause
from convert.grammar.noun_phrases import head, may_name_place
from convert.grammar.tokens import Tokens, cued, has, says
from convert.text.lexicon import cues

_SIDES = ("left", "right", "left-sided", "right-sided")
_BOTH_SIDES = ("both", "bilateral", "bilaterally", "other", "contralateral", "all")
_TOLD_IN_PRESENT = re.compile(r"[^.]*\b(?:comes|presents|is brought|is admitted|visits)\b")
_EARLIER = ("last", "previous", "prior")


def share_setting(before: Reading, piece: Reading) -> bool:
    """Cut apart, one of them would lose it. No carried words would say it as well as the sentence does."""
    first, second = before.clause, piece.clause
    if first is None or second is None or not (first.subject and second.subject):
        return False
    if _shares_side(first, second) or _shares_side(second, first, is_listed=True):
        return not (before.is_background or piece.is_background)
    if [token.word for token in first.subject] == [token.word for token in second.subject]:
        is_next_act = first.main_verb.word != second.main_verb.word and not first.is_passive
        is_dated_by_lead = bool(first.lead) and has_own_date(before) and _are_of_episode(before, piece)
        return is_next_act and (is_dated_by_lead or _shares_sample(before, piece))
    # "Stress is applied to the knee, and laxity is noted."
    is_elicited = is_manoeuvre(before) and piece.is_result and not piece.is_about_person
    return is_elicited or _shares_time(before, piece) or _shares_sample(before, piece) or _shares_part(first, second)


def _shares_time(before: Reading, piece: Reading) -> bool:
    """ "His last count was 500, and the load was low", or "The load was high and the count was 100 a year ago"."""
    assert before.clause
    if not (before.is_past and piece.is_past):
        return False
    if says(before.clause.subject, *_EARLIER):
        return not has_own_date(piece) or piece.is_result
    if before.is_result and piece.is_result:
        return says(piece.tokens[-6:], "ago", "time", "earlier", "previously") and not has_own_date(before)
    # "She had a bleed, and warfarin was stopped."
    return not (before.is_result or piece.is_result or piece.is_about_person) and _are_of_episode(before, piece)


def _are_of_episode(before: Reading, piece: Reading) -> bool:
    """In a case that is told in the present tense, the past events of one sentence date and explain each other."""
    is_undated = before.is_past and piece.is_past and not has_own_date(piece)
    return bool(is_undated and _TOLD_IN_PRESENT.match(piece.vignette))


def _shares_sample(before: Reading, piece: Reading) -> bool:
    """ "A stool sample is taken, and microscopy shows cysts"."""
    assert before.clause and piece.clause
    if not before.clause.main_verb.cued("testing") or piece.is_care or piece.clause.main_verb.cued("testing"):
        return False
    if not piece.is_result or says_where(piece.clause.subject):
        return False
    return names_sample(before.tokens) or bool(named_test(before) and named_test(piece) and piece.clause.is_passive)


def _shares_part(first: Clause, second: Clause) -> bool:
    """ "The anal sphincter tone is normal, but the squeeze tone is weak"."""
    noun = head(first.subject)
    if noun.word != head(second.subject).word or noun.cued("sites", "examining"):
        return False
    is_bare = len(second.subject) <= 3 and not (says_where(second.subject) or any(map(may_name_place, second.subject)))
    return cued(first.subject, "sites") and first.is_copular and is_bare and not has(second.rest, "number")


def _shares_side(sided: Clause, other: Clause, *, is_listed: bool = False) -> bool:
    """ "The left arm is limp, and the wrist is flexed". A bare finding in a list may take its site from a later one."""
    if not says(sided.tokens, *_SIDES) or says(other.tokens, *_SIDES, *_BOTH_SIDES):
        return False
    is_limb = _has_paired_part(sided.tokens) or says(sided.tokens, "left-sided", "right-sided")
    if is_limb and not is_listed and _has_paired_part(other.tokens) and not says(other.rest, "his", "her"):
        return True
    return is_unplaced(other) and not says(other.subject, "range of motion") and cued(sided.tokens, "sites")


def _has_paired_part(tokens: Tokens) -> bool:
    """In the singular: "the hands" are both."""
    return says(tokens, *cues("context/tests", "paired parts"))
