"""The best tag sequences, given a score for each edge of the lattice."""

import heapq
from operator import itemgetter
from typing import Any

import numpy as np

from tagger.compiled import Floats, Ints, kernel
from tagger.lattice.arrays import Lattice


def viterbi(lattice: Lattice, steps: Floats) -> Ints:
    """The node of each token on the path whose steps have the greatest product."""
    delta, psi = np.empty(len(lattice.tags)), np.empty(len(lattice.tags), np.int64)
    path = np.empty(len(lattice.nodes) - 1, np.int64)
    _viterbi(lattice.nodes, lattice.edges, steps, delta, psi, path)
    return path


@kernel
def _viterbi(nodes: Ints, edges: Ints, steps: Floats, delta: Floats, psi: Ints, path: Ints) -> None:
    # δ_i(u) = max_t δ_{i-1}(t) step(t,u), and ψ_i(u) is that t. Each token's best δ is scaled
    # to exactly 1, so nothing underflows and no sentence affects the next.
    delta[0], psi[0] = 1.0, 0
    for i in range(1, len(path)):
        width = nodes[i + 1] - nodes[i]
        top = 0.0
        for node in range(nodes[i], nodes[i + 1]):
            best, best_source = 0.0, nodes[i - 1]
            edge = edges[i - 1] + node - nodes[i]
            for source in range(nodes[i - 1], nodes[i]):
                score = delta[source] * steps[edge]
                if score > best:
                    best, best_source = score, source
                edge += width
            delta[node], psi[node] = best, best_source
            top = max(top, best)
        for node in range(nodes[i], nodes[i + 1]):
            delta[node] = delta[node] / top if top > 0 else 1.0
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
