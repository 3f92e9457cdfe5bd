"""The n best paths, as detours from the best one.

Read backwards, a path either follows ψ or takes a detour to another state, and δ says exactly what
that costs. So each next best path is one already found, plus a detour earlier than all of its own.
"""

import heapq
import itertools
from collections.abc import Iterator

import numpy as np

from tagger.hmm.parameters import PreparedModel
from tagger.hmm.viterbi import backtrack, delta_table
from tagger.jit import Floats, Ints


def n_best(model: PreparedModel, observed: Ints, n: int) -> Iterator[tuple[Ints, float]]:
    """Up to n possible paths, best first, each with log P(path, O)."""
    if len(observed) == 0:
        yield observed, 0.0
        return
    log_delta = delta_table(model, observed)
    arrival = itertools.count()  # Settles ties, so that the first path is Viterbi's.

    # An entry is the path that is in `state` at step t, follows `parent` after it and ψ before it.
    queue = [
        (-score, next(arrival), len(observed) - 1, state, np.empty_like(observed))
        for state, score in enumerate(log_delta[-1].tolist())
        if score > -np.inf
    ]
    heapq.heapify(queue)
    while queue and n:
        cost, _, t, state, parent = heapq.heappop(queue)
        path = parent.copy()
        path[t] = state
        backtrack(model.log_transitions, log_delta, path[: t + 1])
        yield path, -cost
        n -= 1
        for loss, step, detour in _cheapest_detours(model, log_delta, path[: t + 1], n):
            heapq.heappush(queue, (cost + loss, next(arrival), step, detour, path))


def _cheapest_detours(
    model: PreparedModel, log_delta: Floats, path: Ints, n: int
) -> Iterator[tuple[float, int, int]]:
    """Up to n of (loss, step, state), for steps before the last of a path that follows ψ."""
    steps = np.arange(len(path) - 1)
    # loss_t(i) = log δ_t(q_t) a(q_t, q_{t+1}) − log δ_t(i) a(i, q_{t+1})
    scores = log_delta[: len(steps)] + model.log_transitions.T[path[1:]]
    losses = scores[steps, path[:-1], None] - scores
    losses[steps, path[:-1]] = np.inf
    cheapest = np.argpartition(losses, n, axis=None)[:n] if n < losses.size else range(losses.size)
    for index in sorted(cheapest):
        step, state = divmod(int(index), losses.shape[1])
        if losses[step, state] < np.inf:
            yield float(losses[step, state]), step, state
