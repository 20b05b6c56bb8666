"""Finds the patient's age and sex, and puts them in words."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from convert.case import Case, Demographics, Sex
from convert.text.lexicon import any_of, cue_groups, cue_pattern, cues
from convert.text.shorthand import spelled_out

_YEARS_IN = {"y": 1.0, "mo": 1 / 12, "w": 7 / 365.25, "d": 1 / 365.25, "h": 1 / 8766, "mi": 1 / 525960}
_UNIT_NAMES = {"y": "year", "mo": "month", "w": "week", "d": "day", "h": "hour", "mi": "minute"}
_UNIT = r"(?:years?|yrs?|months?|mos?|mths?|weeks?|wks?|days?|hours?|hrs?|minutes?)"
_NEWBORN = re.compile(r"\b(?:newborn|neonate)\b|\b(?:is|was just) (?:born|delivered)\b")
_OBSTETRIC = re.compile(r"\bg\d{1,2} ?p\d|\bg0\b|\bgravida\b|\bpregnant\b|\b(?:primi|multi|nulli)(?:grav|par)")
_PRESENTED = re.compile(r"\b(?:present|admitt|referr|assess|seen|evaluat|examin)")
_BRINGS = re.compile(r"(?:brings|brought) (?:in )?(?:his|her|their) ")
_BEFORE_OTHER_AGE = ("at ", "since ", "at the ", "by ", "until ", "gestational ", "bone ", "last ", "past ")
_GIVES_BIRTH = re.compile(r"\bg[ai]ves? birth\b")
_OF_CHILD = re.compile(r"\. (?:his|her) (?:\w+ )?(?:baby|child|son|daughter) is $")
_PRONOUN = re.compile(r"\b(?:(she|her)|he|his|him)\b")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Miss)\.? [A-Z]")
# "57M woke with ...", unless it is a size or a strength: "16F catheter", "3M saline".
_AGE_AND_SEX = re.compile(r"(?:^|(?<=[.:,-] )|(?<=[\n~]))(?P<number>[1-9]\d)(?P<sex>[MF])(?=[,.] |,? (?P<next>\w+))")
_SOMEONE = re.compile(r"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er|[Mm]y|[Yy]ou have|They)\b|(?:^|[.,] )I(?:['’](?:m|ve)| [a-z])")
_VITAL_SIGN = re.compile(
    r"\b(?:BP|HR|RR|SpO2|[Ss]ats|GCS|T|[Tt]emp\w*|[Pp]ulse|[Bb]lood pressure)(?::| is| was| of)? \d"
)
_NOTE_HEADING = re.compile(r"(?im)^\W*(?:cc|pc|hpi|hpc|pmh|o/e|s|subjective|(?:chief |presenting )?complaint) ?[:\n]")
_DECADE = re.compile(r"\bin (?:his|her|their) ((?:(?:early|mid|late)[- ])?(?:\d0['’]?s|[a-z]{3,5}ties|teens))")
# The patient is introduced early; later ages are those of relatives and past events.
_INTRODUCTION = 400
_SEARCHED = 2000
_ADULT_AGE = 18
_SEX_LETTERS: dict[str, Sex] = {"F": "female", "M": "male"}
_POSSESSIVES = {"female": "her", "male": "his", None: "their"}
_TAKES_AN = re.compile(r"8|1[18](?!\d)|[ai]|e(?!u)|o(?!ne\b)|u(?![bcfklrstv][aeiou]|ni(?![mn]|de))|hiv|hour")


@cache
def _number_words() -> dict[str, int]:
    words = cue_groups("text/words")["numbers"]
    values = dict(zip(words, [*range(20), *range(20, 100, 10)], strict=False))
    tens = {
        f"{ten}{gap}{one}": values[ten] + values[one] for ten in words[20:28] for one in words[1:10] for gap in "- "
    }
    return values | tens


@cache
def _age_pattern() -> re.Pattern[str]:
    number = rf"(?:\d{{1,3}}(?:\.\d{{1,2}}|,\d)?|{any_of(_number_words())})"
    person = any_of(cues("text/people", "female", "male", "neutral"))
    gap = r"[-– ]{0,3}"
    return re.compile(
        rf"(?<![\w.])(?:(?:aged?|age/sex):? (?:of )?(?P<aged>{number})(?: (?P<aged_unit>{_UNIT}))?(?![\w.]\d|\w)"
        rf"|(?P<number>{number})(?P<half>{gap}and{gap}a{gap}half| ?½| 1/2)?{gap}"
        rf"(?:(?P<unit>{_UNIT})\.?(?:,?{gap}(?:and{gap})?(?P<months>{number}){gap}months?)?"
        rf"(?:{gap}old|(?= of age\b)|(?=,?{gap}(?!the |pregnant )(?:\w+ )?{person}\b(?! sibling)))"
        rf"|y[./]?o\b|y\b(?= {person})|(?=/[mf]\b)))"
    )


@cache
def _loose_age_patterns() -> tuple[re.Pattern[str], ...]:
    """Each gives a number that is an age only if what stands before it is a person."""
    # "Tessa Quill, 41, ...", "Boy, 4 years", "Woman of 28 years"
    apposed = (
        r"(?:, | (?:of )?(?=\d+ years))(?P<number>\d{1,2})"
        r"(?: (?P<unit>years?|months|weeks)(?: (?P<months>\d{1,2}) months?)?)?(?=,? who |, (?!\d)|\.(?!\d)|\n|$)"
    )
    # "Tessa is four.", "I'm 41 and ..."
    stated = (
        rf"(?:,? who is| is| am|['’]m) (?P<number>\d{{1,2}}|{any_of(_number_words())})(?P<half> and a half)?"
        r"(?=[.,](?!\d)| and | with )"
    )
    return re.compile(apposed), re.compile(stated)


@lru_cache(maxsize=128)
def find_demographics(text: str) -> Demographics:
    """Cached, because the splitter and the opening both ask about the same introduction."""
    opening = spelled_out(text[:_INTRODUCTION]).lower()
    age = _patient_age(opening)
    newborn = _NEWBORN.search(opening.partition(". ")[0])
    # In "After delivery of a newborn, a 25-year-old woman bleeds", the newborn only dates the event.
    if newborn and age and re.search(r"\b(?:after|following) [^,]*$", opening[: newborn.start()]):
        newborn = None if opening[: age.start()].endswith((", a ", ", an ")) else newborn
    if newborn and age is None and _GIVES_BIRTH.search(opening, 0, newborn.start()):
        return Demographics(None, None, "female")
    if newborn and (age is None or (newborn.start() < age.start() and _in_years(age) > 1)):
        # "A newborn is delivered to a 28-year-old woman": the age and the first sex given are the mother's.
        mother = age.start() if age else len(opening)
        return Demographics("newborn", 0.0, _named_sex(opening[: min(mother, newborn.end() + 12)]) or _baby_sex(text))
    age = age or _age_at_presentation(opening)
    # In "Tessa, 29, can't sleep. Her baby is six weeks old", the age that is marked as one is not the patient's.
    if age is None or _OF_CHILD.search(opening, 0, age.start()):
        age = _loose_age(text, is_personal=bool(_SOMEONE.search(text))) or age
    if age is None:
        decade = _DECADE.search(opening)
        return Demographics(decade[1] if decade else None, None, _sex(opening, 0, text))
    sex = _SEX_LETTERS.get(_part(age, "sex")) or _sex(opening, age.start(), text)
    return Demographics(_worded(age), round(_in_years(age), 4), sex)


def age_in(sentence: str) -> str | None:
    """The age that one sentence gives. A name is believed, as the rest of the case speaks of somebody."""
    if age := find_demographics(sentence).age:
        return age
    loose = _loose_age(sentence, is_personal=True)
    return _worded(loose) if loose else None


def _patient_age(opening: str) -> re.Match[str] | None:
    """The first age, unless its bearer brings in somebody whose age follows."""
    ages = (age for age in _own_ages(opening) if not _is_past_age(opening, age))
    first = next(ages, None)
    second = next(ages, None) if _BRINGS.search(opening) else None
    before = opening[: second.start()] if second else ""
    return second if ". " not in before and re.search(rf"\b{_BRINGS.pattern}$", before) else first


def _age_at_presentation(opening: str) -> re.Match[str] | None:
    """As in "presented at the age of 14 days", where no other age is given."""
    ages = _own_ages(opening)
    return next((age for age in ages if _PRESENTED.search(opening, max(0, age.start() - 60), age.end() + 40)), None)


def _loose_age(text: str, *, is_personal: bool) -> re.Match[str] | None:
    """An age that no "old" or "aged" marks. Those who speak for themselves may give it at any point."""
    opening = text[:_INTRODUCTION]
    found = [age for age in _AGE_AND_SEX.finditer(opening) if not _is_listed((age["next"] or "").lower(), "sized")]
    for pattern in _loose_age_patterns():
        for age in pattern.finditer(text, 0, _SEARCHED):
            before = text[: age.start()]
            if re.search(r"\bI$", before[-3:]) or (len(before) < _INTRODUCTION and _is_person(before, is_personal)):
                found.append(age)
    return min(found, key=re.Match.start, default=None)


def _is_person(before: str, is_personal: bool) -> bool:
    """Whether the words end in the patient's name or in a word for the patient, and name no relative."""
    phrase = re.split(r"[\n:;]|(?<=[a-z]{2})(?<!Mrs)\. ", before)[-1]
    words = re.findall(r"[^\W\d][\w'’-]*", phrase)
    if not words or cue_pattern("text/people", "female relatives", "male relatives", "kin").search(phrase.lower()):
        return False
    last = words[-1].lower()
    if last in ("he", "she") or _is_listed(last, "female", "male", "neutral", "roles"):
        return True
    # Any word may open a sentence, so a name is believed only if somebody is spoken of after it, and nobody before.
    is_name = words[-1].istitle() and not _is_clinical(last) and not any(map(str.isdigit, phrase))
    is_first = not _PRONOUN.search(before.lower())
    return (
        is_name and is_first and bool(is_personal or _someone_pattern().search(phrase.lower()) or _TITLE.search(phrase))
    )


