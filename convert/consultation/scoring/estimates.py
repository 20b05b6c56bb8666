"""Shares, means and any other statistic, each with a 95% confidence interval."""

import math
from collections.abc import Callable, Iterator, Sequence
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
# Each draw of a batch is as long as the run, so this bounds the memory. The draws don't depend on it.
_BATCH = 20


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
    """As `bootstrap` would give it, but many draws at a time."""
    if not cases:
        return None
    sums, sizes = np.array(list(map(math.fsum, cases))), np.array(list(map(len, cases)))
    value, n = math.fsum(sums) / int(sizes.sum()), int(sizes.sum())
    means = (sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1) for drawn in case_draws(len(cases)))
    return with_interval(value, [each for batch in means for each in batch.tolist()], n)


def case_draws(count: int) -> Iterator[NDArray[np.int64]]:
    """The bootstrap's seeded draws of so many cases, in batches with a row for each draw. One case gives none."""
    random = np.random.default_rng(0)
    for _ in range(_RESAMPLES // _BATCH if count > 1 else 0):
        yield random.integers(count, size=(_BATCH, count))


def with_interval(value: float, resampled: Sequence[float], n: int, least_defined: float = 0.5) -> Estimate:
    """There is an interval only if the statistic had a value in at least `least_defined` of the draws."""
    if len(resampled) < _RESAMPLES * least_defined:
        return Estimate(value, None, None, n)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(value, float(low), float(high), n)


def bootstrap(
    statistic: Statistic, cases: Sequence[Sequence[tuple[float, ...]]], *, least_defined: float = 0.5
) -> Estimate | None:
    """A seeded percentile bootstrap. It draws whole cases, as the levels of one case are not independent."""
    rows = np.array([row for case in cases for row in case], dtype=np.float64)
    value = statistic(*rows.T) if len(rows) else None
    if value is None:
        return None
    sizes = [len(case) for case in cases]
    resampled = []
    for drawn in (drawn for batch in case_draws(len(cases)) for drawn in batch):
        times = np.repeat(np.bincount(drawn, minlength=len(cases)), sizes)
        if (again := statistic(*np.repeat(rows, times, axis=0).T)) is not None:
            resampled.append(again)
    return with_interval(value, resampled, len(rows), least_defined)


def auroc(confidence: Column, correct: Column) -> float | None:
    """The chance that a right answer is given more confidently than a wrong one; a tie counts half."""
    right = int(correct.sum())
    wrong = len(correct) - right
    if not right or not wrong:
        return None
    return float((_ranks(confidence)[correct == 1].sum() - right * (right + 1) / 2) / (right * wrong))


def _ranks(values: Column) -> Column:
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[index], dtype=np.float64)
