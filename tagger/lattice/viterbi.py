"""The best path through the lattice, given a score for each edge."""

from tagger.jit import Floats, Ints, helper, uint32
from tagger.lattice.arrays import TINY, Lattice

_OVER_HALF = 0.51  # by more than rounding can make up


@helper
def viterbi(
    lattice: Lattice, last: int, steps: Floats, delta: Floats, psi: Ints, path: Ints
) -> None:
    """Fill `path` with each token's node on the path whose steps have the greatest product."""
    nodes, edges, _, _, sources, targets = lattice
    for node in range(nodes[last + 1]):
        delta[node] = -1.0
    # δ_i(u) = max_t δ_{i-1}(t) step(t,u), and ψ_i(u) is that t.
    # Each δ is divided by its token's best, so that nothing underflows.
    delta[0] = scale = 1.0
    for i in range(last):
        best = TINY
        for edge in range(edges[i], edges[i + 1]):
            source, target = sources[edge], targets[edge]
            score = delta[source] * scale * steps[edge]
            score = score if score > TINY else TINY  # so that every node gets a ψ
            if score > delta[target]:
                delta[target], psi[target] = score, source
            best = score if score > best else best
        scale = 1 / best
    path[last] = nodes[last]
    for i in range(last, 0, -1):
        path[i - 1] = psi[path[i]]


@helper
def find_majority_path(lattice: Lattice, last: int, gamma: Floats, path: Ints) -> bool:
    """Fill `path` with the likeliest nodes. Returns whether that is sure to be the best path.

    Tokens with one node part the sentence into independent stretches. In each, the path has a
    probability of at least 1 − Σ (1 − γ), and a path that has more than half has no equal.
    """
    nodes, count = lattice.nodes, 0
    for node in range(nodes[last + 1]):
        path[uint32(count)] = node
        count += 1 if gamma[node] > _OVER_HALF else 0
    is_sure, at_least = count == last + 1, 1.0
    for i in range(last if is_sure else 0):
        at_least = 1.0 if nodes[i + 1] - nodes[i] == 1 else at_least - (1 - gamma[path[i]])
        is_sure &= at_least > _OVER_HALF
    return is_sure
