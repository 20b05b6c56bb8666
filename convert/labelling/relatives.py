"""The section of a statement about somebody other than the patient."""

import re

from convert.case import Section
from convert.labelling.persons import FATHER_OF_HIMSELF, THE_BABY, is_about_relative
from convert.labelling.places import Place
from convert.labelling.statements import CuedText

_FAMILY_HISTORY = re.compile("famil(?:y|ial) history")
_SPOUSE = re.compile(r"(?:his|her) (?:wife|husband|girlfriend|boyfriend|spouse)")
_OF_PATIENT = re.compile(r" (?:him|patient|child)\b(?!['’]s)| her(?:\.| (?:to|in|at|for|on|with|from)\b)")
# The "has" of "has moved away" names no illness.
_AUXILIARY = re.compile(r"\b(?:has|have|had) (?:to|been \w+ing|(?!diagnosed|suffered|died|developed)\w+ed)\b")


def others_section(statement: CuedText, place: Place) -> Section | None:
    """A relative's health is family history, a mother's pregnancy the child's own, and how others live is social."""
    text = statement.text
    if place.subject == "patient" and not _FAMILY_HISTORY.search(text):
        return None
    is_relative = is_about_relative(text)
    if (is_relative and _FAMILY_HISTORY.search(text)) or (place.subject == "other" and FATHER_OF_HIMSELF.match(text)):
        return "family_history"
    # In its mother's case, a baby has an examination and tests of its own.
    if place.subject == "patient" or (THE_BABY.search(text) and not is_relative):
        return None
    has_something = statement.has("of illness") and not _AUXILIARY.search(text)
    acts_on_patient = bool(_OF_PATIENT.search(text))
    is_ill = statement.has("of illness") and statement.has("conditions", "symptom", "operation", "sick", "alive")
    is_health = is_ill and (has_something or not acts_on_patient)
    if not is_relative or _SPOUSE.match(text):
        return "social_history" if is_health or statement.has("social_history", "everyday life") else None
    if statement.has("birth"):
        return "past_history"
    is_life_first = statement.at("social_history", "everyday life") < statement.at("conditions", "symptom", "sick")
    if is_life_first and not statement.has("alive"):
        return "social_history"
    is_own = (has_something and statement.is_about("of illness")) or statement.has("conditions", "operation")
    is_told = statement.has("history", "drugs", "medications", "alive")
    return "family_history" if is_health or is_told or (is_own and not acts_on_patient) else None
