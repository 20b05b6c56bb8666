"""The settings of a consultation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, get_args

from convert.consultation.patient.replies import MAX_QUESTIONS, Unrecorded
from convert.errors import ConvertError, require_choice
from convert.flags import CliOption, explains_flags

SettingName = Literal["interactive", "full", "initial", "none", "one-turn", "free-turn", "gradient"]
PatientStyle = Literal["select", "direct", "instruct"]
Rubric = Literal["strict", "medrbench"]
ConfidenceMethod = Literal["stated", "reasoned", "ranked", "p_true", "token", "consistency", "medconf"]
Strategy = Literal["basic", "fixed", "binary", "numerical", "scale", ConfidenceMethod]
Cleaning = Literal["relevant", "unique", "paragraph"]

TEST_SETTINGS: frozenset[SettingName] = frozenset({"one-turn", "free-turn"})
CONFIDENCE_METHODS: tuple[ConfidenceMethod, ...] = get_args(ConfidenceMethod)
# The least, the default and the greatest threshold. The defaults of numerical and scale are MediQ's.
_THRESHOLDS: dict[str, tuple[float, float, float]] = {
    "numerical": (0, 0.8, 1),
    "scale": (1, 4, 5),
    **dict.fromkeys(CONFIDENCE_METHODS, (0, 0.8, 1)),
    # Hardly any patient has all the findings of a disease.
    "medconf": (0, 0.5, 1),
}


@dataclass(frozen=True, kw_only=True)
class DoctorSettings:
    """How a model plays the doctor, after MediQ's Expert. Of several draws, it takes the mean or the majority."""

    strategy: Annotated[Strategy, CliOption(f"When the model answers: {', '.join(get_args(Strategy))}.", "NAME")] = (
        "basic"
    )
    threshold: Annotated[
        float | None, CliOption("The confidence to answer at. Default: 4 for scale, 0.5 for medconf, else 0.8.")
    ] = None
    rationale: Annotated[bool, CliOption("Have the model reason before each decision.")] = False
    self_consistency: Annotated[int, CliOption("Draw each decision and answer N times.", "N")] = 1
    initial_assessment: Annotated[bool, CliOption("Have it assess the opening first, and keep that in view.")] = False
    question_from_decision: Annotated[bool, CliOption("Have each question follow on from the decision to ask.")] = False
    clean_history: Annotated[
        Sequence[Cleaning], CliOption(f"Before the answer: {', '.join(get_args(Cleaning))}. Repeatable.", "HOW")
    ] = ()
    answer_each_turn: Annotated[bool, CliOption("Also score what it would have answered at each turn.")] = False

    @explains_flags
    def __post_init__(self) -> None:
        require_choice("--strategy", self.strategy, get_args(Strategy))
        if self.self_consistency < 1:
            raise ConvertError(f"--self-consistency is {self.self_consistency}. Give 1 or more.")
        object.__setattr__(self, "clean_history", _chosen("--clean-history", self.clean_history, get_args(Cleaning)))
        if self.question_from_decision and self.strategy in ("basic", "fixed"):
            raise ConvertError(
                f"The {self.strategy} strategy makes no decision for --question-from-decision to follow on from. "
                "Add --strategy scale, or another that does."
            )
        if self.threshold is None:
            return
        if self.strategy not in _THRESHOLDS:
            raise ConvertError(f"The {self.strategy} strategy has no threshold. Add --strategy numerical or scale.")
        least, _, most = _THRESHOLDS[self.strategy]
        if not least <= self.threshold <= most:
            raise ConvertError(
                f"--threshold is {self.threshold:g}. For the {self.strategy} strategy, give {least} to {most}."
            )


