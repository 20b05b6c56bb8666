"""Finds whether a text has a patient, and the patient's age and sex, and puts them in words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from convert.case import Case, Demographics, Sex
from convert.text.ages import Age, ages_with_sex, bare_ages, marked_ages
from convert.text.lexicon import any_of, cue_pattern, cues
from convert.text.shorthand import spelled_out

_NEWBORN = re.compile(r"\b(?:newborn|neonate)\b|\b(?:is|was just) (?:born|delivered)\b")
_GIVES_BIRTH = re.compile(r"\bg[ai]ves? birth\b")
_OBSTETRIC = re.compile(r"\bg\d{1,2} ?p\d|\bg0\b|\bgravida\b|\bpregnant\b|\b(?:primi|multi|nulli)(?:grav|par)")
_PRESENTED = re.compile(r"\b(?:present|admitt|referr|assess|seen|evaluat|examin)")
_BRINGS = re.compile(r"(?:brings|brought) (?:in )?(?:his|her|their) ")
# "My son is 6", "Mrs Roe brings her son" and "Jo is worried about her father".
_SPEAKS_FOR = re.compile(
    rf"(?:^My (?=\w+ is \d)|\b{_BRINGS.pattern}|\b(?:worried|concerned|rings|calls) about (?:his|her|my) )(\w+)"
)
_BEFORE_OTHER_AGE = ("at ", "since ", "at the ", "by ", "until ", "gestational ", "bone ", "last ", "past ")
_OF_CHILD = re.compile(r"\. (?:his|her) (?:\w+ )?(?:baby|child|son|daughter) is $")
_PRONOUN = re.compile(r"\b(?:(she|her)|he|his|him)\b")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Miss)\.? [A-Z]")
# The "I" of "type I" never opens a clause.
_SPEAKER = re.compile(r"\b[Mm]y\b|(?:^|[.,] | and )I(?:['’](?:m|ve)| [a-z])")
_SOMEONE = re.compile(rf"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er|[Yy]ou have|They)\b|{_SPEAKER.pattern}")
_VITAL_SIGN = re.compile(
    r"\b(?:BP|HR|RR|SpO2|[Ss]ats|GCS|T|[Tt]emp\w*|[Pp]ulse|[Bb]lood pressure)(?::| is| was| of)? \d"
)
_NOTE = re.compile(
    r"(?im)^\W*(?:cc|pc|hpi|hpc|pmh|s|subjective|(?:chief |presenting )?complaint) ?[:\n]|(?<![\w/])(?:c/o|o/e)\b"
)
_DECADE = re.compile(r"\bin (?:his|her|their) ((?:(?:early|mid|late)[- ])?(?:\d0['’]?s|[a-z]{3,5}ties|teens))")
# The patient is introduced early; later ages are those of relatives and past events.
_INTRODUCTION = 400
_SEARCHED = 2000
_ADULT_AGE = 18
_POSSESSIVES = {"female": "her", "male": "his", None: "their"}


@lru_cache(maxsize=128)
def find_demographics(text: str) -> Demographics:
    """Cached, because the splitter and the opening both ask about the same introduction."""
    if relative := _spoken_for(text):
        return relative
    opening = spelled_out(text[:_INTRODUCTION]).lower()
    age = _patient_age(opening)
    newborn = _NEWBORN.search(opening.partition(". ")[0])
    # In "After delivery of a newborn, a 25-year-old woman bleeds", the newborn only dates the event.
    if newborn and age and re.search(r"\b(?:after|following) [^,]*$", opening[: newborn.start()]):
        newborn = None if opening[: age.start].endswith((", a ", ", an ")) else newborn
    if newborn and age is None and _GIVES_BIRTH.search(opening, 0, newborn.start()):
        return Demographics(None, None, "female")
    if newborn and (age is None or (newborn.start() < age.start and age.years > 1)):
        # "A newborn is delivered to a 28-year-old woman": the age and the first sex given are the mother's.
        mother = age.start if age else len(opening)
        return Demographics("newborn", 0.0, _named_sex(opening[: min(mother, newborn.end() + 12)]) or _baby_sex(text))
    age = age or _age_at_presentation(opening)
    # In "Tessa, 29, can't sleep. Her baby is six weeks old", the age that is marked as one is not the patient's.
    if age is None or _OF_CHILD.search(opening, 0, age.start):
        age = _unmarked_age(text, trusts_names=bool(_SOMEONE.search(text))) or age
    if age is None:
        decade = _DECADE.search(opening)
        return Demographics(decade[1] if decade else None, None, _sex(opening, 0, text))
    return Demographics(age.words, age.years, age.sex or _sex(opening, age.start, text))


def age_in(sentence: str) -> str | None:
    """The age that one sentence gives. A name is believed, as the rest of the case speaks of somebody."""
    if marked := find_demographics(sentence).age:
        return marked
    age = _unmarked_age(sentence, trusts_names=True)
    return age.words if age else None


def _spoken_for(text: str) -> Demographics | None:
    """The relative about whom somebody comes, if the next words say "He is 4" of them."""
    found = _SPEAKS_FOR.search(text, 0, _INTRODUCTION // 2)
    if found is None or not _is_listed(found[1], "female relatives", "male relatives"):
        return None
    is_female = _is_listed(found[1], "female relatives")
    rest = text[found.end() :]
    stated = re.match(rf"(?:[^.]*\. {'She' if is_female else 'He'})?(?= is \d)", rest)
    relative = find_demographics("He" + rest[stated.end() :].partition(". ")[0] + ".") if stated else None
    return replace(relative, sex="female" if is_female else "male") if relative and relative.age else None


def _patient_age(opening: str) -> Age | None:
    """The first age, unless its bearer brings in somebody whose age follows."""
    ages = (age for age in _own_ages(opening) if not _is_past_age(opening, age))
    first = next(ages, None)
    second = next(ages, None) if _BRINGS.search(opening) else None
    before = opening[: second.start] if second else ""
    return second if ". " not in before and re.search(rf"\b{_BRINGS.pattern}$", before) else first


def _age_at_presentation(opening: str) -> Age | None:
    """As in "presented at the age of 14 days", where no other age is given."""
    ages = _own_ages(opening)
    return next((age for age in ages if _PRESENTED.search(opening, max(0, age.start - 60), age.end + 40)), None)


def _own_ages(opening: str) -> Iterator[Age]:
    return (age for age in marked_ages(opening) if not _is_relatives(opening[: age.start]))


def _is_relatives(before: str) -> bool:
    """As in "A man presents with a rash. His 6-year-old son has one too"."""
    first, stop, rest = before.partition(". ")
    has_come = bool(stop and _PRESENTED.search(first)) and not _BRINGS.search(first)
    return has_come and rest.endswith(("his ", "her ")) and not re.search(r"\b(?:mother|father|parents?)\b", first)


def _is_past_age(opening: str, age: Age) -> bool:
    return opening[: age.start].endswith(_BEFORE_OTHER_AGE) or opening[: age.start + 3].endswith("from age")


def _unmarked_age(text: str, *, trusts_names: bool) -> Age | None:
    own = (age for age in bare_ages(text[:_SEARCHED]) if _ends_in_patient(text[: age.start], trusts_names=trusts_names))
    return min((*ages_with_sex(text[:_INTRODUCTION]), *own), key=lambda age: age.start, default=None)


def _ends_in_patient(before: str, *, trusts_names: bool) -> bool:
    phrase = re.split(r"[\n:;]|(?<=[a-z]{2})(?<!Mrs)\. ", before)[-1]
    last = "".join(re.findall(r"[^\W\d][\w'’-]*", phrase)[-1:])
    if last == "I":
        # Those who speak for themselves may give their age at any point.
        return True
    if len(before) > _INTRODUCTION or _names_relative(phrase) or re.search(r"\bDr\b", phrase):
        return False
    if last.lower() in ("he", "she"):
        return not _names_relative(before)
    if _is_listed(last.lower(), "female", "male", "neutral", "roles"):
        return True
    # Any word may open a sentence, so a name is believed only if somebody is spoken of after it, and nobody before.
    is_name = last.istitle() and not _is_clinical(last.lower()) and not any(map(str.isdigit, phrase))
    is_believed = trusts_names or _someone_pattern().search(phrase.lower()) or _TITLE.search(phrase)
    return is_name and bool(is_believed) and not _PRONOUN.search(before.lower())


def _names_relative(text: str) -> bool:
    return bool(cue_pattern("text/people", "female relatives", "male relatives", "kin").search(text.lower()))


def _is_listed(word: str, *groups: str) -> bool:
    return word in cues("text/people", *groups)


def _is_clinical(word: str) -> bool:
    return any(word in cues(name) for name in ("text/measurements", "text/findings", "text/body"))


def _named_sex(phrase: str) -> Sex | None:
    found = cue_pattern("text/people", "female", "male").search(phrase)
    return None if found is None else "female" if found[0] in cues("text/people", "female") else "male"


def _sex(opening: str, age_start: int, text: str) -> Sex | None:
    sentence_end = opening.find(". ", age_start)
    phrase = opening[max(0, age_start - 40) : sentence_end if sentence_end > 0 else None]
    phrase = re.split(r"\b(?:born|delivered) (?:\w+ ){0,6}to\b|\bby (?:a|an|his|her)\b|\bpartner\b", phrase)[0]
    if (obstetric := _OBSTETRIC.search(phrase[:70])) and not _named_sex(phrase[: obstetric.start()]):
        return "female"
    if ":" in opening and (stated := re.search(r"\b(?:sex|gender): ?([fm])", opening)):
        return "female" if stated[1] == "f" else "male"
    near = opening[age_start : age_start + 60]
    noun = re.search(
        r"^\S+ ?\S* ?old (?:\w+ )?(son|daughter|mother|father)\b|^\d+/([mf])\b|\b(?:y/?o|old) ([mf])\b", near
    )
    if noun:
        return "male" if noun[noun.lastindex or 0] in ("son", "father", "m") else "female"
    if title := _TITLE.search(text, 0, age_start + 60):
        return _named_sex(phrase) or _pronoun_sex(text) or ("female" if "s" in title[0] else "male")
    return _named_sex(phrase) or ("female" if _OBSTETRIC.search(phrase) else _pronoun_sex(text))


def _pronoun_sex(text: str) -> Sex | None:
    """The sex of the first pronoun, unless somebody else has been named who could own it."""
    lowered = text[:_SEARCHED].lower()
    for pronoun in _PRONOUN.finditer(lowered):
        sex: Sex = "female" if pronoun[1] else "male"
        if not cue_pattern("text/people", f"{sex} relatives").search(lowered, 0, pronoun.start()):
            return sex
    return None


def _baby_sex(text: str) -> Sex | None:
    lowered = text[:_SEARCHED].lower()
    if re.search(r"\b(?:boy|he|his|male)\b", lowered):
        return "male"
    return (
        "female" if re.search(r"\b(?:girl|female (?:infant|newborn))\b|\bshe was (?:born|delivered)", lowered) else None
    )


@cache
def _someone_pattern() -> re.Pattern[str]:
    person = any_of(cues("text/people", "female", "male", "neutral", "roles"))
    return re.compile(
        rf"(?:^|\b(?:an?|the|this|your|our) )(?:[\w.-]+,? ){{0,4}}{person}\b(?! (?:care|safety|mortality))"
    )


@lru_cache(maxsize=128)
def has_patient(text: str) -> bool:
    """Whether the text is about one person's case, as against a study, an experiment or a textbook fact."""
    opening = spelled_out(text[:_INTRODUCTION]).lower()
    first = opening.partition(". ")[0]
    is_aged = bool(re.search(r"[-– ]old\b(?!s)|\by/?o\b", opening))
    animal = cue_pattern("text/people", "animals").search(first[:40])
    is_human = _named_sex(first) or re.search(r"\bby |\b(?:bit|scratch)", first)
    if animal and not is_human and not any(ages_with_sex(text)):
        return False
    if cue_pattern("text/people", "research").search(first) and not is_aged:
        # "Sam, 40, works in a laboratory."
        return _unmarked_age(text, trusts_names=bool(_SOMEONE.search(text))) is not None
    someone = _someone_pattern().search(opening) or _TITLE.search(text, 0, _INTRODUCTION)
    return is_aged or bool(someone) or find_demographics(text).age is not None or _is_record(text[:_SEARCHED])


