"""Tells a statement about the patient from one about somebody else."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from convert.case import Case, Subject
from convert.grammar.noun_phrases import RELATIVES
from convert.grammar.word_classes import is_known_word, verb_forms
from convert.labelling.words import word_set
from convert.text.demographics import is_child
from convert.text.lexicon import any_of, cue_groups, cues

_CUES = "labelling/persons"
_FAMILY = re.compile(
    r"famil(?:y|ial) (?:medical )?history|\bin (?:his|her|the|the \w+['’]s) family"
    r"|(?:^|\b(?:that|in|among|of|no|any|has|and) )(?:[\w-]+ ){0,2}family members?\b"
)
# These name the family, but the statement is not about it.
_ASIDE = re.compile(
    r"family (?:physician|doctor|practitioner|medicine)|(?:due to|because of) (?:\w+ ){1,2}family history"
)
# "Her first child was delivered at home" is her own history.
_EARLIER_CHILD = re.compile(r"(?<=^her )(?:first|1st|previous|other|older|eldest|oldest) (?:child|baby)\b(?! was)")
_REVEALS = re.compile(r"\b(s?he|patient) reveals that\b")
# "He has an uncle who has gout" is about the uncle.
_HAS_RELATIVE = re.compile(r"^(?:s?he|the patient) has (?:an?|one|two|\d) (?:[\w-]+ ){0,2}?(\w+) (?:who|that|with) ")
_MOTHERS_OWN = re.compile(r"her pregnancy|prenatal|\bherself\b")
# In a child's case, "their son" is the patient, and "their other son" is not.
_OWN_CHILD = re.compile(r"\b(?:their|her|his) (?:[\w-]+-old )?(?:son|daughter)\b")
_THE_MOTHER = re.compile(r"\bthe mother\b")
THE_BABY = re.compile(r"(?:^|, )(?:the|an?) (?:(?:male|female|baby) )?(?:baby|infant|newborn|neonate|child|boy|girl)\b")
# In a girl's case, this "he" can only be the speaker.
FATHER_OF_HIMSELF = re.compile(r"^her (?:father|brother) \w+ (?:that )?he (?:also )?(?:had|has) (?!\w+ed\b|been)")
_OWN_TOO = re.compile(r"\bpersonal\b|\b(?:medical|surgical)(?: history)?(?:,| and| or)[^.]* family")
_GIVES_BIRTH = re.compile(r"\b(?:delivers|delivered an?|g[ai]ves? birth|gestation|pregnant)\b")
_INTRODUCTION = 400
_NAMED = re.compile(
    r"(?P<name>(?P<title>(?:Mrs?|Ms|Miss)\.? )?(?P<first>[A-Z][a-z]*)(?: [A-Z][a-z]+)?)"
    r"(?:,| is) (?:an? |aged? )?(?P<age>\d+)\b"
)
_SPEAKS_FOR_SELF = re.compile(r"I(?:['’]m| am) (?:an? )?\d")
_BRIEFS_ACTOR = re.compile(r"(?i)(?:simulated|standardi[sz]ed) patient|role[ -]player|\bactor['’]s (?:script|brief)")
_WORD = re.compile(r"[a-z]+")


@cache
def _subject_pattern(groups: tuple[str, ...]) -> re.Pattern[str]:
    """Somebody as the subject, after any lead-in: "Last year, his older sister ..."."""
    owner = any_of(cues("text/words", "determiners", "numbers") - {"either"} | {"none", "of", "other"})
    person = any_of(cues("text/people", *groups))
    start = rf"(?:[^,]{{0,60}}, )?(?!s?he |the patient (?:is|has|and) )(?:(?:{owner}|\d+|\w+['’]s) ){{0,5}}"
    modifiers = r"(?:[\w-]+-old )?(?:[mp]aternal |older |younger |term |preterm )?"
    modifiers += r"(?:(?!after |before |by |when |while |with )[\w-]+ )?(?:and \w+ )?"
    return re.compile(
        rf"{start}{modifiers}(?P<person>{person})(?:['’]s?)?(?:, whom? [^,]+,|:)? (?P<rest>.*)", re.DOTALL
    )


@cache
def _speech_pattern() -> re.Pattern[str]:
    verbs = verb_forms("speech") | cues("text/people", "attending to") | cues(_CUES, "attending to")
    return re.compile(rf"(?:\S+ ){{0,3}}?{any_of(verbs)}\b(?:(?: you| the \w+)? that\b,?)? ?(?P<said>.*)", re.DOTALL)


def _is_about(text: str, groups: tuple[str, ...], *, depth: int = 2) -> bool:
    """The speaker doesn't count: "His mother says that he coughs" is about him, "... that her aunt died" is not."""
    named = _subject_pattern(groups).match(text)
    speech = _speech_pattern().match(named["rest"] if named else text)
    if speech is None or depth == 0:
        # In "She doesn't want her partner to know", the partner is only the object.
        return named is not None and not named["rest"].startswith("to ")
    if named and _calls_patient(named["person"], speech["said"]):
        return False
    is_mothers_own = named is not None and named["person"] in ("mother", "mom") and _MOTHERS_OWN.search(speech["said"])
    return bool(is_mothers_own) or _is_about(speech["said"], groups, depth=depth - 1)


