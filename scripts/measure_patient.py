"""Puts labelled questions to `convert.Patient`, and counts how often it finds a right fact and how often it is silent.

    measure_patient.py questions FILE FOLDER...   your own questions, to the cases of converted folders
    measure_patient.py orders FILE                test orders that models made to AgentClinic's cases
    measure_patient.py mediq FILE                 the logs of MediQ's Fact-Select patient
    measure_patient.py aie FILE                   AIE's transcripts

A line of your own file is {"case_id": ..., "question": ..., "fact_ids": [...]}, with [] or null where no fact
answers. A case's questions are put in the file's order to one patient, so "it" and "tell me more" can refer back.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from aie_transcripts import read_dialogues
from spacy.lang.en.stop_words import STOP_WORDS

from convert import ConvertError, Fact, Patient, PatientReply, split_facts
from convert.case import TEST_SECTIONS, Case
from convert.consultation.scoring.estimates import proportion
from convert.dataset.folder import read_cases
from convert.labelling.facts import label_facts


@dataclass(frozen=True)
class Question:
    text: str
    # Null where the question is only put to keep the dialogue whole.
    right: frozenset[int] | None


@dataclass(frozen=True)
class Interview:
    name: str
    facts: Sequence[Fact]
    questions: Sequence[Question]


@dataclass(frozen=True)
class Trial:
    interview: Interview
    question: str
    right: frozenset[int]
    reply: PatientReply

    @property
    def is_right(self) -> bool:
        return bool(self.right.intersection(self.reply.fact_ids)) if self.right else not self.reply.fact_ids


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]


def own_questions(path: Path, folders: Sequence[Path]) -> Iterator[Interview]:
    asked: dict[str, list[Question]] = {}
    for line in read_lines(path):
        if not {"case_id", "question", "fact_ids"} <= line.keys():
            raise ConvertError(f"{path}: {line} needs case_id, question and fact_ids.")
        asked.setdefault(line["case_id"], []).append(Question(line["question"], frozenset(line["fact_ids"] or ())))
    cases = {case.id: case for folder in folders for case in read_cases(folder) if case.id in asked}
    for case_id, questions in asked.items():
        if case_id not in cases:
            raise ConvertError(f"{path}: no folder has the case {case_id}. Name the folder that it came from.")
        known = {fact.id for fact in cases[case_id].known_facts}
        if unknown := {fact_id for question in questions for fact_id in question.right or ()} - known:
            raise ConvertError(f"{path}: in {case_id}, facts {sorted(unknown)} are missing or withheld. Check the ids.")
        yield Interview(case_id, cases[case_id].facts, questions)


def labelled(texts: Sequence[str], *, are_tests: bool = False) -> list[Fact]:
    given = tuple(Fact(number, text, ()) for number, text in enumerate(texts))
    case = Case(id="", source="", source_id="", vignette=" ".join(texts), facts=given, facts_given=True)
    return [
        replace(fact, section="other_tests") if are_tests and fact.section not in TEST_SECTIONS else fact
        for fact in label_facts(case).facts
    ]


def orders(path: Path) -> Iterator[Interview]:
    for case in read_lines(path):
        known = [order for order in case["orders"] if order["fact_ids"] is not None]
        questions = [Question(f"Please order: {order['order']}", frozenset(order["fact_ids"])) for order in known]
        yield Interview(str(case["case"]), labelled(case["facts"], are_tests=True), questions)


def mediq(path: Path) -> Iterator[Interview]:
    for case in read_lines(path):
        questions = [Question(asked["question"], frozenset(asked["fact_ids"])) for asked in case["questions"]]
        yield Interview(str(case["case"]), labelled(case["facts"]), questions)


def content_words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower())) - STOP_WORDS - {"patient"}


def is_from(fact: str, memory: str) -> bool:
    """More than half of the words of the shorter one are in the other."""
    one, other = content_words(fact), content_words(memory)
    return 2 * len(one & other) > min(len(one), len(other))


def aie(path: Path) -> Iterator[Interview]:
    for number, dialogue in enumerate(read_dialogues(path)):
        facts = split_facts(dialogue.record)
        questions = []
        for turn, memory in zip(dialogue.turns, dialogue.memories, strict=True):
            right = frozenset(fact.id for fact in facts if is_from(fact.text, memory))
            if turn.state.startswith("ineffective"):
                questions.append(Question(turn.doctor, frozenset()))
            else:
                questions.append(Question(turn.doctor, right if right and turn.state.startswith("effective") else None))
        yield Interview(str(number), facts, questions)


def trials_of(interview: Interview) -> Iterator[Trial]:
    patient = Patient({"facts": interview.facts})
    for question in interview.questions:
        reply = patient.ask(question.text)
        if question.right is not None:
            yield Trial(interview, question.text, question.right, reply)


def report(trials: Sequence[Trial]) -> None:
    answerable = [trial for trial in trials if trial.right]
    rows = {
        "Finds: answerable, and gets a right fact": [trial.is_right for trial in answerable],
        "Silent: unanswerable, and gets no fact": [trial.is_right for trial in trials if not trial.right],
        "Right facts that were told": [each in trial.reply.fact_ids for trial in answerable for each in trial.right],
        "Told facts that were right": [each in trial.right for trial in trials for each in trial.reply.fact_ids],
    }
    for name, successes in rows.items():
        if share := proportion(successes):
            print(f"{name:42} {share.value:6.1%} of {share.n:4}  ({share.low:.0%} to {share.high:.0%})")


def show_misses(trials: Sequence[Trial]) -> None:
    for trial in trials:
        if not trial.is_right:
            right = " ".join(
                f"[{fact.section}] {fact.text}" for fact in trial.interview.facts if fact.id in trial.right
            )
            print(f"{trial.interview.name}: {trial.question}\n  right: {right or '-'}\n  told: {trial.reply.text}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["questions", "orders", "mediq", "aie"])
    parser.add_argument("file", type=Path)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--half", choices=["first", "second"], help="every other case, from the first or the second")
    parser.add_argument("--misses", action="store_true", help="list the disagreements")
    arguments = parser.parse_args()
    try:
        if arguments.kind == "questions":
            interviews = list(own_questions(arguments.file, arguments.folders))
        else:
            interviews = list({"orders": orders, "mediq": mediq, "aie": aie}[arguments.kind](arguments.file))
    except ConvertError as error:
        print(error, file=sys.stderr)
        return 1
    if arguments.half:
        interviews = interviews[arguments.half == "second" :: 2]
    trials = [trial for interview in interviews for trial in trials_of(interview)]
    if arguments.misses:
        show_misses(trials)
    report(trials)
    return 0


if __name__ == "__main__":
    sys.exit(main())
