"""Tells whether an opening says who its pronouns are."""

from convert.case import Demographics
from convert.grammar.clauses import is_plural
from convert.grammar.noun_phrases import OTHER_PEOPLE, core, is_person
from convert.grammar.tokens import Token, Tokens, cued, says
from convert.text.demographics import is_child

_PATIENT_NAMES = ("patient", "child", "son", "daughter", "boy", "girl", "baby", "infant")
_SMALL_CHILD = 6
_PRONOUNS = {"female": ("she", "her"), "male": ("he", "his", "him")}


def names_everyone(tokens: Tokens, patient: Demographics) -> bool:
    """False where a "they", or a "she" in a boy's case, comes before anybody whom it could mean."""
    return not any(_is_stranger(token, tokens[:at], patient) for at, token in enumerate(tokens))


def _is_stranger(token: Token, before: Tokens, patient: Demographics) -> bool:
    if token.word in ("they", "their", "them"):
        has_plural = any(is_plural(word) and not word.cued("time units") for word in before)
        return patient.sex is not None and not (has_plural or cued(before, *OTHER_PEOPLE))
    return _is_other_sex(token, patient) and not cued(before[1:], *OTHER_PEOPLE, _other_sex(patient))


def _other_sex(patient: Demographics) -> str:
    return "female" if patient.sex == "male" else "male"


def _is_other_sex(token: Token, patient: Demographics) -> bool:
    return patient.sex is not None and token.word in _PRONOUNS[_other_sex(patient)]


def naming_escort(reason: Tokens, arrival: Tokens, patient: Demographics) -> Tokens:
    """The opening leaves out "by his mother", so she must be named in "because she is worried"."""
    by = next((index for index, token in enumerate(arrival) if token.word in ("by", "with")), len(arrival))
    escort = arrival[by + 1 :]
    escort = escort if says(escort, "and") else core(escort)
    if len(reason) < 2 or not escort or not is_person(escort):
        return reason
    # In "by her mother because she is worried that the girl limps", the sex doesn't tell the two apart.
    has_view = cued(reason[2:5], "attending to", "speech") or (is_child(patient) and says(reason[3:5], "that"))
    is_onlooker = has_view and says(reason[3:], *_PATIENT_NAMES)
    # A small child notices nothing that brings it to the doctor.
    is_onlooker |= (patient.age_years or _SMALL_CHILD) < _SMALL_CHILD and cued(
        reason[2:4], "perceiving", "attending to"
    )
    is_escort = reason[1].word == "they" or _is_other_sex(reason[1], patient)
    is_escort = reason[1].tag == "pronoun" and (is_escort or is_onlooker)
    return [reason[0], *escort, *reason[2:]] if is_escort else reason
