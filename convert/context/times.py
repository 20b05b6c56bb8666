"""Tracks when things hold, and dates the facts that only an earlier sentence dates."""

import re
from dataclasses import replace

from convert.context.care import Steps, is_treated, is_treatment, tells_change
from convert.context.moments import ANY_UNIT, Moment, times_in
from convert.context.reading import Reading, mid_sentence
from convert.grammar.clauses import has_time
from convert.grammar.tokens import says
from convert.layout.lines import NUMBER
from convert.text.lexicon import cues

_OWN_DATE = re.compile(
    r"(?i)\d \w+ after\b|\b(?:post[- ]?operati|follow-up|repeat|subsequent|eventual)|\b(?:19|20)\d\d\b"
)
_MOST_SENTENCES_DATED = 3


class Clock:
    """Feed it each fact of a case in turn."""

    def __init__(self, *, names_care: bool) -> None:
        """`names_care` is off for case reports, whose treatment must not reach a fact that can be asked for."""
        self._names_care = names_care
        self._is_examined = False
        self._is_told_in_past = False
        self._moment: Moment | None = None
        self._steps = Steps()
        # The last time that a statement gave, for "at that time".
        self.latest: Moment | None = None

    def date(self, reading: Reading, tested: Reading, *, is_introduction: bool) -> Reading:
        """Dates `tested`, which is the same fact with the name of its test."""
        self._is_told_in_past |= is_introduction and bool(reading.is_past)
        own = None if is_introduction else self._own_moment(reading)
        if own:
            self.latest = own
            if not self._is_aside(own):
                self._moment = own if self._goes_on(own, reading) else None
            dated = _with_step(tested, own).noting(time=own.quote)
        else:
            self._moment = self._moment or self._after_step(reading)
            holds = self._moment and self._holds_for(self._moment, reading, tested)
            dated = _led_by(tested, self._moment) if self._moment and holds else tested
            if self._moment and self._ends(self._moment, reading, dated):
                self._moment = None
        self._is_examined = self._is_examined or (not is_introduction and not dated.fact.time and reading.is_result)
        if self._names_care and not is_introduction:
            self._steps.note(reading, is_of_visit=reading.is_past is self._is_told_in_past)
        return dated

    def _after_step(self, reading: Reading) -> Moment | None:
        """In "Oxygen is given. His pulse falls to 90/min", only the oxygen tells this pulse from the last."""
        step = self._steps.treatment
        if step is None or not tells_change(reading) or ANY_UNIT.search(reading.fact.text):
            return None
        if reading.sentence.span.overlaps(step.span):
            return None
        return Moment(step, "later", is_past=self._is_told_in_past, opens_visit=True, is_step=True)

    def _own_moment(self, reading: Reading) -> Moment | None:
        for quote, direction in times_in(reading, is_examined=self._is_examined):
            if self._moment and self._moment.quote == quote:
                return self._moment
            moment = Moment(
                quote,
                direction,
                is_past=self._is_told_in_past or reading.is_past,
                opens_visit=_is_seen(reading),
                leads=reading.fact.text.lower().startswith(quote.text.lower()),
            )
            step = self._steps.last or (self._steps.treatment if tells_change(reading) else None)
            return replace(moment, step=step) if moment.is_bare else moment
        return None

    def _is_aside(self, own: Moment) -> bool:
        """What a patient says of "a month earlier" doesn't end the visit at which it is said."""
        return bool(self._moment and self._moment.direction == "later") and own.direction == "earlier" and not own.leads

    def _goes_on(self, moment: Moment, reading: Reading) -> bool:
        """Whether the next sentences can belong to this moment. The onset of a symptom dates only itself."""
        if moment.direction in ("now", "stretch"):
            return moment.direction == "stretch"
        if says(reading.tokens, *cues("context/times", "recalling")):
            return False
        # In "The rash fades a minute later", the time is part of the finding.
        if reading.is_result and not reading.fact.text.startswith(moment.quote.text):
            return moment.direction == "earlier"
        if moment.is_wait and reading.clause and reading.clause.main_verb.cued("finding") and not reading.clause.lead:
            return False
        # In a history, "The next day she is tired" may tell what usually happens.
        is_event = reading.is_past is False and (moment.step or not moment.quote.text.lower().startswith("the "))
        if moment.direction == "later" and (self._is_examined or is_event) and (moment.leads or not moment.is_past):
            return True
        if moment.is_past and self._is_told_in_past and moment.is_coarse and moment.leads:
            return True
        return reading.is_visit or reading.is_result or (reading.is_care and not reading.is_background)

    def _holds_for(self, moment: Moment, reading: Reading, tested: Reading) -> bool:
        if reading.is_background or reading.differs_in_tense(moment.is_past):
            return False
        if moment.direction == "stretch":
            return moment.is_given_in(reading) and _is_perfect(reading)
        if says(reading.tokens, "ago", "previously", "later", "before", "since", "recent", "last"):
            return False
        if says(reading.tokens, "after", "subsequently"):
            return moment.is_step
        if moment.is_step:
            return _follows_step(reading)
        if moment.direction == "later" and not moment.is_past:
            # An item that keeps its number is a choice for the question, and no event.
            return not NUMBER.match(reading.fact.text)
        is_found = reading.is_result or bool(tested.fact.test)
        return _holds_in_past(moment, reading, is_found=is_found, is_told_in_past=self._is_told_in_past)

    def _ends(self, moment: Moment, reading: Reading, dated: Reading) -> bool:
        if moment.is_given_in(reading):
            return False
        if moment.direction != "later":
            return not dated.fact.time
        if moment.is_past and not dated.fact.time and (_has_own_date(reading) or not _is_near(moment, reading)):
            return True
        # What is found after a further step of care is found at another time.
        is_passing = dated.fact.test or reading.is_visit or (moment.is_coarse and moment.is_past)
        return is_treatment(reading) or (reading.is_care and not is_passing)


