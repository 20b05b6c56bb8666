"""Puts a report's askable facts in their sections, where the story says more than a fact's own words do."""

import re

from convert.case import BACKGROUND_SECTIONS, ENDING_SECTIONS, TEST_SECTIONS, Fact, Section
from convert.labelling.findings import reporting_test
from convert.labelling.history import tells_only_symptom
from convert.labelling.sections import section_of
from convert.labelling.statements import CuedText
from convert.reports.acts import Telling
from convert.reports.phases import Story
from convert.reports.role_cues import FINDINGS, PAST, cues_in

_BEDSIDE: tuple[Section, ...] = ("vital_signs", "physical_exam")
_FOUND = (*_BEDSIDE, *TEST_SECTIONS)
_HISTORY = (*BACKGROUND_SECTIONS, "social_history")
_TOLD = re.compile(r"\b(?:reported|denied|complained|described|experienced|felt|mention)")
_VISIT = re.compile(r"\b(?:presented (?:to [^,]+ )?with|complain\w* of|noticed|admitted (?:due to|because of|with))\b")
_HISTORY_OF = re.compile(r"(?:S?[Hh]e|The patient|There) (?:\w+ ){1,2}(?:a|no|any) history of (?!chronic|allerg)")
_SEEN = re.compile(
    r"\b(?:was|were) (?:\w+ly |also |not )?(?:found|noted|seen|observed|identified|detected|visualized)\b"
)
_OF_ILLNESS = re.compile(
    r"\b(?:symptoms|no further|occurred|progressed|deteriorated|worsened|persisted|continued|recurred|declined)\b"
)
# With a figure, it also tells the age or the birth.
_CONSANGUINITY = re.compile(r"\D*consanguin\D*")
_STATE = re.compile(r"(?i)^(?:[^,]+, )?(?:his|her|the)(?: \S+)? (?:condition|symptoms|pain|fever|cough|weakness)\b")
# Urine, a smear or a culture is stained and looked at too, but in the laboratory.
_FLUID = re.compile(r"(?i)urin|smear|cultur|stool|csf|sputum|colon(?:y|ies)|gram|pcr|blood|serum|laboratory")


