"""The scores of one setting, from its scorecards alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from convert.consultation.scoring import estimates
from convert.consultation.scoring.case_scores import CaseScore
from convert.consultation.scoring.discrimination import Rated, discrimination
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.scoring.scorecard import Scorecard, judges_of
from convert.consultation.transcript import Conditions, Ending, Outcome

Scored = tuple[Scorecard, CaseScore]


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


def score(conditions: Conditions, cards: Sequence[Scorecard]) -> Scores:
    by_name = scored_by_name(cards)
    rare = [card for card in cards if card.is_rare]
    outcomes = Counter(card.outcome for card in cards)
    endings = Counter(card.ending for card in cards)
    levels = sorted({card.level for card in cards if card.level is not None})
    # Resumed transcripts may be an earlier patient's.
    patients = {card.conditions.patient_version for card in cards}
    if patients - {conditions.patient_version}:
        conditions = replace(conditions, patient_version=patients.pop() if len(patients) == 1 else None)
    return Scores(
        conditions=conditions,
        consultations=len(cards),
        outcomes={outcome: outcomes[outcome] for outcome in get_args(Outcome)},
        unparsable_replies=sum(card.unparsable_replies for card in cards),
        patient_fallbacks=sum(card.patient_fallbacks for card in cards),
        metrics=_metrics(by_name, cards),
        levels=tuple(_level_scores(level, by_name.get("accuracy", [])) for level in levels),
        endings={ending: endings[ending] for ending in get_args(Ending)},
        rare_metrics=_metrics(scored_by_name(rare), rare),
        judged_by=judges_of(cards),
        by_turn=_turn_scores([each for each in cards if each.accuracy_by_turn and each.answers_by_turn]),
    )


def _metrics(by_name: dict[str, list[Scored]], cards: Sequence[Scorecard]) -> dict[str, Estimate]:
    metrics = {name: mean_of(scored) for name, scored in by_name.items()} | confidence_metrics(cards)
    return {name: estimate for name, estimate in metrics.items() if estimate}


def scored_by_name(cards: Iterable[Scorecard]) -> dict[str, list[Scored]]:
    by_name: dict[str, list[Scored]] = {"accuracy": [], "accuracy_with_unparsable": []}
    for card in cards:
        for name, figure in card.scores.items():
            by_name.setdefault(name, []).append((card, figure))
    return {name: scored for name, scored in by_name.items() if scored}


def mean_of(scored: Sequence[Scored]) -> Estimate | None:
    """Where some scores are open, the interval reaches from below the least mean to above the greatest."""
    if not scored:
        return None
    figures = [figure for _, figure in scored]
    if all(figure.is_empty for figure in figures):
        return Estimate(0.0, None, None, 0)
    cases = [card.case_id for card, _ in scored]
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


def confidence_metrics(cards: Sequence[Scorecard]) -> dict[str, Estimate | None]:
    """Over the answers that are known to be right or wrong."""
    measures: dict[str, dict[str, list[Rated]]] = defaultdict(lambda: defaultdict(list))
    for each in cards:
        for name, value in each.confidences.items() if each.outcome in ("correct", "wrong") else ():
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


def _turn_scores(cards: Sequence[Scorecard]) -> tuple[TurnScores, ...]:
    scores = []
    for turn in range(cards[0].conditions.max_turns + 1 if cards else 0):
        answers = [each.answers_by_turn[turn] for each in cards]
        rated = [
            (rating, answer.outcome)
            for each, answer in zip(cards, answers, strict=True)
            for rating in each.ratings[turn : turn + 1]
            if rating is not None
        ]
        decided = [
            [(rating, float(outcome == "correct"))] for rating, outcome in rated if outcome in ("correct", "wrong")
        ]
        scores.append(
            TurnScores(
                turn,
                mean_of([(each, each.accuracy_by_turn[turn]) for each in cards]),
                estimates.mean([answer.confidence for answer in answers if answer.confidence is not None]),
                _no_share(estimates.mean([rating for rating, _ in rated])),
                _no_share(estimates.bootstrap(estimates.auroc, decided)),
            )
        )
    return tuple(scores)


def _level_scores(level: int, accuracies: Sequence[Scored]) -> LevelScores:
    scored = [(card, figure) for card, figure in accuracies if card.level == level]
    stated = [card.confidence for card, _ in scored if card.confidence is not None]
    return LevelScores(level, mean_of(scored), estimates.mean(stated))
