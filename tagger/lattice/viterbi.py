"""The best tag sequences, given a score for each edge of the lattice."""

import heapq
from operator import itemgetter
from typing import Any

import numpy as np

from tagger.compiled import Floats, Ints, kernel
from tagger.lattice.arrays import Lattice

_LEAST = 1e-300  # Every node gets a ψ, even if rounding has left no way into it.


def viterbi(lattice: Lattice, steps: Floats) -> Ints:
    """The node of each token on the path whose steps have the greatest product."""
    delta, psi = np.full(len(lattice.tags), -1.0), np.zeros(len(lattice.tags), np.uint32)
    path = np.empty(len(lattice.nodes) - 1, np.int64)
    _viterbi(lattice, steps, delta, psi, path)
    return path


@kernel
def _viterbi(lattice: Lattice, steps: Floats, delta: Floats, psi: Ints, path: Ints) -> None:
    edges, sources, targets = lattice.edges, lattice.sources, lattice.targets
    # δ_i(u) = max_t δ_{i-1}(t) step(t,u), and ψ_i(u) is that t. Each δ is divided by its
    # token's best, so nothing underflows and no sentence affects the next.
    delta[0] = previous_best = 1.0
    for i in range(len(path) - 1):
        best = 0.0
        for edge in range(edges[i], edges[i + 1]):
            source, target = sources[edge], targets[edge]
            score = max(_LEAST, delta[source] / previous_best * steps[edge])
            if score > delta[target]:
                delta[target], psi[target] = score, source
            best = max(best, score)
        previous_best = best
    node = len(psi) - 1
    for i in range(len(path) - 1, -1, -1):
        path[i] = node
        node = psi[node]


def n_best(lattice: Lattice, steps: Floats, n: int) -> list[tuple[list[int], float]]:
    """The n best paths as nodes, each with its share of the score of all paths.

    Viterbi with a list at each node in place of δ; a forward sum α beside it gives the total.
    """
    # A path is its score and a linked list of its nodes, last first.
    paths: list[list[tuple[float, Any]]] = [[(1.0, (0, None))]]
    alpha = np.ones(1)
    for i in range(1, len(lattice.nodes) - 1):
        step = steps[lattice.edges[i - 1] : lattice.edges[i]].reshape(len(alpha), -1)
        step = step / (alpha @ step).sum()
        alpha = alpha @ step
        paths = [
            heapq.nlargest(
                n,
                (
                    (score * factor, (node, trail))
                    for factor, arriving in zip(column, paths, strict=True)
                    for score, trail in arriving
                ),
                key=itemgetter(0),
            )
            for node, column in enumerate(step.T.tolist(), lattice.nodes[i])
        ]
    return [(_unwind(trail), score) for score, trail in paths[0]]


def _unwind(trail: Any) -> list[int]:
    nodes = []
    while trail:
        node, trail = trail
        nodes.append(node)
    return nodes[::-1]
