"""The E-step of Baum-Welch: how often each transition and emission is expected to be used."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, kernel
from tagger.jit.vectors import add_outer, aligned_zeros, load, store
from tagger.lattice.arrays import Lattice, Transitions
from tagger.lattice.forward_backward import Trellis, backward, forward, log_likelihood


class ExpectedCounts(NamedTuple):
    blocks: Floats  # Σ ξ, shaped like the transitions' blocks
    pairs: Floats  # state × state: the members' mean Σ ξ, with the sub-states summed out
    emissions: Floats  # Σ γ, shaped like the emissions


def expected_counts(lattice: Lattice, spans: Ints, A: Transitions, B: Floats) -> ExpectedCounts:
    """Summed over the spans, each a first and a last token."""
    counts = ExpectedCounts(
        aligned_zeros(*A.blocks.shape), np.zeros(A.between.shape), aligned_zeros(*B.shape)
    )
    _add_counts(lattice, spans, A, B, Trellis.sized_for(lattice, spans, B.shape[1]), counts)
    # The block's own factor in ξ is the same at every token, so it comes in once, here.
    np.multiply(counts.blocks, A.blocks, out=counts.blocks)
    return counts._replace(pairs=counts.pairs / B.shape[1])


def log_likelihoods(lattice: Lattice, spans: Ints, A: Transitions, B: Floats) -> Floats:
    """Span × member: what Baum-Welch raises."""
    result = np.empty((len(spans), B.shape[1]))
    _score(lattice, spans, A, B, Trellis.sized_for(lattice, spans, B.shape[1]), result)
    return result


@kernel
def _add_counts(
    lattice: Lattice,
    spans: Ints,
    A: Transitions,
    B: Floats,
    trellis: Trellis,
    counts: ExpectedCounts,
) -> None:
    nodes, edges, states, rows, sources, targets = lattice
    between, block_of, _ = A
    alpha, beta, scale, xi, _ = trellis
    block_counts, pair_counts, emission_counts = counts
    members = range(B.shape[1])
    for span in range(len(spans)):
        first, last = spans[span, 0], spans[span, 1]
        forward(lattice, first, last, A, B, members, trellis)
        backward(lattice, first, last, A, B, members, trellis)
        base = nodes[first]
        for m in members:
            # γ_i(u,r) = α_i(u,r) β_i(u,r)
            for node in range(nodes[first + 1], nodes[last + 1]):
                here, row = (node - base, m), (rows[node], m)
                gamma = load(alpha, here) * load(beta, here)
                store(emission_counts, row, load(emission_counts, row) + gamma)
            # ξ_i(t,s → u,r) = c_i α_i(t,s) a(t,s → u,r) b_{i+1}(u,r) β_{i+1}(u,r)
            for i in range(first, last):
                for edge in range(edges[i], edges[i + 1]):
                    source, target = sources[edge], targets[edge]
                    pair = states[source], states[target]
                    ahead = load(B, (rows[target], m)) * load(beta, (target - base, m))
                    ahead = ahead * (scale[i - first, m] * between[pair])
                    add_outer(block_counts, (block_of[pair], m), alpha, (source - base, m), ahead)
                    pair_counts[pair] += xi[edge - edges[first], m]


@kernel
def _score(
    lattice: Lattice, spans: Ints, A: Transitions, B: Floats, trellis: Trellis, result: Floats
) -> None:
    members = range(B.shape[1])
    for span in range(len(spans)):
        first, last = spans[span, 0], spans[span, 1]
        forward(lattice, first, last, A, B, members, trellis)
        for m in members:
            result[span, m] = log_likelihood(trellis, last - first, m)
