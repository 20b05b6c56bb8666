"""Gives a report's fact its section: its own label where that fits its phase, or else the phase's."""

import re

from convert.case import BACKGROUND_SECTIONS, ENDING_SECTIONS, Fact, Section
from convert.labelling.history import tells_only_symptom
from convert.labelling.sections import section_of
from convert.labelling.statements import CuedText
from convert.reports.acts import Telling, read_statement
from convert.reports.role_cues import cues_in

_PHASE_OF: dict[Section, Section] = {
    "demographics": "present_illness",
    "chief_complaint": "present_illness",
    "vital_signs": "physical_exam",
    **dict.fromkeys((*BACKGROUND_SECTIONS, "social_history"), "past_history"),
}
_HAS_OR_DENIES = re.compile(
    r"(?:S?[Hh]e|The patient|There) (?:\w+ ){0,2}(?:(?:a|no|any) history of|denie[ds]) (?!chronic|allerg)"
)
_VISIT = re.compile(
    r"(?:(?![^,]*xamination)[^,]+, )?(?i:s?he|the patient) (?:presented (?:to [^,]+ )?with|complained of) "
)
_COMES_WITH = re.compile(
    r"\b(?:(?:presented|admitted|referred) (?:to [^,]+ )?(?:with|due to|because of|for)|complain\w* of|noticed"
    r"|(?:case|report) of an? [^,]+ with) (?!.*\b(?:history|known)\b)"
)
_OF_BACKGROUND = re.compile(r"\b(?:history|comorbid|medical (?:condition|problem|illness))")
# With a figure, it also tells the age or the birth.
_CONSANGUINITY = re.compile(r"\D*consanguin\D*")


def phase_of(section: Section) -> Section:
    return _PHASE_OF.get(section, section)


def section_in(phase: Section, fact: Fact) -> Section:
    if plain := _plain_section(phase, fact):
        return plain
    # The opening is made from the chief complaint, whatever else its sentence tells.
    if phase_of(fact.section) == phase or fact.section == "chief_complaint":
        return fact.section
    # The label may have been carried on from an earlier fact, so the fact is read by itself.
    own = section_of(fact.text) if phase in ("past_history", "physical_exam") else phase
    return own if phase_of(own) == phase else phase


def section_in_introduction(fact: Fact) -> Section:
    """The first sentence tells the patient, the complaint and the background at once, so each fact keeps its label."""
    if fact.section == "past_history" and _COMES_WITH.search(fact.text):
        return "present_illness"
    return "present_illness" if fact.section in (*ENDING_SECTIONS, "other") else fact.section


def section_of_course(phase: Section, fact: Fact, sentence: Telling) -> Section:
    """Care and its effect are often told in one breath, so the fact's own words come first."""
    own = cues_in(fact.text)
    is_care, is_effect = "caring" in own, bool(own & {"response", "outcome"})
    if is_care != is_effect:
        return "treatment" if is_care else "outcome"
    is_state = sentence.role in ("complaint", "other") and sentence.is_about_person and sentence.names_trouble
    return "outcome" if is_state and not (sentence.tells_of_act or sentence.is_planned) else phase


def _plain_section(phase: Section, fact: Fact) -> Section | None:
    """Where the fact's own words set it apart from the phase that is most easily taken for its own."""
    if fact.section == "demographics" or (phase, fact.section) == ("imaging", "other_tests"):
        return fact.section
    if phase in ("past_history", "present_illness") and _CONSANGUINITY.fullmatch(fact.text):
        return "family_history"
    if phase == "past_history" and _tells_present_symptom(fact):
        return "present_illness"
    if phase == "present_illness" and "result" in cues_in(fact.text):
        statement = read_statement(fact.text)
        # Many a word of the laboratory is an everyday one too.
        is_of_test = statement.has_source_as_subject or statement.source == "imaging"
        return statement.source if statement.role == "finding" and is_of_test else None
    if phase != "physical_exam":
        return None
    if _VISIT.match(fact.text):
        return "present_illness"
    if "operative" in cues_in(fact.text):
        return "other_tests"
    return fact.section if fact.section == "past_history" and _OF_BACKGROUND.search(fact.text) else None


def _tells_present_symptom(fact: Fact) -> bool:
    """A report says "a history of vomiting" and "denied cough" of the present illness, even amid the background."""
    is_told = _HAS_OR_DENIES.match(fact.text) and "earlier" not in cues_in(fact.text)
    return bool(is_told) and tells_only_symptom(CuedText.read(fact.text))
