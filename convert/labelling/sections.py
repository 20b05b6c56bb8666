"""Says which part of a clinical record each statement belongs to, following the record's course.

A record runs from the complaint through the history to the examination, the tests and the care given. The same words
mean different things at each stage: "He has a rash" is history before the examination and a finding after it.
"""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from convert.case import ENDING_SECTIONS, TEST_SECTIONS, WORK_UP_SECTIONS, Section
from convert.labelling.findings import (
    care_in,
    first_test,
    is_blood_gas,
    is_done_now,
    is_maneuver,
    is_state,
    is_unnamed_result,
    is_vital_sign,
    reporting_test,
    unnamed_finding,
)
from convert.labelling.headings import headed_section, row_section
from convert.labelling.history import (
    BACKGROUND,
    history_section,
    stated_history,
    tells_lasting_illness,
    tells_past,
)
from convert.labelling.introduction import described_as, introduction_section, tells_who
from convert.labelling.places import Place
from convert.labelling.relatives import others_section
from convert.labelling.statements import CuedText

Stage = Literal["history", "examination", "tests", "care"]

_STAGES: dict[Section, Stage] = {
    "vital_signs": "examination",
    "physical_exam": "examination",
    **dict.fromkeys(TEST_SECTIONS, "tests"),
    **dict.fromkeys(ENDING_SECTIONS, "care"),
}
_CUED_SECTIONS: dict[str, Section] = {
    **{section: section for section in get_args(Section)},
    "conditions": "past_history",
    "everyday life": "social_history",
    "drugs": "medications",
}
_OF_RESULTS = ("showing", "number", "physical_exam", "looks")
_WAS = re.compile(r"\b(?:was|were|had)\b")
_NOTICES_THING = re.compile(r"\b(?:notices?|observes?|discovers?|detects?) an? ")
_HAS_SYMPTOM = re.compile(r"(?:^|, )(?:s?he|the patient) has (?:(?!no )[\w-]+ ){0,3}[\w ]+\.$")
_PROVOKED = re.compile(r" (?:with|on|upon|when|to|during|at|over|in (?!the hospital))\b")
_PRESENT_TENSE = re.compile(r"\b(?:is|are|has|presents|comes|shows?|reveals?|reports|denies)\b")


