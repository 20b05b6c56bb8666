"""Means, correlations and the AUROC, each with a 95% confidence interval."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

Column = NDArray[np.float64]
Statistic = Callable[..., float | None]

_Z = NormalDist().inv_cdf(0.975)
_RESAMPLES = 1000
_BATCH = 100


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None
    """With `high`, the 95% confidence interval; null where there are too few cases for one."""
    high: float | None
    n: int
    """The number of consultations that it rests on."""
    is_share: Annotated[bool, Field(exclude=True)] = True
    """Whether it reads as a percentage, unlike a count or a correlation. The JSON leaves this out."""
    at_most: float | None = None
    """Set where answers are undecided: `value` then counts them all as wrong, and this counts them all as right."""


def proportion(successes: Sequence[bool]) -> Estimate | None:
    """With Wilson's interval, which holds for few cases and for shares near 0 or 1."""
    n = len(successes)
    if not n:
        return None
    return Estimate(sum(successes) / n, *wilson(sum(successes), n), n)


def wilson(successes: int, n: int) -> tuple[float, float]:
    share = successes / n
    centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    margin = _Z * math.sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    return max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))


def mean(values: Sequence[float]) -> Estimate | None:
    return mean_over_cases([[value] for value in values])


def mean_over_cases(cases: Sequence[Sequence[float]]) -> Estimate | None:
    """As `bootstrap` gives it for `average`, but many draws at a time."""
    if not cases:
        return None
    sums, sizes = np.array(list(map(math.fsum, cases))), np.array(list(map(len, cases)))
    value, n = math.fsum(sums) / int(sizes.sum()), int(sizes.sum())
    if len(cases) == 1:
        return Estimate(value, None, None, n)
    random = np.random.default_rng(0)
    batches = (random.integers(len(cases), size=(_BATCH, len(cases))) for _ in range(_RESAMPLES // _BATCH))
    means = np.concatenate([sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1) for drawn in batches])
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(value, float(low), float(high), n)


def bootstrap(
    statistic: Statistic, cases: Sequence[Sequence[tuple[float, ...]]], *, least_defined: float = 0.5
) -> Estimate | None:
    """A seeded percentile bootstrap. It draws whole cases, as the levels of one case are not independent.

    There is an interval only if the statistic has a value in at least `least_defined` of the draws.
    """
    rows = np.array([row for case in cases for row in case], dtype=np.float64)
    value = statistic(*rows.T) if len(rows) else None
    if value is None:
        return None
    sizes = [len(case) for case in cases]
    random = np.random.default_rng(0)
    resampled = []
    for _ in range(_RESAMPLES if len(cases) > 1 else 0):
        draws = np.bincount(random.integers(len(cases), size=len(cases)), minlength=len(cases))
        if (again := statistic(*np.repeat(rows, np.repeat(draws, sizes), axis=0).T)) is not None:
            resampled.append(again)
    if len(resampled) < _RESAMPLES * least_defined:
        return Estimate(value, None, None, len(rows))
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(value, float(low), float(high), len(rows))


def average(values: Column) -> float:
    return float(values.mean())


def auroc(confidence: Column, correct: Column) -> float | None:
    """The chance that a right answer is given more confidently than a wrong one; a tie counts half."""
    right = int(correct.sum())
    wrong = len(correct) - right
    if not right or not wrong:
        return None
    return float((_ranks(confidence)[correct == 1].sum() - right * (right + 1) / 2) / (right * wrong))


def auroc_within_levels(confidence: Column, correct: Column, level: Column) -> float | None:
    """Over only the pairs of a right and a wrong answer at one level, so that the level itself scores 0.5."""
    wins = pairs = 0.0
    for each in np.unique(level):
        right = correct[level == each]
        if (area := auroc(confidence[level == each], right)) is not None:
            count = float(right.sum() * (len(right) - right.sum()))
            wins, pairs = wins + area * count, pairs + count
    return wins / pairs if pairs else None


def pearson(first: Column, second: Column) -> float | None:
    is_flat = np.ptp(first) < 1e-12 or np.ptp(second) < 1e-12
    return None if is_flat else float(np.corrcoef(first, second)[0, 1])


def spearman(first: Column, second: Column) -> float | None:
    return pearson(_ranks(first.round(12)), _ranks(second.round(12)))


def across_levels(correlation: Statistic) -> Statistic:
    """That correlation between each level's mean confidence and its accuracy."""

    def statistic(confidence: Column, correct: Column, level: Column) -> float | None:
        _, index, counts = np.unique(level, return_inverse=True, return_counts=True)
        return correlation(np.bincount(index, confidence) / counts, np.bincount(index, correct) / counts)

    return statistic


def _ranks(values: Column) -> Column:
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[index], dtype=np.float64)
