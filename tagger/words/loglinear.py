"""What the log-linear models share in compiled code: the softmax, and the AdaGrad step."""

import math

import numpy as np

from tagger.jit import Floats, helper

_NEGLIGIBLE = 20  # A score so far under the best gets the probability 0, with no call of exp.


@helper
def softmax(scores: Floats, count: int) -> None:
    """Turn the first `count` scores into probabilities: p(k) = exp(s(k)) / Σ exp(s(j))."""
    best, total = np.float32(-np.inf), np.float32(0)
    for k in range(count):
        best = max(best, scores[k])
    for k in range(count):
        scores[k] = np.exp(scores[k] - best) if scores[k] > best - _NEGLIGIBLE else 0
        total += scores[k]
    for k in range(count):
        scores[k] /= total


@helper
def adagrad_rate(accumulators: Floats, i: int, squared_gradient: float, rate: float) -> float:
    """AdaGrad (Duchi and others, 2011): the rate for this step, which is w -= rate · gradient.

    accumulators[i] sums the squared gradients of one weight, or of one row of weights, so those
    that have often been corrected move less. It must start above 0.
    """
    accumulators[i] += squared_gradient
    return rate / math.sqrt(accumulators[i])