def _is_record(text: str) -> bool:
    """Whether it reads as somebody's notes or story, though it never says who."""
    if _NOTE.search(text) or len(_VITAL_SIGN.findall(text)) > 1:
        return True
    first = text.partition(". ")[0].lower()
    is_of_clinician = "ologist" in first or cue_pattern("text/people", "clinicians").search(first)
    if is_of_clinician or len(_SOMEONE.findall(text)) < 2:
        return False
    if len(_SPEAKER.findall(text)) > 2:
        # People put their own symptoms in words that no list holds.
        return True
    symptoms = cues("text/findings", "whole", "local")
    return any(word.removesuffix("s") in symptoms or word in symptoms for word in re.findall(r"\w+", text.lower()))


def is_about_patient(case: Case) -> bool:
    return case.patient.age is not None or case.report is not None or case.facts_given or has_patient(case.vignette)


def is_child(patient: Demographics) -> bool:
    return patient.age_years is not None and patient.age_years < _ADULT_AGE


def describe_person(patient: Demographics, adult: str = "patient") -> str:
    """As in "54-year-old man", without an article. `adult` is the noun for an adult of unknown sex."""
    noun = {"female": ("woman", "girl"), "male": ("man", "boy"), None: (adult, "child")}[patient.sex][is_child(patient)]
    if patient.age is None:
        return f"{patient.sex} patient" if patient.sex else "patient"
    if patient.age_years is None:
        return f"{noun} in {_POSSESSIVES[patient.sex]} {patient.age}"
    if patient.age == "newborn":
        return f"newborn {noun}" if patient.sex else "newborn"
    if patient.age[0].isdigit():
        return "-".join(word.removesuffix("s") for word in patient.age.split()) + f"-old {noun}"
    return f"{noun} aged {patient.age}"
