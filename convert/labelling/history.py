"""Says which part of the history a statement belongs to."""

import re

from convert.case import BACKGROUND_SECTIONS, Section
from convert.labelling.statements import CUES, NOWHERE, CuedText
from convert.text.durations import HOUR_OR_LONGER
from convert.text.lexicon import cue_pattern

BACKGROUND: tuple[Section, ...] = (*BACKGROUND_SECTIONS, "social_history")
# "He has asthma", "Her diabetes is well controlled": how far in a statement may name what it is about.
_NEAR_START = 9
# "She spends her days at school": how far in a statement names the way of life that it is about.
_NEAR_VERB = 7
_ILLNESS: tuple[Section, ...] = ("chief_complaint", "present_illness")
_HABIT_AS_HISTORY = re.compile(r"\b(?:smoking|tobacco|pack[ -]years?|cigarettes?)\b")
_HABIT_AS_TRIGGER = re.compile(r"\bepisodes of .* (?:after|following) (?:\w+ )?(?:alcohol|wine|beer|caffeine)\b")
_NO_HISTORY = re.compile(r"\b(?:no|denies|denied|not have)(?: any| a)? history of")
_HAS = re.compile(r"(?:s?he|the patient) has (?!an? )(?P<name>(?:[\w-]+ ){0,3}[\w-]+)\.")
_HAD = re.compile(r"\b(?:s?he|patient) had (?!to |\w+ed\b|quit|been)")
_SINCE_OPERATION = re.compile(r"(?:\w+ ){1,3}(?:after|following) [^,]+? s?he (?:has|is) ")
_SINCE = re.compile(r"(?:^|\. )(?P<since>since) (?:then|that time|(?:his|her|the) last (?:visit|appointment))\b")
_COURSE = re.compile(r"\b(?:was treated|resolved (?:\w+ )?(?:with|after))\b")
_OTHER_ILLNESS = re.compile(
    r"^[^.]{0,40}\b(?:s?he|patient) (?:was|has been) (?:\w+ly )?(?:treated for|diagnosed with)\b"
    r"|\b(?:that|which) was diagnosed (?:at|in|when)\b|^as an? (?:infant|child|teenager), "
    r"|\b(?:walked|sat|rolled|crawled|spoke|talked|word) (?:\w+ ){0,2}at \d+ months"
)
_CARE_FOR_ILLNESS = re.compile(r"\b(?:underwent|was (?:admitted|hospitalized))\b.* (?:for|because of|due to) ")
_PLAINLY_HAS = re.compile(r"(?:s?he|the patient) has (?!no |not |had |been |never )(?:[\w-]+ ){0,4}[\w-]+\.")
_ON_DRUG = re.compile(
    r"\b(?:is|was|been|currently|not|maintained|started|continued) on\b"
    r"|\b(?:uses|using|receives|taken|took|to take|being treated)\b"
)
_STARTED_ON = re.compile(
    r"\b(?:was|been) (?:\w+ly |then )?(?:started on|prescribed|switched to)\b"
    r"|\b(?:started (?:him|her) on|prescribed (?:him|her))\b"
    r"|\b(?:began|started) (?:treatment|therapy) with\b|\btherapy with \w+ was (?:begun|started|initiated)"
)
_IS_SOMEBODY = re.compile(
    r"(?:s?he|the patient) (?:is|ha[ds] been|was (?:formerly|previously|once)) an? (?!bit|little|candidate)"
)
_ALLERGIC_ILLNESS = re.compile("seasonal|environmental|allergic rhinitis")
_FORMERLY = re.compile(r"\b(?:in the past|previously|formerly)\b")
_MEDICAL = ("symptom", "conditions", "operation", "treatment", "birth", "periods", "drugs", "alive", "onset")
_YEARS_OF = re.compile(r"year[ -]history")
_NEW_IN_LIFE = re.compile(r"\b(?:started|began|begun) (?:working (?:at|as|in|for)|(?:high |middle )?school|college)\b")
# What the patient was doing when it happened.
_WAS_DOING = re.compile(r"\bwas (?:out\w* )?(?:playing|running|walking|jogging|swimming|on (?:his|her) way)\b")
_EARLIER = re.compile(rf"\bin the past\b(?! (?:\S+ ){{0,2}}{HOUR_OR_LONGER})|childhood|pregnancy was|neonatal period")


