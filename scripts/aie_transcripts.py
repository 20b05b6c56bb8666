"""Reads the transcripts that AIE published (github.com/BlueZeros/Automatic_Interactive_Evaluation)."""

import json
from dataclasses import dataclass
from pathlib import Path

from convert.consultation.patient.replies import State
from convert.consultation.transcript import Turn

STATES: dict[str, State] = {
    "A-A-A": "effective_inquiry",
    "A-A-B": "ineffective_inquiry",
    "A-B": "ambiguous_inquiry",
    "B-A-A": "effective_advice",
    "B-A-B": "ineffective_advice",
    "B-B": "ambiguous_advice",
    "C": "demand",
    "D": "other_topic",
    "E": "conclusion",
}


@dataclass(frozen=True)
class Dialogue:
    record: str
    greeting: str
    opening: str
    turns: tuple[Turn, ...]
    # For each turn, the text of the record that AIE's own patient answered from.
    memories: tuple[str, ...]
    is_correct: bool


def read_dialogues(path: Path) -> list[Dialogue]:
    dialogues = []
    for case in json.loads(path.read_bytes()):
        first, *rest = case["history"]
        turns = tuple(
            Turn(
                number=n,
                doctor=turn["doctor"],
                patient=turn.get("patient", ""),
                state=STATES[turn["state"]],
                fact_ids=(),
            )
            for n, turn in enumerate(rest, 1)
        )
        memories = tuple(turn.get("memory") or "" for turn in rest)
        is_correct = case["diagnosis"] == case["raw_data"]["answer_idx"]
        dialogues.append(
            Dialogue(case["raw_data"]["question"], first["doctor"], first["patient"], turns, memories, is_correct)
        )
    return dialogues