class Course:
    """Labels one record's statements in order, and remembers how far the record has come."""

    def __init__(self, *, is_told_in_past: bool = False) -> None:
        self._stage: Stage = "history"
        self._previous: Section | None = None
        self._has_arrived = False
        # Exam cases are told in the present tense, so their past tense marks what came before the visit.
        self._is_told_in_past = is_told_in_past

    def section(self, text: str, place: Place) -> Section:
        statement = CuedText.read(text)
        if place.opens_block and "history" in place.headings:
            self._stage = "history"
        section = headed_section(statement, place, self._previous) or self._unheaded(statement, place)
        self.note(section, moves_on=self._stage != "history" or self._ends_history(statement, section, place))
        if section == "present_illness" and statement.has("visit") and statement.has("new event"):
            self._stage = "history"
        return section

    def note(self, section: Section, *, moves_on: bool = True) -> None:
        self._previous = section
        self._has_arrived |= section == "chief_complaint"
        if section in _STAGES and moves_on:
            self._stage = _STAGES[section]
        elif section in BACKGROUND and self._stage == "care":
            self._stage = "history"

    def _ends_history(self, statement: CuedText, section: Section, place: Place) -> bool:
        """A passing mention, or a result from before the visit, doesn't."""
        is_named = section in ("vital_signs", *ENDING_SECTIONS) or statement.is_about(section) or place.is_row
        is_reports_test = self._is_told_in_past and section in TEST_SECTIONS
        is_examined = section == "physical_exam" and statement.is_about(section) and not statement.has("long ago")
        is_now = not self._is_earlier(statement)
        return bool(place.headings) or is_examined or (is_now and (is_named or is_reports_test))

    def _is_earlier(self, statement: CuedText) -> bool:
        return (statement.is_past and not self._is_told_in_past) or statement.is_dated_back

    def _unheaded(self, statement: CuedText, place: Place) -> Section:
        if tells_who(statement, is_first_fact=place.is_first and self._previous is None):
            return "demographics"
        if section := others_section(statement, place) or described_as(statement):
            return section
        if place.is_row:
            return row_section(statement, place, self._previous)
        if place.is_first:
            return introduction_section(statement, place, has_arrived=self._has_arrived)
        if self._is_arrival(statement):
            return "chief_complaint"
        if statement.is_about("setting") or statement.at("instruction") == 0:
            return "other"
        is_observed = place.goes_on and self._previous == "physical_exam" and "questions" in statement.text
        matter = statement.at("symptom", "treatment", *WORK_UP_SECTIONS)
        is_asked = statement.at("asking") < min(matter, statement.at("verb") + 2)
        if is_asked and not is_observed:
            return "other" if statement.is_of_clinician else stated_history(statement) or "present_illness"
        if _is_only_felt(statement):
            return history_section(statement, self._previous, goes_on=place.goes_on)
        if section := self._clinicians_act(statement) or self._named_finding(statement, place):
            return section
        return self._by_stage(statement, place)

    def _by_stage(self, statement: CuedText, place: Place) -> Section:
        if self._stage == "history":
            return self._in_history(statement, place)
        return self._back_in_history(statement, place) or self._after_history(statement, place)

    def _is_arrival(self, statement: CuedText) -> bool:
        is_early = self._previous in (None, "demographics", "chief_complaint") or not self._has_arrived
        is_earlier = statement.is_dated_back or statement.at("repeated") <= statement.at("visit") + 2
        is_earlier |= self._has_arrived and (self._is_earlier(statement) or statement.has("new event"))
        return is_early and self._stage == "history" and statement.at("visit") <= 3 and not is_earlier

    def _clinicians_act(self, statement: CuedText) -> Section | None:
        """What the doctor does now is told by the verb, whatever it is about: "She prescribes a drug for glucose"."""
        if not statement.is_of_clinician or statement.is_past:
            return None
        act = statement.at("clinician", "you") + 2
        if statement.at("clinician's acts") <= act:
            return "treatment"
        is_direct = statement.at("physical_exam") < 0 or (
            self._stage != "tests" and _NOTICES_THING.search(statement.text)
        )
        is_seen = statement.at("noticing") <= act and is_direct and not statement.has(*TEST_SECTIONS)
        return "physical_exam" if is_seen and not is_vital_sign(statement) else None

    def _named_finding(self, statement: CuedText, place: Place) -> Section | None:
        """The source of a finding is named first: in "A CT scan shows tender nodes", the scan decides."""
        if is_maneuver(statement) and not (place.test or statement.has("vital_signs", *TEST_SECTIONS)):
            return "physical_exam"
        is_history = self._stage == "history"
        is_reported = statement.at("speech") < statement.at("vital_signs") and not statement.is_of_clinician
        if is_vital_sign(statement) and not (is_history and is_reported):
            return "laboratory" if is_blood_gas(statement, place.test) else "vital_signs"
        if _is_told_before_source(statement) and not place.test:
            return None
        # "The pain and tenderness began at noon"
        source = statement.at("physical_exam", *TEST_SECTIONS)
        is_onset = is_history and statement.has("onset") and statement.at("symptom") < source
        is_examined = statement.is_about("physical_exam") and not statement.is_of_clinician and not is_onset
        section = reporting_test(statement, place.test) or ("physical_exam" if is_examined else None)
        # "With no scars of previous surgery" dates nothing.
        affirmed = CuedText.read(statement.text.partition(" no ")[0]) if section else statement
        is_dated = affirmed.has("long ago") or (" ago" in statement.text and statement.has("past_history"))
        is_dated |= statement.is_past and statement.is_about("birth")
        is_old = is_history and is_dated and statement.has("past tense") and not self._is_told_in_past
        return "past_history" if section and is_old and not statement.has("showing") else section

    def _in_history(self, statement: CuedText, place: Place) -> Section:
        is_told = statement.has("until now") or (statement.has("speech") and not statement.is_of_clinician)
        is_now = not self._is_earlier(statement) and not is_told
        care = care_in(statement)
        if is_now and care and is_done_now(statement):
            return care
        if care == "treatment" and statement.has("in care") and not is_told and _is_given(statement):
            return care
        if stated := stated_history(statement, self._previous):
            return stated
        is_result = statement.has("showing", "number") and not statement.has("drugs", "conditions", "long ago", "birth")
        if is_result and statement.at(*TEST_SECTIONS) < statement.at("symptom", "treatment"):
            return first_test(statement) or "laboratory"
        if is_now and is_unnamed_result(statement) and not statement.has("physical_exam"):
            return "other_tests"
        goes_on_looking = self._previous == "physical_exam" and not (tells_past(statement) or statement.has("change"))
        is_seen = statement.has("looks", "physical_exam") or goes_on_looking or is_state(statement)
        if is_now and is_seen and not statement.has("onset", "recent", "only told"):
            return "physical_exam"
        is_of_test = not (is_told or statement.has("patient", "onset") or tells_past(statement))
        if self._previous in TEST_SECTIONS and is_of_test:
            return self._previous
        if is_now and statement.is_of_clinician and not statement.has("past tense"):
            section = _clinicians_section(statement)
            if section == "physical_exam" or not statement.has("symptom"):
                return section
        return history_section(statement, self._previous, goes_on=place.goes_on)

    def _back_in_history(self, statement: CuedText, place: Place) -> Section | None:
        """History that is told late: "On further questioning, she reports a cough"."""
        if statement.is_of_clinician or self._is_response(statement) or (care_in(statement) and is_done_now(statement)):
            return None
        is_told = _is_only_told(statement)
        if stated := self._late_background(statement, is_told=is_told):
            return stated
        if self._cannot_be_seen(statement):
            return history_section(statement, self._previous, goes_on=place.goes_on)
        if place.goes_on and self._previous in _STAGES:
            return None
        is_condition = statement.at("patient") == 0 and statement.at("conditions") <= 3 and not self._is_told_in_past
        is_finding = statement.has("symptom", "physical_exam", "looks", *TEST_SECTIONS)
        is_care = self._is_told_in_past and self._stage == "tests" and care_in(statement) is not None
        goes_back = self._previous in BACKGROUND and (place.goes_on or not (is_finding or is_care))
        if is_told or goes_back or (is_condition and self._previous not in ("physical_exam", *TEST_SECTIONS)):
            return history_section(statement, self._previous, goes_on=place.goes_on)
        return None

    def _late_background(self, statement: CuedText, *, is_told: bool) -> Section | None:
        stated = stated_history(statement)
        # In a case report, the drugs that follow the findings are the treatment.
        is_treated = stated == "medications" and self._is_told_in_past and statement.has("treatment")
        # "His arms show signs of drug use"
        is_seen = self._stage == "examination" and statement.is_of_body
        is_named = statement.is_about(*BACKGROUND, "own history") or "no history of" in statement.text
        return stated if (is_told or is_named or statement.is_of_patient) and not (is_treated or is_seen) else None

    def _cannot_be_seen(self, statement: CuedText) -> bool:
        """What no examination shows: a lasting illness, a birth, a denial, or a time that is over."""
        if statement.has("physical_exam", "looks", *TEST_SECTIONS, *ENDING_SECTIONS) or statement.is_of_body:
            return False
        is_history = statement.at("only told", "vaccines") < min(statement.at("symptom"), statement.at("verb") + 6)
        if is_history or tells_lasting_illness(statement):
            return True
        if self._is_told_in_past or self._stage != "examination":
            return False
        # "She was agitated" may be a slip of the tense, but "She fell" is the story.
        is_story = statement.is_past and not _WAS.search(statement.text)
        is_over = statement.is_past and (statement.has("past_history", "birth") or statement.is_dated_back)
        return is_story or is_over or statement.is_ongoing

    def _is_response(self, statement: CuedText) -> bool:
        """Whether it tells how the patient answers to the examination: "He recalls two words of three"."""
        is_answer = statement.is_about("responding")
        is_timed = statement.has("until now", "recent", "long ago") or " later" in statement.text
        return self._previous == "physical_exam" and is_answer and not (is_timed or self._is_told_in_past)

    def _after_history(self, statement: CuedText, place: Place) -> Section:
        previous = self._previous
        care = care_in(statement)
        # "The stridor resolves with rest" is still the examination.
        is_sign = care == "outcome" and previous == "physical_exam" and statement.at("symptom") < statement.at(care)
        finding = unnamed_finding(statement, place, previous, at_bedside=self._stage == "examination")
        if section := (None if is_sign else care) or finding:
            return section
        if statement.is_of_clinician:
            return _clinicians_section(statement)
        if self._is_new_event(statement, place) or (place.goes_on and previous == "present_illness"):
            return "present_illness"
        if self._stage == "examination":
            return "physical_exam"
        return self._among_tests(statement, place) if self._stage == "tests" else self._in_care(statement, place)

    def _is_new_event(self, statement: CuedText, place: Place) -> bool:
        """As "She returns with a fever" is. "A tremor develops when he points" is seen during the examination."""
        if place.goes_on and self._previous in ("physical_exam", *TEST_SECTIONS):
            return False
        is_event = statement.has("new event", "visit") and (statement.is_of_patient or statement.has("symptom"))
        is_provoked = self._previous == "physical_exam" and statement.at("symptom") < statement.at("new event")
        return is_event and (self._is_told_in_past or not (is_provoked or self._is_response(statement)))

    def _among_tests(self, statement: CuedText, place: Place) -> Section:
        """What names no source goes on with the last test, unless it turns back to the patient."""
        previous = self._previous
        is_of_patient = statement.is_of_patient and not statement.has("number")
        # No test reports what the patient does: "She remains drowsy for 6 hours".
        is_act = statement.is_of_person and not statement.has("showing", "unnamed test", "of illness")
        # The laboratory reports on no part of the body.
        is_of_site = previous == "laboratory" and statement.names_site and not self._is_told_in_past
        if previous in TEST_SECTIONS and not is_act and (place.goes_on or not (is_of_patient or is_of_site)):
            return previous
        is_sign = statement.has("symptom") and previous != "present_illness"
        is_sign |= not self._is_told_in_past and (statement.names_site or is_state(statement))
        return "physical_exam" if is_sign else "present_illness"

    def _in_care(self, statement: CuedText, place: Place) -> Section:
        previous = self._previous
        is_new_symptom = previous == "treatment" and statement.has("symptom") and not is_done_now(statement)
        if previous in ENDING_SECTIONS and (
            self._is_told_in_past or (place.goes_on and not (is_new_symptom or statement.has("speech")))
        ):
            return previous
        return "present_illness" if statement.has("symptom", "patient") else previous or "other"


