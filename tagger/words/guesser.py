"""The guesser g(t | w): a logistic regression that tells a word's states from its form."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, inlined, uint32
from tagger.jit.hashing import find, hash_table, prefetch_slot
from tagger.jit.instructions import prefetch
from tagger.jit.vectors import LANES, load, store
from tagger.words.features import Features
from tagger.words.loglinear import softmax

_IN_A_LINE = 32  # weights, in one line of the processor's cache


class GuesserTables(NamedTuple):
    """The last vector of a row reaches into the next, and what it finds there is not used."""

    states: Ints
    table: Ints  # from a feature's hash to its row
    weights: Ints  # the rows, end to end
    bias: Floats


@dataclass(frozen=True, eq=False)
class Guesser:
    states: Ints  # those that it can guess; none if the corpus was too small to fit it
    hashes: Ints  # of the features that have weights
    weights: Ints  # feature × guessed state, as bfloat16; this is a model's largest table
    bias: Floats

    def tables(self) -> GuesserTables:
        weights, bias = np.pad(self.weights.ravel(), (0, LANES)), np.pad(self.bias, (0, LANES))
        return GuesserTables(self.states, hash_table(self.hashes), weights, bias)


NO_GUESSER = Guesser(
    np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, 0), "u2"), np.empty(0, "f4")
)


@inlined
def find_weights(guesser: GuesserTables, features: Features, words: int) -> None:
    """For so many words, replace each feature's hash by the start of its row of weights.

    A feature that has no weights is dropped.
    """
    states, table, weights, _ = guesser
    offsets, hashes, values = features
    for f in range(offsets[words]):
        prefetch_slot(table, hashes[f])
    start = kept = 0
    for w in range(words):
        for f in range(start, offsets[w + 1]):
            row = find(table, hashes[f])
            hashes[uint32(kept)], values[uint32(kept)] = row * len(states), values[f]
            kept += 1 if row >= 0 else 0
            for state in range(0, len(states) + _IN_A_LINE - 1, _IN_A_LINE):
                prefetch(weights, row * len(states) + state)
        start, offsets[w + 1] = offsets[w + 1], kept


@inlined
def guess(guesser: GuesserTables, features: Features, w: int, result: Floats) -> None:
    """g(t | w) ∝ exp(bias(t) + Σ_f value(f) weight(f, t)), after `find_weights`."""
    states, _, weights, bias = guesser
    offsets, rows, values = features
    for state in range(0, len(states), LANES):
        scores = load(bias, (state,))
        for f in range(uint32(offsets[w]), uint32(offsets[w + 1])):
            scores = scores + load(weights, (rows[f] + state,)) * values[f]
        store(result, (state,), scores)
    softmax(result, len(states))
