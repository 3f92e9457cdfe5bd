"""The spelling model g(t | w): a logistic regression that guesses a word's tags from its form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.compiled import Floats, Ints, kernel
from tagger.lattice.vector import LANES, aligned_empty, aligned_zeros, load, splat, store
from tagger.words.features import Features
from tagger.words.hashing import find_all, hash_table


@dataclass(frozen=True, eq=False)
class SpellingModel:
    tags: Ints  # those that it can guess; none if the corpus was too small to fit it
    hashes: Ints  # of the features that have weights
    weights: Floats  # feature × guessed tag
    bias: Floats

    @cached_property
    def _table(self) -> Ints:
        return hash_table(self.hashes)

    @cached_property
    def _vectors(self) -> Floats:
        """The weights, sixteen tags to a vector. Row 0, of zeros, is for unknown features."""
        vectors = aligned_zeros(len(self.hashes) + 1, -(-len(self.tags) // LANES), LANES)
        vectors.reshape(len(vectors), -1)[1:, : len(self.tags)] = self.weights
        return vectors

    def scores(self, features: Features) -> Floats:
        """Word × guessed tag, before the softmax."""
        scores = aligned_empty(len(features.offsets) - 1, *self._vectors.shape[1:])
        rows = find_all(self._table, features.hashes)
        _add_weights(features.offsets, rows, features.values, self._vectors, scores)
        return scores.reshape(len(scores), scores.shape[1] * LANES)[:, : len(self.tags)] + self.bias


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True, initial=-np.inf))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


@kernel
def _add_weights(
    offsets: Ints, rows: Ints, values: Floats, weights: Floats, scores: Floats
) -> None:
    for w in range(len(scores)):
        for part in range(scores.shape[1]):
            score = splat(0)
            for f in range(offsets[w], offsets[w + 1]):
                score = score + load(weights, (rows[f] + 1, part)) * values[f]
            store(scores, (w, part), score)
