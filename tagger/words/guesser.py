"""The guesser g(t | w): a logistic regression that tells a word's states from its form."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, stage
from tagger.jit.hashing import find, hash_table, prefetch_slot
from tagger.jit.instructions import prefetch
from tagger.jit.vectors import LANES, aligned_zeros, load, store
from tagger.words.features import Features
from tagger.words.loglinear import softmax

# Rows of the weights. The row between these two is zeros: `find` gives -1 for an unknown feature.
_BIAS, _FIRST_FEATURE = 0, 2


class GuesserTables(NamedTuple):
    states: Ints
    table: Ints  # from a feature's hash to its index
    weights: Floats  # row × part × 16 states


@dataclass(frozen=True, eq=False)
class Guesser:
    states: Ints  # those that it can guess; none if the corpus was too small to fit it
    hashes: Ints  # of the features that have weights
    weights: Floats  # feature × guessed state
    bias: Floats

    def tables(self) -> GuesserTables:
        parts = math.ceil(len(self.states) / LANES)
        vectors = aligned_zeros(_FIRST_FEATURE + len(self.hashes), parts, LANES)
        flat = vectors.reshape(len(vectors), -1)[:, : len(self.states)]
        flat[_BIAS], flat[_FIRST_FEATURE:] = self.bias, self.weights
        vars(self)["weights"] = flat[_FIRST_FEATURE:]  # frees the first copy of these numbers
        return GuesserTables(self.states, hash_table(self.hashes), vectors)


NO_GUESSER = Guesser(
    np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, 0), "f4"), np.empty(0, "f4")
)


@stage
def guess(guesser: GuesserTables, features: Features, result: Floats) -> None:
    """Fill `result` with g(t | w) for the first word of `features`, whose hashes are overwritten.

    g(t | w) ∝ exp(bias(t) + Σ_f value(f) weight(f, t))
    """
    states, table, weights = guesser
    count, rows = features.offsets[1], features.hashes
    for f in range(count):
        prefetch_slot(table, rows[f])
    for f in range(count):
        rows[f] = _FIRST_FEATURE + find(table, rows[f])
        prefetch(weights, rows[f])
    for part in range(weights.shape[1]):
        scores = load(weights, (_BIAS, part))
        for f in range(count):
            scores = scores + load(weights, (rows[f], part)) * features.values[f]
        store(result, (part * LANES,), scores)
    softmax(result, len(states))
