"""Checks a first-person reply against the facts that it rewords."""

import re
from collections.abc import Sequence

from convert.verification.faults import find_faults

_THIRD_PERSON = {
    r"\bI(?: am|['’]m)\b": "the patient is",
    r"\bI(?: have|['’]ve)\b": "the patient has",
    r"\b(?:I|he|she|me|him)\b": "the patient",
    r"\b(?:my|his|her)\b": "the patient's",
    r"\b(has|have|do|does|did|is|was)n['’]t\b": r"\1 not",
}


def is_faithful(reply: str, facts: Sequence[str]) -> bool:
    """Whether the reply says all that the facts do and no more, by the checks that the facts themselves passed."""
    sentences = re.split(r"(?<=[.!?])\s+", about_the_patient(reply.strip()))
    return bool(reply.strip()) and not find_faults(about_the_patient(" ".join(facts)), sentences)


def about_the_patient(text: str) -> str:
    for pattern, replacement in _THIRD_PERSON.items():
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text
