"""How far a time reaches. A case is a series of scenes: an earlier episode, the visit, and what comes after it."""

import re
from dataclasses import dataclass, replace

from convert.context.care import is_arrival, is_by_people, is_treatment, tells_change
from convert.context.moments import Moment, has_own_date
from convert.context.reading import Reading
from convert.grammar.rendering import render
from convert.grammar.tokens import says
from convert.layout.lines import NUMBER
from convert.text.lexicon import cue_pattern, cues

_CUES = "context/times"
_IN_THEATRE = re.compile(r"(?i)during (?:the )?(?:operation|surgery)")
_PLANNED = re.compile(r"\b(?:scheduled|planned|advised|instructed|told) (?:for|to)\b")
_SEEN = re.compile(r"\b(?:present(?:s|ed|ing)|admitted|referred|brought|c[ao]mes?|visit|complain|[Ee]xamin|seen)")
_PARAGRAPH_END = re.compile(r"\. *\n")
_MOST_SENTENCES_DATED = 3


@dataclass(frozen=True)
class StoryScene:
    """A time that holds for the facts after it, until the story moves on."""

    moment: Moment
    is_told_in_past: bool
    # It comes after the visit that the case is told from, and not before.
    is_sequel: bool = False

    @property
    def is_return(self) -> bool:
        return self.is_sequel and self.moment.is_arrival and not self.moment.is_period

    def holds(self, reading: Reading, *, is_tested: bool, is_same_sentence: bool) -> bool:
        moment = self.moment
        if moment.is_table:
            return reading.sentence.is_row
        if reading.differs_in_tense(moment.is_past) or _is_next_entry(moment, reading):
            return False
        if reading.is_background and not is_tested and not (is_same_sentence and self.is_sequel):
            return False
        if moment.is_step or (self.is_sequel and not moment.is_past):
            return self._holds_from_then_on(reading)
        if has_own_date(reading) or not self._is_near(reading):
            return False
        if is_same_sentence:
            return True
        # It names no episode that the next sentence could belong to.
        if moment.quote.text.lower() == "previously":
            return False
        is_found = reading.is_result or is_tested
        # The pathologist reports on an operation after it.
        if is_tested and _IN_THEATRE.match(moment.quote.text):
            return False
        if self.is_sequel:
            return moment.is_seen and (is_found or _describes(reading) or tells_change(reading))
        return self._holds_in_episode(reading, is_found=is_found)

    def after(self, reading: Reading, *, is_tested: bool, is_dated: bool) -> "StoryScene | None":
        """The scene as the fact leaves it, or None if the story has moved on."""
        moment = self.moment
        if moment.is_table:
            return self if is_dated else None
        if moment.is_given_in(reading):
            return self
        if not self.is_sequel:
            return self if is_dated or self._is_aside_in_episode(reading) else None
        if moment.is_past and not reading.is_background and (self._has_moved_on(reading) or not self._is_near(reading)):
            return None
        # What is found after a further step of care is found at another time.
        is_passing = is_tested or reading.is_visit or (moment.is_past and (moment.is_coarse or moment.is_arrival))
        return None if is_treatment(reading) or (reading.is_care and not is_passing) else self

    def _has_moved_on(self, reading: Reading) -> bool:
        """A visit goes on through "He coughed after meals", and a single event may not."""
        if not self.moment.is_arrival:
            return has_own_date(reading)
        opening = render(reading.clause.head if reading.clause else reading.tokens[:4]).lower()
        return bool(cue_pattern(_CUES, "dating").search(opening)) or is_arrival(reading)

    def _holds_from_then_on(self, reading: Reading) -> bool:
        if says(reading.tokens, "ago", "previously", "later"):
            return False
        if self.moment.is_period and _is_said(reading) and not self.moment.is_given_in(reading):
            return False
        # "Tests show a rise since May" is dated by when they show it.
        is_reported = reading.clause is not None and reading.clause.main_verb.cued("finding", "speech")
        if says(reading.tokens, "before", "since", "recent", "last") and not is_reported:
            return False
        if says(reading.tokens, "after", "subsequently"):
            return self.moment.is_step
        if self.moment.is_step:
            # "Despite fluids" names the step itself.
            is_effect = reading.is_result or tells_change(reading) or _describes(reading)
            return is_effect and not says(reading.tokens[:1], "despite")
        # An item that keeps its number is a choice for the question, and no event.
        return not NUMBER.match(reading.fact.text)

    def _holds_in_episode(self, reading: Reading, *, is_found: bool) -> bool:
        moment = self.moment
        # The examination that a case is told from belongs to no earlier event.
        if "physical_exam" in reading.sections and not moment.is_arrival:
            return False
        # Where a case is told in the present tense, all that follows in the past tense is of the same episode.
        if not self.is_told_in_past and reading.is_past:
            is_symptom = moment.is_seen and reading.is_about_person and _describes(reading)
            return is_symptom or (is_found and (moment.is_seen or moment.leads))
        if is_arrival(reading) or says(reading.tokens, *cues(_CUES, "present visit")):
            return False
        return "physical_exam" in reading.sections or (
            is_found and (moment.is_seen or (moment.is_coarse and moment.leads))
        )

    def _is_aside_in_episode(self, reading: Reading) -> bool:
        """An earlier episode in a case that is told in the present tense goes on through "He was admitted"."""
        return bool(reading.is_past) and not (self.is_told_in_past or has_own_date(reading) or reading.is_background)

    def _is_near(self, reading: Reading) -> bool:
        """A story in the past tense moves on without saying so. A table stays with the sentence before it."""
        between = reading.vignette[self.moment.quote.span.end : reading.sentence.spans[0].start]
        if self.is_return:
            return len(_PARAGRAPH_END.findall(between)) <= 1 or reading.sentence.is_row
        is_same_paragraph = reading.sentence.is_row or "\n" not in between
        is_long = self.moment.is_coarse or self.moment.is_arrival
        return is_same_paragraph and (between.count(". ") <= _MOST_SENTENCES_DATED or is_long)


