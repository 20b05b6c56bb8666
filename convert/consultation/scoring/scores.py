"""The scores of one setting, from its transcripts alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from convert.consultation.scoring import estimates
from convert.consultation.scoring.dialogue_metrics import dialogue_metrics
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.settings import TEST_SETTINGS
from convert.consultation.transcript import Conditions, Outcome, Transcript


@dataclass(frozen=True)
class LevelScores:
    level: int
    accuracy: Estimate | None
    confidence: Estimate | None


@dataclass(frozen=True)
class Scores:
    conditions: Conditions
    consultations: int
    outcomes: dict[Outcome, int]
    unparsable_replies: int
    """Counts the doctor's ratings and questions too, where `outcomes` counts only final answers."""
    patient_fallbacks: int
    metrics: dict[str, Estimate]
    """Only those that the setting has and the consultations define."""
    levels: tuple[LevelScores, ...]


class _Amount(float):
    """A consultation's figure that is no share."""


def score(conditions: Conditions, transcripts: Sequence[Transcript]) -> Scores:
    played = [transcript for transcript in transcripts if transcript.outcome != "failed"]
    graded = [transcript for transcript in played if transcript.outcome in ("correct", "wrong")]
    keyed = graded + [each for each in played if each.outcome == "unparsable" and each.expected is not None]
    by_metric = defaultdict(list)
    for transcript in played:
        for name, value in _case_metrics(transcript).items():
            by_metric[name].append(value)
    metrics = {
        "accuracy": _accuracy(graded),
        "accuracy_with_unparsable": _accuracy(keyed),
        **{name: _mean(values) for name, values in by_metric.items()},
        **_confidence_metrics(graded),
    }
    outcomes = Counter(transcript.outcome for transcript in transcripts)
    levels = sorted({transcript.level for transcript in transcripts if transcript.level is not None})
    return Scores(
        conditions=conditions,
        consultations=len(transcripts),
        outcomes={outcome: outcomes[outcome] for outcome in get_args(Outcome)},
        unparsable_replies=sum(transcript.unparsable_replies for transcript in transcripts),
        patient_fallbacks=sum(transcript.patient_fallbacks for transcript in transcripts),
        metrics={name: estimate for name, estimate in metrics.items() if estimate},
        levels=tuple(_level_scores(level, [each for each in graded if each.level == level]) for level in levels),
    )


def _mean(values: Sequence[float]) -> Estimate | None:
    return _no_share(estimates.mean(values)) if isinstance(values[0], _Amount) else estimates.mean(values)


def _no_share(estimate: Estimate | None) -> Estimate | None:
    return estimate and replace(estimate, is_share=False)


def _accuracy(transcripts: Sequence[Transcript]) -> Estimate | None:
    cases = defaultdict(list)
    for transcript in transcripts:
        cases[transcript.case_id].append((float(transcript.outcome == "correct"),))
    if len(cases) < len(transcripts):
        return estimates.bootstrap(estimates.average, list(cases.values()))
    return estimates.proportion([transcript.outcome == "correct" for transcript in transcripts])


def _case_metrics(transcript: Transcript) -> dict[str, float]:
    setting, turns, hidden = transcript.conditions.setting, transcript.turns, set(transcript.hidden_fact_ids)
    if setting != "interactive" and setting not in TEST_SETTINGS:
        return {}
    metrics: dict[str, float] = {"turns": _Amount(turns[-1].number if turns else 0)}
    if hidden:
        uncovered = hidden.intersection(fact_id for turn in turns for fact_id in turn.fact_ids)
        metrics["facts_uncovered" if setting == "interactive" else "test_recall"] = len(uncovered) / len(hidden)
    if setting == "interactive":
        metrics |= dialogue_metrics(transcript.record, transcript.context, turns)
        if turns:
            metrics["words_per_turn"] = _Amount(sum(len(turn.doctor.split()) for turn in turns) / len(turns))
    elif hidden and turns:
        found = {turn.doctor.lower(): bool(turn.fact_ids) for turn in turns}
        metrics["test_precision"] = sum(found.values()) / len(found)
    return metrics


def _confidence_metrics(graded: Sequence[Transcript]) -> dict[str, Estimate | None]:
    rows = defaultdict(list)
    for each in graded:
        if each.confidence is not None:
            rows[each.case_id].append((each.confidence, float(each.outcome == "correct"), float(each.level or 0)))
    pairs = [[row[:2] for row in case] for case in rows.values()]
    metrics = {
        "confidence": estimates.bootstrap(estimates.average, [[row[:1] for row in case] for case in pairs]),
        "confidence_auroc": _no_share(estimates.bootstrap(estimates.auroc, pairs)),
        "confidence_pearson": _no_share(estimates.bootstrap(estimates.pearson, pairs)),
        "confidence_spearman": _no_share(estimates.bootstrap(estimates.spearman, pairs)),
    }
    for correlation in (estimates.pearson, estimates.spearman):
        statistic = estimates.across_levels(correlation)
        metrics[f"level_{correlation.__name__}"] = _no_share(estimates.bootstrap(statistic, list(rows.values())))
    return metrics


def _level_scores(level: int, graded: Sequence[Transcript]) -> LevelScores:
    confidences = [transcript.confidence for transcript in graded if transcript.confidence is not None]
    return LevelScores(level, _accuracy(graded), estimates.mean(confidences))
