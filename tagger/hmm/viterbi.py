"""Decoding: the Viterbi algorithm. Of states that tie, the one listed first wins."""

import numpy as np

from tagger.compiled import Floats, Ints, allocating_kernel
from tagger.hmm.alphabet import Batch
from tagger.hmm.parameters import Tables
from tagger.hmm.products import max_product, workspace


@allocating_kernel
def fill_delta(model: Tables, observed: Ints, log_delta: Floats) -> None:
    """Fill in log δ, where δ_t(j) is the highest P(q₀ … q_t, o₀ … o_t) of any path with q_t = j."""
    n = len(model.start)
    arriving = workspace(n)
    for j in range(n):
        arriving[j] = model.log_start[j]
    # δ₀(j) = π(j) b(j, o₀)
    # δ_t(j) = [maxᵢ δ_{t−1}(i) a(i, j)] b(j, o_t)
    for t, symbol in enumerate(observed):
        for j in range(n):
            log_delta[t, j] = arriving[j] + model.log_emitting[symbol, j]
        max_product(log_delta[t], model.ahead, arriving)


@allocating_kernel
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


def viterbi(model: Tables, batch: Batch) -> tuple[Ints, Floats]:
    """The best paths, end to end, and log P(path, O) of each, which is −∞ if there is none."""
    log_delta = np.empty((batch.longest, len(model.start)))
    paths = np.empty_like(batch.codes)
    return paths, _viterbi_each(model, batch.codes, batch.bounds, log_delta, paths)


@allocating_kernel
def _viterbi_each(
    model: Tables, symbols: Ints, bounds: Ints, log_delta: Floats, paths: Ints
) -> Floats:
    scores = np.zeros(len(bounds) - 1)
    for s in range(len(scores)):
        observed, path = symbols[bounds[s] : bounds[s + 1]], paths[bounds[s] : bounds[s + 1]]
        if len(observed) == 0:
            continue
        fill_delta(model, observed, log_delta)
        # q_{T−1} = argmaxⱼ δ_{T−1}(j)
        last = log_delta[len(observed) - 1]
        path[-1] = last.argmax()
        scores[s] = last[path[-1]]
        if scores[s] > -np.inf:
            backtrack(model.log_transitions, log_delta, path)
    return scores


def delta_table(model: Tables, observed: Ints) -> Floats:
    log_delta = np.empty((len(observed), len(model.start)))
    fill_delta(model, observed, log_delta)
    return log_delta


@allocating_kernel
def psi_table(log_transitions: Floats, log_delta: Floats) -> Ints:
    """All of ψ. The first step has no predecessor, so its row is −1."""
    table = np.full(log_delta.shape, -1)
    for t in range(1, len(table)):
        for j in range(len(log_transitions)):
            table[t, j] = psi(log_transitions, log_delta, t, j)
    return table
