"""Evaluation: the forward and backward algorithms in logs, and what follows from α and β.

`observed` holds the symbols' numbers o₀ … o_{T−1}, and q_t is the hidden state at step t.
Tables have a row for each step and a column for each state.
"""

import numpy as np

from tagger.hmm.parameters import Parameters, PreparedModel, log_normalize
from tagger.hmm.products import log_product, padded_vector
from tagger.jit import Floats, Ints, allocating_kernel


@allocating_kernel
def forward(model: PreparedModel, observed: Ints) -> Floats:
    """log α, where α_t(j) = P(o₀ … o_t, q_t = j)."""
    n = len(model.start)
    log_alpha = np.empty((len(observed), n))
    arriving = padded_vector(n)
    # α₀(j) = π(j) b(j, o₀)
    # α_t(j) = [Σᵢ α_{t−1}(i) a(i, j)] b(j, o_t)
    for t, symbol in enumerate(observed):
        if t > 0:
            log_product(log_alpha[t - 1], model.ahead, arriving)
        for j in range(n):
            before = arriving[j] if t > 0 else model.log_start[j]
            log_alpha[t, j] = before + model.log_emitting[symbol, j]
    return log_alpha


@allocating_kernel
def backward(model: PreparedModel, observed: Ints) -> Floats:
    """log β, where β_t(i) = P(o_{t+1} … o_{T−1} | q_t = i)."""
    n = len(model.start)
    log_beta = np.zeros((len(observed), n))
    future, leaving = np.empty(n), padded_vector(n)
    # β_{T−1}(i) = 1
    # β_t(i) = Σⱼ a(i, j) b(j, o_{t+1}) β_{t+1}(j)
    for t in range(len(observed) - 2, -1, -1):
        for j in range(n):
            future[j] = model.log_emitting[observed[t + 1], j] + log_beta[t + 1, j]
        log_product(future, model.behind, leaving)
        for i in range(n):
            log_beta[t, i] = leaving[i]
    return log_beta


def likelihood_from_alpha(log_alpha: Floats) -> float:
    """log P(O), where P(O) = Σᵢ α_{T−1}(i)."""
    return float(np.logaddexp.reduce(log_alpha[-1]))


def likelihood_from_beta(model: PreparedModel, observed: Ints, log_beta: Floats) -> float:
    """log P(O), where P(O) = Σᵢ π(i) b(i, o₀) β₀(i)."""
    terms = model.log_start + model.log_emitting[observed[0]] + log_beta[0]
    return float(np.logaddexp.reduce(terms))


def posteriors(log_alpha: Floats, log_beta: Floats) -> Floats:
    """γ_t(i) = P(q_t = i | O) ∝ α_t(i) β_t(i)."""
    return np.exp(log_normalize(log_alpha + log_beta))


def pair_posteriors(
    model: PreparedModel, observed: Ints, log_alpha: Floats, log_beta: Floats
) -> Floats:
    """ξ_t(i, j) = P(q_t = i, q_{t+1} = j | O) ∝ α_t(i) a(i, j) b(j, o_{t+1}) β_{t+1}(j)."""
    future = model.log_emitting[observed[1:]] + log_beta[1:]
    log_xi = log_alpha[:-1, :, None] + model.log_transitions + future[:, None, :]
    by_step = log_xi.reshape(-1, model.transitions.size)
    return np.exp(log_normalize(by_step)).reshape(log_xi.shape)


@allocating_kernel
def add_expected_counts(
    model: PreparedModel, observed: Ints, log_beta: Floats, gamma: Floats, counts: Parameters
) -> None:
    """Add γ₀ to the starts, Σ_t ξ_t to the transitions and γ_t to the emissions of o_t."""
    n = len(model.start)
    for t, symbol in enumerate(observed):
        for j in range(n):
            counts.emissions[j, symbol] += gamma[t, j]
            if t == 0:
                counts.start[j] += gamma[t, j]

    # ξ_t(i, j) = γ_t(i) a(i, j) b(j, o_{t+1}) β_{t+1}(j) / β_t(i)
    log_future, future = np.empty(n), np.empty(n)
    for t in range(len(observed) - 1):
        for j in range(n):
            log_future[j] = model.log_emitting[observed[t + 1], j] + log_beta[t + 1, j]
        peak = log_future.max()
        for j in range(n):
            future[j] = np.exp(log_future[j] - peak)
        for i in range(n):
            if gamma[t, i] == 0:
                continue
            weight = gamma[t, i] * np.exp(peak - log_beta[t, i])
            if weight < 1e10:  # Too small to magnify an underflow, so a row needs just one exp.
                for j in range(n):
                    counts.transitions[i, j] += weight * model.transitions[i, j] * future[j]
            else:
                for j in range(n):
                    log_step = model.log_transitions[i, j] + log_future[j] - log_beta[t, i]
                    counts.transitions[i, j] += gamma[t, i] * np.exp(log_step)
