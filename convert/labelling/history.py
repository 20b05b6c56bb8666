"""Says which part of the history a statement belongs to."""

import re

from convert.case import Section
from convert.labelling.persons import is_about_relative
from convert.labelling.places import Place
from convert.labelling.statements import NOWHERE, CuedText

BACKGROUND: tuple[Section, ...] = ("past_history", "medications", "allergies", "social_history", "family_history")
# "He has asthma", "Her diabetes is well controlled": how far in a statement may name what it is about.
_NEAR_START = 9
_ON_DRUG = re.compile(r"\b(?:is|was|been|currently|not|maintained|started|continued) on\b|\b(?:uses|using|receives)\b")
_STARTED_ON = re.compile(r"\b(?:was|been) (?:\w+ly )?(?:started on|prescribed|switched to)\b")
_IS_SOMEBODY = re.compile(r"(?:s?he|the patient) (?:is|was (?:formerly|previously|once)) an? (?!bit|little|candidate)")
_SPOUSE = re.compile(r"(?:his|her) (?:wife|husband|girlfriend|boyfriend|spouse)")
_OF_PATIENT = re.compile(r" (?:him|patient|child)\b(?!['’]s)| her(?:\.| (?:to|in|at|for|on|with)\b)")
_ALLERGIC_ILLNESS = re.compile("seasonal|environmental|allergic rhinitis")
_FORMERLY = re.compile(r"\b(?:in the past|previously|formerly)\b")
_MEDICAL = ("symptom", "conditions", "operation", "treatment", "birth", "periods", "drugs", "alive", "onset")
_YEARS_OF = re.compile(r"year[ -]history")
_NEW_IN_LIFE = re.compile(r"\b(?:started|began|begun) (?:working (?:at|as|in|for)|(?:high |middle )?school|college)\b")
# What the patient was doing when it happened.
_WAS_DOING = re.compile(r"\bwas (?:out\w* )?(?:playing|running|walking|jogging|swimming)\b")
_NOT_RECALLED = re.compile(r"(?:not|n['’]t) (?:know|recall|remember|sure)|\bunsure\b")
_EARLIER = re.compile(r"\bin the past\b(?! (?:\S+ ){0,2}(?:hour|day|week|month|year))|childhood|pregnancy was")


def stated_history(statement: CuedText) -> Section | None:
    """The part of the background that the statement names outright, wherever in the record it stands."""
    # "No medication allergies" is about allergies, and "takes a drug for her allergies" is not.
    if statement.at("allergies") < min(
        statement.at("own history"), statement.at("medications") + 3
    ) and not _ALLERGIC_ILLNESS.search(statement.text):
        return "allergies"
    if statement.at("own history") < statement.at("social_history", "medications", "symptom"):
        return "past_history"
    if _tells_drugs(statement):
        return "medications"
    # The "alcoholic" of "alcoholic cirrhosis" is part of a name.
    habit = NOWHERE if statement.tells_weight_change else statement.at("social_history")
    if habit < statement.at("symptom", "onset") and habit + 1 < statement.at("conditions"):
        return "social_history"
    is_recalled = statement.at("vaccines") < statement.at("symptom", "onset") and _NOT_RECALLED.search(statement.text)
    if is_recalled:
        return "past_history"
    if "history of" not in statement.text or statement.is_acute:
        return None
    is_long_complaint = statement.at("symptom") < statement.at("conditions") and _YEARS_OF.search(statement.text)
    return None if is_long_complaint else "past_history"


