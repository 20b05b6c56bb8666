"""Tracks the steps of care, since a step is often all that tells a later finding from an earlier one."""

import re

from convert.case import TEST_SECTIONS
from convert.context.named_tests import named_test
from convert.context.reading import Quote, Reading
from convert.grammar.clauses import has_time, is_negated
from convert.grammar.noun_phrases import head
from convert.grammar.tagging import tagged
from convert.grammar.tokens import cued, has, says
from convert.text.lexicon import cues

_LONGEST_STEP = 20
_ASIDE = re.compile(r",? (?:which|that|who) |, and (?=the |his |her )")
_STEP_IN_LEAD = re.compile(r"(?:After|Following) ([^,]{1,60}), (?![^,]*, (?:and|or) )")
_BEFORE_VALUE = re.compile(r"(?: is| are|:)? [<>]?\d")


def is_treatment(reading: Reading) -> bool:
    """Whether it tells of care that can change what is found next, as a test or an admission can't."""
    clause = reading.clause
    if clause is None:
        return False
    # "He is admitted and given fluids."
    further = [word for word in clause.rest[:3] if word.tag == "participle" and says(clause.rest[:1], "and")]
    if cues("context/times", "treating").isdisjoint(verb.classes.verb for verb in (clause.main_verb, *further)):
        return False
    is_test = not reading.sections.isdisjoint((*TEST_SECTIONS, "physical_exam")) or named_test(reading) is not None
    is_by_clinician = cued(clause.subject, "clinicians") and not clause.is_passive
    is_done = (reading.is_care or clause.is_passive or is_by_clinician) and not says(clause.verb, "being")
    is_test = is_test or says(reading.tokens, "testing", "tests", "study")
    return is_done and not is_test and not is_negated(clause.head)


def is_treated(reading: Reading) -> bool:
    """Whether it says "He was treated with steroids", and not what for."""
    is_given = reading.clause is not None and says(reading.clause.verb, "treated", "managed")
    return is_given and reading.is_about_person and not says(reading.tokens, "for")


def is_by_people(reading: Reading) -> bool:
    """ "Is thickened" and "was not seen" describe; "was discussed" and "we decided" tell what people did."""
    clause = reading.clause
    if clause is None:
        return False
    if not clause.subject or says(clause.subject[:1], "we") or head(clause.subject).cued("clinicians"):
        return not clause.main_verb.cued("finding", "perceiving")
    verb = clause.main_verb
    is_done = verb.cued("clinical", "opinion", "narrated", "aspect", "testing", "providing")
    is_act = clause.is_passive and (is_done or verb.classes.verb in cues("context/tests", "acts", "removing"))
    return is_act or head(clause.subject).classes.singular in cues("context/tests", "acts")


def tells_change(reading: Reading) -> bool:
    """Whether it tells how things stand now as against before: "improves", "is still low"."""
    if reading.clause is None or reading.is_care or reading.is_background or says(reading.tokens, "should", "would"):
        return False
    changes = cues("context/times", "changes")
    return reading.clause.main_verb.classes.verb in changes or any(token.word in changes for token in reading.tokens)


class Steps:
    """Feed it each fact of a case in turn."""

    def __init__(self) -> None:
        # The treatment or the discharge that has just been told. It stays through an admission or a transfer.
        self.last: Quote | None = None
        # The last treatment at this visit, until the story goes back to the history.
        self.treatment: Quote | None = None
        # What was last done to bring out a sign.
        self._manoeuvre: Quote | None = None
        # Where each thing was first measured.
        self._measured: dict[str, int] = {}

    def before(self, reading: Reading) -> Quote | None:
        """The step that a bare "two days later" counts from."""
        if self.last or self.treatment is None:
            return self.last
        between = reading.vignette[self.treatment.span.end : reading.sentence.span.start]
        return self.treatment if between.count(". ") <= 1 or tells_change(reading) else None

    def answered_by(self, reading: Reading) -> Quote | None:
        """The manoeuvre of the sentence before, if this one tells how the patient responds."""
        step = self._manoeuvre
        if step is None or not 0 < reading.sentence.span.start - step.span.end <= len(". "):
            return None
        responses = cues("context/times", "responding")
        return step if any(token.classes.verb in responses for token in reading.tokens) else None

    def is_measured_again(self, reading: Reading) -> bool:
        """Whether it gives a new value for something that was measured before the treatment."""
        first = self._measured.get(_measure(reading))
        return first is not None and self.treatment is not None and first < self.treatment.span.start

    def note(self, reading: Reading, *, is_of_visit: bool) -> None:
        if measure := _measure(reading):
            self._measured.setdefault(measure, reading.sentence.span.start)
        if is_manoeuvre(reading):
            self._manoeuvre = _step_of(reading)
        if is_treatment(reading):
            self.last = _step_of(reading)
            self.treatment = self.last if is_of_visit else None
        elif is_of_visit and self._measured and (step := _step_in_lead(reading)):
            self.last, self.treatment = None, step
        elif reading.is_care and reading.fact.text.endswith(" test is performed."):
            self.last = _step_of(reading)
        elif not reading.is_care or named_test(reading):
            self.last = None
            self.treatment = None if reading.is_background and not reading.sentence.is_row else self.treatment
        elif says(reading.tokens, "discharged") and not has_time(reading.tokens):
            self.last = _step_of(reading)


def is_manoeuvre(reading: Reading) -> bool:
    clause = reading.clause
    if clause is None or reading.is_past or not clause.is_passive or reading.is_about_person:
        return False
    is_one_step = not has(clause.tokens, "subordinator", "conjunction")
    return is_one_step and clause.main_verb.classes.verb in cues("context/times", "manoeuvres")


def _measure(reading: Reading) -> str:
    """ "pulse" of "His pulse is 90/min", and "sodium" of the row "Sodium 130 mEq/L"."""
    clause = reading.clause
    if reading.sentence.is_row:
        return _BEFORE_VALUE.split(reading.fact.text.lower(), 1)[0]
    if clause is None or not clause.is_copular or not has(clause.rest[:1], "number") or reading.is_about_person:
        return ""
    return " ".join(token.word for token in clause.subject if token.tag == "noun" and token.word != "patient's")


def _step_in_lead(reading: Reading) -> Quote | None:
    """ "Water restriction" of "Following water restriction, ..."."""
    found = _STEP_IN_LEAD.match(reading.fact.text)
    return reading.quote_text(found[1]) if found and not has_time(tagged(found[1])) else None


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
    # The "was started" of "He was admitted and started on heparin" is not in the source in one piece.
    if begun is None and not is_part and (clause.lead or not reading.is_about_person):
        return None
    start = begun.span.start if begun and not is_part else sentence.start
    words = _ASIDE.split(reading.vignette[start : sentence.end])[0].rstrip(". ")
    is_plain = len(words.split()) <= _LONGEST_STEP and not re.search(r"[;:]|\b(?:but|later)\b", words)
    return reading.quote_text(words) if is_plain and clause.main_verb.word in words else None