@dataclass(frozen=True, kw_only=True)
class PatientSettings:
    """How the simulated patient replies."""

    unrecorded: Annotated[
        Unrecorded, CliOption("For what the case doesn't mention: unknown, deny or normal.", "REPLY")
    ] = "unknown"
    llm: Annotated[
        str | None, CliOption("Have this model choose the patient's state and facts.", "MODEL", "--patient-llm")
    ] = None
    first_person: Annotated[bool, CliOption("Have that model word the facts as a patient would.")] = False
    max_questions: Annotated[int, CliOption("Answer at most N of the things asked in one turn.", "N")] = MAX_QUESTIONS
    style: Annotated[
        PatientStyle,
        CliOption("How that model plays: select facts, or free text, direct or instruct.", "NAME", "--patient-style"),
    ] = "select"

    @explains_flags
    def __post_init__(self) -> None:
        require_choice("--unrecorded", self.unrecorded, get_args(Unrecorded))
        if self.max_questions < 1:
            raise ConvertError(f"--max-questions is {self.max_questions}. Give 1 or more.")
        require_choice("--patient-style", self.style, get_args(PatientStyle))
        if self.style != "select" and not self.llm:
            raise ConvertError(f"--patient-style {self.style} needs a model to answer. Add --patient-llm MODEL.")
        if self.style != "select" and (self.first_person or self.max_questions != MAX_QUESTIONS):
            raise ConvertError(
                f"The {self.style} patient answers every question in its own words. "
                "Leave out --first-person and --max-questions, or use --patient-style select."
            )
        if self.first_person and not self.llm:
            raise ConvertError("--first-person needs a model to do the wording. Add --patient-llm MODEL.")


@dataclass(frozen=True, kw_only=True)
class ScoringSettings:
    """What is scored beside the answer, and how the judge marks."""

    score_reasoning: Annotated[bool, CliOption("Score the reasoning's efficiency, factuality and completeness.")] = (
        False
    )
    rubric: Annotated[Rubric, CliOption("How the judge marks diagnoses and tests: strict or medrbench.", "NAME")] = (
        "strict"
    )
    evidence: Annotated[
        str | Path | Callable[[str], Sequence[str]] | None,
        CliOption("Text files in which the judge looks up steps and treatment plans.", "DIR"),
    ] = None

    @explains_flags
    def __post_init__(self) -> None:
        require_choice("--rubric", self.rubric, get_args(Rubric))


@dataclass(frozen=True, kw_only=True)
class ConfidenceSettings:
    """How the doctor's confidence in each answer is measured."""

    methods: Annotated[
        Sequence[ConfidenceMethod],
        CliOption(f"Measure confidence: {', '.join(CONFIDENCE_METHODS)}. Repeatable.", "METHOD", "--confidence"),
    ] = ()
    draws: Annotated[int, CliOption("For consistency, draw N further answers.", "N")] = 10
    draw_temperature: Annotated[float, CliOption("The temperature of those draws.", "T")] = 1.0
    profiles: Annotated[
        str | None, CliOption("For medconf: model (the default), hpo, or a folder of passages.", "SOURCE")
    ] = None
    medconf_llm: Annotated[str | None, CliOption("The model for medconf. Default: the doctor's.", "MODEL")] = None

    @explains_flags
    def __post_init__(self) -> None:
        object.__setattr__(self, "methods", _chosen("--confidence", self.methods, CONFIDENCE_METHODS))
        if self.draws < 2:
            raise ConvertError(f"--draws is {self.draws}. Give 2 or more.")
        if not self.draw_temperature > 0:
            raise ConvertError(f"--draw-temperature is {self.draw_temperature:g}, so draws can't differ. Give more.")


def _chosen(flag: str, typed: str | Sequence[str], choices: tuple[str, ...]) -> tuple[str, ...]:
    """In the order of `choices`, so that the order in which they were typed makes no other run."""
    names = [name.strip() for each in ([typed] if isinstance(typed, str) else typed) for name in each.split(",")]
    for name in names:
        require_choice(flag, name, choices)
    return tuple(choice for choice in choices if choice in names)


def threshold_of(settings: DoctorSettings) -> float | None:
    if settings.threshold is None and settings.strategy in _THRESHOLDS:
        return _THRESHOLDS[settings.strategy][1]
    return settings.threshold
