from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from convert.consultation.scoring import estimates
from convert.consultation.scoring.dialogue_metrics import dialogue_metrics
from convert.consultation.scoring.discrimination import discrimination
from convert.consultation.transcript import Turn


def turn(state, patient=""):
    return Turn(number=1, doctor="Well?", patient=patient, state=state, fact_ids=())


def test_wilson_interval():
    share = estimates.proportion([True] * 8 + [False] * 2)
    assert (share.value, round(share.low, 3), round(share.high, 3), share.n) == (0.8, 0.490, 0.943, 10)
    assert estimates.proportion([]) is None


def test_auroc_counts_a_tie_as_half():
    assert estimates.auroc(np.array([0.9, 0.5, 0.5, 0.1]), np.array([1.0, 1, 0, 0])) == 0.875
    assert estimates.auroc(np.array([0.9, 0.5]), np.array([1.0, 1])) is None


def across_levels(correlation):
    def statistic(confidence, correct, level):
        means = [[values[level == each].mean() for each in np.unique(level)] for values in (confidence, correct)]
        means = np.round(means, 12)
        return correlation(*means).statistic if np.ptp(means, axis=1).all() else None

    return statistic


@pytest.mark.parametrize(
    ("name", "statistic"),
    [
        ("auroc", lambda confidence, correct, _: estimates.auroc(confidence, correct)),
        ("pearson", lambda confidence, correct, _: stats.pearsonr(confidence, correct).statistic),
        ("spearman", lambda confidence, correct, _: stats.spearmanr(confidence, correct).statistic),
        ("level_pearson", across_levels(stats.pearsonr)),
        ("level_spearman", across_levels(stats.spearmanr)),
    ],
)
def test_many_draws_at_once_give_what_scipy_does_one_at_a_time(name, statistic):
    random = np.random.default_rng(1)
    # Only the first case has the top level, so that some draws lack it.
    levels = [(1, 40, 80, 100), *[(1, 40, 80)] * 11]
    cases = [[(random.integers(5) / 4, random.integers(2), level) for level in its] for its in levels]
    assert astuple(discrimination(cases)[name]) == pytest.approx(astuple(estimates.bootstrap(statistic, cases)))


def test_a_measure_that_only_follows_the_level_is_no_better_than_chance_within_one():
    levels, marks = [1] * 4 + [100] * 4, [1, 0, 0, 0, 1, 1, 1, 0]
    control, other = (
        discrimination([[row] for row in zip(values, marks, levels, strict=True)])
        for values in (levels, [2, 1, 1, 1, 3, 3, 5, 4])
    )
    assert (control["auroc"].value, control["auroc_within_levels"].value) == (0.75, 0.5)
    assert (other["auroc_within_levels"].value, other["auroc_at_100"].value) == pytest.approx((4 / 6, 1 / 3))
    assert other["auroc_at_100"].n == 4


def test_a_confidence_that_never_changes_has_no_correlation():
    assert discrimination([[(0.7, number % 2, 0)] for number in range(9)]).keys() == {"mean", "auroc"}


def test_the_bootstrap_draws_whole_cases():
    values = [float(number % 2) for number in range(100)]
    alone = estimates.mean(values)
    repeated = estimates.bootstrap(np.mean, [[(value,)] * 6 for value in values])
    assert (alone.low, alone.high) == pytest.approx((0.4, 0.6), abs=0.02)
    assert (repeated.low, repeated.high) == pytest.approx((alone.low, alone.high))
    assert estimates.mean([3.0]).low is None


def test_dialogue_metrics():
    turns = [turn("effective_inquiry", "Coughing."), turn("ineffective_inquiry", "No rash."), turn("ambiguous_inquiry")]
    metrics = dialogue_metrics("Fever, cough, rash, pain.", "Fever.", turns)
    assert metrics["coverage"] == 0.5
    assert (metrics["inquiry_accuracy"], metrics["inquiry_specificity"]) == (1 / 3, 2 / 3)
    assert (metrics["advice_accuracy"], metrics["advice_specificity"]) == (0, 0)