def stated_history(statement: CuedText, previous: Section | None = None) -> Section | None:
    """The part of the background that the statement names outright, wherever in the record it stands."""
    # "No medication allergies" is about allergies, and "takes a drug for her allergies" is not.
    is_allergy = statement.at("allergies") < min(statement.at("own history"), statement.at("medications") + 3)
    if is_allergy and not _ALLERGIC_ILLNESS.search(statement.text):
        return "allergies"
    if statement.at("own history") < statement.at("social_history", "medications", "symptom"):
        is_only_habit = _HABIT_AS_HISTORY.search(statement.text) and not statement.has(*_MEDICAL)
        return "social_history" if is_only_habit else "past_history"
    if _tells_drugs(statement):
        return "medications"
    # The "alcoholic" of "alcoholic cirrhosis" is part of a name.
    is_incidental = statement.tells_weight_change or _HABIT_AS_TRIGGER.search(statement.text)
    habit = NOWHERE if is_incidental else statement.at("social_history")
    if habit < statement.at("symptom", "onset", "vaccines") and habit + 1 + (
        "alcoholic" in statement.text
    ) < statement.at("conditions"):
        return "social_history"
    before, history_of, _ = statement.text.partition("history of")
    # "Her symptoms began with a history of cough" is about the symptoms.
    if not history_of or statement.is_acute or CuedText.read(before).has("symptom", "onset"):
        return None
    if before.endswith("with a ") and CuedText.read(before).has("visit") and tells_only_symptom(statement):
        return None
    is_long_complaint = statement.at("symptom") < statement.at("conditions") and _YEARS_OF.search(statement.text)
    # Straight after the complaint, "no history of fever" goes on with the illness.
    if previous in _ILLNESS and _NO_HISTORY.search(statement.text) and tells_only_symptom(statement):
        return "present_illness"
    return None if is_long_complaint else "past_history"


def tells_only_symptom(statement: CuedText) -> bool:
    """As against a lasting illness, an operation or an event of long ago."""
    is_past = statement.has("conditions", "past_history", "operation", "long ago", "past events")
    return statement.has("symptom") and not is_past


def history_section(statement: CuedText, previous: Section | None, *, goes_on: bool) -> Section:
    """`goes_on` says that the statement is cut from the same sentence as the one before it."""
    if section := stated_history(statement, previous):
        return section
    if _tells_what_is_over(statement):
        return "past_history"
    if _STARTED_ON.search(statement.text) and not statement.has("symptom"):
        return "medications"
    if _tells_symptom_since(statement):
        return "present_illness"
    is_over = statement.has("birth") or (statement.has("long ago") and not statement.has("until now"))
    # The "conjunctivitis" of "denies cough or conjunctivitis" is of today.
    is_denied_too = (
        goes_on and previous == "present_illness" and " denie" in statement.text and "itis" in statement.text
    )
    if is_denied_too or (statement.tells_weight_change and not is_over):
        return "present_illness"
    is_new_in_life = _NEW_IN_LIFE.search(statement.text) and not statement.has("symptom", "conditions")
    if is_new_in_life or _tells_former_life(statement):
        return "social_history"
    # Among the lasting illnesses, "He has tension headaches" is one more.
    if tells_past(statement) or (previous == "past_history" and _is_bare_complaint(statement)):
        return "past_history"
    return _of_the_present(statement, previous, goes_on=goes_on)


def _tells_symptom_since(statement: CuedText) -> bool:
    """A symptom that has gone on since an earlier event is of the present, however long ago that was."""
    since = _SINCE.search(statement.text)
    if since is None:
        return False
    sequel = CuedText.read(statement.text[since.start("since") :])
    return sequel.has("symptom") and sequel.has("until now", "onset")


def _of_the_present(statement: CuedText, previous: Section | None, *, goes_on: bool) -> Section:
    if statement.at("symptom", "conditions", "onset") < statement.at("drugs"):
        return "present_illness"
    if statement.has("drugs", "medications") and not statement.has("remedies tried", "not taken"):
        return "medications"
    if statement.has("of the illness") or _WAS_DOING.search(statement.text):
        return "present_illness"
    if _tells_way_of_life(statement, previous):
        return "social_history"
    return _inherited(statement, previous, goes_on=goes_on) or "present_illness"


def _tells_way_of_life(statement: CuedText, previous: Section | None) -> bool:
    """Work, school and friends also come into the story of an illness, but there they are named in passing."""
    if _IS_SOMEBODY.match(statement.text.rpartition(" that ")[2]):
        return True
    is_of_illness = statement.is_acute or statement.is_lately or statement.has("change")
    if statement.has("habit") and statement.at("verb") <= 2 and statement.is_of_patient:
        return not (is_of_illness or statement.names_site or statement.has(*_MEDICAL, "physical_exam", "clinician"))
    if not statement.has("everyday life"):
        return False
    if previous == "social_history":
        return True
    start = statement.at("speech") if statement.has("speech") else 0
    is_in_passing = previous in _ILLNESS and statement.at("everyday life") > start + _NEAR_VERB
    return not (is_of_illness or is_in_passing)