def _is_listed(word: str, *groups: str) -> bool:
    return word in cues("text/people", *groups)


def _is_clinical(word: str) -> bool:
    return any(word in cues(name) for name in ("text/measurements", "text/findings", "text/body"))


def _part(age: re.Match[str], name: str) -> str:
    return age.groupdict().get(name) or ""


def _own_ages(opening: str) -> Iterator[re.Match[str]]:
    return (age for age in _age_pattern().finditer(opening) if not _is_relatives(opening[: age.start()]))


def _is_relatives(before: str) -> bool:
    """As in "A man presents with a rash. His 6-year-old son has one too"."""
    first, stop, rest = before.partition(". ")
    has_come = bool(stop and _PRESENTED.search(first)) and not _BRINGS.search(first)
    return has_come and rest.endswith(("his ", "her ")) and not re.search(r"\b(?:mother|father|parents?)\b", first)


def _is_past_age(opening: str, age: re.Match[str]) -> bool:
    before = opening[: age.start()]
    return before.endswith(_BEFORE_OTHER_AGE) or (before.endswith("from ") and age[0].startswith("age"))


def _amount(number: str) -> float:
    return float(number.replace(",", ".")) if number[0].isdigit() else _number_words()[number]


def _unit(age: re.Match[str]) -> str:
    unit = (_part(age, "unit") or _part(age, "aged_unit") or "y").replace("mth", "mo")
    return unit[:2] if unit[0] == "m" else unit[0]


