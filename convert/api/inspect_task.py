"""Consultations as a task of Inspect AI, which alone imports this module: inspect eval convert/consult -T folder=DIR"""

from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser
from inspect_ai.scorer import CORRECT, INCORRECT, NOANSWER, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from pydantic import TypeAdapter

from convert.consultation.patient.replies import Unrecorded
from convert.consultation.scoring.case_scores import case_scores
from convert.consultation.settings import PatientSettings, SettingName
from convert.consultation.stepping import Consultation
from convert.consultation.transcript import Transcript
from convert.dataset.folder import choose_split, read_manifest, read_rows
from convert.dataset.rows import ROW_TYPES, fullest_target
from convert.errors import ConvertError
from convert.publishing.references import local_folder

_TRANSCRIPT = TypeAdapter(Transcript)
_SAVED = "transcript"


@task
def consult(
    folder: str,
    setting: SettingName = "interactive",
    split: str | None = None,
    max_turns: int | None = None,
    unrecorded: Unrecorded = "unknown",
    max_questions: int = PatientSettings().max_questions,
) -> Task:
    """The model questions a simulated patient and answers. Cases without a key are left out."""
    options = {"setting": setting, "max_turns": max_turns, "unrecorded": unrecorded, "max_questions": max_questions}
    samples = []
    for row in _rows(local_folder(folder), setting, split):
        consultation = _consultation(row, options, "")
        blank = consultation.transcript
        if blank.expected is not None:
            metadata = {"case_id": blank.case_id, "row": row}
            samples.append(Sample(consultation.prompt, id=blank.id, target=blank.expected, metadata=metadata))
    if not samples:
        raise ConvertError(f"No case of {folder} has an answer to score against. Choose another folder or split.")
    is_open_ended = any(sample.metadata and not sample.metadata["row"]["options"] for sample in samples)
    scorers = [correct(), correct_or_undecided()] if is_open_ended else [correct()]
    return Task(dataset=samples, solver=interview(options), scorer=scorers)


@solver
def interview(options: dict[str, Any]) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        consultation = _consultation(state.metadata["row"], options, str(state.model))
        while not consultation.done:
            state = await generate(state)
            consultation.step(state.output.completion)
            if not consultation.done:
                state.messages.append(ChatMessageUser(content=consultation.prompt))
        state.store.set(_SAVED, _TRANSCRIPT.dump_python(consultation.transcript, mode="json"))
        return state

    return solve


# The levels of one case are not independent.
@scorer(metrics=[accuracy(), stderr(cluster="case_id")])
def correct() -> Scorer:
    """An unparsable or undecided answer counts as not correct."""

    async def score(state: TaskState, target: Target) -> Score:
        return _score(state, ("correct",))

    return score


@scorer(metrics=[accuracy(), stderr(cluster="case_id")])
def correct_or_undecided() -> Scorer:
    """The upper bound of accuracy, where the rules can't grade every answer."""

    async def score(state: TaskState, target: Target) -> Score:
        return _score(state, ("correct", "ungraded"))

    return score


def _score(state: TaskState, passing: tuple[str, ...]) -> Score:
    if (saved := state.store.get(_SAVED)) is None:
        return Score(value=NOANSWER, explanation="A limit stopped the consultation before the answer.")
    transcript = _TRANSCRIPT.validate_python(saved)
    return Score(
        value=CORRECT if transcript.outcome in passing else NOANSWER if transcript.answer is None else INCORRECT,
        answer=transcript.answer,
        explanation=transcript.outcome,
        metadata={name: each.value for name, each in case_scores(transcript).items() if not each.is_empty},
    )


def _consultation(row: dict[str, Any], options: dict[str, Any], doctor: str) -> Consultation:
    patient = PatientSettings(unrecorded=options["unrecorded"], max_questions=options["max_questions"])
    setting, max_turns = options["setting"], options["max_turns"]
    return Consultation(row, setting=setting, max_turns=max_turns, patient=patient, doctor_name=doctor)


def _rows(folder: Path, setting: SettingName, split: str | None) -> Iterator[dict[str, Any]]:
    """One for each case, or in the gradient setting for each level."""
    target = "gradient" if setting == "gradient" else fullest_target(read_manifest(folder).targets)
    rows = read_rows(folder, target, choose_split(folder, split))
    for _, levels in groupby(rows, key=lambda row: row[ROW_TYPES[target].case_column]):
        yield from islice(levels, None if setting == "gradient" else 1)
