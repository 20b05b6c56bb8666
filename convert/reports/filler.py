"""Recognises the statements that a summary does without: referrals, plans and techniques."""

import re

from convert.reports.concision import PATIENT
from convert.text.lexicon import any_of, cue_pattern, cues
from convert.text.words import written_words

_CUES = "reports/summary"
_MONTH = r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DATE = re.compile(rf"(?i:\b(?:on|in)) (?:(?:\d+ )?{_MONTH}[ \d,]*\d|day 0|\d{{4}}\b),?")
# "She was then referred to our clinic in Lyon."
_ARRIVAL = re.compile(
    rf"(?i:(?:{PATIENT} )?(?:was )?(?:\w+ly |then |first )?"
    r"(?:(?:presented|arrived|came|referred|brought|admitted) (?:to|at|from)|visited) (?:our|an?|the|another) "
    r".*\b(?:hospital|clinic|department|cent(?:er|re)|service|room|unit|ED|OPD))(?: (?:in|of)(?: [A-Z]\w+)+)? ?\.$"
)
_WHY_OR_WHEN = re.compile(
    r"\b(?:with|for|because|due|after|following|where|when|who|in (?![A-Z])|as|by"
    r"|gestation|ago|later|earlier|prior|before"
    r"|and \w+ed|and was|(?!nursing)[a-z]{3,}ing)\b"
)
_TELLS_FINDING = re.compile(rf"\b(?:{any_of(cues(_CUES, 'showing', 'verdicts', 'seen'))}(?<!included)|confirm\w+)\b")
# What makes a plan worth keeping: a figure, a reason or a refusal.
_GROUNDS = re.compile(
    r"\d|\b(?:given|due to|because|despite|but|as (?:he|she|the)|with|refused|declined|for (?!further))\b|;"
)
# The name of a hospital, a town or a department.
_PLACE_NAME = re.compile(r"(?<=\w )(?:[A-Z][a-z][\w’'-]*,? ?)+|\b\w+(?:olog(?:y|ist)|iatrics?|surgery|edics?)\b")
# In "She was admitted with Lyme", the capital is no place's.
_ENDS_IN_ILLNESS = re.compile(r"\b(?:with|for) [A-Z][\w’'-]+ ?(?:\.|$)")
_TO_A_PLACE = re.compile(r"(?i)\b(?:to|at|by|in|from|consulted|presented|admitted|for further)\b")


def is_filler(text: str) -> bool:
    """Whether it only tells where the patient went, how a test was run or what was to be done."""
    return is_technique(text) or _is_bare_plan(text) or only_moves_patient(text)


def is_technique(text: str) -> bool:
    lowered = text.lower()
    return bool(cue_pattern(_CUES, "technique").search(lowered)) and not _TELLS_FINDING.search(lowered)


def _is_bare_plan(text: str) -> bool:
    lowered = text.lower()
    is_plan = cue_pattern(_CUES, "planning").search(lowered)
    return bool(is_plan) and not _TELLS_FINDING.search(lowered) and not _GROUNDS.search(lowered)


def only_moves_patient(text: str) -> bool:
    text = _DATE.sub("", text).strip()
    if _ARRIVAL.match(text) and not _WHY_OR_WHEN.search(text):
        return True
    if not _TO_A_PLACE.search(text) or _ENDS_IN_ILLNESS.search(text):
        return False
    return cues(_CUES, "moving").issuperset(word.lower() for word in written_words(_PLACE_NAME.sub(" ", text)))
