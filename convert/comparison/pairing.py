"""The difference between two runs on the same cases, with its interval and a test."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import stats

from convert.consultation.scoring import estimates
from convert.consultation.scoring.case_scores import CaseScore
from convert.consultation.scoring.estimates import Estimate

MCNEMAR = "exact McNemar"
PAIRED_T = "paired t"


class Pair(NamedTuple):
    case_id: str
    first: CaseScore
    second: CaseScore


class Tested(NamedTuple):
    difference: Estimate
    test: str
    p_value: float | None


def paired_difference(pairs: Sequence[Pair]) -> Tested:
    """Second minus first. With open scores it has bounds, and is tested at the bound that is nearer to zero."""
    least = _test(pairs, [pair.first.most for pair in pairs], [pair.second.value for pair in pairs])
    if all(pair.first.at_most is None and pair.second.at_most is None for pair in pairs):
        return least
    most = _test(pairs, [pair.first.value for pair in pairs], [pair.second.most for pair in pairs])
    difference = replace(least.difference, at_most=most.difference.value, high=most.difference.high)
    if difference.low is None or difference.high is None:
        difference = replace(difference, low=None, high=None)
    p_value = least.p_value if least.difference.value > 0 else most.p_value if most.difference.value < 0 else None
    return Tested(difference, least.test, p_value)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Each adjusted for there being several. A test without a result still counts as one."""
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p_value, place) in enumerate(sorted((p, place) for place, p in enumerate(p_values) if p is not None)):
        adjusted[place] = highest = max(highest, min(1.0, p_value * (len(p_values) - rank)))
    return adjusted


def _test(pairs: Sequence[Pair], first: Sequence[float], second: Sequence[float]) -> Tested:
    by_case = defaultdict(list)
    for pair, before, after in zip(pairs, first, second, strict=True):
        by_case[pair.case_id].append(after - before)
    if pairs[0].first.is_verdict and len(by_case) == len(pairs):
        return _mcnemar(list(map(bool, first)), list(map(bool, second)))
    # The levels of one case are not independent, so each case counts once.
    return _paired_t([fmean(differences) for differences in by_case.values()], pairs[0].first.is_share)


def _mcnemar(first: Sequence[bool], second: Sequence[bool]) -> Tested:
    """With Newcombe's score interval for paired shares (1998, method 10), which holds for few cases too."""
    both, lost, gained, neither = (
        list(zip(first, second, strict=True)).count(cell)
        for cell in ((True, True), (True, False), (False, True), (False, False))
    )
    n = len(first)
    margins = math.sqrt((both + lost) * (gained + neither) * (both + gained) * (lost + neither))
    agreement = both * neither - lost * gained
    correlation = (max(agreement - n / 2, 0) if agreement > 0 else agreement) / margins if margins else 0

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(0.0, one**2 - 2 * correlation * one * other + other**2))

    (first_down, first_up), (second_down, second_up) = _reach(both + lost, n), _reach(both + gained, n)
    value = (gained - lost) / n
    difference = Estimate(value, value - combined(second_down, first_up), value + combined(second_up, first_down), n)
    return Tested(difference, MCNEMAR, float(stats.binomtest(gained, gained + lost).pvalue) if gained + lost else 1.0)


def _reach(successes: int, n: int) -> tuple[float, float]:
    """How far Wilson's interval goes below and above the share."""
    low, high = estimates.wilson(successes, n)
    return successes / n - low, high - successes / n


def _paired_t(differences: Sequence[float], is_share: bool) -> Tested:
    value = fmean(differences)
    # Differences that are all alike have no spread to judge them by.
    if np.ptp(differences) < 1e-12:
        p_value = 1.0 if abs(value) < 1e-12 else None
        return Tested(Estimate(value, None, None, len(differences), is_share), PAIRED_T, p_value)
    result = stats.ttest_1samp(differences, 0)
    low, high = map(float, result.confidence_interval())
    return Tested(Estimate(value, low, high, len(differences), is_share), PAIRED_T, float(result.pvalue))
