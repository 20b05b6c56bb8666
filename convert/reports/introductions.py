"""Parts "A 40-year-old teacher came to our clinic with a cough" into who it was and what was wrong.

The splitter cuts most introductions into facts. This reads those that it left whole, and the facts that it made.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from convert.case import Demographics
from convert.diagnoses.disease_names import disease_names, is_unspecific
from convert.reports.concision import capitalised, uncapitalised
from convert.reports.filler import only_moves_patient
from convert.text.durations import DAY_OR_LONGER
from convert.text.lexicon import any_of, cues
from convert.text.words import plain_words

_NOUN = any_of(cues("text/people", "female", "male", "neutral") - {"housewife"})
_AGE = r"(?:[\d.]{1,9}|[a-z]{1,20}(?:-[a-z]+){0,3})[- ](?:years?|yrs?|months?|weeks?|days?)[- ]old"
_IN_DECADE = rf"(?:[\w-]+ ){{0,2}}{_NOUN} in h\w+ (?:\w+[ -])?\d0s"
_ANNOUNCEMENT = re.compile(
    r"^(?:(?:Here(?:in)?,? |In this \w+,? )?we (?:\w+ )?(?:present|report|describe)(?: on| here)?"
    r"|Th(?:is|e) (?:case|report|case report) (?:is|was|involves|concerns|describes|presents)|This is"
    r"|(?:(?:The|A|Our) (?:patient|proband)|Case \d)(?:,| is| was)|(?:He|She) (?:is|was))"
    rf"(?: (?:a|the) case(?: report)? of)? (?=an? (?:{_AGE}|(?:\S+ ){{0,2}}{_NOUN}\b))",
    re.IGNORECASE,
)
_DATE = re.compile(r"(?:In|On) (?P<date>(?:\d+ )?(?:[A-Z][a-z]+ )?(?:\d+, )?\d{4}),? ")
_PERSON = re.compile(rf"(?:an? )?{_AGE}\b|an? (?:[\w-]+ ){{0,3}}{_NOUN}\b(?!['’])", re.IGNORECASE)
# "A 40-year-old man with asthma" and "A 40-year-old man who fell".
_DESCRIBED = re.compile(
    rf"(?P<who>(?:An? )?{_AGE} (?:[\w-]+ ){{0,2}}?{_NOUN}(?: {_NOUN})?(?: \(\w+\))?|An? {_IN_DECADE}),? "
    r"(?:with (?!.*\bwho\b)(?:an? (?=(?:\w+ ){0,2}(?:history|case)))?|who (?:was |had (?=an? |no ))?|(?=diagnosed ))"
)
_PRONOUN = re.compile(rf"(?:he|she|(?:the|our|this) {_NOUN}|patient)?", re.IGNORECASE)
_ARRIVES = re.compile(
    r"(?:^|,? (?:who |and )?)(?:(?:was|is|had been) )?"
    r"(?:(?:initially|subsequently|electively|urgently|originally|first|then) )?(?<!never )(?<!not )"
    r"(?:present(?:ed|s|ing)|admitted|referred|brought(?: in)?|hospitali[sz]ed|transferred|came|comes|consulted"
    r"|visited|attended|arrived|reported(?= to (?!be|have))|sought|complain(?:ed|s))\b",
    re.IGNORECASE,
)
_REASON = re.compile(
    r",? (?:\w+ly )?(?:(?:(?:presenting|where s?he presented) )?with|for(?! [A-Z][a-z]+ [A-Z])"
    r"|due to|because of|owing to|in the light of"
    r"|(?:and )?complain(?:ing|ed) of|reporting|(?=after |following )) ?|^ of "
)
_RELATIVE = any_of(cues("text/people", "female relatives", "male relatives", "kin", "companions"))
# She came with her mother, and not for her.
_ESCORT = re.compile(rf"^(?:his|her) {_RELATIVE}s?(?:\.$| (?:for|because of|due to|with) )")
_PADDING = re.compile(
    r"^(?:(?:an? |the )?(?:chief |main |primary |clinical )?(?:complain[ts]+|symptoms|presentation) (?:of|including) "
    r"|(?:an? |the )?(?:further )?(?:evaluation|treatment|management|assessment|investigation) of "
    r"|(?:an? )?history of |experienc(?:ed|ing) )+",
    re.IGNORECASE,
)
# Between "came" and "with", these tell the patient's state or the time, and not only the place.
_MORE_THAN_PLACE = re.compile(
    rf"\b(?:{DAY_OR_LONGER}s?|hours?|ago|age|where|who|which|but|as|was|had|and \w+ed|in (?![A-Z]|the |our |an? ))\b"
)
_PLACE = re.compile(rf"(?:\b(?:[A-Z][\w'’]*|\d{{4}}|us|{any_of(cues('openings/openings', 'places'))}))\W*$")
_WHO_ALONE = re.compile(rf"An? (?P<before>(?:[\w-]+ ){{0,3}}?){_NOUN}\b(?: {_NOUN})?(?P<after>(?: [a-z]+){{0,2}})\.")
_AGE_OR_SEX = re.compile(
    rf"^(?:an?|the patient is)\b|{_AGE}|\b(?:of |aged )?[\d.]+ years?(?: of age)?\b"
    rf"|\bin h\w+ (?:\w+ )?\d0s|\b{_NOUN}\b",
    re.IGNORECASE,
)
_VERB = re.compile(r"\b(?:was|were|is|had|has|(?!aged)\w+ed(?= ))\b")


class PartedIntroduction(NamedTuple):
    # Any may be empty.
    who: str
    history: str
    complaint: str


def read_introduction(text: str) -> PartedIntroduction | None:
    """None unless it tells why the patient came, or only that the patient did."""
    text = _without_announcement(text)
    date = _DATE.match(text)
    text = text[date.end() :] if date else text
    arrives = _ARRIVES.search(text)
    if not arrives:
        return None
    who, rest = text[: arrives.start()], text[arrives.end() :]
    if _PRONOUN.fullmatch(who):
        who = ""
    elif not _PERSON.match(who) or who.endswith((" but", " or", " he", " she")):
        return None
    reason = _REASON.search(rest)
    if not _is_only_place(rest[: reason.start()] if reason else rest.removesuffix(".")):
        came = capitalised(re.sub(r"^,? (?:who |and )?(?:was )?", "", text[arrives.start() :]))
        return PartedIntroduction(*who_and_rest(f"{who}.", is_who=True), came) if who else None
    complaint = without_padding(_ESCORT.sub("", rest[reason.end() :])) if reason else ""
    if date and complaint:
        complaint = f"{complaint.removesuffix('.')} ({date['date']})."
    if complaint.startswith(("After ", "Following ")):
        complaint = f"Presented {uncapitalised(complaint)}"
    return PartedIntroduction(*who_and_rest(who and f"{who}.", is_who=True), complaint)


def _is_only_place(words: str) -> bool:
    if not words or only_moves_patient(f"He presented{words}."):
        return True
    return bool(_PLACE.search(words)) and not _MORE_THAN_PLACE.search(words)


def _without_announcement(text: str) -> str:
    """Without "We report a case of" before the patient."""
    return capitalised(_ANNOUNCEMENT.sub("", text))


def without_padding(complaint: str) -> str:
    """Without "complaints of" and the like, which the heading says."""
    bare = _PADDING.sub("", complaint)
    name = next(disease_names(bare), None)
    # Whoever has "symptoms of gout" need not have gout.
    if name and name.start == 0 and not is_unspecific(name) and complaint.lower().startswith("symptoms of "):
        return capitalised(complaint)
    return capitalised(re.sub(r"^[“\"]([^“”\"]*?)\.?[”\"]\.?$", r"\1.", bare))


def who_and_rest(text: str, *, is_who: bool = False) -> tuple[str, str]:
    """ "A 40-year-old man with gout." gives "A 40-year-old man." and "Gout."

    With `is_who`, a text that can't be parted tells who it was.
    """
    text = _without_announcement(text)
    if described := _DESCRIBED.match(text):
        return f"{described['who']}.", capitalised(text[described.end() :])
    if is_who or _is_only_who(text):
        return text, ""
    if not _VERB.search(text) and (alone := _WHO_ALONE.fullmatch(text)):
        # "A previously healthy man." gives "Previously healthy."
        state = " ".join(f"{alone['before']}{alone['after']}".split())
        return "", state and f"{capitalised(state)}."
    return "", text


def _is_only_who(text: str) -> bool:
    """As "A 40-year-old man from Peru." is."""
    opens_with_age = re.match(rf"(?:An? )?{_AGE} ", text)
    return bool(opens_with_age and re.search(rf"\b{_NOUN}(?:\.$| from )", text)) and not _VERB.search(text)


def one_description(texts: Sequence[str], patient: Demographics) -> str:
    """ "A 40-year-old man.", "An Asian man." and "Right-handed." give "40-year-old Asian man, right-handed." """
    phrases = [re.sub(r"^An? ", "", text).strip(" .") for text in texts]
    whole = _age_and_sex(phrases, patient)
    for text, phrase in zip(texts, phrases, strict=True):
        rest = " ".join(_AGE_OR_SEX.sub("", phrase).split()).strip(", ")
        if set(plain_words(rest)) <= {*plain_words(whole)} | cues("text/words"):
            continue
        rest = rest if text.startswith(("A ", "An ")) else _in_mid_sentence(rest)
        noun = re.search(rf"\b{_NOUN}\b", whole)
        if noun and re.match(rf"{re.escape(rest)} {_NOUN}", phrase, re.IGNORECASE):
            whole = f"{whole[: noun.start()]}{rest} {whole[noun.start() :]}"
        else:
            whole = f"{whole}, {rest}" if whole else rest
    return whole and f"{capitalised(whole)}."


def _age_and_sex(phrases: Sequence[str], patient: Demographics) -> str:
    """The fullest phrase that opens with the age, or else what is known of the patient."""
    aged = (phrase for phrase in phrases if re.match(rf"{_AGE}|{_IN_DECADE}", phrase, re.IGNORECASE))
    if fullest := max(aged, key=len, default=""):
        return f"{fullest} {patient.sex}" if patient.sex and re.fullmatch(_AGE, fullest) else fullest
    if patient.age:
        age = re.sub(rf"^([\d.]+) ({DAY_OR_LONGER})s?$", r"\1-\2-old", patient.age)
        return f"{age} {patient.sex or 'patient'}"
    noun = re.search(rf"\b{_NOUN}\b", " ".join(phrases))
    if not noun:
        return patient.sex or ""
    return f"{patient.sex} {noun[0]}" if patient.sex and noun[0] in cues("text/people", "neutral") else noun[0]


def _in_mid_sentence(words: str) -> str:
    """A people's name keeps its capital, and so does an abbreviation."""
    is_name = re.match(r"\w+(?:an|ese|ish|i|ch|ic)\b|[A-Z][A-Z\d]", words)
    return words if is_name else uncapitalised(words)
