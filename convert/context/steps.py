"""Tracks the steps of care, since a step is often all that tells a later finding from an earlier one."""

import re

from convert.context.care import is_treatment
from convert.context.moments import ANY_UNIT
from convert.context.named_tests import named_test
from convert.context.reading import Quote, Reading
from convert.grammar.tagging import tagged
from convert.grammar.tokens import has

_LONGEST_STEP = 20
_ASIDE = re.compile(r",? (?:which|that|who) |, and (?=the |his |her )")


class Steps:
    """Feed it each fact of a case in turn."""

    def __init__(self) -> None:
        # The treatment that has just been told. It stays through an admission or a transfer.
        self.last: Quote | None = None
        # The last treatment at this visit, until the story goes back to the history.
        self.treatment: Quote | None = None

    def before(self, reading: Reading) -> Quote | None:
        """The step that a bare "two days later" counts from."""
        step = self.last or self.treatment
        between = reading.vignette[step.span.end : reading.sentence.span.start] if step else ""
        # After "He goes home in a week", it counts from then.
        has_moved_on = ANY_UNIT.search(between.partition(". ")[2]) or (not self.last and between.count(". ") > 1)
        return None if has_moved_on else step

    def note(self, reading: Reading, *, is_told_in_past: bool) -> None:
        if is_treatment(reading):
            self.last = _step_of(reading)
            self.treatment = self.last if reading.is_past is is_told_in_past else None
        elif (self.last or self.treatment) and (not reading.is_care or named_test(reading)):
            self.last = None
            self.treatment = None if reading.is_background and not reading.sentence.is_row else self.treatment


def _step_of(reading: Reading) -> Quote | None:
    """The source's words for what was done, from their subject to the end of the sentence or to an aside."""
    clause, sentence = reading.clause, reading.sentence.span
    if clause is None:
        return None
    begun = reading.quote(clause.subject + clause.verb)
    # Of "Fluids and oxygen are given", each fact has only a part of the subject.
    is_part = clause.is_passive and not clause.lead and not reading.is_about_person
    if begun and has(tagged(reading.vignette[sentence.start : begun.span.start]), "finite"):
        is_part = False
    if begun is None and clause.lead:
        return None
    start = begun.span.start if begun and not is_part else sentence.start
    words = _ASIDE.split(reading.vignette[start : sentence.end])[0].rstrip(". ")
    is_plain = len(words.split()) <= _LONGEST_STEP and not re.search(r"[;:]|\b(?:but|later)\b", words)
    return reading.quote_text(words) if is_plain and clause.main_verb.word in words else None
