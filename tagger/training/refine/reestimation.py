"""Baum-Welch on unlabelled text: the E-step by shard, and two kinds of M-step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagger.api import Tagger
from tagger.compiled import Floats, Ints, kernel
from tagger.files.shards import Shard
from tagger.files.workers import Workers
from tagger.lattice.arrays import make_lattice, offsets_of, owners_of, sum_by
from tagger.lattice.baum_welch import expected_counts
from tagger.lattice.vector import load, store
from tagger.model.parameters import Parameters
from tagger.training.refine.unlabeled import readings
from tagger.words.hashing import EXACT

# The anchor: what the text is worth, in labelled tokens.
WORTH = 0.5  # one token, at most
TAG_COUNTS = 5  # all tokens of a word together, for its tags
SUBSTATE_COUNTS = 50  # and for its sub-states
GUESS_COUNTS = 2  # the guess from spelling and context, when set against them
TRANSITION_RATIO = 1  # the whole text, for A, as a multiple of the labelled one

_LEAST_POSTERIOR = 0.01  # of the token's best
_OVERWHELMING = 1e10  # counts, beside which the labelled ones and all smoothing vanish


class Statistics(NamedTuple):
    """Expected counts. Those of separate shards add up."""

    entries: Ints  # the lexicon's entry for each row of `substates`, or -1
    substates: Floats  # row × member × sub-state: Σ γ
    pairs: Floats  # tag × tag: Σ ξ
    blocks: Floats  # the same for sub-states

    @property
    def tokens(self) -> float:
        """With boundaries, and at least 1."""
        return max(float(self.pairs.sum()), 1)


def expect(model: Tagger, shards: Sequence[Shard], workers: Workers, *, wary: bool) -> Statistics:
    """The E-step. Its result has all entries, in order."""
    return _add_up(model.parameters, workers.map(_expect_in, (model, wary), shards))


def _add_up(parameters: Parameters, parts: Iterator[Statistics]) -> Statistics:
    lexicon, transitions = parameters.lexicon, parameters.transitions
    substates = np.zeros(lexicon.substates.shape, np.float32)
    pairs, blocks = np.zeros(transitions.pairs.shape), np.zeros(transitions.blocks.shape)
    for part in parts:
        _add_rows(part.entries, part.substates, substates)
        pairs += part.pairs
        blocks += part.blocks
    return Statistics(np.arange(len(substates)), substates, pairs, blocks)


def _expect_in(shared: tuple[Tagger, bool], shard: Shard) -> Statistics:
    _, substates, pairs, blocks = _add_up(shared[0].parameters, _batches(*shared, shard))
    used = np.flatnonzero(substates[:, 0].any(axis=1))
    return Statistics(used, substates[used], pairs, blocks.astype(np.float32))


def _batches(model: Tagger, wary: bool, shard: Shard) -> Iterator[Statistics]:
    members, size = model.decoder.everyone, len(model.tags) + 1
    for batch, (gamma, steps), usable in readings(model, shard, wary=wary):
        whole = batch.lattice
        is_usable = usable.repeat(np.diff(whole.edges[whole.boundaries]))
        pair_of = whole.tags[whole.sources] * size + whole.tags[whole.targets]
        pairs = sum_by(pair_of, gamma[whole.sources] * steps * is_usable, size * size)

        # Each member learns its sub-states from the tags that all of them think likely.
        best = np.maximum.reduceat(gamma, whole.nodes[:-1])[owners_of(whole.nodes)]
        likely = ~(gamma < _LEAST_POSTERIOR * wary * best)
        nodes = offsets_of(likely)[whole.nodes]
        lattice = make_lattice(whole.boundaries, nodes, whole.tags[likely], whole.rows[likely])
        counts = expected_counts(
            lattice._replace(spans=lattice.spans[usable]),
            members.transitions,
            members.emissions(batch.rows, batch.row_weights),
        )
        entries = batch.rows.rows[:, EXACT]
        yield Statistics(entries, counts.emissions[:-1], pairs.reshape(size, size), counts.blocks)


@kernel
def _add_rows(entries: Ints, counts: Floats, sums: Floats) -> None:
    for row in range(len(entries)):
        if entries[row] >= 0:
            for m in range(sums.shape[1]):
                store(
                    sums, (entries[row], m), load(sums, (entries[row], m)) + load(counts, (row, m))
                )


def anchored_step(parameters: Parameters, statistics: Statistics) -> Parameters:
    """Add the expected counts to the labelled ones, with weights that keep those in charge."""
    lexicon, transitions = parameters.lexicon, parameters.transitions
    counts = statistics.substates.sum(axis=2).mean(axis=1)
    uses = np.bincount(lexicon.word_of, counts).clip(1)[lexicon.word_of]
    labeled = lexicon.frequencies[lexicon.word_of]
    # P(t | w) stands for labeled + guess counts, but resists as labeled + GUESS_COUNTS.
    give = (labeled + parameters.smoothing.guess) / (labeled + GUESS_COUNTS)
    expected = lexicon.expected + counts * np.minimum(WORTH, TAG_COUNTS / uses) * give
    worth = np.minimum(WORTH, SUBSTATE_COUNTS / uses).astype(np.float32)[:, None, None]
    substates = worth * statistics.substates
    substates += lexicon.substates
    lexicon = replace(lexicon, expected=expected, substates=substates)
    if parameters.smoothing.add_k is None:  # There P(w | t) is divided by A's own totals.
        share = min(WORTH, TRANSITION_RATIO * float(lexicon.labeled.sum()) / statistics.tokens)
        transitions = replace(
            transitions,
            pairs=transitions.pairs + share * statistics.pairs,
            blocks=(transitions.blocks + share * statistics.blocks).astype(np.float32),
        )
    return replace(parameters, lexicon=lexicon, transitions=transitions)


def textbook_step(parameters: Parameters, statistics: Statistics) -> Parameters:
    """A, B and π become the expected counts, normalised. Only what the text lacks is kept."""
    lexicon, transitions = parameters.lexicon, parameters.transitions
    weight = np.float32(_OVERWHELMING / statistics.tokens)
    substates = weight * statistics.substates
    return replace(
        parameters,
        lexicon=replace(
            lexicon,
            expected=lexicon.expected + substates.sum(axis=2).mean(axis=1),
            substates=lexicon.substates + substates,
        ),
        transitions=replace(
            transitions,
            pairs=transitions.pairs + weight * statistics.pairs,
            blocks=(transitions.blocks + weight * statistics.blocks).astype(np.float32),
        ),
    )
