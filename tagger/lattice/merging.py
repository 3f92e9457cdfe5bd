"""Where several states stand for one tag, sum them out, so that Viterbi finds the best tags."""

from tagger.jit import Floats, Ints, helper
from tagger.lattice.arrays import TINY, Lattice
from tagger.lattice.forward_backward import Posteriors


@helper
def merge_states(
    lattice: Lattice, last: int, tag_of: Ints, posteriors: Posteriors, heads: Ints, merged: Floats
) -> None:
    """Give all the steps of a token's tag to its likeliest node, its *head*; the rest get none.

    P(U | T) = Σ γ(t) step(t,u) / Σ γ(t), over the nodes t with the tag T and u with the tag U.
    `heads` (one for each node) and `merged` (one for each edge) are room to work in.
    """
    nodes, edges, states, _, sources, targets = lattice
    gamma, steps = posteriors
    heads[0], previous_shares_a_tag = 0, False
    for i in range(1, last + 1):
        shares_a_tag = False
        for node in range(nodes[i], nodes[i + 1]):
            heads[node] = node
            for other in range(nodes[i], node):
                shares_a_tag |= tag_of[states[other]] == tag_of[states[node]]
        if shares_a_tag:
            for node in range(nodes[i], nodes[i + 1]):
                best = -1.0
                for other in range(nodes[i], nodes[i + 1]):
                    if tag_of[states[other]] == tag_of[states[node]] and gamma[other] > best:
                        heads[node], best = other, gamma[other]

        if shares_a_tag or previous_shares_a_tag:
            for edge in range(edges[i - 1], edges[i]):
                merged[edge] = 0
            for edge in range(edges[i - 1], edges[i]):
                source, target = sources[edge], targets[edge]
                of_tag = TINY
                for other in range(nodes[i - 1], nodes[i]):
                    of_tag += gamma[other] if heads[other] == heads[source] else 0.0
                # A token's edges are a table, with a row for each source.
                row, column = heads[source] - nodes[i - 1], heads[target] - nodes[i]
                between_heads = edges[i - 1] + row * (nodes[i + 1] - nodes[i]) + column
                merged[between_heads] += gamma[source] * steps[edge] / of_tag
            for edge in range(edges[i - 1], edges[i]):
                steps[edge] = merged[edge]
        previous_shares_a_tag = shares_a_tag
