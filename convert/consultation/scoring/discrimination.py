"""How well a measure of confidence tells right answers from wrong ones, with intervals.

A run may have many measures, each with a dozen statistics, so all of a measure's share one bootstrap and are computed
for many draws at once. In `weights`, a row is a draw, and holds how often it has each answer. NaN is undefined.
"""

from collections.abc import Sequence

import numpy as np

from convert.consultation.scoring.estimates import Column, Estimate, case_draws, with_interval

# A confidence, whether the answer was right, and its level of information.
Rated = tuple[float, float, float]

_FLAT = 1e-12


def discrimination(cases: Sequence[Sequence[Rated]]) -> dict[str, Estimate]:
    """The `mean`, `auroc`, `pearson` and `spearman`, and with several levels those across and within them."""
    confidence, correct, level = np.array([row for case in cases for row in case], dtype=np.float64).T
    owners = np.repeat(np.arange(len(cases)), [len(case) for case in cases])
    counts = (np.array([np.bincount(draw, minlength=len(cases)) for draw in batch]) for batch in case_draws(len(cases)))
    with np.errstate(invalid="ignore", divide="ignore"):
        whole = _statistics(confidence, correct, level, np.ones((1, len(owners))))
        drawn = [_statistics(confidence, correct, level, batch[:, owners].astype(np.float64)) for batch in counts]
    sizes = {f"auroc_at_{each:g}": int((level == each).sum()) for each in np.unique(level)}
    estimates = {}
    for name, (value,) in whole.items():
        if not np.isnan(value):
            again = [float(each) for batch in drawn for each in batch[name] if not np.isnan(each)]
            estimates[name] = with_interval(float(value), again, sizes.get(name, len(owners)))
    return estimates


def _statistics(confidence: Column, correct: Column, level: Column, weights: Column) -> dict[str, Column]:
    wins, pairs = _wins(confidence, correct, weights)
    found = {
        "mean": (weights * confidence).sum(axis=1) / weights.sum(axis=1),
        "auroc": wins / pairs,
        "pearson": _pearson(confidence, correct, weights),
        "spearman": _pearson(_ranks(confidence.round(12), weights), correct, weights),
    }
    levels = {each: level == each for each in np.unique(level)}
    if len(levels) < 2:
        return found
    sizes, sums, rights = (
        np.stack([(weights * values)[:, at].sum(axis=1) for at in levels.values()], axis=1)
        for values in (1, confidence, correct)
    )
    means, accuracies = (total / np.maximum(sizes, 1) for total in (sums, rights))
    is_drawn = (sizes > 0).astype(np.float64)
    within = {each: _wins(confidence[at], correct[at], weights[:, at]) for each, at in levels.items()}
    wins, pairs = np.sum(list(within.values()), axis=0)
    return found | {
        "level_pearson": _pearson(means, accuracies, is_drawn),
        "level_spearman": _pearson(_level_ranks(means, is_drawn), _level_ranks(accuracies, is_drawn), is_drawn),
        "auroc_within_levels": wins / pairs,
        **{f"auroc_at_{each:g}": its_wins / its_pairs for each, (its_wins, its_pairs) in within.items()},
    }


def _wins(confidence: Column, correct: Column, weights: Column) -> tuple[Column, Column]:
    """Of the pairs of a right and a wrong answer, those in which the right one is surer, and all. A tie is half."""
    right, wrong = weights * correct, weights * (1 - correct)
    return (right * _ranks(confidence, wrong)).sum(axis=1), right.sum(axis=1) * wrong.sum(axis=1)


def _ranks(values: Column, weights: Column) -> Column:
    """For each value, the weight of those below it and half that of those equal to it."""
    order = np.argsort(values)
    below = np.pad(np.cumsum(weights[:, order], axis=1), ((0, 0), (1, 0)))
    first, last = np.searchsorted(values[order], values, "left"), np.searchsorted(values[order], values, "right")
    return np.asarray((below[:, first] + below[:, last]) / 2, dtype=np.float64)


def _level_ranks(values: Column, weights: Column) -> Column:
    """As `_ranks`, for a few values that differ from draw to draw."""
    rounded = values.round(12)
    beats = (np.sign(rounded[:, :, None] - rounded[:, None, :]) + 1) / 2
    return np.asarray((beats * weights[:, None, :]).sum(axis=2), dtype=np.float64)


def _pearson(first: Column, second: Column, weights: Column) -> Column:
    shares = weights / weights.sum(axis=1, keepdims=True)
    one, other = (values - (shares * values).sum(axis=1, keepdims=True) for values in (first, second))
    spread, other_spread = (np.sqrt((shares * values**2).sum(axis=1)) for values in (one, other))
    correlation = np.clip((shares * one * other).sum(axis=1) / (spread * other_spread), -1, 1)
    return np.where((spread < _FLAT) | (other_spread < _FLAT), np.nan, correlation)
