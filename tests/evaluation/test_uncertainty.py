from itertools import product

import numpy as np
import pytest
from scipy import stats

from tagger.evaluation.uncertainty import accuracy_interval, paired_p_value


def test_sentences_of_one_token_give_wilsons_interval():
    right = np.array([1] * 900 + [0] * 100)
    wilson = stats.binomtest(900, 1000).proportion_ci(method="wilson")
    assert accuracy_interval(right, np.ones(1000, int)) == pytest.approx(wilson, abs=1e-4)


def test_tokens_that_fail_together_count_as_one():
    right, tokens = np.array([1] * 90 + [0] * 10), np.ones(100, int)
    whole = accuracy_interval(20 * right, 20 * tokens)
    assert whole == pytest.approx(accuracy_interval(right, tokens))


def test_the_interval_covers_the_truth_95_times_in_100_when_errors_cluster():
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(1000):
        tokens = rng.integers(3, 40, size=150)
        low, high = accuracy_interval(rng.binomial(tokens, rng.beta(3.6, 0.4, size=150)), tokens)
        covered.append(low <= 0.9 <= high)
    assert 0.93 <= np.mean(covered) <= 0.97


def test_a_perfect_score_and_a_single_sentence_leave_room_for_doubt():
    low, high = accuracy_interval(np.array([5] * 10), np.array([5] * 10))
    assert 0.85 < low < 0.95
    assert high == 1
    assert accuracy_interval(np.array([4]), np.array([5])) == (0, 1)


@pytest.mark.parametrize("seed", range(20))
def test_the_p_value_equals_enumeration_of_all_swaps(seed):
    rng = np.random.default_rng(seed)
    gains = rng.integers(-2, 5, size=rng.integers(1, 11))
    sums = np.array(list(product([-1, 1], repeat=len(gains)))) @ gains
    assert paired_p_value(gains) == pytest.approx(np.mean(abs(sums) >= abs(gains.sum())))


def test_gains_of_one_token_give_the_sign_test():
    gains = np.array([1] * 5150 + [-1] * 4850 + [0] * 3000)
    assert paired_p_value(gains) == pytest.approx(stats.binomtest(5150, 10000).pvalue)


def test_no_difference_and_one_lucky_sentence_are_no_evidence():
    assert paired_p_value(np.zeros(5, int)) == 1
    assert paired_p_value(np.array([0, 0, 40])) == pytest.approx(1)
