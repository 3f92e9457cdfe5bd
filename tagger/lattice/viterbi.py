"""The best path through the lattice, given a score for each edge."""

from tagger.jit import Floats, Ints, helper
from tagger.lattice.arrays import TINY, Lattice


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
