"""Decoding: the Viterbi algorithm. Of states that tie, the one listed first wins."""

import numpy as np

from tagger.hmm.parameters import PreparedModel
from tagger.hmm.products import max_product, padded_vector
from tagger.jit import Floats, Ints, allocating_kernel, helper


@allocating_kernel
def fill_delta(model: PreparedModel, observed: Ints, arriving: Floats, log_delta: Floats) -> None:
    """Fill in log δ, where δ_t(j) is the highest P(q₀ … q_t, o₀ … o_t) of any path with q_t = j.

    `arriving` is a `padded_vector` that holds log π, or the bracket below for the first step.
    """
    # δ₀(j) = π(j) b(j, o₀)
    # δ_t(j) = [maxᵢ δ_{t−1}(i) a(i, j)] b(j, o_t)
    for t, symbol in enumerate(observed):
        for j in range(len(arriving)):
            log_delta[t, j] = arriving[j] + model.log_emitting[symbol, j]
        max_product(log_delta[t], model.ahead, arriving)


@helper
def psi(log_transitions: Floats, log_delta: Floats, t: int, j: int) -> int:
    """ψ_t(j) = argmaxᵢ δ_{t−1}(i) a(i, j), or −1 if no path arrives in j.

    A path needs one ψ for each step, so finding those from δ is cheaper than storing them all.
    """
    best_state, best = -1, -np.inf
    for i in range(len(log_transitions)):
        score = log_delta[t - 1, i] + log_transitions[i, j]
        if score > best:
            best_state, best = i, score
    return best_state


@allocating_kernel
def backtrack(log_transitions: Floats, log_delta: Floats, path: Ints) -> None:
    """Fill in the best path that leads to the state in path[-1]."""
    # q_{t−1} = ψ_t(q_t)
    for t in range(len(path) - 1, 0, -1):
        path[t - 1] = psi(log_transitions, log_delta, t, path[t])


@helper
def best_path(
    model: PreparedModel, observed: Ints, arriving: Floats, log_delta: Floats, path: Ints
) -> float:
    """The whole algorithm: fill in the best path, and return log P(path, O)."""
    fill_delta(model, observed, arriving, log_delta)
    # q_{T−1} = argmaxⱼ δ_{T−1}(j)
    last = len(observed) - 1
    path[last] = log_delta[last].argmax()
    score: float = log_delta[last, path[last]]
    if score > -np.inf:
        backtrack(model.log_transitions, log_delta, path)
    return score


def delta_table(model: PreparedModel, observed: Ints) -> Floats:
    log_delta, arriving = (
        np.empty((len(observed), len(model.start))),
        padded_vector(len(model.start)),
    )
    arriving[:] = model.log_start
    fill_delta(model, observed, arriving, log_delta)
    return log_delta


@allocating_kernel
def psi_table(log_transitions: Floats, log_delta: Floats) -> Ints:
    """All of ψ. The first step has no predecessor, so its row is −1."""
    table = np.full(log_delta.shape, -1)
    for t in range(1, len(table)):
        for j in range(len(log_transitions)):
            table[t, j] = psi(log_transitions, log_delta, t, j)
    return table
