"""Every algorithm against all paths, on models with zeros and with parameters down to 1e-300."""

import itertools
import math

import numpy as np
import pytest

from tagger.hmm import ImpossibleSequenceError
from tests.hmm import enumeration
from tests.hmm.cases import arrays, assert_close, assert_logs_close, small_case

CASES = [small_case(seed) for seed in range(240)]
POSSIBLE = [(hmm, o) for hmm, o in CASES if enumeration.likelihood(arrays(hmm), o)]
IMPOSSIBLE = [case for case in CASES if case not in POSSIBLE]


def test_forward_backward_and_likelihood():
    for hmm, observed in CASES:
        assert_logs_close(hmm.forward(observed), enumeration.log_alpha(arrays(hmm), observed))
        assert_logs_close(hmm.backward(observed), enumeration.log_beta(arrays(hmm), observed))
        expected = enumeration.log(enumeration.likelihood(arrays(hmm), observed))
        assert_logs_close(hmm.log_likelihood(observed), expected)
        assert_logs_close(hmm.log_likelihood(observed, using="backward"), expected)


def test_posteriors_and_counts():
    for hmm, observed in POSSIBLE:
        assert_close(hmm.posteriors(observed), enumeration.gamma(arrays(hmm), observed))
        assert_close(hmm.pair_posteriors(observed), enumeration.xi(arrays(hmm), observed))
        expected = enumeration.expected_counts(arrays(hmm), observed)
        for counts, once in zip(
            hmm.expected_counts([observed, [], observed]), expected, strict=True
        ):
            assert_close(counts, 2 * once)
            assert not counts[once == 0].any()


def test_filtering_at_once_and_online():
    for hmm, observed in POSSIBLE:
        belief, filtered = hmm.belief(), hmm.filter(observed)
        for t, symbol in enumerate(observed):
            expected = enumeration.gamma(arrays(hmm), observed[: t + 1])[-1]
            belief = belief.observe(symbol)
            assert_close(belief.probabilities, expected)
            assert_close(filtered[t], expected)
            belief = belief.advance()


@pytest.mark.parametrize("steps", [1, 2, 7, 24])
def test_prediction(steps):
    for hmm, observed in POSSIBLE[:60]:
        now = enumeration.gamma(arrays(hmm), observed)[-1]
        later = now @ np.linalg.matrix_power(hmm.transitions, steps)
        assert_close(hmm.predict_states(observed, steps), later)
        assert_close(hmm.predict_symbols(observed, steps), later @ hmm.emissions)


def test_viterbi_tables():
    for hmm, observed in CASES:
        log_delta, psi = hmm.viterbi_tables(observed)
        assert_logs_close(log_delta, enumeration.log_delta(arrays(hmm), observed))
        assert (psi[0] == -1).all()
        for t, j in itertools.product(range(1, len(observed)), hmm.states):
            into = [math.log(a) if a else -math.inf for a in hmm.transitions[:, j]]
            scores = log_delta[t - 1] + into
            assert_logs_close(scores[psi[t, j]], scores.max())
            assert (psi[t, j] == -1) == (scores.max() == -math.inf)


@pytest.mark.parametrize("n", [1, 2, 7, 10**30])
def test_best_paths(n):
    for hmm, observed in POSSIBLE:
        ranked = enumeration.best_paths(arrays(hmm), observed)
        found = hmm.n_best(observed, n)
        assert found[0] == hmm.viterbi(observed)
        assert len({tuple(path) for path, _ in found}) == len(found)
        # Paths can tie, so the ranking is compared by scores, and each score with its own path's.
        scores, exact = [score for _, score in found], {tuple(p): score for p, score in ranked}
        assert scores == sorted(scores, reverse=True)
        assert_logs_close(scores, [score for _, score in ranked[:n]])
        assert_logs_close(scores, [exact[tuple(path)] for path, _ in found])


def test_batches_equal_single_calls():
    for hmm, observed in POSSIBLE:
        batch = [observed[:length] for length in (1, 0, 5, 2, 0)]
        assert hmm.log_likelihood_many(batch).tolist() == list(map(hmm.log_likelihood, batch))
        assert hmm.viterbi_many(iter(batch)) == list(map(hmm.viterbi, batch))
        assert hmm.posterior_decode_many(batch) == list(map(hmm.posterior_decode, batch))


@pytest.mark.parametrize(
    "method", ["viterbi", "posteriors", "pair_posteriors", "filter", "predict_states"]
)
def test_impossible_sequences_are_refused_at_the_first_impossible_step(method):
    assert len(IMPOSSIBLE) > 10
    for hmm, observed in IMPOSSIBLE:
        t = np.isinf(enumeration.log_alpha(arrays(hmm), observed)).all(axis=1).argmax()
        with pytest.raises(ImpossibleSequenceError, match=f"emit {observed[t]} at index {t};"):
            getattr(hmm, method)(observed)
