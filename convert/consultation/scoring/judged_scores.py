"""MedR-Bench's scores, from the verdicts that a transcript keeps. A score that lacks a verdict is left out."""

from collections.abc import Iterable, Iterator, Sequence

from convert.consultation.judging.verdicts import ReasoningVerdicts, Step
from convert.consultation.settings import TEST_SETTINGS
from convert.consultation.transcript import Transcript

Tally = list[bool | None]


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


def judges_of(transcripts: Iterable[Transcript]) -> dict[str, list[str]]:
    """Who gave the verdicts on the answers, the reasoning and the tests. Scores compare only if these are the same."""
    named: dict[str, set[str]] = {"answers": set(), "reasoning": set(), "tests": set()}
    for each in transcripts:
        if each.judge:
            named["answers"].add(f"{each.judge} (rubric: {each.rubric})" if each.rubric else each.judge)
        if verdicts := each.reasoning_verdicts:
            evidence = f"evidence from {verdicts.evidence}" if verdicts.evidence else "no evidence"
            named["reasoning"].add(f"{verdicts.judge} with {evidence}" if verdicts.judge else "shared words")
        if each.test_verdicts:
            named["tests"].add(each.test_verdicts.judge or "the rules")
    return {what: sorted(names) for what, names in named.items() if names}


def caveats_of_verdicts(transcripts: Sequence[Transcript]) -> Iterator[str]:
    played = [each for each in transcripts if not each.failure]
    reviews = [each.reasoning_verdicts for each in played if each.reasoning_verdicts]
    of_all = f"of {len(played):,} consultations"
    if any(review.judge is None for review in reviews):
        yield (
            "`completeness` is only an estimate, from the words that the doctor shares with the reference. For a "
            "judge's verdicts, and for efficiency and factuality, run consult again with --judge MODEL."
        )
    if reviews and (unscored := len(played) - len(reviews)):
        yield f"{unscored:,} {of_all} have no scored reasoning, and the reasoning scores leave them out."
    if silent := sum(not review.steps for review in reviews):
        yield f"In {silent:,} {of_all} the doctor gave no steps although asked to, which scores 0."
    if bare := sum(not review.reference_steps for review in reviews):
        yield f"{bare:,} {of_all} have no reference reasoning, and `completeness` leaves them out."
    if undecided := sum(any(None in tally for tally in _tallies(each).values()) for each in played):
        yield f"In {undecided:,} {of_all} the judge gave no verdict on a step or a test. Its score leaves them out."
    older = [each for each in played if each.conditions.setting in TEST_SETTINGS and not each.test_verdicts]
    if older := [each for each in older if each.hidden_fact_ids]:
        yield f"{len(older):,} {of_all} were saved without their tests matched. Resume the run for the test scores."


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
