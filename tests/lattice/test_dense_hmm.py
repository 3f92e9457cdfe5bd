"""A trained member, written out as a textbook HMM, is the oracle for the tuned kernels."""

from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger.jit.vectors import LANES
from tagger.lattice.arrays import row_indices, spans_of
from tagger.lattice.baum_welch import expected_counts, log_likelihoods
from tagger.model.record import Detail
from tagger.model.settings import NO_PRUNING
from tests import language


class Dense:
    """A state is a tag's sub-state, or the end. A symbol is a token, the end, or a filler.

    The kernels know b only up to a factor, so the filler takes what is left of each row of B.
    """

    def __init__(self, model, sentences, member):
        counts, words = model.parameters.transitions, [w for s in sentences for w in s]
        lengths = np.array([len(sentence) for sentence in sentences])
        self.record = record = model.decoder.decode(words, lengths, detail=Detail.EMISSIONS).record
        self.transitions = between, block_of, blocks = counts.estimate(model.parameters.smoothing)
        self.arguments = (
            record.lattice(len(model.tags)),
            spans_of(lengths),
            self.transitions,
            record.emissions,
        )

        prior = counts.substate_prior[:, member].astype(float)
        self.tags, self.substates = tags, substates = np.nonzero(prior)
        pairs = np.ix_(tags, tags)
        factors = blocks[block_of[pairs], member, substates[:, None], substates]
        a = between[pairs] * factors * prior[tags, substates]
        self.row_sums = a.sum(axis=1)
        a /= self.row_sums[:, None]

        table = np.zeros((len(prior), LANES, len(words) + 2))
        table[record.states, :, row_indices(record.nodes)] = record.emissions[:-1, member]
        b = table[tags, substates] / prior[tags, substates, None]
        self.factor = 0.5 / b.sum(axis=1).max()
        b *= self.factor
        b[-1, -2] = 1
        b[:, -1] = 1 - b.sum(axis=1)
        self.hmm = tagger.HMM(a[-1], a, b)
        tokens = np.split(np.arange(len(words)), np.cumsum(lengths)[:-1])
        self.observed = [[*ids.tolist(), len(words)] for ids in tokens]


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
    scores = log_likelihoods(*dense.arguments)[:, member]
    scaling = np.log(dense.factor) * np.array([len(each) - 1 for each in dense.observed])
    assert scores + scaling == pytest.approx(
        dense.hmm.log_likelihood_many(dense.observed), abs=1e-3
    )


def test_the_decoders_posteriors_are_the_mean_of_its_members(invented):
    model = replace(invented, pruning=NO_PRUNING)
    sentences, mean = language.untagged(language.sentences(3, seed=9)), 0
    members = model.describe()["members"]
    for member in range(members):
        dense = Dense(model, sentences, member)
        gamma = np.vstack([dense.hmm.posteriors(observed)[:-1] for observed in dense.observed])
        mean += gamma @ np.eye(len(model.tags) + 1)[dense.tags] / members
    record = dense.record
    assert record.gamma == pytest.approx(mean[row_indices(record.nodes), record.states], abs=1e-4)


def test_expected_counts(dense, member):
    counts = expected_counts(*dense.arguments)
    start, transitions, emissions = dense.hmm.expected_counts(dense.observed)
    tags, substates, record = dense.tags, dense.substates, dense.record

    xi = transitions.copy()
    xi[-1] += start
    blocks = np.zeros(counts.blocks[:, member].shape)
    np.add.at(
        blocks, (dense.transitions.block_of[np.ix_(tags, tags)], substates[:, None], substates), xi
    )
    np.testing.assert_allclose(counts.blocks[:, member], blocks, atol=1e-4)

    gamma = np.zeros((tags.max() + 1, LANES, emissions.shape[1]))
    gamma[tags, substates] = emissions
    expected = gamma[record.states, :, row_indices(record.nodes)]
    assert expected.sum() == pytest.approx(sum(len(each) - 1 for each in dense.observed))
    np.testing.assert_allclose(counts.emissions[:-1, member], expected, atol=1e-4)
