"""A trained member, written out as a textbook HMM, is the oracle for the tuned kernels."""

from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger.lattice.baum_welch import expected_counts
from tagger.lattice.forward_backward import log_likelihoods, posteriors
from tagger.lattice.vector import LANES
from tagger.model.settings import NO_PRUNING
from tests import language


class Dense:
    """A state is a tag's sub-state, or the end. A symbol is a word, the end, or a filler.

    The kernels know b only up to a factor, so the filler takes what is left of each row of B.
    """

    def __init__(self, model, sentences, member):
        decoder, counts = model.decoder, model.parameters.transitions
        lengths = np.array([len(sentence) for sentence in sentences])
        self.batch = batch = decoder.prepare([w for s in sentences for w in s], lengths)
        self.transitions = between, block_of, blocks = decoder.everyone.transitions
        self.emissions = decoder.everyone.emissions(batch.rows, batch.row_weights)

        prior = counts.substate_prior[:, member].astype(float)
        self.tags, self.substates = tags, substates = np.nonzero(prior)
        pairs = np.ix_(tags, tags)
        factors = blocks[block_of[pairs], member, substates[:, None], substates]
        a = between[pairs] * factors * prior[tags, substates]
        self.row_sums = a.sum(axis=1)
        a /= self.row_sums[:, None]

        table = np.zeros((len(prior), LANES, len(batch.words.keys) + 2))
        table[batch.rows.tags, :, batch.row_words] = self.emissions[:-1, member]
        b = table[tags, substates] / prior[tags, substates, None]
        self.factor = 0.5 / b.sum(axis=1).max()
        b *= self.factor
        b[-1, -2] = 1
        b[:, -1] = 1 - b.sum(axis=1)
        self.hmm = tagger.HMM(a[-1], a, b)
        words = np.split(batch.words.ids, np.cumsum(lengths)[:-1])
        self.observed = [[*ids.tolist(), len(batch.words.keys)] for ids in words]


@pytest.fixture(scope="module", params=[0, 5])
def member(request):
    return request.param


@pytest.fixture(scope="module")
def dense(invented, member):
    sentences = language.untagged(language.sentences(6, seed=9))
    return Dense(replace(invented, pruning=NO_PRUNING), sentences, member)


def test_the_member_is_an_hmm_with_substates(dense, invented):
    assert len(dense.tags) > 3 * len(invented.tags)
    assert dense.row_sums == pytest.approx(1, abs=1e-5)


def test_likelihoods(dense, member):
    scores = log_likelihoods(dense.batch.lattice, dense.transitions, dense.emissions)[:, member]
    scaling = np.log(dense.factor) * np.array([len(each) - 1 for each in dense.observed])
    assert scores + scaling == pytest.approx(
        dense.hmm.log_likelihood_many(dense.observed), abs=1e-3
    )


def test_posteriors(dense, member):
    lattice, only = dense.batch.lattice, slice(member, member + 1)
    transitions = dense.transitions._replace(blocks=dense.transitions.blocks[:, only].copy())
    gamma = posteriors(lattice, transitions, dense.emissions[:, only].copy()).gamma
    for observed, first in zip(dense.observed, lattice.boundaries[:-1], strict=True):
        for token, states in enumerate(dense.hmm.posteriors(observed)[:-1], first + 1):
            nodes = slice(lattice.nodes[token], lattice.nodes[token + 1])
            by_tag = np.bincount(dense.tags, states)
            assert gamma[nodes] == pytest.approx(by_tag[lattice.tags[nodes]], abs=1e-5)


def test_expected_counts(dense, member):
    counts = expected_counts(dense.batch.lattice, dense.transitions, dense.emissions)
    start, transitions, emissions = dense.hmm.expected_counts(dense.observed)
    tags, substates, batch = dense.tags, dense.substates, dense.batch

    xi = transitions.copy()
    xi[-1] += start
    blocks = np.zeros(counts.blocks[:, member].shape)
    np.add.at(
        blocks, (dense.transitions.block_of[np.ix_(tags, tags)], substates[:, None], substates), xi
    )
    np.testing.assert_allclose(counts.blocks[:, member], blocks, atol=1e-4)

    gamma = np.zeros((tags.max() + 1, LANES, emissions.shape[1]))
    gamma[tags, substates] = emissions
    expected = gamma[batch.rows.tags, :, batch.row_words]
    assert expected.sum() == pytest.approx(sum(len(each) - 1 for each in dense.observed))
    np.testing.assert_allclose(counts.emissions[:-1, member], expected, atol=1e-4)
