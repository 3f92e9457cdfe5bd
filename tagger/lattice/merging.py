"""Where several states stand for one tag, sum them out, so that Viterbi finds the best tags."""

from tagger.jit import Floats, Ints, stage
from tagger.lattice.arrays import Lattice
from tagger.lattice.forward_backward import Posteriors


@stage
def merge_states(
    lattice: Lattice, last: int, tag_of: Ints, posteriors: Posteriors, heads: Ints, xi: Floats
) -> None:
    """Give all the steps of a token's tag to its likeliest node, its *head*; the rest get none.

    P(U | T) = Σ γ(t) step(t,u) / Σ γ(t), over the nodes t with the tag T and u with the tag U.
    `heads` and `xi` are room to work in.
    """
    nodes, edges, states, _, sources, targets = lattice
    gamma, steps = posteriors
    merged_before = False
    heads[0] = 0
    for i in range(1, last + 1):
        merged = False
        tags = repeats = 0  # as sets of bits
        for node in range(nodes[i], nodes[i + 1]):
            bit = 1 << (tag_of[states[node]] & 63)
            tags, repeats, heads[node] = tags | bit, repeats | tags & bit, node
        if not (repeats or merged_before):
            continue
        for node in range(nodes[i], nodes[i + 1]):
            head = -1
            for other in range(nodes[i], nodes[i + 1]):
                is_same = tag_of[states[other]] == tag_of[states[node]]
                if is_same and (head < 0 or gamma[other] > gamma[head]):
                    head = other
            heads[node] = head
            merged |= head != node
        if merged or merged_before:
            width = nodes[i + 1] - nodes[i]
            for edge in range(edges[i - 1], edges[i]):
                xi[edge] = 0
            for edge in range(edges[i - 1], edges[i]):
                source, target = sources[edge], targets[edge]
                mass = 1e-300
                for other in range(nodes[i - 1], nodes[i]):
                    mass += gamma[other] * (heads[other] == heads[source])
                shift = (heads[source] - source) * width + heads[target] - target
                xi[edge + shift] += gamma[source] * steps[edge] / mass
            for edge in range(edges[i - 1], edges[i]):
                steps[edge] = xi[edge]
        merged_before = merged
