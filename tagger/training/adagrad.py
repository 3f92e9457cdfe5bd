"""A logistic regression by a few passes of AdaGrad, for a guesser that is large or often refitted.

It takes a tenth of the time of an exact fit, or far less on many words, and guesses as well.
"""

from typing import Any

import numpy as np

from tagger.jit import Floats, Ints, allocating_kernel
from tagger.words.loglinear import adagrad_rate, softmax

PASSES = 4
RATE = 0.4


def regress_quickly(table: Any, states: Ints, shares: Floats) -> tuple[Ints, Floats, Floats]:
    """The states in order, weights as feature × state, and the bias, as `guesser.regress` gives."""
    guessed, targets = np.unique(states, return_inverse=True)
    bias = (np.log(np.bincount(targets, shares) / shares.sum()) / 2).astype(np.float32)
    weights = np.zeros((table.shape[1], len(guessed)), np.float32)
    accumulators = np.ones(len(weights))
    # With one set of types, the kernel is compiled once.
    rows = table.indptr.astype(np.int64), table.indices.astype(np.uint32), table.data.astype("f4")
    chance = np.random.default_rng(0)
    for done in range(PASSES):
        order, rate = chance.permutation(len(targets)), RATE * (1 - done / PASSES)
        _one_pass(*rows, order, targets, shares, rate, bias, weights, accumulators)
    return guessed, weights, bias


@allocating_kernel
def _one_pass(
    offsets: Ints,
    features: Ints,
    values: Floats,
    order: Ints,
    targets: Ints,
    shares: Floats,
    rate: float,
    bias: Floats,
    weights: Floats,
    accumulators: Floats,
) -> None:
    """AdaGrad over the rows of a sparse matrix, with one accumulator for each feature."""
    states, scores = len(bias), np.empty_like(bias)
    for row in order:
        for t in range(states):
            scores[t] = bias[t]
        for cell in range(offsets[row], offsets[row + 1]):
            feature, value = features[cell], values[cell]
            for t in range(states):
                scores[t] += value * weights[feature, t]
        softmax(scores, states)
        size = 0.0
        for t in range(states):  # The gradient is [t is right] − g(t | w).
            scores[t] = shares[row] * ((t == targets[row]) - scores[t])
            size += scores[t] ** 2
        for cell in range(offsets[row], offsets[row + 1]):
            feature, value = features[cell], values[cell]
            step = np.float32(value * adagrad_rate(accumulators, feature, size * value**2, rate))
            for t in range(states):
                weights[feature, t] += step * scores[t]
