"""Forward-backward over sub-states, for each of some members.

α and β hold a vector for each node and member. Both are scaled by c_i = 1 / P(word i | the words
before it), so that nothing underflows, α sums to 1 / c_i at token i, and α β is γ.
Each function works on the span from token `first` to token `last`. B is the nodes' emissions.
It may have more members than those asked for; A and the trellis have just those.
"""

import math
from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, helper, uint32
from tagger.jit.vectors import (
    LANES,
    aligned_empty,
    load,
    mix_columns,
    mix_rows,
    prefetch_block,
    splat,
    store,
    total,
)
from tagger.lattice.arrays import Lattice, Transitions

_RULED_OUT = 1e-12  # A step so unlikely becomes impossible, so that no later stage brings it back.
_AHEAD = 4  # edges: so much sooner than it is read, a block of A starts to load


class Trellis(NamedTuple):
    """Tables for one span, reused for the next so that they stay in the processor's cache.

    Their tokens, nodes and edges are numbered from the span's first.
    """

    alpha: Floats  # node × member × sub-state
    beta: Floats  # node × member × sub-state
    scale: Floats  # token × member: c
    xi: Floats  # edge × member: ξ with the sub-states summed out
    gamma: Floats  # node × member: γ likewise

    @staticmethod
    def empty(tokens: int, nodes: int, edges: int, members: int) -> "Trellis":
        return Trellis(
            aligned_empty(nodes, members, LANES),
            aligned_empty(nodes, members, LANES),
            *(np.empty((size, members), np.float32) for size in (tokens, edges, nodes)),
        )

    @staticmethod
    def sized_for(lattice: Lattice, spans: Ints, members: int) -> "Trellis":
        first, last = spans.T
        tokens = (last + 1 - first).max(initial=0)
        nodes = (lattice.nodes[last + 1] - lattice.nodes[first]).max(initial=0)
        edges = (lattice.edges[last] - lattice.edges[first]).max(initial=0)
        return Trellis.empty(tokens, nodes, edges, members)


class Posteriors(NamedTuple):
    """Given the sentence, its states form a Markov chain. This is that chain."""

    gamma: Floats  # for each node, P(state | sentence)
    steps: Floats  # for each edge, P(next state | state, sentence)


@helper
def forward(
    lattice: Lattice,
    first: int,
    last: int,
    A: Transitions,
    B: Floats,
    members: range,
    trellis: Trellis,
) -> None:
    """α_i(u,r) = c_{i-1} Σ_{t,s} α_{i-1}(t,s) a(t,s → u,r) b_i(u,r)"""
    nodes, edges, states, rows, sources, targets = lattice
    between, block_of, blocks = A
    alpha, _, scale, _, _ = trellis
    base = np.uint32(nodes[first])
    for member in members:
        m = member - members.start
        for node in range(nodes[last + 1] - base):
            store(alpha, (node, m), splat(0))
        for node in range(base, nodes[first + 1]):
            store(alpha, (node - base, m), load(B, (rows[node], member)))
        scale[0, m] = c = np.float32(1)
        for i in range(first + 1, last + 1):
            mass = splat(0)
            for edge in range(edges[i - 1], edges[i]):
                later = uint32(edge + _AHEAD)
                if later < edges[last]:
                    pair = states[sources[later]], states[targets[later]]
                    prefetch_block(blocks, (block_of[pair], m))
                source, target = sources[edge], targets[edge]
                pair = states[source], states[target]
                arriving = mix_rows(blocks, (block_of[pair], m), alpha, (source - base, m))
                term = arriving * (load(B, (rows[target], member)) * (between[pair] * c))
                store(alpha, (target - base, m), load(alpha, (target - base, m)) + term)
                mass = mass + term
            scale[i - first, m] = c = np.float32(1) / total(mass)


@helper
def backward(
    lattice: Lattice,
    first: int,
    last: int,
    A: Transitions,
    B: Floats,
    members: range,
    trellis: Trellis,
) -> None:
    """β_i(t,s) = c_i Σ_{u,r} a(t,s → u,r) b_{i+1}(u,r) β_{i+1}(u,r)

    ξ_i(t,u) is α_i(t) times the term for u in that sum, and γ_i(t) = Σ_u ξ_i(t,u), so both are
    filled in on the way.
    """
    nodes, edges, states, rows, sources, targets = lattice
    between, block_of, blocks = A
    alpha, beta, scale, xi, gamma = trellis
    base = np.uint32(nodes[first])
    for member in members:
        m = member - members.start
        for node in range(nodes[last] - base):
            store(beta, (node, m), splat(0))
            gamma[node, m] = 0
        for node in range(nodes[last], nodes[last + 1]):
            store(beta, (node - base, m), splat(scale[last - first, m]))
        for i in range(last - 1, first - 1, -1):
            c = scale[i - first, m]
            for edge in range(edges[i], edges[i + 1]):
                source, target = sources[edge], targets[edge]
                pair, here = (states[source], states[target]), (source - base, m)
                ahead = load(B, (rows[target], member)) * (between[pair] * c)
                ahead = ahead * load(beta, (target - base, m))
                term = mix_columns(blocks, (block_of[pair], m), ahead)
                store(beta, here, load(beta, here) + term)
                xi[edge - edges[first], m] = joint = total(load(alpha, here) * term)
                gamma[here] += joint


@helper
def read_posteriors(lattice: Lattice, last: int, trellis: Trellis, posteriors: Posteriors) -> None:
    """Fill in the first member's posteriors, after `backward` over the whole sentence.

    P(u | t, sentence) = ξ_i(t,u) / γ_i(t)
    """
    gamma, steps = posteriors
    for node in range(lattice.nodes[last]):
        gamma[node] = trellis.gamma[node, 0]
    gamma[lattice.nodes[last]] = 1
    for edge in range(lattice.edges[last]):
        mass = gamma[lattice.sources[edge]]
        xi = trellis.xi[edge, 0]
        steps[edge] = xi / mass if xi > _RULED_OUT * mass else 0.0


@helper
def log_likelihood(trellis: Trellis, length: int, member: int) -> float:
    """After `forward` over so many steps: log P = −Σ log c_i"""
    result = 0.0
    for i in range(1, length + 1):
        result -= math.log(trellis.scale[i, member])
    return result