def _tells_what_is_over(statement: CuedText) -> bool:
    """An illness, a treatment or a milestone that is over: "A year ago, she was treated with an antibiotic"."""
    is_over = statement.is_past and statement.has("long ago") and "since" not in statement.text
    is_other_care = statement.is_dated_back and _CARE_FOR_ILLNESS.search(statement.text) and statement.has("conditions")
    return bool(_OTHER_ILLNESS.search(statement.text) or is_other_care or (is_over and _COURSE.search(statement.text)))


def tells_lasting_illness(statement: CuedText) -> bool:
    """Whether it says no more than that the patient has one: "She has type 2 diabetes"."""
    illness = _HAS.fullmatch(statement.text)
    return illness is not None and bool(cue_pattern(CUES, "conditions").search(illness["name"]))


def _is_bare_complaint(statement: CuedText) -> bool:
    """Whether it says that the patient has something, and not since when: "He has back pain"."""
    is_timed = statement.has("onset", "recent", "number", "periods", "of the illness", "only told")
    return bool(_PLAINLY_HAS.fullmatch(statement.text)) and statement.has("symptom") and not is_timed


def _tells_former_life(statement: CuedText) -> bool:
    is_medical = statement.has(*_MEDICAL) or statement.is_ongoing
    return statement.has("everyday life") and bool(_FORMERLY.search(statement.text)) and not is_medical


def _inherited(statement: CuedText, previous: Section | None, *, goes_on: bool) -> Section | None:
    if previous == "medications" and statement.has("treatment") and statement.has("past tense"):
        return "past_history"
    if previous == "family_history" and statement.text.startswith(("he ", "she ")) and not statement.has("speech"):
        return "past_history" if goes_on else None
    # With nothing to say of itself, a statement goes on with the matter before it: "He quit a year ago".
    is_more_past = previous == "past_history" and statement.has("past tense")
    is_more_past &= not statement.has("speech", "new event", "visit", "in care")
    is_sequel = is_more_past or (previous in ("social_history", "past_history") and statement.has("long ago"))
    if previous == "social_history" and is_sequel and _HAD.search(statement.text):
        return "past_history"
    is_of_illness = statement.is_acute or (previous == "social_history" and statement.has("speech", "repeated"))
    return previous if previous in BACKGROUND and (goes_on or is_sequel) and not is_of_illness else None


def _tells_drugs(statement: CuedText) -> bool:
    if statement.has("not taken") and not statement.has("drugs") and "medication" not in statement.text:
        return False
    drug = statement.at("medications", "drugs") if _ON_DRUG.search(statement.text) else statement.at("medications")
    is_remedy = statement.at("remedies tried") < drug or (statement.has("remedies tried") and statement.is_acute)
    is_habit = statement.at("social_history") <= drug + 5
    return drug < statement.at("symptom", "conditions", "onset") and not (is_remedy or is_habit)


def tells_past(statement: CuedText) -> bool:
    """Whether it tells of a lasting condition or of an event that is over."""
    # What the patient "cannot recall" is no complaint.
    complaint = NOWHERE if "cannot recall" in statement.text else statement.at("symptom", "onset")
    if statement.at("vaccines") < complaint and not statement.is_acute:
        return True
    if statement.has("periods"):
        return not (statement.has("symptom") or statement.is_ongoing)
    if statement.at("conditions") < min(complaint, NOWHERE if "suffering from" in statement.text else _NEAR_START):
        is_new = statement.is_acute or (statement.is_ongoing and "year" not in statement.text)
        return not is_new or "diagnosed" in statement.text
    is_new = statement.has("new event") and not statement.has("long ago")
    if statement.is_acute or statement.is_lately or is_new:
        return False
    # "A month after surgery she complains of fever"
    is_sequel = "complains of" in statement.text or _SINCE_OPERATION.match(statement.text)
    if is_sequel or statement.at("consent") < statement.at("past_history", "operation"):
        return False
    if statement.at("past_history", "operation") < complaint:
        return True
    if statement.has("usual care") and not statement.has("symptom"):
        return True
    return not statement.has("onset") and (_tells_old_illness(statement) or bool(_EARLIER.search(statement.text)))


def _tells_old_illness(statement: CuedText) -> bool:
    """As "She had a rash years ago" does. What happened months ago may be the start of this illness."""
    is_old = statement.has("long ago") and statement.has("past tense") and "month" not in statement.text
    return is_old and statement.has("symptom", "treatment", "conditions", "of the illness")