def _in_years(age: re.Match[str]) -> float:
    amount = _amount(_part(age, "number") or _part(age, "aged")) + (0.5 if _part(age, "half") else 0)
    return amount * _YEARS_IN[_unit(age)] + _amount(_part(age, "months") or "0") / 12


def _worded(age: re.Match[str]) -> str:
    amount = _amount(_part(age, "number") or _part(age, "aged")) + (0.5 if _part(age, "half") else 0)
    months = f" {_amount(_part(age, 'months')):g} months" if _part(age, "months") else ""
    return f"{amount:g} {_UNIT_NAMES[_unit(age)]}{'' if amount == 1 else 's'}{months}"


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
    if cue_pattern("text/people", "animals").search(first[:40]) and not _named_sex(first):
        return False
    if cue_pattern("text/people", "research").search(first) and not is_aged:
        return False
    someone = _someone_pattern().search(opening) or _TITLE.search(text, 0, _INTRODUCTION)
    return is_aged or bool(someone) or find_demographics(text).age is not None or _is_record(text[:_SEARCHED])


def _is_record(text: str) -> bool:
    """Whether it reads as somebody's notes or story, though it never says who."""
    if _NOTE_HEADING.search(text) or len(_VITAL_SIGN.findall(text)) > 1:
        return True
    first = text.partition(". ")[0].lower()
    is_of_clinician = "ologist" in first or cue_pattern("text/people", "clinicians").search(first)
    if is_of_clinician or len(_SOMEONE.findall(text)) < 2:
        return False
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


def article_for(phrase: str) -> str:
    return "an" if _TAKES_AN.match(phrase) else "a"
