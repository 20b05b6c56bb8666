"""Tells vital signs, results of tests and the care given by a statement's own words."""

import re

from convert.case import ENDING_SECTIONS, TEST_SECTIONS, Section
from convert.labelling.places import Place
from convert.labelling.statements import CuedText

_DONE_NOW = re.compile(
    r"\b(?:is|are) (?:\w+ly |then )?(?!noted|observed)(?:\w+ed|begun|given|made|taken|told|put)\b"
    r"|\b(?:undergoes|receives)\b"
)
_STANDING = re.compile(
    r"\b(?:currently|being|well|poorly|regular|regularly|weekly|monthly|every|times)\b"
    r"|(?:that|which) is treated|\b(?:controlled|managed) (?:with|by|on)\b"
)
_SHORT_VITAL = re.compile(r"(?:t|p|r|o2|resp|temp) (?:is|was) \d|(?:hr|bp|rr)\d\d|t ?[34]\d\.\d")
# "A work-up is begun, which shows anemia" tells a result.
_SHOWN = re.compile(
    r"\bgiven (?:below|in the (?:picture|image|figure|exhibit|table))"
    r"|\bwhich (?:shows|reveals|demonstrates|is consistent with)\b"
)
# What eases a complaint is no outcome.
_RELIEVED_BY = re.compile(r"\b(?:is|are) (?:\w+ )?improved (?:by|when)\b")
_POSITIVE_OR_NEGATIVE = re.compile(r"\b(?:is|are|was|were) (?:\w+ )?(?:negative|positive)\b")
_MANEUVER = re.compile(r"\btest(?:ing)?\b")
_EXAMINER_MOVES = re.compile(
    r"\bwhen (?:(?:s?he|the patient) is )?(?:asked|instructed) to "
    r"(?:stand|walk|sit|lie|raise|lower|lift|hold|close|look|bend|flex|extend|move|squeeze|touch|smile|stick|rise)\b"
    r"|\bwhen [^,]*\b(?:is|are) (?:passively \w+ed|abducted|adducted|flexed|dorsiflexed|tapped|stroked)\b"
    r"|\bwhen [^,]*\bpressure is applied\b"
)
_ON_THE_SKIN = re.compile(r"(?:an? )?(?:skin (?:changes|lesions?|findings)|rash)\b")
_BLOOD_GAS = re.compile(r"\b(?:blood gas|abg)")
_EXAMINED_TOO = re.compile(r"\bexam(?:ination)? and ")
_REVEALS = re.compile(r"(?:[\w-]+ ){1,7}(?:shows|reveals|demonstrates) (?!that)")
_IS_OR_SEEMS = re.compile(" (?:is|was|seems|seemed) ")
_HEIGHT = re.compile(r"^s?he (?:is|was|ha[sd] (?:an? )?(?:height|weight) of) [\d.]+ (?:cm|m|ft|kg)\b")
_SAME_TEST = re.compile(r"(?:the )?(?:results?|study)\b")
# In "Examination of the urine shows casts", the examination is the laboratory's.
_NAME_LENGTH = 3


def is_vital_sign(statement: CuedText) -> bool:
    if _SHORT_VITAL.match(statement.text):
        return True
    if not statement.has("vital_signs") or statement.has("not vital"):
        return False
    at = statement.at("vital_signs")
    is_matter = at <= statement.at("symptom") or statement.is_about("vital_signs")
    is_first_named = at < statement.at(*TEST_SECTIONS, "medications", "visit", "treatment")
    is_measured = statement.has("number", "vital states") or (at <= 1 and statement.at("verb") <= 3)
    return is_measured and is_first_named and is_matter


def is_blood_gas(statement: CuedText, test: str | None) -> bool:
    """The saturation of a blood gas is measured in the laboratory."""
    return "sat" in statement.text and bool(_BLOOD_GAS.search(f"{test or ''} {statement.text}".lower()))


def is_state(statement: CuedText) -> bool:
    """Whether it tells how the patient is at this moment, as anybody in the room can see: "She is drowsy"."""
    if _HEIGHT.search(statement.text):
        return True
    verb = statement.at("verb")
    is_plain = (
        statement.is_of_patient and _IS_OR_SEEMS.search(statement.text) and not statement.has("change", "repeated")
    )
    return bool(is_plain) and verb < statement.at("states") <= verb + 2


def is_maneuver(statement: CuedText) -> bool:
    """Whether it tells what happens when the examiner moves the patient, or asks for a movement."""
    return bool(_EXAMINER_MOVES.search(statement.text)) and not (statement.is_past or statement.has("until now"))


