"""Puts a report's askable facts in their sections, by the phase and by the test that is being reported."""

import re

from convert.case import BACKGROUND_SECTIONS, ENDING_SECTIONS, TEST_SECTIONS, Fact, Section
from convert.labelling.sections import section_of
from convert.reports.acts import Telling
from convert.reports.phases import Story
from convert.reports.role_cues import FINDINGS

_BEDSIDE: tuple[Section, ...] = ("vital_signs", "physical_exam")
_FOUND = (*_BEDSIDE, *TEST_SECTIONS)
_HISTORY = (*BACKGROUND_SECTIONS, "social_history")
# The patient's way through the hospital is a part of the illness's story.
_MOVES = re.compile(
    r"\b(?:(?:was|were) (?:\w+ )?(?:(?:re-?)?admitted|referred|transferred|consulted|involved|hospitali[sz]ed)"
    r"|team|consultation)\b"
)
_ARRIVES = re.compile(
    r"\b(?:reported|presented|came|visited|attended) (?:\w+ ){0,2}(?:to )?(?:the|our) .*(?i:department|clinic)"
)
_EVENT = re.compile(r"\b(?:presented (?:to|with)|complain|developed|returned)")
_STATE = re.compile(
    r"(?i)\b(?:his|her|patient['’]s) (?:\w+ )?(?:condition|symptoms|pain|fever)\b"
    r"|\bthe (?:cough|fever|pain|symptoms) (?:returned|recurred|persisted|worsened)"
    r"|\bs?he (?:had|developed) (?:a )?fever"
)
# Nobody has these for long, so a "history of" one is the present illness.
_PASSING_SYMPTOM = re.compile(
    r"\b(?:(?:had|gave) a|denied (?:any|a)|had no) history of "
    r"(?:fever|nausea|vomiting|chills|headache|diarrho?ea|cough|weight loss|night sweats)\.$"
    r"|^There (?:was|were) no (?:\w+ ){0,3}symptoms\b"
)
_BACKGROUND = re.compile(
    r"(?i)\bno (?:\w+ )?(?:chronic|underlying) (?:medical )?(?:conditions|diseases|illnesses)\.$"
    r"|^immuni[sz]ations? w"
)
_OF_LABORATORY = re.compile(
    r"(?i)\b(?:blood|h(?:a)?ematological|biological|routine) (?:investigations|tests|work)|tumou?r markers"
)
_NAMES_TEST = re.compile(
    r"(?i)blood|serum|\blab|urin|test|count|stud(?:y|ies)|exam|scop[yi]|gra(?:m|phy)\b"
    r"|\be(?:[cekm]g)\b|analys|levels? (?:was|were) (?!seen)"
)
_COMPLAINS = re.compile(r"-old\b.* (?:presented|complain)|^An? .* presented ")
_SEEN = re.compile(r"\b(?:was|were) (?:also )?(?:found|noted|observed|seen) (?:on|in|over|around|at)\b")
_RELATIVE = re.compile(r"(?:His|Her|Both|The) (?:\S+ )?(?:parents|mother|father|siblings?|brothers?|sisters?)\b")
_KIN = re.compile(r"(?:One|Two|Both|None) of (?:his|her) (?:\S+ )?(?:parents|siblings|brothers|sisters)\b")
_IN_THEATRE = re.compile(
    r"(?i)(?:on|at|during) (?:\w+ )?(?:laparotomy|laparoscopy|thoracotomy|exploration)\b|intra-?operative palpation"
)
_FUNCTION_TEST = re.compile(
    r"(?i)(?:(?:an?|the|his|her) )?(?:\w+ ){0,2}"
    r"(?:hearing test|audiometry|electroretinogra\w+|methacholine|treadmill test)"
)
_ON_EXAMINATION = re.compile(
    r"\bon (?:physical|clinical) examination\.$|^(?:S?[Hh]e|The patient) (?:clinically )?looked (?:pale|ill|well)"
    r"|^(?:(?:His|Her) )?(?i:mentation|sensations?|gait) (?:was|were|to)\b"
)
_TOLD = re.compile(r"\b(?:reported|denied|complained|described|experienced|felt)\b")
_LABORATORY_VALUE = re.compile(r"/\w*[lL]\b|positive|negative")
# Urine, a smear or a culture is stained and looked at too, but in the laboratory.
_FLUID = re.compile(r"(?i)urin|smear|cultur|stool|csf|sputum|colon(?:y|ies)|gram")


