"""Forward-backward over sub-states, for several members at once.

α and β hold a vector for each node and member. Both are scaled by c_i = 1 / P(word i | the words
before it), so that nothing underflows, α sums to 1 / c_i at token i, and α β is γ.
"""

import math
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
    """Tables for one span, reused for the next so that they stay in the cache."""

    alpha: Floats  # node × member × sub-state
    beta: Floats  # node × member × sub-state
    scale: Floats  # token × member: c
    xi: Floats  # edge × member: ξ with the sub-states summed out
    gamma: Floats  # node × member: γ likewise

    @staticmethod
    def sized_for(lattice: Lattice, members: int) -> "Workspace":
        first, last = lattice.spans.T
        tokens = (last + 1 - first).max(initial=0)
        nodes = (lattice.nodes[last + 1] - lattice.nodes[first]).max(initial=0)
        edges = (lattice.edges[last] - lattice.edges[first]).max(initial=0)
        return Workspace(
            aligned_empty(nodes, members, LANES),
            aligned_empty(nodes, members, LANES),
            *(np.empty((size, members), np.float32) for size in (tokens, edges, nodes)),
        )


class Posteriors(NamedTuple):
    gamma: Floats  # for each node, the members' mean of P(tag | sentence)
    steps: Floats  # for each edge, the members' product of P(next tag | tag, sentence)


def posteriors(lattice: Lattice, transitions: Transitions, emissions: Floats) -> Posteriors:
    result = Posteriors(np.zeros(len(lattice.tags)), np.empty(len(lattice.sources)))
    work = Workspace.sized_for(lattice, emissions.shape[1])
    _posteriors(lattice, transitions, emissions, work, *result)
    return result


def log_likelihoods(lattice: Lattice, transitions: Transitions, emissions: Floats) -> Floats:
    """Span × member: log P = −Σ log c_i"""
    result = np.zeros((len(lattice.spans), emissions.shape[1]))
    work = Workspace.sized_for(lattice, emissions.shape[1])
    _log_likelihoods(lattice, transitions, emissions, work, result)
    return result


@kernel
def forward(
    lattice: Lattice, span: int, transitions: Transitions, emissions: Floats, work: Workspace
) -> None:
    """α_i(u,r) = c_{i-1} Σ_{t,s} α_{i-1}(t,s) a(t,s → u,r) b_i(u,r)"""
    _, spans, nodes, edges, tags, rows, sources, targets = lattice
    between, block_of, blocks = transitions
    alpha, _, scale, _, _ = work
    first, last = spans[span, 0], spans[span, 1]
    base, members = np.uint32(nodes[first]), emissions.shape[1]
    for m in range(members):
        for node in range(nodes[last + 1] - base):
            store(alpha, (node, m), splat(0))
        for node in range(base, nodes[first + 1]):
            store(alpha, (node - base, m), load(emissions, (rows[node], m)))
        scale[0, m] = 1
    for i in range(first + 1, last + 1):
        for m in range(members):
            c, mass = scale[i - 1 - first, m], splat(0)
            for edge in range(edges[i - 1], edges[i]):
                source, target = sources[edge], targets[edge]
                pair = tags[source], tags[target]
                arriving = mix_rows(blocks, (block_of[pair], m), alpha, (source - base, m))
                term = arriving * (load(emissions, (rows[target], m)) * (between[pair] * c))
                store(alpha, (target - base, m), load(alpha, (target - base, m)) + term)
                mass = mass + term
            scale[i - first, m] = np.float32(1) / total(mass)


@kernel
def backward(
    lattice: Lattice, span: int, transitions: Transitions, emissions: Floats, work: Workspace
) -> None:
    """β_i(t,s) = c_i Σ_{u,r} a(t,s → u,r) b_{i+1}(u,r) β_{i+1}(u,r)

    ξ_i(t,u) is α_i(t) times the term for u in that sum, and γ_i(t) = Σ_u ξ_i(t,u), so both are
    filled in on the way.
    """
    _, spans, nodes, edges, tags, rows, sources, targets = lattice
    between, block_of, blocks = transitions
    alpha, beta, scale, xi, gamma = work
    first, last = spans[span, 0], spans[span, 1]
    base, members = np.uint32(nodes[first]), emissions.shape[1]
    for m in range(members):
        for node in range(nodes[last] - base):
            store(beta, (node, m), splat(0))
            gamma[node, m] = 0
        for node in range(nodes[last], nodes[last + 1]):
            store(beta, (node - base, m), splat(scale[last - first, m]))
    for i in range(last - 1, first - 1, -1):
        for m in range(members):
            c = scale[i - first, m]
            for edge in range(edges[i], edges[i + 1]):
                source, target = sources[edge], targets[edge]
                pair, here = (tags[source], tags[target]), (source - base, m)
                ahead = load(emissions, (rows[target], m)) * (between[pair] * c)
                ahead = ahead * load(beta, (target - base, m))
                term = mix_columns(blocks, (block_of[pair], m), ahead)
                store(beta, here, load(beta, here) + term)
                xi[edge - edges[first], m] = joint = total(load(alpha, here) * term)
                gamma[here] += joint


@kernel
def _posteriors(
    lattice: Lattice,
    transitions: Transitions,
    emissions: Floats,
    work: Workspace,
    gamma: Floats,
    steps: Floats,
) -> None:
    _, spans, nodes, edges, _, _, sources, _ = lattice
    members = emissions.shape[1]
    for span in range(len(spans)):
        forward(lattice, span, transitions, emissions, work)
        backward(lattice, span, transitions, emissions, work)
        # P(u | t, sentence) = ξ_i(t,u) / γ_i(t)
        first, last = spans[span, 0], spans[span, 1]
        for edge in range(edges[first], edges[last]):
            mean, joint, marginal = 0.0, 1.0, 1.0
            for m in range(members):
                mass = work.gamma[sources[edge] - nodes[first], m]
                mean += mass
                joint *= work.xi[edge - edges[first], m]
                marginal *= mass
            gamma[sources[edge]] = mean / members
            steps[edge] = joint / marginal if marginal > 0 else 0.0


@kernel
def _log_likelihoods(
    lattice: Lattice, transitions: Transitions, emissions: Floats, work: Workspace, result: Floats
) -> None:
    for span in range(len(result)):
        forward(lattice, span, transitions, emissions, work)
        for i in range(1, lattice.spans[span, 1] - lattice.spans[span, 0] + 1):
            for m in range(result.shape[1]):
                result[span, m] -= math.log(work.scale[i, m])