def _calls_patient(speaker: str, said: str) -> bool:
    names = cue_groups(_CUES).get(f"said by:{speaker}")
    return bool(names and re.match(rf"(?:his|her|their) {any_of(names)}\b", said))


@cache
def _naming_words() -> frozenset[str]:
    """Most facts have none of these, and so can be about nobody else."""
    return cues("text/people", *RELATIVES, "companions") | {"child", "baby", "family", "familial"}


def _names_others(statement: str) -> bool:
    return not _naming_words().isdisjoint(word_set(statement))


@lru_cache(maxsize=512)
def _others(statement: str) -> tuple[bool, bool]:
    """Whether it is about a relative, and about a companion. Each fact's section and subject both ask."""
    text = _EARLIER_CHILD.sub("relative", _ASIDE.sub("", statement.lower()))
    text = _HAS_RELATIVE.sub(r"a \1 has ", _REVEALS.sub(r"\1 says that", text))
    words = _WORD.findall(text)
    is_family = "famil" in text and bool(_FAMILY.search(text))
    is_relative = not cues("text/people", *RELATIVES).isdisjoint(words) and _is_about(text, RELATIVES)
    is_companion = not cues("text/people", "companions").isdisjoint(words) and _is_about(text, ("companions",))
    return is_family or is_relative, is_companion


def is_about_relative(statement: str) -> bool:
    return _names_others(statement) and _others(statement)[0]


class Cast(NamedTuple):
    """What a record calls its people, where that changes whom a statement is about."""

    # A child is also "their son", a woman who gives birth "the mother", and a grown patient "a 35-year-old mother".
    patient: re.Pattern[str] | None = None
    # Her baby, or in a girl's case the father who "says that he was short".
    others: re.Pattern[str] | None = None


def cast_of(case: Case) -> Cast:
    father = FATHER_OF_HIMSELF if case.patient.sex == "female" else None
    if is_child(case.patient):
        return Cast(_OWN_CHILD, father)
    first = case.sentences[0].span.of(case.vignette) if case.sentences else ""
    if case.patient.sex == "female" and _GIVES_BIRTH.search(first):
        return Cast(_THE_MOTHER, THE_BABY)
    age = case.patient.age_years
    return Cast(re.compile(rf"(?:^|(?<=, ))an? {age:g}-year-old \w+") if age else None, father)


def patient_names(case: Case) -> re.Pattern[str]:
    """What a record calls its patient besides "the patient": "the client", a name, or "I" and "you"."""
    names = [r"(?:[Tt]he )?[Cc]lient", r"[Pp]t"]
    if named := _NAMED.search(case.vignette[:_INTRODUCTION]):
        is_name = named["title"] or not is_known_word(named["first"].lower())
        if is_name and int(named["age"]) == case.patient.age_years:
            names += filter(None, (re.escape(named["name"]), named["first"]))
    if _SPEAKS_FOR_SELF.match(case.vignette):
        names.append("I")
    elif _BRIEFS_ACTOR.search(case.vignette):
        # "You are a doctor" is said to the candidate.
        names.append("[Yy]ou(?! are (?:an?|the|in) )")
    return re.compile(rf"(?<![\w-])(?:{'|'.join(names)})(?![\w-])")


def subject_of(statement: str, cast: Cast | None = None) -> Subject:
    """A statement such as "no personal or family history" is about the patient too."""
    text = statement.lower()
    if cast and cast.others and cast.others.search(text):
        return "other"
    if not _names_others(statement):
        return "patient"
    text = cast.patient.sub("the patient", text) if cast and cast.patient else text
    return "other" if any(_others(text)) and not _OWN_TOO.search(text) else "patient"
