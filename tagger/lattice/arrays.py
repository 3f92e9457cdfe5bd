"""What the kernels work on.

A *node* is one candidate state of one token. An *edge* joins two nodes of neighbouring tokens.
A boundary token, whose one node has the last state, stands before and after every sentence, so π
is the boundary's row of A and the end of a sentence is its column.
Each state has up to 16 hidden *sub-states*. A *member* is one HMM. Members share the lattice and
differ in their sub-states.
"""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, helper, kernel, uint32

TINY = 1e-300  # in place of a probability of 0, where something is divided by it


class Transitions(NamedTuple):
    """A, as a step between states times a factor for their sub-states.

    a(t,s → u,r) = between[t,u] · blocks[block_of[t,u], member, s, r] · P(r | u).
    Emissions carry the last factor, which lets rare pairs of states share a block.
    """

    between: Floats  # state × state: P(u | t)
    block_of: Ints  # state × state
    blocks: Floats  # block × member × sub-state × sub-state


class Candidates(NamedTuple):
    """The states that each of some words may take."""

    offsets: Ints  # word w has the candidates offsets[w]:offsets[w + 1]
    states: Ints
    weights: Floats  # b(w | t), up to a factor for each word


class Lattice(NamedTuple):
    """Its arrays are uint32, since Numba tests each signed index for being negative."""

    nodes: Ints  # token i has the nodes nodes[i]:nodes[i + 1]
    edges: Ints  # the edges from token i to token i + 1 are edges[i]:edges[i + 1]
    states: Ints  # of each node
    rows: Ints  # each node's row in the emissions, an array of row × member × sub-state
    sources: Ints  # of each edge, in rising order
    targets: Ints


@helper
def add_edges(lattice: Lattice, last: int) -> None:
    """Fill in the edges up to token `last`: from each node to all those of the next token."""
    nodes, edges, _, _, sources, targets = lattice
    edges[0] = edge = uint32(0)
    for i in range(last):
        for source in range(nodes[i], nodes[i + 1]):
            for target in range(nodes[i + 1], nodes[i + 2]):
                sources[edge], targets[edge] = source, target
                edge = uint32(edge + 1)
        edges[i + 1] = edge


def make_lattice(nodes: Ints, states: Ints, rows: Ints) -> Lattice:
    widths = np.diff(nodes)
    sources, targets = np.empty((2, widths[:-1] @ widths[1:]), np.uint32)
    states, rows = states.astype(np.uint32, copy=False), rows.astype(np.uint32, copy=False)
    edges = np.empty(len(widths), np.uint32)
    lattice = Lattice(nodes.astype(np.uint32), edges, states, rows, sources, targets)
    _add_all_edges(lattice)
    return lattice


@kernel
def _add_all_edges(lattice: Lattice) -> None:
    add_edges(lattice, len(lattice.edges) - 1)


def add_boundaries(values: Ints, lengths: Ints, boundary: int) -> Ints:
    """One value per token, with `boundary` put round each sentence."""
    return np.insert(values, offsets_of(lengths), boundary)


def spans_of(lengths: Ints) -> Ints:
    """Sentence × 2: the boundary tokens before and after it."""
    boundaries = offsets_of(lengths + 1)
    return np.column_stack([boundaries[:-1], boundaries[1:]])


def offsets_of(sizes: Ints | Bools) -> Ints:
    """Where consecutive runs of these sizes start, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def row_indices(offsets: Ints) -> Ints:
    """The run to which each item belongs: its row, if `offsets` are a sparse matrix's."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_ranges(offsets: Ints, runs: Ints) -> tuple[Ints, Ints]:
    """The chosen runs laid end to end: their new offsets, and the old indices of their items."""
    starts = offsets[runs]
    sizes = offsets[runs + 1] - starts
    new = offsets_of(sizes)
    return new, np.repeat(starts - new[:-1], sizes) + np.arange(new[-1])


def are_in(strings: Iterable[str], container: Container[str]) -> Bools:
    return np.fromiter(map(container.__contains__, strings), np.bool_)


def are_in_sorted(values: Ints, table: Ints) -> Bools:
    """Like `np.isin`, but it does not sort the table again at each call."""
    return table.searchsorted(values, "right") > table.searchsorted(values)


def sum_by(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """The sum of the values in each group, for at least `count` groups."""
    return np.asarray(np.bincount(groups, values, count), np.float64)


def normalized(values: Floats) -> Floats:
    """Scaled to sum to one along the last axis."""
    shares: Floats = values / values.sum(axis=-1, keepdims=True)
    return shares
