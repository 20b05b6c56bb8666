"""What a method of confidence found for one answer. Transcripts store these, so fields are only added."""

from dataclasses import dataclass, field
from typing import Literal

Importance = Literal["strong", "moderate", "weak"]
Relation = Literal["supported", "missing", "contradicted"]


@dataclass(frozen=True)
class ProfileFinding:
    """A row of MedConf's table: one finding of the disease, and how the case stands to it."""

    finding: str
    importance: Importance
    # The file or the HPO term that it comes from; null for the model's memory.
    source: str | None = None
    relation: Relation = "missing"
    # What the doctor had been told, word for word, that supports or contradicts it.
    facts: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Measurement:
    # By name, higher for surer. The method's own name is its main score, from 0 to 1.
    scores: dict[str, float] = field(default_factory=dict)
    # Why there are no scores.
    gap: str | None = None
    # A request got no reply, so the next run measures again.
    failed: bool = False
    # The options that decided it. Under others it is measured again.
    settings: str = ""
    # The further answers that were drawn; null for one that could not be read.
    draws: tuple[str | None, ...] = ()
    findings: tuple[ProfileFinding, ...] = ()
