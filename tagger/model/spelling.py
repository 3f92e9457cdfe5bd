"""The spelling model g(t | w): a logistic regression that guesses a word's tags from its form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.compiled import Floats, Ints, kernel
from tagger.model.features import Features
from tagger.model.hashing import find_all, hash_table


@dataclass(frozen=True, eq=False)
class SpellingModel:
    tags: Ints  # those that it can guess; none if the corpus was too small to fit it
    hashes: Ints  # of the features that have weights
    weights: Floats  # feature × guessed tag
    bias: Floats

    @cached_property
    def _table(self) -> Ints:
        return hash_table(self.hashes)

    def scores(self, features: Features) -> Floats:
        """Word × guessed tag, before the softmax."""
        scores = np.tile(self.bias, (len(features.offsets) - 1, 1))
        rows = find_all(self._table, features.hashes)
        _add_weights(features.offsets, rows, features.values, self.weights, scores)
        return scores


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True, initial=-np.inf))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


@kernel
def _add_weights(
    offsets: Ints, rows: Ints, values: Floats, weights: Floats, scores: Floats
) -> None:
    for w in range(len(scores)):
        for f in range(offsets[w], offsets[w + 1]):
            row, value = rows[f], values[f]
            if row >= 0:
                for t in range(scores.shape[1]):
                    scores[w, t] += value * weights[row, t]