def opened_scene(moment: Moment, reading: Reading, is_told_in_past: bool, *, has_begun: bool) -> StoryScene | None:
    """None if the time dates only its own fact. Until the visit `has_begun`, "later" goes on with the history."""
    if moment.direction in ("now", "stretch") or says(reading.tokens, "dies", "died", *cues(_CUES, "recalling")):
        return None
    # The story doesn't move on to a time that is only planned.
    if not moment.leads and _PLANNED.search(reading.fact.text):
        return None
    # In "He reports a bite a month ago", the bite is dated, and the telling is not.
    if moment.direction == "earlier" and not (moment.leads or moment.is_past):
        return None
    # A report that starts with the history comes to its own visit "two months later".
    is_late_arrival = moment.is_bare and moment.is_arrival and moment.is_past
    if is_late_arrival and not _SEEN.search(reading.vignette, 0, reading.sentence.span.start):
        return None
    scene = StoryScene(moment, is_told_in_past)
    # In "The rash fades a minute later", the time is part of the finding.
    if reading.is_result and not moment.is_arrival and not reading.fact.text.startswith(moment.quote.text):
        return scene if moment.direction == "earlier" else None
    is_cared_for = reading.is_care and not reading.is_background
    is_in_care = reading.is_visit or moment.is_arrival or reading.is_result or is_cared_for
    if moment.direction == "later":
        # "The itch returns a day later" tells how it comes and goes.
        if not (moment.leads or reading.is_about_person or reading.is_result or reading.is_care):
            return None
        if (has_begun and (moment.leads or not moment.is_past)) or (is_in_care and (has_begun or not moment.is_past)):
            return replace(scene, is_sequel=True)
        return scene if is_in_care else None
    return scene if is_in_care or (is_told_in_past and moment.is_coarse and moment.leads) else None


def _is_next_entry(moment: Moment, reading: Reading) -> bool:
    """In a list of labelled lines, "Day 2: fever" dates its own line, and not the "Travel: none" below it."""
    own, *below = reading.vignette[moment.quote.span.end : reading.sentence.span.end].split("\n")
    return own.startswith(": ") and any(": " in line for line in below)


def _is_said(reading: Reading) -> bool:
    """As in "He says that he lives alone"."""
    clause = reading.clause
    return clause is not None and clause.main_verb.cued("speech") and says(clause.rest[:1], "that")


def _describes(reading: Reading) -> bool:
    """Whether it tells how the patient was, and not what was done or thought."""
    clause = reading.clause
    if clause is None or reading.is_care or is_arrival(reading) or says(reading.tokens, "when"):
        return False
    return not (reading.sections & {"diagnosis", "treatment"} or is_by_people(reading))
