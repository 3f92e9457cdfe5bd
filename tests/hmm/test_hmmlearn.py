import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from tests.hmm.cases import arrays, assert_close, random_model


def case(n, zeros, **options):
    random = np.random.default_rng(n)
    hmm = random_model(random, n, 7, zeros=zeros)
    lengths = [1, 2, 1500, *random.integers(1, 40, size=60)]
    sequences = [np.array(hmm.sample(length, seed=random).observed) for length in lengths]
    peer = CategoricalHMM(n, n_features=7, init_params="", n_iter=5, tol=-np.inf, **options)
    peer.startprob_, peer.transmat_, peer.emissionprob_ = map(np.array, arrays(hmm))
    return hmm, sequences, peer, (np.concatenate(sequences)[:, None], lengths)


def assert_same_fit(fit, peer):
    theirs = peer.startprob_, peer.transmat_, peer.emissionprob_
    for table, expected in zip(arrays(fit.model), theirs, strict=True):
        assert_close(table, expected, rtol=1e-9)
    assert_close(fit.log_likelihoods[:-1], list(peer.monitor_.history), rtol=1e-9)


@pytest.mark.parametrize("implementation", ["log", "scaling"])
@pytest.mark.parametrize(("n", "zeros"), [(2, 0), (4, 0.3), (16, 0), (33, 0.5), (45, 0)])
def test_scores_posteriors_paths_and_parameters(n, zeros, implementation):
    hmm, sequences, peer, data = case(n, zeros, implementation=implementation)
    assert_close(hmm.log_likelihood_many(sequences).sum(), peer.score(*data), rtol=1e-9)
    gamma = np.concatenate([hmm.posteriors(observed) for observed in sequences])
    assert_close(gamma, peer.predict_proba(*data), rtol=1e-9)

    found = hmm.viterbi_many(sequences)
    assert_close(sum(score for _, score in found), peer.decode(*data)[0], rtol=1e-9)
    for observed, (path, score) in zip(sequences, found, strict=True):
        steps = hmm.transitions[path[:-1], path[1:]], hmm.emissions[path, observed]
        assert_close(np.log([hmm.start[path[0]], *np.concatenate(steps)]).sum(), score)

    assert_same_fit(hmm.baum_welch(sequences, iterations=5), peer.fit(*data))


def test_pseudo_counts_are_a_dirichlet_prior_and_frozen_tables_stay():
    hmm, sequences, peer, data = case(3, 0, params="te", transmat_prior=3, emissionprob_prior=1.5)
    prior = {"transitions": np.full((3, 3), 2), "emissions": 0.5}
    fit = hmm.baum_welch(sequences, iterations=5, pseudo_counts=prior, frozen=["start"])
    assert_same_fit(fit, peer.fit(*data))
