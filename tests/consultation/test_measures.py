import numpy as np
import pytest

from convert.consultation.scoring import estimates
from convert.consultation.scoring.dialogue_metrics import dialogue_metrics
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


def test_correlations():
    rising, squares = np.array([1.0, 2, 3, 4]), np.array([1.0, 4, 9, 16])
    assert estimates.pearson(rising, squares) == pytest.approx(0.98437, abs=1e-5)
    assert estimates.spearman(rising, squares) == pytest.approx(1)
    assert estimates.pearson(rising, np.ones(4)) is None


def test_the_bootstrap_draws_whole_cases():
    values = [float(number % 2) for number in range(100)]
    alone = estimates.mean(values)
    repeated = estimates.bootstrap(estimates.average, [[(value,)] * 6 for value in values])
    assert (alone.low, alone.high) == pytest.approx((0.4, 0.6), abs=0.02)
    assert (repeated.low, repeated.high) == pytest.approx((alone.low, alone.high))
    assert estimates.mean([3.0]).low is None


def test_dialogue_metrics():
    turns = [turn("effective_inquiry", "Coughing."), turn("ineffective_inquiry", "No rash."), turn("ambiguous_inquiry")]
    metrics = dialogue_metrics("Fever, cough, rash, pain.", "Fever.", turns)
    assert metrics["coverage"] == 0.5
    assert (metrics["inquiry_accuracy"], metrics["inquiry_specificity"]) == (1 / 3, 2 / 3)
    assert (metrics["advice_accuracy"], metrics["advice_specificity"]) == (0, 0)
