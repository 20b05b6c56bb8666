"""MedR-Bench's scores, from the verdicts that a transcript keeps. A score that lacks a verdict is left out."""

from collections.abc import Sequence
from typing import Literal

from convert.consultation.judging.verdicts import ReasoningVerdicts, Step
from convert.consultation.settings import TEST_SETTINGS
from convert.consultation.transcript import Transcript

Tally = list[bool | None]
VerdictGap = Literal["no_judge", "no_steps", "no_reference", "undecided", "unmatched_tests"]

JUDGED = ("answers", "reasoning", "tests")


def reasoning_tallies(verdicts: ReasoningVerdicts) -> dict[str, Tally]:
    """For each score, a verdict on everything that it counts."""
    tallies = _step_tallies(verdicts.steps) if verdicts.judge else {}
    if verdicts.reference_steps:
        tallies["completeness"] = [step.hit for step in verdicts.reference_steps]
    if verdicts.order_steps:
        tallies |= {f"order_{name}": tally for name, tally in _step_tallies(verdicts.order_steps).items()}
    return tallies


def share_of(tally: Tally) -> float | None:
    """As in the paper, 0 where there is nothing to count."""
    return None if None in tally else tally.count(True) / max(1, len(tally))


def judged_scores(transcript: Transcript) -> dict[str, float]:
    return {name: share for name, tally in _tallies(transcript).items() if (share := share_of(tally)) is not None}


def judges_in(transcript: Transcript) -> dict[str, str]:
    """For each of `JUDGED` that has verdicts, who gave them."""
    judges = {}
    if judge := transcript.judge:
        judges["answers"] = f"{judge} (rubric: {transcript.rubric})" if transcript.rubric else judge
    if verdicts := transcript.reasoning_verdicts:
        evidence = f"evidence from {verdicts.evidence}" if verdicts.evidence else "no evidence"
        judges["reasoning"] = f"{verdicts.judge} with {evidence}" if verdicts.judge else "shared words"
    if transcript.test_verdicts:
        judges["tests"] = transcript.test_verdicts.judge or "the rules"
    return judges


def verdict_gaps(transcript: Transcript) -> tuple[VerdictGap, ...]:
    review = transcript.reasoning_verdicts
    hides_tests = transcript.conditions.setting in TEST_SETTINGS and bool(transcript.hidden_fact_ids)
    checks: dict[VerdictGap, bool] = {
        "no_judge": review is not None and review.judge is None,
        "no_steps": review is not None and not review.steps,
        "no_reference": review is not None and not review.reference_steps,
        "undecided": any(None in tally for tally in _tallies(transcript).values()),
        "unmatched_tests": hides_tests and not transcript.test_verdicts,
    }
    return tuple(gap for gap, holds in checks.items() if holds)


def _tallies(transcript: Transcript) -> dict[str, Tally]:
    tallies: dict[str, Tally] = {}
    if tests := transcript.test_verdicts:
        tallies = {"test_recall": [t.hit for t in tests.hidden], "test_precision": [t.hit for t in tests.ordered]}
    return tallies | (reasoning_tallies(transcript.reasoning_verdicts) if transcript.reasoning_verdicts else {})


def _step_tallies(steps: Sequence[Step]) -> dict[str, Tally]:
    return {
        "efficiency": [step.kind and step.kind == "reasoning" for step in steps],
        "factuality": [step.factual for step in steps if step.kind in ("reasoning", None)],
    }
