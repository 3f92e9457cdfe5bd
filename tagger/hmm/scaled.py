"""Forward-backward with scaling in place of logs (Rabiner, 1989), which is several times faster.

Each α_t is divided by its sum c_t, and each β_t by c_{t+1}. Then P(O) = Π c_t and γ = α̂ β̂.

Scaling keeps the sum in range, but not each state's share of it: a share can sink below the
smallest float and later be the only one left. So the forward pass gives up, returning NaN, before
any product could underflow, and `inference` does that sequence again in logs.
"""

import numpy as np

from tagger.hmm.parameters import Parameters, PreparedModel
from tagger.hmm.products import padded_vector, product
from tagger.jit import Floats, Ints, allocating_kernel

# Leaves room for β̂, which can reach 1 / α̂, to be summed over any number of steps.
_SMALLEST_PRODUCT = 1e-250


@allocating_kernel
def forward(model: PreparedModel, observed: Ints, alpha: Floats, scales: Floats) -> float:
    """Fill in α̂ and c, and return log P(O). Tables of one row are overwritten at each step."""
    n = len(model.start)
    smallest_share = _SMALLEST_PRODUCT / model.weakest_step
    if smallest_share > 1 and len(observed) > 0:
        return np.nan
    arriving = padded_vector(n)
    for j in range(n):
        arriving[j] = model.start[j]
    log_likelihood = 0.0
    # α̂_t(j) = [Σᵢ α̂_{t−1}(i) a(i, j)] b(j, o_t) / c_t
    for t, symbol in enumerate(observed):
        row = min(t, len(alpha) - 1)
        scale = 0.0
        for j in range(n):
            alpha[row, j] = arriving[j] * model.emitting[symbol, j]
            scale += alpha[row, j]
        if scale == 0:
            return -np.inf
        at_risk = False
        for j in range(n):
            alpha[row, j] /= scale
            at_risk |= (alpha[row, j] > 0) & (alpha[row, j] < smallest_share)
        if at_risk:
            return np.nan
        scales[row] = scale
        log_likelihood += np.log(scale)
        product(alpha[row], model.ahead, arriving)
    return log_likelihood


@allocating_kernel
def backward(
    model: PreparedModel, observed: Ints, alpha: Floats, scales: Floats, beta: Floats
) -> None:
    """Fill in β̂, after a forward pass that succeeded."""
    n = len(model.start)
    future, leaving = np.empty(n), padded_vector(n)
    leaving[:] = 1.0
    # β̂_t(i) = Σⱼ a(i, j) b(j, o_{t+1}) β̂_{t+1}(j) / c_{t+1}
    for t in range(len(observed) - 1, -1, -1):
        symbol, rescale = observed[t], 1 / scales[t]
        for j in range(n):
            # Where no path leads, β̂ is never needed and could overflow.
            beta[t, j] = leaving[j] * (alpha[t, j] > 0)
        for j in range(n):
            future[j] = model.emitting[symbol, j] * rescale * beta[t, j]
        product(future, model.behind, leaving)


@allocating_kernel
def log_likelihoods(model: PreparedModel, symbols: Ints, bounds: Ints) -> Floats:
    """log P(O) of each sequence of a batch."""
    alpha, scales = np.empty((1, len(model.start))), np.empty(1)
    scores = np.empty(len(bounds) - 1)
    for s in range(len(scores)):
        scores[s] = forward(model, symbols[bounds[s] : bounds[s + 1]], alpha, scales)
    return scores


@allocating_kernel
def add_expected_counts(
    model: PreparedModel,
    symbols: Ints,
    bounds: Ints,
    alpha: Floats,
    beta: Floats,
    counts: Parameters,
) -> Floats:
    """Add the counts of each sequence whose score is finite, and return the scores.

    `alpha` and `beta` are working space, with a row for each step of the longest sequence.
    """
    n = len(model.start)
    scores, scales = np.empty(len(bounds) - 1), np.empty(len(alpha))
    pairs = np.empty((n, n))
    for s in range(len(scores)):
        observed = symbols[bounds[s] : bounds[s + 1]]
        steps = len(observed)
        scores[s] = forward(model, observed, alpha, scales)
        if steps == 0 or not np.isfinite(scores[s]):
            continue
        backward(model, observed, alpha, scales, beta)
        # γ_t(j) = α̂_t(j) β̂_t(j)
        for j in range(n):
            counts.start[j] += alpha[0, j] * beta[0, j]
        # ξ_{t−1}(i, j) = a(i, j) α̂_{t−1}(i) future_t(j), with future_t(j) = b(j, o_t) β̂_t(j) / c_t
        future = beta  # Each row takes the place of the β̂_t that it is made from.
        for t in range(steps):
            symbol, rescale = observed[t], 1 / scales[t]
            for j in range(n):
                counts.emissions[j, symbol] += alpha[t, j] * beta[t, j]
            for j in range(n):
                future[t, j] *= model.emitting[symbol, j] * rescale
        if steps > 1:
            np.dot(alpha[: steps - 1].T, future[1:steps], pairs)  # Sums over t.
            for i in range(n):
                for j in range(n):
                    counts.transitions[i, j] += model.transitions[i, j] * pairs[i, j]
    return scores
