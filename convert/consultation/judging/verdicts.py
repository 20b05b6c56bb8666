"""The verdicts that a transcript keeps. Like it, they are a stored format."""

from dataclasses import dataclass
from typing import Literal

StepKind = Literal["citation", "repetition", "redundancy", "reasoning"]


@dataclass(frozen=True)
class Step:
    """One step of the doctor's reasoning. A verdict is null if nobody gave it."""

    text: str
    kind: StepKind | None = None
    # Asked only of the kind "reasoning".
    factual: bool | None = None
    # Where the passages came from that it was checked against.
    sources: tuple[str, ...] = ()


@dataclass(frozen=True)
class Item:
    """A step of the reference, or a test, and whether the other side has it."""

    text: str
    hit: bool | None = None


@dataclass(frozen=True, kw_only=True)
class ReasoningVerdicts:
    # Null where shared words stood in for a judge.
    judge: str | None
    evidence: str | None = None
    steps: tuple[Step, ...] = ()
    # Empty if the case has no reference reasoning.
    reference_steps: tuple[Item, ...] = ()
    # In `one-turn`, the reasoning that led to the order.
    order_steps: tuple[Step, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ExaminationVerdicts:
    # Null where the rules matched the tests.
    judge: str | None
    ordered: tuple[Item, ...]
    hidden: tuple[Item, ...]
