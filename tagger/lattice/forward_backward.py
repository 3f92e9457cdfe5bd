"""Forward-backward over sub-states, for all members in one loop.

α and β hold a vector for each node and member. Both are scaled by c_i = 1 / P(word i | the words
before it), so that α sums to one at every token, α β is γ, and nothing underflows.
"""

from typing import NamedTuple

import numpy as np

from tagger.compiled import Floats, kernel
from tagger.lattice.arrays import Lattice, Transitions
from tagger.lattice.vector import (
    LANES,
    aligned_empty,
    load,
    mix_columns,
    mix_rows,
    splat,
    store,
    total,
)


class Workspace(NamedTuple):
    """Tables for one sentence, reused for the next so that they stay in the cache."""

    alpha: Floats  # node × member × sub-state
    beta: Floats  # node × member × sub-state
    scale: Floats  # token × member: c
    xi: Floats  # edge × member: ξ with the sub-states summed out

    @staticmethod
    def sized_for(lattice: Lattice, members: int) -> "Workspace":
        ends = lattice.boundaries
        tokens, nodes, edges = (
            int(np.diff(places).max(initial=0)) + 1
            for places in (ends, lattice.nodes[ends], lattice.edges[ends])
        )
        return Workspace(
            aligned_empty(nodes, members, LANES),
            aligned_empty(nodes, members, LANES),
            np.empty((tokens, members), np.float32),
            np.empty((edges, members), np.float32),
        )


class Posteriors(NamedTuple):
    gamma: Floats  # for each node, the members' mean of P(tag | sentence)
    steps: Floats  # for each edge, the members' product of P(next tag | tag, sentence)


def posteriors(lattice: Lattice, transitions: Transitions, emissions: Floats) -> Posteriors:
    result = Posteriors(np.zeros(len(lattice.tags)), np.ones(len(lattice.sources)))
    work = Workspace.sized_for(lattice, emissions.shape[1])
    _posteriors(lattice, transitions, emissions, work, *result)
    return result


@kernel
def forward(
    lattice: Lattice, sentence: int, transitions: Transitions, emissions: Floats, work: Workspace
) -> None:
    """α_i(u,r) = c_i Σ_{t,s} α_{i-1}(t,s) a(t,s → u,r) b_i(u,r)"""
    boundaries, nodes, edges, tags, rows, sources, targets = lattice
    between, block_of, blocks = transitions
    alpha, _, scale, _ = work
    first, last = boundaries[sentence], boundaries[sentence + 1]
    base, members = nodes[first], emissions.shape[1]
    for node in range(nodes[last + 1] - base):
        for m in range(members):
            store(alpha, (node, m), splat(0))
    for m in range(members):
        alpha[0, m, 0] = 1
    for i in range(first + 1, last + 1):
        for edge in range(edges[i - 1], edges[i]):
            source, target = sources[edge], targets[edge]
            pair = tags[source], tags[target]
            block, step, row = block_of[pair], between[pair], rows[target]
            for m in range(members):
                arriving = mix_rows(blocks, (block, m), load(alpha, (source - base, m)))
                here = target - base, m
                emitting = load(emissions, (row, m)) * step
                store(alpha, here, load(alpha, here) + arriving * emitting)
        for m in range(members):
            mass = splat(0)
            for node in range(nodes[i] - base, nodes[i + 1] - base):
                mass = mass + load(alpha, (node, m))
            scale[i - first, m] = c = np.float32(1) / total(mass)
            for node in range(nodes[i] - base, nodes[i + 1] - base):
                store(alpha, (node, m), load(alpha, (node, m)) * c)


@kernel
def backward(
    lattice: Lattice, sentence: int, transitions: Transitions, emissions: Floats, work: Workspace
) -> None:
    """β_i(t,s) = c_{i+1} Σ_{u,r} a(t,s → u,r) b_{i+1}(u,r) β_{i+1}(u,r)

    ξ_i(t,u) is α_i(t) times the term for u in that sum, so it is filled in on the way.
    """
    boundaries, nodes, edges, tags, rows, sources, targets = lattice
    between, block_of, blocks = transitions
    alpha, beta, scale, xi = work
    first, last = boundaries[sentence], boundaries[sentence + 1]
    base, members = nodes[first], emissions.shape[1]
    for node in range(nodes[last + 1] - base):
        for m in range(members):
            store(beta, (node, m), splat(node + base == nodes[last]))
    for i in range(last - 1, first - 1, -1):
        for edge in range(edges[i], edges[i + 1]):
            source, target = sources[edge], targets[edge]
            pair = tags[source], tags[target]
            block, step, row = block_of[pair], between[pair], rows[target]
            for m in range(members):
                ahead = load(emissions, (row, m)) * (step * scale[i + 1 - first, m])
                term = mix_columns(blocks, (block, m), ahead * load(beta, (target - base, m)))
                here = source - base, m
                xi[edge - edges[first], m] = total(load(alpha, here) * term)
                store(beta, here, load(beta, here) + term)


@kernel
def _posteriors(
    lattice: Lattice,
    transitions: Transitions,
    emissions: Floats,
    work: Workspace,
    gamma: Floats,
    steps: Floats,
) -> None:
    boundaries, nodes, edges, _, _, sources, _ = lattice
    alpha, beta, _, xi = work
    members = emissions.shape[1]
    for sentence in range(len(boundaries) - 1):
        forward(lattice, sentence, transitions, emissions, work)
        backward(lattice, sentence, transitions, emissions, work)
        # γ_i(t) = α_i(t) β_i(t), and P(u | t, sentence) = ξ_i(t,u) / γ_i(t)
        first, last = boundaries[sentence], boundaries[sentence + 1]
        for edge in range(edges[first], edges[last]):
            source = sources[edge]
            mean, joint, marginal = 0.0, 1.0, 1.0
            for m in range(members):
                here = source - nodes[first], m
                mass = total(load(alpha, here) * load(beta, here))
                mean += mass
                joint *= xi[edge - edges[first], m]
                marginal *= mass
            gamma[source] = mean / members
            steps[edge] = joint / marginal if marginal > 0 else 0.0
