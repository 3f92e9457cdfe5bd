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
    result = Posteriors(np.zeros(len(lattice.tags)), np.ones(lattice.edges[-1]))
    work = Workspace.sized_for(lattice, emissions.shape[1])
    _posteriors(lattice, transitions, emissions, work, *result)
    return result


@kernel
def forward(
    lattice: Lattice, sentence: int, transitions: Transitions, emissions: Floats, work: Workspace
) -> None:
    """α_i(u,r) = c_i Σ_{t,s} α_{i-1}(t,s) a(t,s → u,r) b_i(u,r)"""
    boundaries, nodes, _, tags, rows = lattice
    between, block_of, blocks = transitions
    alpha, _, scale, _ = work
    first, last = boundaries[sentence], boundaries[sentence + 1]
    base = nodes[first]
    for m in range(emissions.shape[1]):
        store(alpha, (0, m), splat(0))
        alpha[0, m, 0] = 1
    for i in range(first + 1, last + 1):
        for m in range(emissions.shape[1]):
            mass = splat(0)
            for node in range(nodes[i], nodes[i + 1]):
                arriving = splat(0)
                for source in range(nodes[i - 1], nodes[i]):
                    pair = tags[source], tags[node]
                    step = mix_rows(blocks, (block_of[pair], m), load(alpha, (source - base, m)))
                    arriving = arriving + step * between[pair]
                arriving = arriving * load(emissions, (rows[node], m))
                store(alpha, (node - base, m), arriving)
                mass = mass + arriving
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
    boundaries, nodes, edges, tags, rows = lattice
    between, block_of, blocks = transitions
    alpha, beta, scale, xi = work
    first, last = boundaries[sentence], boundaries[sentence + 1]
    base = nodes[first]
    for m in range(emissions.shape[1]):
        store(beta, (nodes[last] - base, m), splat(1))
    for i in range(last - 1, first - 1, -1):
        for m in range(emissions.shape[1]):
            edge = edges[i] - edges[first]
            for node in range(nodes[i], nodes[i + 1]):
                leaving = splat(0)
                for target in range(nodes[i + 1], nodes[i + 2]):
                    pair = tags[node], tags[target]
                    ahead = load(emissions, (rows[target], m)) * load(beta, (target - base, m))
                    term = mix_columns(blocks, (block_of[pair], m), ahead)
                    term = term * (between[pair] * scale[i + 1 - first, m])
                    xi[edge, m] = total(load(alpha, (node - base, m)) * term)
                    leaving = leaving + term
                    edge += 1
                store(beta, (node - base, m), leaving)


@kernel
def _posteriors(
    lattice: Lattice,
    transitions: Transitions,
    emissions: Floats,
    work: Workspace,
    gamma: Floats,
    steps: Floats,
) -> None:
    boundaries, nodes, edges, _, _ = lattice
    members = emissions.shape[1]
    for sentence in range(len(boundaries) - 1):
        forward(lattice, sentence, transitions, emissions, work)
        backward(lattice, sentence, transitions, emissions, work)
        # γ_i(t) = Σ_u ξ_i(t,u), and P(u | t, sentence) = ξ_i(t,u) / γ_i(t)
        base = edges[boundaries[sentence]]
        for i in range(boundaries[sentence], boundaries[sentence + 1]):
            width = nodes[i + 2] - nodes[i + 1]
            for node in range(nodes[i], nodes[i + 1]):
                start = edges[i] + (node - nodes[i]) * width
                for m in range(members):
                    mass = 0.0
                    for edge in range(start, start + width):
                        mass += work.xi[edge - base, m]
                    gamma[node] += mass / members
                    if width > 1 and mass > 0:
                        for edge in range(start, start + width):
                            steps[edge] *= work.xi[edge - base, m] / mass
