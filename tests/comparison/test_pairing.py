import random

import pytest

from convert.comparison.pairing import Pair, holm, paired_difference
from convert.consultation.scoring.case_scores import CaseScore

RIGHT, WRONG, OPEN = (CaseScore(*ends, is_verdict=True) for ends in ((1.0,), (0.0,), (0.0, 1.0)))


def pairs_of(*cells):
    pairs = [(first, second) for count, first, second in cells for _ in range(count)]
    return [Pair(str(number), *pair) for number, pair in enumerate(pairs)]


def test_mcnemars_test_counts_only_the_cases_that_differ():
    tested = paired_difference(pairs_of((30, RIGHT, RIGHT), (8, WRONG, RIGHT), (2, RIGHT, WRONG), (10, WRONG, WRONG)))
    # Twice the chance of 2 or fewer heads in 10 tosses.
    assert (tested.difference.value, tested.p_value) == pytest.approx((6 / 50, 2 * (1 + 10 + 45) / 1024))


def test_runs_that_agree_on_a_few_cases_are_not_shown_as_certainly_equal():
    difference, _, p_value = paired_difference(pairs_of((5, RIGHT, RIGHT)))
    assert (difference.value, p_value) == (0, 1)
    assert difference.low < -0.4 and difference.high > 0.4


def test_the_interval_covers_the_true_difference_95_times_in_100():
    draw = random.Random(0)
    cells = [(RIGHT, RIGHT), (WRONG, RIGHT), (RIGHT, WRONG), (WRONG, WRONG)]
    samples = (draw.choices(cells, [0.45, 0.2, 0.1, 0.25], k=40) for _ in range(400))
    found = [paired_difference(pairs_of(*((1, *cell) for cell in sample))).difference for sample in samples]
    assert 0.92 <= sum(each.low <= 0.1 <= each.high for each in found) / len(found) <= 0.98


def test_other_scores_get_a_paired_t_test():
    tested = paired_difference([Pair(str(n), CaseScore(10.0 * n), CaseScore(11.0 * n)) for n in (1, 2, 3)])
    # Differences of 1, 2 and 3; with 2 degrees of freedom, t at 97.5% is 4.303.
    assert (tested.difference.value, tested.difference.high) == pytest.approx((2, 2 + 4.303 / 3**0.5), abs=1e-3)
    assert tested.p_value == pytest.approx(0.0742, abs=1e-4)


def test_the_levels_of_one_case_count_once():
    verdicts = pairs_of((4, WRONG, RIGHT), (1, RIGHT, WRONG), (3, RIGHT, RIGHT))
    once = [Pair(pair.case_id, CaseScore(pair.first.value), CaseScore(pair.second.value)) for pair in verdicts]
    assert paired_difference(verdicts * 6) == paired_difference(once)


@pytest.mark.parametrize(("undecided", "bounds", "p_value"), [(2, (6, 8), 2 * 56 / 1024), (9, (-1, 8), None)])
def test_undecided_answers_are_tested_at_their_least_favourable(undecided, bounds, p_value):
    tested = paired_difference(pairs_of((8, WRONG, RIGHT), (undecided, OPEN, WRONG)))
    n = 8 + undecided
    assert (tested.difference.value * n, tested.difference.at_most * n) == pytest.approx(bounds)
    assert tested.p_value == pytest.approx(p_value)


def test_holm():
    assert holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.09, None, 0.04, 0.09])
