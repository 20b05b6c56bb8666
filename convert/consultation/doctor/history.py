"""MediQ's three ways to clean the dialogue before the doctor answers from it."""

import re
from collections.abc import Collection, Sequence

from rapidfuzz.distance import Indel

from convert.consultation.patient.replies import UNRECORDED_SYMPTOM, UNRECORDED_TEST
from convert.consultation.patient.statements import quoted
from convert.consultation.settings import Cleaning
from convert.text.words import plain_words

Exchange = tuple[str, str]

# MediQ doesn't give its threshold.
_LEAST_LIKENESS = 0.85
_STOCK_ANSWERS = frozenset({*UNRECORDED_SYMPTOM.values(), *UNRECORDED_TEST.values()})
_YES_OR_NO = re.compile(r"(?:yes|no|never|sometimes)(?:[.,!]|$)", re.IGNORECASE)


def cleaned(turns: Sequence[Exchange], ways: Collection[Cleaning]) -> list[Exchange]:
    kept: list[Exchange] = []
    for turn in turns:
        is_irrelevant = "relevant" in ways and not is_answered(turn[1])
        if not is_irrelevant and not ("unique" in ways and any(_repeats(turn, earlier) for earlier in kept)):
            kept.append(turn)
    return kept


def as_paragraph(turns: Sequence[Exchange]) -> str:
    return " ".join(
        as_statement(asked, told) if is_answered(told) else f'No information is available on "{asked}"'
        for asked, told in turns
    )


def as_statement(asked: str, told: str) -> str:
    """A reply such as "No." means nothing without its question."""
    return f'Asked "{asked}", the patient said: {told}' if leans_on_question(told) else told


def is_answered(told: str) -> bool:
    return bool(quoted(told, {})[1])


def leans_on_question(told: str) -> bool:
    return told in _STOCK_ANSWERS or bool(_YES_OR_NO.match(told))


def _repeats(turn: Exchange, earlier: Exchange) -> bool:
    """A question that is put again and brings something new is no repeat."""
    (asked, told), (asked_before, told_before) = turn, earlier
    if is_answered(told) and told not in told_before:
        return False
    words, words_before = (" ".join(plain_words(question)) for question in (asked, asked_before))
    # "No." to the left knee and "No." to the right are two findings.
    least = 1 if is_answered(told) and leans_on_question(told) else _LEAST_LIKENESS
    return Indel.normalized_similarity(words, words_before) >= least