def history_section(statement: CuedText, previous: Section | None, *, goes_on: bool) -> Section:
    """`goes_on` says that the statement is cut from the same sentence as the one before it."""
    if section := stated_history(statement):
        return section
    if _STARTED_ON.search(statement.text) and not statement.has("symptom"):
        return "medications"
    is_over = statement.has("birth") or (statement.has("long ago") and not statement.has("until now"))
    # The "conjunctivitis" of "denies cough or conjunctivitis" is of today.
    is_denied_too = (
        goes_on and previous == "present_illness" and " denies " in statement.text and "itis" in statement.text
    )
    if is_denied_too or (statement.tells_weight_change and not is_over):
        return "present_illness"
    is_new_in_life = _NEW_IN_LIFE.search(statement.text) and not statement.has("symptom", "conditions")
    if is_new_in_life or _tells_former_life(statement):
        return "social_history"
    if tells_past(statement):
        return "past_history"
    if statement.at("symptom", "conditions", "onset") < statement.at("drugs"):
        return "present_illness"
    if statement.has("drugs", "medications") and not statement.has("remedies tried", "not taken"):
        return "medications"
    if statement.has("of the illness") or _WAS_DOING.search(statement.text):
        return "present_illness"
    is_of_illness = statement.is_acute or statement.is_ongoing or statement.has("change")
    if _IS_SOMEBODY.match(statement.text) or (
        statement.has("everyday life") and (previous == "social_history" or not is_of_illness)
    ):
        return "social_history"
    return _inherited(statement, previous, goes_on=goes_on) or "present_illness"


def _tells_former_life(statement: CuedText) -> bool:
    is_life = statement.has("everyday life") or _IS_SOMEBODY.match(statement.text)
    is_medical = statement.has(*_MEDICAL) or statement.is_ongoing
    return bool(is_life and _FORMERLY.search(statement.text)) and not is_medical


def _inherited(statement: CuedText, previous: Section | None, *, goes_on: bool) -> Section | None:
    if previous == "medications" and statement.has("treatment") and statement.has("past tense"):
        return "past_history"
    if previous == "family_history" and statement.text.startswith(("he ", "she ")) and not statement.has("speech"):
        return "past_history" if goes_on else None
    # With nothing to say of itself, a statement goes on with the matter before it: "He quit a year ago".
    is_sequel = previous == "past_history" and statement.has("past tense") and not statement.has("speech")
    is_sequel |= previous in ("social_history", "past_history") and statement.has("long ago")
    return previous if previous in BACKGROUND and (goes_on or is_sequel) and not statement.is_acute else None


def others_section(statement: CuedText, place: Place) -> Section | None:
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
    is_own = statement.has("of illness") and statement.at("of illness") <= statement.at("verb")
    is_own &= not _OF_PATIENT.search(statement.text)
    return "family_history" if is_health or is_own or statement.has("history", "drugs", "medications") else None


def _tells_drugs(statement: CuedText) -> bool:
    if statement.has("not taken") and not statement.has("drugs") and "medication" not in statement.text:
        return False
    drug = statement.at("medications", "drugs") if _ON_DRUG.search(statement.text) else statement.at("medications")
    is_remedy = statement.at("remedies tried") < drug or (statement.has("remedies tried") and statement.is_acute)
    is_habit = statement.at("social_history") <= drug + 5
    return drug < statement.at("symptom", "conditions", "onset") and not (is_remedy or is_habit)


def tells_past(statement: CuedText) -> bool:
    """Whether it tells of a lasting condition or of an event that is over."""
    complaint = statement.at("symptom", "onset")
    if statement.has("periods"):
        return not (statement.has("symptom") or statement.is_ongoing)
    if statement.at("conditions") < min(complaint, _NEAR_START):
        is_new = statement.is_acute or (statement.is_ongoing and "year" not in statement.text)
        return not is_new or "diagnosed" in statement.text
    is_new = statement.has("new event") and not statement.has("long ago")
    if statement.is_acute or statement.is_ongoing or is_new:
        return False
    # "A month after surgery she complains of fever"
    if "complains of" in statement.text or statement.at("consent") < statement.at("past_history", "operation"):
        return False
    if statement.at("past_history", "operation") < complaint:
        return True
    is_old = statement.has("long ago") and "month" not in statement.text and statement.has("past tense")
    is_old &= statement.has("symptom", "treatment", "conditions")
    return not statement.has("onset") and (is_old or bool(_EARLIER.search(statement.text)))
