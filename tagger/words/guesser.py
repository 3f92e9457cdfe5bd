"""The guesser g(t | w): a logistic regression that tells a word's states from its form."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, stage
from tagger.jit.memory import prefetch
from tagger.jit.vectors import LANES, aligned_zeros, load, store
from tagger.words.features import Features
from tagger.words.hashing import expect, find, hash_table


class GuesserTables(NamedTuple):
    states: Ints
    table: Ints  # from a feature's hash to its index
    weights: Floats  # feature × part × 16 states. The bias and a row of zeros come first.


@dataclass(frozen=True, eq=False)
class Guesser:
    states: Ints  # those that it can guess; none if the corpus was too small to fit it
    hashes: Ints  # of the features that have weights
    weights: Floats  # feature × guessed state
    bias: Floats

    def tables(self) -> GuesserTables:
        vectors = aligned_zeros(len(self.hashes) + 2, -(-len(self.states) // LANES), LANES)
        flat = vectors.reshape(len(vectors), -1)[:, : len(self.states)]
        flat[0], flat[2:] = self.bias, self.weights
        vars(self)["weights"] = flat[2:]  # the same numbers, which then need no second copy
        return GuesserTables(self.states, hash_table(self.hashes), vectors)


NO_GUESSER = Guesser(
    np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, 0), "f4"), np.empty(0, "f4")
)


@stage
def guess(guesser: GuesserTables, features: Features, scores: Floats) -> float:
    """Fill `scores`, part × 16 states, with the odds of the first word's states. Give their sum.

    The features' hashes are used up.
    """
    states, table, weights = guesser
    count, rows = features.offsets[1], features.hashes
    for f in range(count):
        expect(table, rows[f])
    for f in range(count):
        rows[f] = find(table, rows[f]) + 2
        prefetch(weights, rows[f])
    for part in range(weights.shape[1]):
        score = load(weights, (0, part))
        for f in range(count):
            score = score + load(weights, (rows[f], part)) * features.values[f]
        store(scores, (part,), score)
    best, mass = -math.inf, 0.0
    for g in range(len(states)):
        best = scores[g >> 4, g & 15] if scores[g >> 4, g & 15] > best else best
    for g in range(len(states)):
        scores[g >> 4, g & 15] = odds = math.exp(scores[g >> 4, g & 15] - best)
        mass += odds
    return mass
