"""Says which part of a clinical record each statement belongs to, following the record's course.

A record runs from the complaint through the history to the examination, the tests and the care given. The same words
mean different things at each stage: "He has a rash" is history before the examination and a finding after it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast, get_args

from convert.case import ENDING_SECTIONS, TEST_SECTIONS, Section, Subject
from convert.labelling.findings import care_in, first_test, is_done_now, is_vital_sign, reporting_test
from convert.labelling.history import BACKGROUND, history_section, stated_history, tells_past
from convert.labelling.persons import is_about_relative
from convert.labelling.statements import CuedText
from convert.text.lexicon import cue_groups

Stage = Literal["history", "examination", "tests", "care"]

_STAGES: dict[Section, Stage] = {
    "vital_signs": "examination",
    "physical_exam": "examination",
    **dict.fromkeys(TEST_SECTIONS, "tests"),
    **dict.fromkeys(ENDING_SECTIONS, "care"),
}
_WHO = re.compile(
    r"(?:the patient|s?he) (?:is|was) an? (?:[\w./()-]+,? ){0,7}"
    r"(?:[\w-]*old|man|woman|boy|girl|male|female|infant|newborn|child|gentleman|lady)\b(?: \w+)?\.$"
)
_AGE_FACT = re.compile(r"\b(?:is|was|of|report|present|describe) an? [\w. -]{1,25}old(?: [\w-]+){0,4}\.$")
_PRESENT_TENSE = re.compile(r"\b(?:is|presents|comes|has|visits|develops)\b")
_SPOUSE = re.compile(r"(?:his|her) (?:wife|husband|girlfriend|boyfriend|spouse)")
_BORN = re.compile(r"\b(?:is|was) (?:born|delivered)\b")
_ORIGIN = re.compile(r"\b(?:is|was) (?:of|from) .*\b(?:descent|origin|ancestry|ethnicity|heritage)\b")


@dataclass(frozen=True, slots=True)
class Place:
    """Where in the record a statement stands."""

    # Outermost first.
    headings: Sequence[str] = ()
    # What stands before a colon in its sentence: "Age", "Skin".
    label: str = ""
    is_row: bool = False
    # In the sentence that opens the record.
    is_first: bool = False
    # The last that is cut from its sentence.
    is_last: bool = True
    # Cut from the same sentence as the statement before it.
    goes_on: bool = False
    # The test that it is a result of, and whom it is about.
    test: str | None = None
    subject: Subject = "patient"


class Course:
    """Labels one record's statements in order, and remembers how far the record has come."""

    def __init__(self) -> None:
        self._stage: Stage = "history"
        self._previous: Section | None = None
        self._has_arrived = False
        # Exam cases are told in the present tense, so their past tense marks what came before the visit.
        self._is_told_in_past = False

    def section(self, text: str, place: Place) -> Section:
        statement = CuedText.read(text)
        if place.is_first and place.is_last:
            self._is_told_in_past = not _PRESENT_TENSE.search(statement.text)
        section = self._headed(statement, place) or self._unheaded(statement, place)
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
        is_named |= self._is_told_in_past and section in TEST_SECTIONS
        is_examined = section == "physical_exam" and statement.is_about(section) and not statement.has("long ago")
        return bool(place.headings) or is_examined or (is_named and not self._is_earlier(statement))

    def _is_earlier(self, statement: CuedText) -> bool:
        is_past = statement.at("past tense") <= statement.at("verb") and statement.has("past tense")
        return (is_past and not self._is_told_in_past) or statement.has("long ago") or " ago" in statement.text

    def _headed(self, statement: CuedText, place: Place) -> Section | None:
        """A heading decides. Under a broad one, such as "Examination", a statement may name a narrower part."""
        labels = [heading.lower().strip("#*: ") for heading in reversed(place.headings)]
        own = [place.label.lower(), statement.text.partition(":")[0]]
        headed = next(filter(None, map(_heading_sections().get, own + labels)), None)
        test = reporting_test(statement, place.test)
        if headed == "physical_exam":
            return "vital_signs" if is_vital_sign(statement) else test or headed
        if headed == "past_history":
            return _of_others(statement, place) or stated_history(statement) or headed
        if headed == "present_illness":
            return test or headed
        if headed == "vital_signs":
            return "physical_exam" if statement.has("physical_exam") and not statement.has("vital_signs") else headed
        if headed == "other_tests":
            before = self._previous if self._previous in TEST_SECTIONS else None
            return test or first_test(statement) or before or headed
        if headed in TEST_SECTIONS:
            return test or headed
        return headed

    def _unheaded(self, statement: CuedText, place: Place) -> Section:
        if section := self._who(statement, place) or _of_others(statement, place):
            return section
        if place.is_row:
            return self._of_row(statement, place)
        if place.is_first:
            return self._in_introduction(statement, place)
        if self._is_arrival(statement):
            return "chief_complaint"
        if section := self._named_finding(statement, place):
            return section
        if self._stage == "history":
            return self._in_history(statement, place)
        return self._back_in_history(statement, place) or self._after_history(statement, place)

    def _who(self, statement: CuedText, place: Place) -> Section | None:
        is_age = place.is_first and self._previous is None and bool(_AGE_FACT.search(statement.text))
        is_more = statement.has("past_history", "conditions", "social_history", "everyday life")
        is_who = is_age or _ORIGIN.search(statement.text) or (_WHO.match(statement.text) and not is_more)
        return "demographics" if is_who else None

    def _in_introduction(self, statement: CuedText, place: Place) -> Section:
        """The first sentence gives the patient's background, and then why the patient is seen."""
        test = reporting_test(statement, None) if statement.has("showing") else None
        if statement.at("visit") < statement.at("long ago", "own history") and not test:
            return "chief_complaint"
        if section := test or stated_history(statement):
            return section
        if is_vital_sign(statement):
            return "vital_signs"
        if self._has_arrived or (place.is_last and not _BORN.search(statement.text[:30])):
            return (care_in(statement) if is_done_now(statement) and self._has_arrived else None) or "chief_complaint"
        section = history_section(statement, None, goes_on=False)
        is_complaint = statement.has("symptom") or not statement.has("treatment", "past tense")
        return section if section != "present_illness" else "chief_complaint" if is_complaint else "past_history"

    def _is_arrival(self, statement: CuedText) -> bool:
        is_early = self._previous in (None, "demographics", "chief_complaint") or not self._has_arrived
        is_earlier = statement.has("long ago") or " ago" in statement.text
        return is_early and self._stage == "history" and statement.at("visit") <= 3 and not is_earlier

    def _of_row(self, statement: CuedText, place: Place) -> Section:
        # The row's own words come before those of the table's title.
        own = CuedText.read(statement.text.rpartition(": ")[2])
        if is_vital_sign(own) or (is_vital_sign(statement) and not own.has(*TEST_SECTIONS)):
            return "vital_signs"
        titled = reporting_test(statement, place.test) or first_test(statement)
        if section := (titled if titled == "other_tests" and place.test else first_test(own)) or titled:
            return section
        if statement.has("physical_exam"):
            return "physical_exam"
        return self._previous if self._previous in TEST_SECTIONS else stated_history(statement) or "laboratory"

    def _named_finding(self, statement: CuedText, place: Place) -> Section | None:
        """The source of a finding is named first: in "A CT scan shows tender nodes", the scan decides."""
        is_history = self._stage == "history"
        is_reported = (
            is_history and statement.at("speech") < statement.at("vital_signs") and not statement.is_of_clinician
        )
        if is_vital_sign(statement) and not is_reported:
            return "vital_signs"
        source = statement.at("physical_exam", *TEST_SECTIONS)
        if statement.at("speech", "medications", "own history") < source and not place.test:
            return None
        is_examined = statement.is_about("physical_exam") and not statement.is_of_clinician
        section = reporting_test(statement, place.test) or ("physical_exam" if is_examined else None)
        is_old = is_history and statement.has("long ago") and statement.has("past tense") and not self._is_told_in_past
        return "past_history" if section and is_old and not statement.has("showing") else section

    def _in_history(self, statement: CuedText, place: Place) -> Section:
        is_told = statement.has("until now") or (statement.has("speech") and not statement.is_of_clinician)
        is_now = not self._is_earlier(statement) and not is_told
        care = care_in(statement)
        if is_now and care and is_done_now(statement):
            return care
        if stated := stated_history(statement):
            return stated
        is_result = statement.has("showing", "number") and not statement.has("drugs", "conditions", "long ago")
        if is_result and statement.at(*TEST_SECTIONS) < statement.at("symptom", "treatment"):
            return first_test(statement) or "laboratory"
        is_seen = statement.has("looks", "physical_exam") or (
            self._previous == "physical_exam" and not tells_past(statement)
        )
        if is_now and is_seen and not statement.has("onset", "recent"):
            return "physical_exam"
        is_same_report = self._previous in TEST_SECTIONS and not (
            is_told or statement.is_of_patient or statement.has("patient")
        )
        if self._previous and is_same_report and not tells_past(statement) and not statement.has("onset"):
            return self._previous
        if is_now and statement.is_of_clinician and not statement.has("symptom", "past tense"):
            return "other"
        return history_section(statement, self._previous, goes_on=place.goes_on)

    def _back_in_history(self, statement: CuedText, place: Place) -> Section | None:
        """History that is told late: "On further questioning, she reports a cough"."""
        if statement.is_of_clinician or (care_in(statement) and is_done_now(statement)):
            return None
        told = statement.at("speech", "until now")
        is_told = told < statement.at("physical_exam", *TEST_SECTIONS) and not statement.is_about("looks")
        stated = stated_history(statement)
        is_treated = stated == "medications" and self._is_told_in_past and statement.has("treatment")
        if (
            stated
            and not is_treated
            and (is_told or statement.is_of_patient or statement.is_about(stated, "own history"))
        ):
            return stated
        if place.goes_on and self._previous in _STAGES:
            return None
        is_condition = statement.at("patient") == 0 and statement.at("conditions") <= 3 and not self._is_told_in_past
        goes_back = self._previous in BACKGROUND and (
            place.goes_on or not statement.has("symptom", "physical_exam", "looks", *TEST_SECTIONS)
        )
        if is_told or goes_back or (is_condition and self._previous not in ("physical_exam", *TEST_SECTIONS)):
            return history_section(statement, self._previous, goes_on=place.goes_on)
        return None

    def _after_history(self, statement: CuedText, place: Place) -> Section:
        previous = self._previous
        care = care_in(statement)
        # "The stridor resolves with rest" is still the examination.
        is_sign = care == "outcome" and previous == "physical_exam" and statement.at("symptom") < statement.at(care)
        if section := (None if is_sign else care) or self._unnamed_finding(statement, place):
            return section
        if statement.is_of_clinician:
            return "other"
        is_event = statement.has("new event", "visit") and (statement.is_of_patient or statement.has("symptom"))
        is_event &= not (
            self._previous == "physical_exam"
            and statement.at("symptom") < statement.at("new event")
            and not self._is_told_in_past
        )
        if is_event and not (place.goes_on and previous in ("physical_exam", *TEST_SECTIONS)):
            return "present_illness"
        if self._stage == "examination":
            return "physical_exam"
        is_bedside = statement.is_of_patient and not place.goes_on and not statement.has("number")
        if self._stage == "tests" and previous in TEST_SECTIONS and not is_bedside:
            return previous
        if self._stage == "tests":
            is_sign = not self._is_told_in_past or (statement.has("symptom") and previous != "present_illness")
            return "physical_exam" if is_sign else "present_illness"
        if previous in ENDING_SECTIONS and (place.goes_on or self._is_told_in_past):
            return previous
        return "present_illness" if statement.has("symptom", "patient") else previous or "other"

    def _unnamed_finding(self, statement: CuedText, place: Place) -> Section | None:
        """A finding whose source is named after the verb, or not at all."""
        previous = self._previous
        if statement.at(*TEST_SECTIONS) < statement.at("physical_exam"):
            return first_test(statement)
        if statement.has("physical_exam", "looks"):
            # "The mass is not tender" is an examination, but "The mass appears cystic" goes on describing a scan.
            describes = not statement.is_of_patient and (place.goes_on or not statement.has("physical_exam"))
            return previous if describes and previous in TEST_SECTIONS else "physical_exam"
        if self._stage != "examination" and re.search(
            r"\b(?:is|are|was|were) (?:\w+ )?(?:negative|positive)\b", statement.text
        ):
            return previous if previous in ("laboratory", "other_tests") else "laboratory"
        if statement.is_about("unnamed test") and (statement.has("showing") or self._stage != "examination"):
            is_bedside = self._stage == "examination" and statement.at("unnamed test") > 0
            is_bedside &= bool(re.search(r"\btest(?:ing)?\b", statement.text))
            is_same = previous in TEST_SECTIONS and (
                place.goes_on or re.match(r"(?:the )?(?:results?|study)\b", statement.text)
            )
            return "physical_exam" if is_bedside else previous if is_same else "laboratory"
        return None