class Sections:
    """Feed it each askable fact in turn. The fact's own label stands unless the story says otherwise."""

    def __init__(self, story: Story) -> None:
        self._story = story
        # Where the last finding came from.
        self._source: Section | None = None
        self._has_complaint = False

    def section(self, fact: Fact, statement: Telling) -> Section:
        if self._story.is_before_work_up:
            section = self._in_history(fact.section, statement)
        else:
            named = self._told_late(fact, statement) or self._of_result(fact.section, statement)
            section = named or self._going_on(fact.section, statement)
        section = _by_wording(fact, statement) or section
        self._has_complaint |= fact.section == "chief_complaint"
        self._source = section if section in _FOUND else None
        return section

    def _in_history(self, label: Section, statement: Telling) -> Section:
        if label in ENDING_SECTIONS:
            return "past_history" if "past" in statement.cues else "present_illness"
        if label in _HISTORY and _ARRIVES.search(statement.text) and not statement.cues & {"earlier", "background"}:
            return "chief_complaint"
        if label in _HISTORY and _COMPLAINS.search(statement.text) and not self._has_complaint:
            return "chief_complaint"
        is_seen = (
            _SEEN.search(statement.text) and not statement.cues & {"earlier", "background"} and not statement.source
        )
        if label == "present_illness" and is_seen and statement.names_trouble:
            return "physical_exam"
        is_told = label == "physical_exam" and "earlier" in statement.cues and "examination" not in statement.cues
        return "present_illness" if is_told or _is_of_illness(label, statement) else label

    def _told_late(self, fact: Fact, statement: Telling) -> Section | None:
        if fact.subject == "other" and _RELATIVE.match(fact.text) and not statement.cues & FINDINGS:
            return fact.section if fact.section in _HISTORY else "family_history"
        if not self._story.is_history(statement):
            return None
        told = fact.section if fact.section in _HISTORY else section_of(statement.text)
        return told if told in _HISTORY else None

    def _of_result(self, label: Section, statement: Telling) -> Section | None:
        """The section of the test that a finding names."""
        own, source = statement.cues, statement.source
        if statement.gives_care:
            return "present_illness"
        if "result" not in own and (_MOVES.search(statement.text) or ("decision" in own and statement.is_about_person)):
            return "present_illness"
        if not (statement.gives_finding or statement.announces_test):
            return None
        is_of_fluid = source == "laboratory" and _FLUID.search(statement.text)
        if "tissue" in own and (source != "imaging" or "doing" in own) and not is_of_fluid:
            return "other_tests"
        if label in _BEDSIDE and "examination" in own and not statement.has_source_as_subject:
            return label if self._source not in TEST_SECTIONS or not source else source
        if source is None:
            return "laboratory" if "specimen" in own or _OF_LABORATORY.search(statement.text) else None
        if self._source == "imaging" and not _NAMES_TEST.search(statement.text) and not statement.is_about_person:
            return source if "specimen" in own or _LABORATORY_VALUE.search(statement.text) else "imaging"
        return source if statement.has_source_as_subject else self._in_passing(label, statement)

    def _in_passing(self, label: Section, statement: Telling) -> Section | None:
        """The "level" of "narrowing at the level of C2" names no test."""
        has_value = _LABORATORY_VALUE.search(statement.text) or "specimen" in statement.cues
        if statement.source == "laboratory" and not has_value and not statement.is_about_person:
            return self._source or statement.source
        return label if label == self._source and "test" not in statement.cues else statement.source

    def _going_on(self, label: Section, statement: Telling) -> Section:
        """A statement that names no test goes on with the last one, unless it turns to the patient."""
        own = statement.cues
        if statement.source and statement.has_source_as_subject and label not in _BEDSIDE:
            return statement.source
        if statement.is_about_person and _TOLD.search(statement.text) and label in _FOUND and not statement.source:
            return "present_illness"
        is_event = own & {"decision", "weighing", "doing"} or statement.is_dated or _EVENT.search(statement.text)
        if label in _BEDSIDE and self._source in _BEDSIDE and not is_event:
            return label
        if own & {"complaint", "decision", "weighing", "diagnosing", "attempt"}:
            return "present_illness"
        if self._story.is_in_theatre or "operative" in own:
            return "other_tests"
        if _is_of_illness(label, statement):
            return "present_illness"
        is_of_patient = statement.is_about_person or _STATE.search(statement.text)
        if self._source in TEST_SECTIONS and not is_of_patient and "examination" not in own:
            return self._source
        return (self._source or "present_illness") if label in (*ENDING_SECTIONS, "other") else label


def _by_wording(fact: Fact, statement: Telling) -> Section | None:
    """The sections that a fact's own words settle, whatever was told before it."""
    text = fact.text
    if fact.subject == "other" and _KIN.match(text) and not statement.source:
        return "family_history"
    if fact.subject != "other" and _PASSING_SYMPTOM.search(text):
        return "present_illness"
    if fact.subject != "other" and _BACKGROUND.search(text):
        return "past_history"
    if _IN_THEATRE.match(text) and statement.gives_finding and statement.source != "imaging":
        return "other_tests"
    if statement.source or statement.gives_care:
        return "other_tests" if _FUNCTION_TEST.match(text) and not statement.gives_care else None
    if _ON_EXAMINATION.search(text) and not statement.cues & {"earlier", "background"} and not _COMPLAINS.search(text):
        return "physical_exam"
    return "other_tests" if _FUNCTION_TEST.match(text) else None


def _is_of_illness(label: Section, statement: Telling) -> bool:
    """Whether it has a test's label only because a test was told before it."""
    is_of_patient = statement.is_about_person or bool(_STATE.search(statement.text))
    return label in TEST_SECTIONS and is_of_patient and not statement.source and not statement.cues & FINDINGS
