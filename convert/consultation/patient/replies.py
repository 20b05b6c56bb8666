"""The patient's replies, and SAPS's states of a consultation."""

from dataclasses import dataclass
from typing import Literal

State = Literal[
    "effective_inquiry",
    "ineffective_inquiry",
    "ambiguous_inquiry",
    "effective_advice",
    "ineffective_advice",
    "ambiguous_advice",
    "demand",
    "other_topic",
    "conclusion",
]
Unrecorded = Literal["unknown", "deny", "normal"]

# Raise it in any release whose patient answers differently, so that runs of two releases aren't taken as alike.
PATIENT_VERSION = 4

EFFECTIVE: frozenset[State] = frozenset({"effective_inquiry", "effective_advice"})

STOCK_REPLIES: dict[State, str] = {
    "ambiguous_inquiry": "Could you ask me something more specific?",
    "ambiguous_advice": "Which test or treatment do you mean?",
    "demand": "I can't do that here. You can ask for the result of an examination.",
    "other_topic": "I would rather talk about my health.",
    "conclusion": "Thank you, doctor.",
}
NOTHING_MORE = "I have nothing to add."
TOO_MANY_QUESTIONS = "That is a lot at once; please ask me the rest again."
MAX_QUESTIONS = 3
ACCEPTED_ADVICE = "I will follow your advice."
UNRECORDED_SYMPTOM: dict[Unrecorded, str] = {
    "unknown": "I don't know.",
    "deny": "No.",
    "normal": "I have noticed nothing unusual.",
}
UNRECORDED_TEST: dict[Unrecorded, str] = {
    "unknown": "That result is not available.",
    "deny": "That has not been done.",
    "normal": "The result is normal.",
}


@dataclass(frozen=True)
class PatientReply:
    text: str
    fact_ids: tuple[int, ...]
    """The facts that `text` states; empty unless the state is an effective one."""
    state: State
