"""The saved record of one consultation.

Users store this format. Within one format version fields are only added, each with a default.
"""

from dataclasses import dataclass, field
from typing import Literal

from convert.consultation.judging.verdicts import ExaminationVerdicts, ReasoningVerdicts
from convert.consultation.measurement import Measurement
from convert.consultation.patient.replies import State, Unrecorded
from convert.consultation.settings import Cleaning, PatientStyle, SettingName, Strategy

FORMAT_VERSION = 1

Outcome = Literal["correct", "wrong", "unparsable", "ungraded", "failed"]
# The doctor chose to answer, ran out of turns, took leave, or wrote what was neither question nor answer.
Ending = Literal["answered", "turn_limit", "farewell", "unreadable_reply"]


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """All that decides how a consultation goes, but for the case. What has no effect in the setting is null."""

    setting: SettingName
    doctor: str
    max_turns: int = 0
    strategy: Strategy | None = None
    threshold: float | None = None
    rationale: bool | None = None
    self_consistency: int | None = None
    unrecorded: Unrecorded | None = None
    patient_llm: str | None = None
    first_person: bool | None = None
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    sampling_seed: int | None = None
    prompts_version: int | None = None
    # Null for the default, so that a run saved before there was a cap can be resumed.
    max_questions: int | None = None
    top_k: int | None = None
    # Null for "select".
    patient_style: PatientStyle | None = None
    # Each true or null: the model is asked for numbered steps; the question is shown only once the asking is over.
    steps: bool | None = None
    hide_question: bool | None = None
    reasoning_effort: str | None = None
    # The parts of MediQ's Expert, each null where it is off.
    initial_assessment: bool | None = None
    question_from_decision: bool | None = None
    clean_history: tuple[Cleaning, ...] | None = None
    # Where the strategy is a method of confidence, the options of that method.
    stopping_settings: str | None = None
    # Null for the first release's patient. A run that an earlier patient began is resumed, with a warning, rather than
    # thrown away, so this has no part in whether two sets of conditions are equal.
    patient_version: int | None = field(default=None, compare=False)


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One question or one ordered test. The tests that were ordered together share a number."""

    number: int
    doctor: str
    patient: str
    state: State
    fact_ids: tuple[int, ...]


@dataclass(frozen=True)
class TurnAnswer:
    """What the doctor would have answered, had it been stopped early."""

    answer: str | None
    confidence: float | None = None
    outcome: Outcome = "ungraded"


@dataclass(frozen=True, kw_only=True)
class Transcript:
    format_version: int = FORMAT_VERSION
    id: str
    case_id: str
    level: int | None = None
    conditions: Conditions
    # Of everything that the consultation read from the case: a case that has changed since is played again.
    case_hash: str
    context: str
    question: str
    options: dict[str, str]
    turns: tuple[Turn, ...] = ()
    answer: str | None = None
    confidence: float | None = None
    expected: str | None
    outcome: Outcome = "ungraded"
    judge: str | None = None
    failure: str | None = None
    # The facts that the doctor had to ask for, and all of the facts as one text.
    hidden_fact_ids: tuple[int, ...]
    record: str
    doctor_replies: tuple[str, ...] = ()
    unparsable_replies: int = 0
    # Replies for which the patient's model failed its checks, so that the rules or the facts' own words were used.
    patient_fallbacks: int = 0
    # Null while the consultation goes on, if it failed, and in the first release's transcripts.
    ending: Ending | None = None
    # The runners-up to the answer, in order, and the best outcome among them and the answer.
    differential: tuple[str, ...] = ()
    top_k_outcome: Outcome | None = None
    # These come from the case and don't affect the dialogue, so a resumed transcript takes them afresh.
    accepted_answers: tuple[str, ...] = ()
    # The text of each of `hidden_fact_ids`.
    hidden_facts: tuple[str, ...] = ()
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    asks_plan: bool = False
    # What `judge` marked by, with any evidence; null for the strict rubric.
    rubric: str | None = None
    # Of an `Answer`. A reply's reasoning is in `doctor_replies`.
    reasoning: str | None = None
    reasoning_verdicts: ReasoningVerdicts | None = None
    test_verdicts: ExaminationVerdicts | None = None
    assessment: str | None = None
    # From turn 0, the rating by which the doctor decided whether to go on; null where none could be read.
    ratings: tuple[float | None, ...] = ()
    # From turn 0 to the last but one; null unless they were asked for.
    turn_answers: tuple[TurnAnswer, ...] | None = None
    # By method of confidence.
    measurements: dict[str, Measurement] = field(default_factory=dict)

    @property
    def turns_taken(self) -> int:
        return self.turns[-1].number if self.turns else 0

    def is_of(self, other: "Transcript") -> bool:
        """Whether this is a finished consultation of the same case under the same conditions."""
        return (self.case_hash, self.conditions) == (other.case_hash, other.conditions) and not self.failure
