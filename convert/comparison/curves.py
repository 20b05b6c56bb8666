"""The points of each figure, apart from how they are drawn."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Generic, TypeVar

from convert.comparison.results import RunScore
from convert.comparison.runs import Arm, Trial
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.scoring.scores import Scored, mean_of

# A position on an axis: a number, or a category's name.
Place = TypeVar("Place", float, str)
_CONFIDENCE_BINS = 5


@dataclass(frozen=True)
class Panel(Generic[Place]):
    title: str
    # By run.
    series: Mapping[str, Mapping[Place, Estimate]]


def by_setting(trials: Sequence[Trial]) -> list[Panel[str]]:
    """A gradient has its own figure."""
    series: dict[str, dict[str, Estimate]] = defaultdict(dict)
    for arm in (arm for trial in trials for arm in trial.arms if arm.conditions.setting != "gradient"):
        if estimate := mean_of(_accuracies(arm)):
            series[arm.run][arm.conditions.setting] = estimate
    return [Panel("", series)] if series else []


def by_group(scores: Sequence[RunScore], column: str) -> list[Panel[str]]:
    panels: dict[str, dict[str, dict[str, Estimate]]] = defaultdict(lambda: defaultdict(dict))
    for each in scores:
        if (each.by, each.metric) == (column, "accuracy"):
            panels[each.setting][each.run][str(each.group)] = each.estimate
    return [Panel(title, series) for title, series in panels.items()]


def by_turn(trials: Sequence[Trial]) -> list[Panel[float]]:
    def points(arm: Arm) -> dict[float, Estimate | None]:
        turns = defaultdict(list)
        for card in arm.cards.values() if arm.conditions.max_turns > 1 else ():
            for turn, verdict in enumerate(card.accuracy_by_turn):
                turns[turn].append((card, verdict))
        return {turn: mean_of(scored) for turn, scored in turns.items()}

    return list(_panels(trials, points))


def by_level(trials: Sequence[Trial]) -> list[Panel[float]]:
    def points(arm: Arm) -> dict[float, Estimate | None]:
        scored = _accuracies(arm)
        levels = sorted({card.level for card, _ in scored if card.level is not None})
        return {level: mean_of([each for each in scored if each[0].level == level]) for level in levels}

    return list(_panels(trials, points))


def calibration(trials: Sequence[Trial]) -> list[Panel[float]]:
    """For each measure of confidence that is a probability: accuracy in each bin, at its mean in per cent."""
    values = defaultdict(list)
    for card in (each for trial in trials for arm in trial.arms for each in arm.cards.values()):
        for name, value in card.confidences.items():
            values[name].append(value)
    names = [name for name, found in values.items() if min(found) >= 0 and max(found) <= 1]
    return [
        Panel(panel.title if len(names) == 1 else f"{panel.title}, {name}", panel.series)
        for name in names
        for panel in _panels(trials, _binned(name))
    ]


def _binned(measure: str) -> Callable[[Arm], dict[float, Estimate | None]]:
    def points(arm: Arm) -> dict[float, Estimate | None]:
        measured = ((scored[0].confidences.get(measure), scored) for scored in _accuracies(arm))
        rated = [(value, scored) for value, scored in measured if value is not None]
        ordered = sorted(value for value, _ in rated)
        bins = defaultdict(list)
        for value, scored in rated:
            # By rank, so that no bin is nearly empty and equal values stay together.
            middle = (bisect_left(ordered, value) + bisect_right(ordered, value)) / 2
            bins[int(_CONFIDENCE_BINS * middle / len(ordered))].append((value, scored))
        return {
            100 * fmean(value for value, _ in bins[place]): mean_of([scored for _, scored in bins[place]])
            for place in sorted(bins)
        }

    return points


def _accuracies(arm: Arm) -> list[Scored]:
    return [(card, card.scores["accuracy"]) for card in arm.cards.values() if "accuracy" in card.scores]


def _panels(trials: Sequence[Trial], points: Callable[[Arm], dict[float, Estimate | None]]) -> Iterator[Panel[float]]:
    for trial in trials:
        found = {arm.name: {x: estimate for x, estimate in points(arm).items() if estimate} for arm in trial.arms}
        if series := {name: each for name, each in found.items() if each}:
            yield Panel(trial.title, series)