def _of_others(statement: CuedText, place: Place) -> Section | None:
    """A relative's health is family history, a mother's pregnancy the child's own, and how others live is social."""
    if "family history" in statement.text and is_about_relative(statement.text):
        return "family_history"
    if place.subject == "patient":
        return None
    is_health = statement.has("of illness") and statement.has("conditions", "symptom", "operation", "sick", "alive")
    if not is_about_relative(statement.text) or _SPOUSE.match(statement.text):
        return "social_history" if is_health or statement.has("social_history", "everyday life") else None
    if statement.has("birth"):
        return "past_history"
    if statement.at("social_history", "everyday life") < statement.at("conditions", "symptom", "alive", "sick"):
        return "social_history"
    is_own = statement.at("of illness") <= statement.at("verb") and not re.search(
        r"\b(?:him|her|patient|child)\b(?<!^her)", statement.text
    )
    is_own &= statement.has("of illness")
    return "family_history" if is_health or is_own or statement.has("history", "drugs", "medications") else None


@cache
def _heading_sections() -> dict[str, Section]:
    groups = cue_groups("labelling/headings").items()
    return {heading: cast(Section, section) for section, headings in groups for heading in headings}


def cued_sections(text: str) -> set[Section]:
    """Every section that the statement's own words point to. Without any, its label is a guess from position."""
    aliases = {"conditions": "past_history", "everyday life": "social_history", "drugs": "medications"}
    groups = {aliases.get(name, name) for name in CuedText.read(text).cued}
    return {section for section in get_args(Section) if section in groups}


def section_of(text: str) -> Section:
    """Of a statement that stands alone."""
    return Course().section(text, Place())