class Sections:
    """Feed it each askable fact in turn. The fact's own label stands unless the story says otherwise."""

    def __init__(self, story: Story) -> None:
        self._story = story
        # Where the last finding came from.
        self._source: Section | None = None
        self._is_of_tissue = False

    def section(self, fact: Fact, statement: Telling) -> Section:
        section = self._of_history(fact.section, statement) or self._of_work_up(fact.section, statement)
        self._source = section if section in _FOUND else None
        self._is_of_tissue = section == "other_tests" and (self._is_of_tissue or "tissue" in statement.cues)
        return section

    def _of_history(self, label: Section, statement: Telling) -> Section | None:
        if _CONSANGUINITY.fullmatch(statement.text) and not statement.names_trouble:
            return "family_history"
        if label == "past_history" and _is_history_of_symptom(statement):
            return "present_illness"
        if self._story.is_before_work_up:
            return self._of_opening_history(label, statement)
        if not self._story.is_history(statement) or "examination" in statement.cues:
            return None
        told = label if label in _HISTORY else section_of(statement.text)
        return told if told in _HISTORY else None

    def _of_opening_history(self, label: Section, statement: Telling) -> Section:
        if label in ENDING_SECTIONS:
            return "past_history" if "past" in statement.cues else "present_illness"
        if label in (*_FOUND, "past_history") and _tells_visit(statement):
            return "present_illness"
        if label in TEST_SECTIONS and _is_of_patient(statement):
            return "present_illness"
        return self._of_sighting(label, statement)

    def _of_sighting(self, label: Section, statement: Telling) -> Section:
        """What "was found" with no test named comes from the last test, or else from the bedside."""
        is_seen = statement.role == "finding" and _SEEN.search(statement.text) and not statement.cues & PAST
        if label != "present_illness" or not is_seen or statement.is_dated:
            return label
        return statement.source or self._source or label

    def _of_work_up(self, label: Section, statement: Telling) -> Section:
        own = statement.cues
        if _is_event(statement):
            return "present_illness"
        if self._is_pathology(statement):
            return "other_tests"
        if statement.role in ("finding", "notice") and statement.source:
            return self._of_test(label, statement, statement.source)
        if "operative" in own or (self._story.is_in_theatre and not statement.is_about_person):
            return "other_tests"
        if label in TEST_SECTIONS and _is_of_patient(statement):
            return "present_illness"
        if label not in (*ENDING_SECTIONS, "other"):
            return self._going_on(self._of_sighting(label, statement), statement)
        if "specimen" in own:
            return "laboratory"
        is_of_story = statement.is_about_person or own & {"weighing", "diagnosing", "attempt"}
        return "present_illness" if is_of_story else self._source or "present_illness"

    def _of_test(self, label: Section, statement: Telling, source: Section) -> Section:
        """The "level" of "a fluid level in the lesion" names no test."""
        if self._source == "imaging" and source == "laboratory" and not statement.has_source_as_subject:
            return source if re.search(r"\d|positive|negative", statement.text) else "imaging"
        if label in TEST_SECTIONS and (own := reporting_test(CuedText.read(statement.text), None)):
            return own
        is_named = statement.has_source_as_subject or "specimen" in statement.cues or source == "laboratory"
        return source if label not in _FOUND or (is_named and label == "physical_exam") else label

    def _is_pathology(self, statement: Telling) -> bool:
        if _FLUID.search(statement.text) and statement.source == "laboratory":
            return False
        if "tissue" in statement.cues:
            return statement.source != "imaging" or "guided" in statement.text or statement.role == "notice"
        return self._is_of_tissue and "specimen" not in statement.cues and self._story.is_of_specimen(statement)

    def _going_on(self, label: Section, statement: Telling) -> Section:
        """A description that names no test goes on with the last one."""
        is_of_its_own = statement.cues & {*FINDINGS, *PAST, "complaint", "weighing", "decision"}
        if self._source not in TEST_SECTIONS or is_of_its_own or statement.is_about_person:
            return label
        is_examined = label == "physical_exam" and CuedText.read(statement.text).is_of_patient
        return label if is_examined or _STATE.search(statement.text) else self._source


def _is_event(statement: Telling) -> bool:
    """Care, a complaint or a thought of the doctors' is a part of the illness's story, whichever test it follows."""
    if _tells_visit(statement):
        return True
    if statement.role == "finding":
        return statement.is_about_person and not statement.source and bool(_TOLD.search(statement.text))
    if statement.role == "complaint":
        return not statement.source and "examination" not in statement.cues
    is_thought = statement.role == "other" and statement.cues & {"weighing", "decision", "attempt"}
    is_told = statement.is_about_person and _TOLD.search(statement.text)
    is_of_illness = _OF_ILLNESS.search(statement.text) and not (statement.source or statement.cues & FINDINGS)
    return statement.role in ("care", "course") or bool(
        is_of_illness or is_thought or is_told or statement.moves_patient
    )


def _is_history_of_symptom(statement: Telling) -> bool:
    """A report says "a history of vomiting" of the present illness, unless it lists the patient's background."""
    is_plain = _HISTORY_OF.match(statement.text) and "earlier" not in statement.cues
    return bool(is_plain) and tells_only_symptom(CuedText.read(statement.text))


def _tells_visit(statement: Telling) -> bool:
    """Whether it says what the patient came with, which neither a background nor a word of the bedside changes."""
    visit = _VISIT.search(statement.text)
    if visit is None or statement.source or "earlier" in statement.cues:
        return False
    complaint = CuedText.read(statement.text[visit.end() :])
    is_examined = "examination" in cues_in(statement.text[: visit.start()])
    return complaint.has("symptom") and not (is_examined or "history" in complaint.text)


def _is_of_patient(statement: Telling) -> bool:
    """Whether it would have a test's label only because a test was told before it."""
    is_personal = statement.is_about_person or bool(_STATE.search(statement.text))
    return is_personal and statement.role != "finding" and not statement.source and not statement.cues & FINDINGS
