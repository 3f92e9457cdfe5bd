"""The E-step of Baum-Welch: how often each transition and emission is expected to be used."""

from typing import NamedTuple

import numpy as np

from tagger.compiled import Floats, kernel
from tagger.lattice.arrays import Lattice, Transitions
from tagger.lattice.forward_backward import Workspace, backward, forward
from tagger.lattice.vector import add_outer, aligned_zeros, load, store


class ExpectedCounts(NamedTuple):
    blocks: Floats  # Σ ξ, shaped like the transitions' blocks
    emissions: Floats  # Σ γ, shaped like the emissions


def expected_counts(
    lattice: Lattice, transitions: Transitions, emissions: Floats
) -> ExpectedCounts:
    counts = ExpectedCounts(
        aligned_zeros(*transitions.blocks.shape), aligned_zeros(*emissions.shape)
    )
    work = Workspace.sized_for(lattice, emissions.shape[1])
    _add_counts(lattice, transitions, emissions, work, counts)
    # The block's own factor in ξ is the same at every token, so it comes in once, here.
    np.multiply(counts.blocks, transitions.blocks, out=counts.blocks)
    return counts


@kernel
def _add_counts(
    lattice: Lattice,
    transitions: Transitions,
    emissions: Floats,
    work: Workspace,
    counts: ExpectedCounts,
) -> None:
    _, spans, nodes, edges, tags, rows, sources, targets = lattice
    between, block_of, _ = transitions
    alpha, beta, scale, _, _ = work
    block_counts, emission_counts = counts
    for span in range(len(spans)):
        forward(lattice, span, transitions, emissions, work)
        backward(lattice, span, transitions, emissions, work)
        first, last = spans[span, 0], spans[span, 1]
        base = nodes[first]
        for m in range(emissions.shape[1]):
            # γ_i(u,r) = α_i(u,r) β_i(u,r)
            for node in range(nodes[first + 1], nodes[last + 1]):
                here, row = (node - base, m), (rows[node], m)
                gamma = load(alpha, here) * load(beta, here)
                store(emission_counts, row, load(emission_counts, row) + gamma)
            # ξ_i(t,s → u,r) = c_i α_i(t,s) a(t,s → u,r) b_{i+1}(u,r) β_{i+1}(u,r)
            for i in range(first, last):
                for edge in range(edges[i], edges[i + 1]):
                    source, target = sources[edge], targets[edge]
                    pair = tags[source], tags[target]
                    ahead = load(emissions, (rows[target], m)) * load(beta, (target - base, m))
                    ahead = ahead * (scale[i - first, m] * between[pair])
                    add_outer(block_counts, (block_of[pair], m), alpha, (source - base, m), ahead)
