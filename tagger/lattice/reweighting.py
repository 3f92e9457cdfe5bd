"""Forward-backward over states alone, to multiply each path by a factor for each of its nodes."""

from tagger.jit import Floats, stage
from tagger.lattice.arrays import TINY, Lattice
from tagger.lattice.forward_backward import Posteriors


@stage
def reweight(
    lattice: Lattice, first: int, last: int, factors: Floats, posteriors: Posteriors
) -> None:
    """Turn P(path) into P(path) Π φ(node) / Z, between two tokens that have one node each.

    `factors` has φ for each node, and is overwritten.
    """
    nodes, edges, _, _, sources, targets = lattice
    gamma, steps = posteriors

    # β_i(t) = Σ_u step(t,u) φ(u) β_{i+1}(u), and the new step is u's share of that sum.
    # `gamma` holds β for now, and `factors` becomes φ β, scaled to sum to one at each token.
    factors[nodes[last]] = 1
    for i in range(last - 1, first - 1, -1):
        mass = 0.0
        for node in range(nodes[i], nodes[i + 1]):
            gamma[node] = TINY  # Rounding may have made all of a node's steps 0.
        for edge in range(edges[i], edges[i + 1]):
            steps[edge] *= factors[targets[edge]]
            gamma[sources[edge]] += steps[edge]
            mass += steps[edge] * factors[sources[edge]]
        for edge in range(edges[i], edges[i + 1]):
            steps[edge] /= gamma[sources[edge]]
        for node in range(nodes[i], nodes[i + 1]):
            factors[node] *= gamma[node] / (mass + TINY)
            gamma[node] = 0

    # γ_{i+1}(u) = Σ_t γ_i(t) step(t,u)
    gamma[nodes[first]] = 1
    for edge in range(edges[first], edges[last]):
        gamma[targets[edge]] += gamma[sources[edge]] * steps[edge]
    gamma[nodes[last]] = 1
