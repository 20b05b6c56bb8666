"""Every score of every run, and every paired difference, over all shared cases and within each group of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from convert.comparison.groups import Breakdown
from convert.comparison.pairing import Pair, Tested, holm, paired_difference
from convert.comparison.runs import Arm, Trial
from convert.consultation.scoring import estimates
from convert.consultation.scoring.case_scores import CaseScore
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.scoring.gap import GAP_CLOSED, gap_closed
from convert.consultation.scoring.scores import confidence_metrics, mean_of


@dataclass(frozen=True, kw_only=True)
class RunScore:
    setting: str
    by: str | None
    """With `group`, the column and its value; null for all shared cases."""
    group: str | None
    metric: str
    run: str
    estimate: Estimate


@dataclass(frozen=True, kw_only=True)
class RunDifference:
    setting: str
    by: str | None
    group: str | None
    metric: str
    first: str
    second: str
    difference: Estimate
    """Second minus first, over the `n` cases for which both have the score."""
    test: str | None
    p_value: float | None
    """Null where there is no test, or undecided answers could turn the difference either way."""
    adjusted_p_value: float | None = None
    """By Holm's method, over all pairs and groups of this setting, column and metric."""


@dataclass(frozen=True)
class _Subset:
    trial: Trial
    by: str | None
    group: str | None
    ids: Sequence[str]


def results_of(trials: Sequence[Trial], breakdown: Breakdown) -> tuple[list[RunScore], list[RunDifference]]:
    subsets = []
    for trial in trials:
        subsets.append(_Subset(trial, None, None, trial.ids))
        for by in breakdown.columns:
            subsets += [_Subset(trial, by, *group) for group in breakdown.groups(trial, by).items()]
    scores = [score for subset in subsets for score in _scores(subset)]
    return scores, _adjusted([difference for subset in subsets for difference in _differences(subset)])


def gaps_closed(arms: Sequence[Arm], trials: Sequence[Trial]) -> Iterator[RunScore]:
    """For each run that has all three settings, over the cases that its interactive one shares with the others."""
    whole = {(arm.run, arm.conditions.setting): arm for arm in arms}
    for title, arm in ((trial.title, arm) for trial in trials for arm in trial.arms):
        three = (whole.get((arm.run, "initial")), arm, whole.get((arm.run, "full")))
        outcomes = [{key: each.outcome for key, each in one.cards.items()} for one in three if one]
        if arm.conditions.setting == "interactive" and len(outcomes) == 3 and (share := gap_closed(*outcomes)):
            yield RunScore(setting=title, by=None, group=None, metric=GAP_CLOSED, run=arm.name, estimate=share)


def _metrics(trial: Trial) -> list[str]:
    names = dict.fromkeys(name for arm in trial.arms for card in arm.cards.values() for name in card.scores)
    if not any(each.outcome == "unparsable" for arm in trial.arms for each in arm.cards.values()):
        names.pop("accuracy_with_unparsable", None)
    return sorted(names, key=lambda name: (name != "accuracy", not name.startswith("accuracy")))


def _scores(subset: _Subset) -> Iterator[RunScore]:
    metrics = _metrics(subset.trial)
    for arm in subset.trial.arms:
        cards = [arm.cards[key] for key in subset.ids]
        found = {
            name: mean_of([(card, card.scores[name]) for card in cards if name in card.scores]) for name in metrics
        }
        # These take long, and mean little in a small group.
        if subset.by is None:
            found |= confidence_metrics(cards)
        for name, estimate in found.items():
            if estimate and estimate.n:
                place = subset.trial.title
                yield RunScore(
                    setting=place, by=subset.by, group=subset.group, metric=name, run=arm.name, estimate=estimate
                )


def _differences(subset: _Subset) -> Iterator[RunDifference]:
    metrics = _metrics(subset.trial)
    for first, second in combinations(subset.trial.arms, 2):
        pairs = ((name, list(_pairs(first, second, name, subset.ids))) for name in metrics)
        tested = {
            name: paired_difference(found)
            for name, found in pairs
            if not all(pair.first.is_empty for pair in found) and not all(pair.second.is_empty for pair in found)
        }
        if subset.by is None:
            tested |= _auroc_differences(first, second)
        for name, (difference, test, p_value) in tested.items():
            yield RunDifference(
                setting=subset.trial.title,
                by=subset.by,
                group=subset.group,
                metric=name,
                first=first.name,
                second=second.name,
                difference=difference,
                test=test or None,
                p_value=p_value,
            )


def _pairs(first: Arm, second: Arm, metric: str, ids: Sequence[str]) -> Iterator[Pair]:
    for key in ids:
        before, after = first.cards[key], second.cards[key]
        if metric not in before.scores or metric not in after.scores:
            continue
        one, other = before.scores[metric], after.scores[metric]
        if one.is_verdict and one.at_most and other.at_most and before.answers_hash == after.answers_hash:
            # Right or wrong, the same answer to the same case is the same for both.
            one = other = CaseScore(0.0, is_verdict=True)
        yield Pair(before.case_id, one, other)


def _auroc_differences(first: Arm, second: Arm) -> dict[str, Tested]:
    """For each measure of confidence, with an interval from drawing the same cases for both."""
    rows: dict[str, dict[str, list[tuple[float, ...]]]] = defaultdict(lambda: defaultdict(list))
    for key, one in first.cards.items():
        other = second.cards[key]
        if {one.outcome, other.outcome} <= {"correct", "wrong"}:
            before, after = one.confidences, other.confidences
            for name in filter(after.__contains__, before):
                row = (before[name], one.outcome == "correct", after[name], other.outcome == "correct")
                rows[name][one.case_id].append(row)
    found = {name: estimates.bootstrap(_auroc_gain, list(cases.values())) for name, cases in rows.items()}
    return {f"{name}_auroc": Tested(replace(gain, is_share=False), "", None) for name, gain in found.items() if gain}


def _auroc_gain(*columns: estimates.Column) -> float | None:
    before, after = estimates.auroc(*columns[:2]), estimates.auroc(*columns[2:])
    return None if before is None or after is None else after - before


def _adjusted(differences: Sequence[RunDifference]) -> list[RunDifference]:
    families = defaultdict(list)
    for place, each in enumerate(differences):
        families[each.setting, each.by, each.metric].append(place)
    adjusted: dict[int, float | None] = {}
    for places in families.values():
        adjusted.update(zip(places, holm([differences[place].p_value for place in places]), strict=True))
    return [replace(each, adjusted_p_value=adjusted[place]) for place, each in enumerate(differences)]
