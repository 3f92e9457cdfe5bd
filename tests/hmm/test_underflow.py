import math

import numpy as np
import pytest

from tagger import HMM
from tests.hmm.cases import XY, arrays, assert_close, assert_logs_close, random_model, textbook

# Nothing moves between the states. B is ever less likely while x goes on, but only B can emit z.
RIVALS = HMM([0.5, 0.5], np.eye(2), [[0.9, 0.1, 0], [0.1, 0.8, 0.1]], "AB", "xyz")


def test_two_thousand_steps_of_ties():
    hmm = HMM([0.5] * 2, [[0.5] * 2] * 2, [[0.5] * 2] * 2)
    observed = [0, 1] * 1000
    assert hmm.log_likelihood(observed) == pytest.approx(-1386.294, abs=1e-3)
    assert hmm.viterbi(observed) == ([0] * 2000, pytest.approx(-2772.589, abs=1e-3))
    assert len({tuple(path) for path, _ in hmm.n_best(observed, 20)}) == 20


@pytest.mark.parametrize("stretch", [10, 250, 260, 270, 322, 335, 345, 4095, 4096, 10_000])
def test_a_state_comes_back_from_below_the_smallest_float(stretch):
    observed = "x" * stretch + "z"
    expected = math.log(0.5) + (stretch + 1) * math.log(0.1)
    assert_logs_close(RIVALS.log_likelihood(observed), expected)
    assert_logs_close(RIVALS.log_likelihood(observed[::-1], using="backward"), expected)
    assert RIVALS.viterbi(observed) == (["B"] * len(observed), pytest.approx(expected))
    assert_close(RIVALS.predict_states(observed), [0, 1])
    assert_close(RIVALS.filter(observed)[-1], [0, 1])
    for sequence in (observed, observed[::-1]):
        assert_close(RIVALS.posteriors(sequence), [[0, 1]] * len(observed))
        assert_close(RIVALS.pair_posteriors(sequence), [[[0, 0], [0, 1]]] * stretch)
        counts = RIVALS.expected_counts(["z", sequence, "zz"])
        assert_close(counts.transitions, [[0, 0], [0, stretch + 1]])
        assert_close(counts.emissions, [[0, 0, 0], [stretch, 0, 4]])


def test_an_online_belief_comes_back_too():
    belief = RIVALS.belief()
    for symbol in "x" * 500:
        belief = belief.observe(symbol).advance(6)
    assert belief.probabilities.tolist() == [1, 0]
    assert belief.observe("z").probabilities.tolist() == [0, 1]


def test_a_lost_share_counts_even_if_the_other_state_stays_possible():
    hmm = HMM([0.5, 0.5], np.eye(2), [[0.9, 0.1], [0.1, 0.9]], symbols="xy")
    observed = "x" * 1000 + "y" * 1000
    assert_logs_close(hmm.log_likelihood(observed), 1000 * math.log(0.09))
    assert_close(hmm.posteriors(observed), np.full((2000, 2), 0.5), rtol=1e-9)


@pytest.mark.parametrize("tiny", [1e-100, 1e-200, 1e-300, 5e-324])
def test_the_only_path_is_made_of_tiny_parameters(tiny):
    hmm = HMM([1, tiny], [[1, 0], [1, tiny]], [[1, 0], [1, tiny]])
    assert_logs_close(hmm.log_likelihood([1] * 5), 10 * math.log(tiny))
    fit = hmm.baum_welch([[1] * 5], iterations=1)
    assert fit.model == HMM([0, 1], np.eye(2), np.eye(2))


def test_a_state_that_nothing_reaches_has_no_posterior_however_well_it_fits():
    hmm = HMM([1, 0], np.eye(2), [[1e-9, 1 - 1e-9], [1, 0]])
    assert hmm.posteriors([0] * 500).tolist() == [[1, 0]] * 500
    assert hmm.baum_welch([[0] * 500], iterations=2).model == HMM([1, 0], np.eye(2), [[1, 0]] * 2)


def test_a_million_steps():
    hmm = textbook("boxes")
    observed = hmm.sample(1_000_000, seed=0).observed
    assert_close(hmm.log_likelihood(observed), hmm.log_likelihood(observed, using="backward"))
    assert_close(hmm.expected_counts([observed]).transitions.sum(), 999_999)
    assert XY.viterbi("xy" * 500_000).path == ["A", "B"] * 500_000


@pytest.mark.parametrize("n", [5, 16, 17, 40])
def test_logs_and_scaling_agree_on_larger_sparse_models(n):
    """A symbol of probability 1e-300 that never occurs changes nothing but the route."""
    hmm = random_model(np.random.default_rng(n), n, 6, zeros=0.8)
    start, transitions, emissions = arrays(hmm)
    in_logs = HMM(start, transitions, np.pad(emissions, [(0, 0), (0, 1)], constant_values=1e-300))
    observed = hmm.sample(300, seed=n).observed
    assert_logs_close(in_logs.log_likelihood(observed), hmm.log_likelihood(observed))
    assert_close(in_logs.posteriors(observed), hmm.posteriors(observed))
    for model in (hmm, in_logs):
        counts = model.expected_counts([observed])
        assert_close(counts.transitions, hmm.pair_posteriors(observed).sum(axis=0))


def test_prediction_far_ahead():
    assert_close(textbook("mood").predict_states(["sad"], 10**30), [4 / 7, 3 / 7])
    cycle = HMM([1, 0, 0], np.roll(np.eye(3), 1, axis=1), np.eye(3))
    assert cycle.predict_states([0], 3 * 10**18 + 2).tolist() == [0, 0, 1]