def _is_perfect(reading: Reading) -> bool:
    """As "has stopped eating" is, with no time of its own."""
    verb = reading.clause.verb if reading.clause else []
    return len(verb) > 1 and says(verb, "has", "have") and not has_time(reading.tokens)


def _follows_step(reading: Reading) -> bool:
    """ "Despite fluids" names the step itself."""
    is_of_patient = reading.is_about_person and not reading.is_care
    return (reading.is_result or is_of_patient or tells_change(reading)) and not says(reading.tokens[:1], "despite")


def _holds_in_past(moment: Moment, reading: Reading, *, is_found: bool, is_told_in_past: bool) -> bool:
    if _has_own_date(reading):
        return False
    if moment.is_given_in(reading):
        return True
    if not _is_near(moment, reading):
        return False
    if moment.direction == "later":
        return moment.opens_visit and (is_found or (reading.is_about_person and tells_change(reading)))
    # Where a case is told in the present tense, all that follows in the past tense is of the same episode.
    if not is_told_in_past and reading.is_past:
        is_seen_then = moment.opens_visit and (is_found or _tells_symptom(reading))
        return is_seen_then or is_treated(reading) or (is_found and moment.leads)
    if _is_present_visit(reading):
        return False
    is_scene = moment.is_coarse and moment.leads
    return is_found and (moment.opens_visit or is_scene)


def _tells_symptom(reading: Reading) -> bool:
    return reading.is_about_person and not (
        reading.is_care or reading.is_visit or says(reading.tokens, "after", "when")
    )


def _has_own_date(reading: Reading) -> bool:
    """ "Still" and "now" only compare, and give none."""
    dating = [token for token in reading.tokens if token.word not in ("still", "now", "already", "no longer")]
    return not reading.sentence.is_row and (has_time(dating) or bool(_OWN_DATE.search(reading.fact.text)))


def _is_present_visit(reading: Reading) -> bool:
    """The examination that a case is told from belongs to no earlier event."""
    if "physical_exam" in reading.sections or reading.is_past is None:
        return True
    return says(reading.tokens, "our", "current", "initial", "admission", "presentation", "admitted", "referred")


def _is_seen(reading: Reading) -> bool:
    is_leaving = says(reading.tokens, "discharged", "discharge", "died")
    return not is_leaving and (reading.is_visit or reading.is_result or not reading.is_care)


def _is_near(moment: Moment, reading: Reading) -> bool:
    """A story in the past tense moves on without saying so. A table stays with the sentence before it."""
    between = reading.vignette[moment.quote.span.end : reading.sentence.spans[0].start]
    is_same_paragraph = reading.sentence.is_row or "\n" not in between
    return is_same_paragraph and (between.count(". ") <= _MOST_SENTENCES_DATED or moment.is_coarse)


def _wording(moment: Moment, vignette: str) -> str:
    if moment.is_step:
        return f"after {mid_sentence(moment.quote.text, vignette)}"
    if moment.step is None:
        return moment.quote.text
    link = "once" if moment.quote.text.lower().startswith("after") else "after"
    return f"{moment.quote.text}, {link} {mid_sentence(moment.step.text, vignette)}"


def _led_by(reading: Reading, moment: Moment) -> Reading:
    # Naming the step in every row would bury the table.
    if reading.sentence.is_row or (moment.step and moment.step.span.overlaps(moment.quote.span)):
        moment = replace(moment, step=None)
    quotes = filter(None, (moment.quote, moment.step))
    return reading.led_by(_wording(moment, reading.vignette), *quotes).noting(time=moment.quote)


def _with_step(reading: Reading, moment: Moment) -> Reading:
    if moment.step is None or moment.step.span.overlaps(reading.sentence.span):
        return reading
    lead = re.match(rf"{re.escape(moment.quote.text)},?", reading.fact.text)
    if lead is None:
        return reading.led_by(f"after {mid_sentence(moment.step.text, reading.vignette)}", moment.step)
    return reading.reworded(0, lead.end(), f"{_wording(moment, reading.vignette)},", moment.step)
