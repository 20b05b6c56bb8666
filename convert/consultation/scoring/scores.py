"""The scores of one setting, from its transcripts alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from convert.consultation.scoring import estimates
from convert.consultation.scoring.case_scores import (
    CaseScore,
    accuracy_by_turn,
    answers_by_turn,
    case_scores,
    confidences,
)
from convert.consultation.scoring.discrimination import Rated, discrimination
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.scoring.judged_scores import judges_of
from convert.consultation.transcript import Conditions, Ending, Outcome, Transcript

Scored = tuple[Transcript, CaseScore]


@dataclass(frozen=True)
class LevelScores:
    level: int
    accuracy: Estimate | None
    confidence: Estimate | None


@dataclass(frozen=True)
class TurnScores:
    turn: int
    accuracy: Estimate | None
    confidence: Estimate | None
    rating: Estimate | None
    """By which the doctor decided whether to go on, over the consultations that got so far."""
    rating_auroc: Estimate | None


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
    endings: dict[Ending, int] = field(default_factory=dict)
    """Why the doctor stopped asking."""
    rare_metrics: dict[str, Estimate] = field(default_factory=dict)
    """The same metrics over the rare-disease cases alone."""
    judged_by: dict[str, list[str]] = field(default_factory=dict)
    """Who gave the verdicts on the answers, the reasoning and the tests, and by what rubric or evidence."""
    by_turn: tuple[TurnScores, ...] = ()
    """Where an answer was asked for at each turn."""


def score(conditions: Conditions, transcripts: Sequence[Transcript]) -> Scores:
    by_name = scored_by_name(transcripts)
    rare = [transcript for transcript in transcripts if transcript.columns.get("rarity") == ("rare",)]
    outcomes = Counter(transcript.outcome for transcript in transcripts)
    endings = Counter(transcript.ending for transcript in transcripts)
    levels = sorted({transcript.level for transcript in transcripts if transcript.level is not None})
    # Resumed transcripts may be an earlier patient's.
    patients = {transcript.conditions.patient_version for transcript in transcripts}
    if patients - {conditions.patient_version}:
        conditions = replace(conditions, patient_version=patients.pop() if len(patients) == 1 else None)
    return Scores(
        conditions=conditions,
        consultations=len(transcripts),
        outcomes={outcome: outcomes[outcome] for outcome in get_args(Outcome)},
        unparsable_replies=sum(transcript.unparsable_replies for transcript in transcripts),
        patient_fallbacks=sum(transcript.patient_fallbacks for transcript in transcripts),
        metrics=_metrics(by_name, transcripts),
        levels=tuple(_level_scores(level, by_name.get("accuracy", [])) for level in levels),
        endings={ending: endings[ending] for ending in get_args(Ending)},
        rare_metrics=_metrics(scored_by_name(rare), rare),
        judged_by=judges_of(transcripts),
        by_turn=_turn_scores([each for each in transcripts if accuracy_by_turn(each) and answers_by_turn(each)]),
    )


def _metrics(by_name: dict[str, list[Scored]], transcripts: Sequence[Transcript]) -> dict[str, Estimate]:
    metrics = {name: mean_of(scored) for name, scored in by_name.items()} | confidence_metrics(transcripts)
    return {name: estimate for name, estimate in metrics.items() if estimate}


def scored_by_name(transcripts: Iterable[Transcript]) -> dict[str, list[Scored]]:
    by_name: dict[str, list[Scored]] = {"accuracy": [], "accuracy_with_unparsable": []}
    for transcript in transcripts:
        for name, figure in case_scores(transcript).items():
            by_name.setdefault(name, []).append((transcript, figure))
    return {name: scored for name, scored in by_name.items() if scored}


def mean_of(scored: Sequence[Scored]) -> Estimate | None:
    """Where some scores are open, the interval reaches from below the least mean to above the greatest."""
    if not scored:
        return None
    figures = [figure for _, figure in scored]
    if all(figure.is_empty for figure in figures):
        return Estimate(0.0, None, None, 0)
    cases = [transcript.case_id for transcript, _ in scored]
    least = _mean(cases, [figure.value for figure in figures], figures[0].is_verdict)
    if least and any(figure.at_most is not None for figure in figures):
        most = _mean(cases, [figure.most for figure in figures], figures[0].is_verdict) or least
        least = replace(least, at_most=most.value, high=most.high)
    return least and replace(least, is_share=figures[0].is_share)


def _mean(case_ids: Sequence[str], values: Sequence[float], are_verdicts: bool) -> Estimate | None:
    cases = defaultdict(list)
    for case_id, value in zip(case_ids, values, strict=True):
        cases[case_id].append(value)
    if are_verdicts and len(cases) == len(values):
        return estimates.proportion(list(map(bool, values)))
    return estimates.mean_over_cases(list(cases.values()))


def _no_share(estimate: Estimate | None) -> Estimate | None:
    return estimate and replace(estimate, is_share=False)


def confidence_metrics(transcripts: Sequence[Transcript]) -> dict[str, Estimate | None]:
    """Over the answers that are known to be right or wrong."""
    measures: dict[str, dict[str, list[Rated]]] = defaultdict(lambda: defaultdict(list))
    for each in transcripts:
        for name, value in confidences(each).items() if each.outcome in ("correct", "wrong") else ():
            measures[name][each.case_id].append((value, float(each.outcome == "correct"), float(each.level or 0)))
    metrics: dict[str, Estimate | None] = {}
    for name, rows in measures.items():
        found = discrimination(list(rows.values()))
        is_share = all(0 <= row[0] <= 1 for case in rows.values() for row in case) and not name.endswith("_entropy")
        metrics[name] = replace(found.pop("mean"), is_share=is_share)
        for statistic, estimate in found.items():
            # The first release named these two without their measure.
            is_bare = name == "confidence" and statistic.startswith("level_")
            metrics[statistic if is_bare else f"{name}_{statistic}"] = _no_share(estimate)
    return metrics


def _turn_scores(transcripts: Sequence[Transcript]) -> tuple[TurnScores, ...]:
    scores = []
    for turn in range(transcripts[0].conditions.max_turns + 1 if transcripts else 0):
        answers = [answers_by_turn(each)[turn] for each in transcripts]
        rated = [
            (rating, answer.outcome)
            for each, answer in zip(transcripts, answers, strict=True)
            for rating in each.ratings[turn : turn + 1]
            if rating is not None
        ]
        decided = [
            [(rating, float(outcome == "correct"))] for rating, outcome in rated if outcome in ("correct", "wrong")
        ]
        scores.append(
            TurnScores(
                turn,
                mean_of([(each, accuracy_by_turn(each)[turn]) for each in transcripts]),
                estimates.mean([answer.confidence for answer in answers if answer.confidence is not None]),
                _no_share(estimates.mean([rating for rating, _ in rated])),
                _no_share(estimates.bootstrap(estimates.auroc, decided)),
            )
        )
    return tuple(scores)


def _level_scores(level: int, accuracies: Sequence[Scored]) -> LevelScores:
    scored = [(transcript, figure) for transcript, figure in accuracies if transcript.level == level]
    stated = [transcript.confidence for transcript, _ in scored if transcript.confidence is not None]
    return LevelScores(level, mean_of(scored), estimates.mean(stated))