def is_unnamed_result(statement: CuedText) -> bool:
    """What "shows" or "reveals" something is a test, though no list names it."""
    subject = _REVEALS.match(statement.text)
    return subject is not None and not statement.is_about("patient", "clinician", "telling", "symptom")


def first_test(statement: CuedText) -> Section | None:
    first = min(TEST_SECTIONS, key=statement.at)
    return first if statement.has(first) else None


def reporting_test(statement: CuedText, test: str | None) -> Section | None:
    """The test that the statement is a result of: its subject, or else the `test` that its context gives."""
    at = statement.at(*TEST_SECTIONS)
    is_named = statement.is_about(*TEST_SECTIONS) and at <= statement.at("treatment", "drugs", "speech", "visit")
    examination = statement.at("physical_exam")
    if is_named and examination < at and _EXAMINED_TOO.search(statement.text):
        return None
    if is_named and (at <= examination + _NAME_LENGTH or statement.is_about("after death")):
        return first_test(statement)
    return first_test(CuedText.read(test)) if test else None


def care_in(statement: CuedText) -> Section | None:
    """What is decided or done for the patient, or how it ends."""
    if _SHOWN.search(statement.text) or _RELIEVED_BY.search(statement.text):
        return None
    if statement.is_of_clinician and not statement.has(*ENDING_SECTIONS, *TEST_SECTIONS):
        is_diagnosis = statement.has("clinician's diagnosis") and statement.has("conditions")
        return "treatment" if statement.has("clinician's treatment") else "diagnosis" if is_diagnosis else None
    first = min(ENDING_SECTIONS, key=statement.at)
    is_matter = _comes_first(statement, first) and not _is_in_side_clause(statement, first)
    return first if is_matter and not statement.has("long ago", "until now") else None


def _comes_first(statement: CuedText, care: Section) -> bool:
    """Whether the care is named before anything else that the statement could be about."""
    rivals: list[str] = ["physical_exam", "own history", *TEST_SECTIONS]
    # "On arrival, she is given naloxone" tells no finding, and "The doctor adds a diuretic" no speech.
    if not (care == "treatment" and is_done_now(statement)):
        rivals += ["looks", "symptom"] if care == "treatment" else ["looks"]
    if not statement.is_of_clinician:
        rivals.append("speech")
    return statement.at(care) < statement.at(*rivals)


def _is_in_side_clause(statement: CuedText, care: Section) -> bool:
    """The "applied" of "It clicks when pressure is applied" is part of a finding."""
    is_act = statement.is_of_clinician or (statement.is_of_patient and is_done_now(statement))
    return statement.at("side clause") < statement.at(care) and not is_act


def is_done_now(statement: CuedText) -> bool:
    """As "is given oxygen" and "the doctor prescribes" are, and "her asthma is treated with" is not."""
    is_standing = statement.at("conditions") < statement.at("treatment", "diagnosis") and statement.is_of_patient
    is_act = bool(_DONE_NOW.search(statement.text)) or statement.is_of_clinician
    return is_act and not is_standing and not (_STANDING.search(statement.text) and "is managed" not in statement.text)


def unnamed_finding(statement: CuedText, place: Place, previous: Section | None, *, at_bedside: bool) -> Section | None:
    """A finding whose source is named after the verb, or not at all. `at_bedside` says that no test has come yet."""
    report = previous if previous in TEST_SECTIONS else None
    if statement.at(*TEST_SECTIONS) < statement.at("physical_exam"):
        return first_test(statement)
    if _ON_THE_SKIN.match(statement.text):
        return "physical_exam"
    if statement.has("physical_exam", "looks"):
        # "The mass is not tender" is an examination, but "The mass appears cystic" goes on describing a scan.
        describes = not statement.is_of_patient and not statement.has("hands on")
        return report if report and describes else "physical_exam"
    if not at_bedside and _POSITIVE_OR_NEGATIVE.search(statement.text):
        return "other_tests" if report == "other_tests" else "laboratory"
    if not statement.is_about("unnamed test") or (at_bedside and not statement.has("showing")):
        return None
    # A test that is named for a disease is the laboratory's, and one that is named for a doctor is done by hand.
    is_by_hand = statement.at("unnamed test") > 0 and not statement.is_about("conditions")
    if at_bedside and is_by_hand and _MANEUVER.search(statement.text):
        return "physical_exam"
    return report if report and (place.goes_on or _SAME_TEST.match(statement.text)) else "laboratory"