def _is_told_before_source(statement: CuedText) -> bool:
    """Such a statement tells no finding: "During the examination, his mother says that he snores"."""
    source = statement.at("physical_exam", *TEST_SECTIONS)
    is_said = statement.is_about("speech") and " that " in statement.text and not statement.is_of_clinician
    is_in_lead = source < 0
    return (is_in_lead and is_said) or statement.at("speech", "medications", "own history") < source


def _is_only_told(statement: CuedText) -> bool:
    """As against found. "He can't give a urine sample, and says that he fainted" names a test, but no result."""
    if statement.is_of_patient and statement.has("speech") and not statement.has(*_OF_RESULTS):
        return True
    is_told_first = statement.at("speech", "until now") < statement.at("physical_exam", *TEST_SECTIONS)
    return is_told_first and not statement.is_about("looks")


def _is_only_felt(statement: CuedText) -> bool:
    """As "On arrival, he has chest pain" is. "He has pain on flexion" is found by the examiner."""
    symptom = _HAS_SYMPTOM.search(statement.text) if statement.has("felt") else None
    return symptom is not None and not _PROVOKED.search(symptom[0]) and not statement.has("physical_exam")


def _is_given(statement: CuedText) -> bool:
    is_other_visit = statement.has("visit") or statement.is_ongoing
    return not is_other_visit and " no " not in statement.text


def _clinicians_section(statement: CuedText) -> Section:
    return "physical_exam" if statement.at("noticing") <= statement.at("clinician", "you") + 1 else "other"


def is_told_in_past(texts: Sequence[str]) -> bool:
    """Whether a record is. One in the present tense tells much of its history in the past, but not its findings."""
    past = sum(CuedText.read(text).is_past for text in texts)
    present = sum(bool(_PRESENT_TENSE.search(text)) for text in texts)
    return past > 2 * present


def cued_sections(text: str) -> set[Section]:
    """Every section that the statement's own words point to. Without any, its label is a guess from position."""
    return {_CUED_SECTIONS[group] for group in CuedText.read(text).cued if group in _CUED_SECTIONS}


def section_of(text: str) -> Section:
    """Of a statement that stands alone."""
    return Course().section(text, Place())
