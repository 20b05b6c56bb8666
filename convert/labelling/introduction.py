"""The sections of the statements that introduce the patient."""

import re

from convert.case import Section
from convert.labelling.findings import care_in, is_done_now, is_vital_sign, reporting_test
from convert.labelling.history import history_section, stated_history
from convert.labelling.places import Place
from convert.labelling.statements import CuedText

_WHO = re.compile(
    r"(?:the patient|s?he) (?:is|was) an? (?:[\w./()-]+,? ){0,7}"
    r"(?:[\w-]*old|man|woman|boy|girl|male|female|infant|newborn|child|gentleman|lady)\b(?: \w+)?\.$"
)
_AGE_FACT = re.compile(r"\b(?:is|was|of|report|present|describe|involves) an? [\w. -]{1,25}old(?: [\w-]+){0,4}\.$")
_BORN = re.compile(r"\b(?:is|was) (?:born|delivered)\b")
# Cut from "A man with gout, at 30 weeks, ... comes in".
_BACKGROUND = re.compile(r"(?:s?he|the patient) (?:has (?!been|had)|is (?:at|of) )")
_ORIGIN = re.compile(r"\b(?:is|was) (?:of|from) .*\b(?:descent|origin|ancestry|ethnicity|heritage)\b")
_FROM = re.compile(r"(?:s?he|the patient) (?:is|was) from ")


def tells_who(statement: CuedText, *, is_first_fact: bool) -> bool:
    text = statement.text
    if (is_first_fact and _AGE_FACT.search(text)) or (("s of " in text or "s from " in text) and _ORIGIN.search(text)):
        return True
    if not _WHO.match(text):
        return False
    return not statement.has(
        "past_history", "conditions", "social_history", "everyday life", "states", "build", "only told"
    )


def described_as(statement: CuedText) -> Section | None:
    """The section of the adjective in "He is an unconscious man"."""
    if not _WHO.match(statement.text) or statement.has("past_history", "conditions", "social_history"):
        return None
    if statement.has("states", "build"):
        return "physical_exam"
    return "present_illness" if statement.has("only told") else None


def introduction_section(statement: CuedText, place: Place, *, has_arrived: bool) -> Section:
    """The first sentence gives the patient's background, and then why the patient is seen."""
    test = reporting_test(statement, None) if statement.has("showing") else None
    if statement.at("visit") < statement.at("long ago", "own history") and not test:
        return "chief_complaint"
    if section := test or stated_history(statement):
        return section
    if _FROM.match(statement.text):
        return "social_history"
    if is_vital_sign(statement):
        return "vital_signs"
    if has_arrived or (place.is_last and not _BORN.search(statement.text[:30])):
        return (care_in(statement) if is_done_now(statement) and has_arrived else None) or "chief_complaint"
    if is_done_now(statement) and statement.has("treatment") and not _BORN.search(statement.text):
        return "chief_complaint"
    if statement.is_about("physical_exam") or (statement.has("physical_exam") and _BACKGROUND.match(statement.text)):
        return "physical_exam"
    section = history_section(statement, None, goes_on=False)
    if _BACKGROUND.match(statement.text) and not (
        statement.is_acute or statement.is_ongoing or _tells_symptom(statement)
    ):
        return "past_history" if section == "present_illness" else section
    is_complaint = statement.has("symptom") or not statement.has("treatment", "past tense")
    return section if section != "present_illness" else "chief_complaint" if is_complaint else "past_history"


def _tells_symptom(statement: CuedText) -> bool:
    return statement.has("symptom") and not statement.has("conditions")
