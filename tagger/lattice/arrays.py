"""What the kernels work on.

A *node* is one candidate tag of one token. An *edge* joins two nodes of neighbouring tokens.
A boundary token, whose one node has the last tag and one sub-state, stands before and after
every sentence, so π is the boundary's row of A and the end of a sentence is its column.
A *member* is one HMM. Members share the lattice and differ in their sub-states.
"""

from typing import NamedTuple

import numpy as np

from tagger.compiled import Bools, Floats, Ints, kernel


class Transitions(NamedTuple):
    """A, as a step between tags times a factor for their sub-states.

    a(t,s → u,r) = between[t,u] · blocks[block_of[t,u], member, s, r] · P(r | u).
    Emissions carry the last factor, which lets rare pairs of tags share a block.
    """

    between: Floats  # tag × tag: P(u | t)
    block_of: Ints  # tag × tag
    blocks: Floats  # block × member × sub-state × sub-state


class Candidates(NamedTuple):
    """The tags that each of some words may take."""

    offsets: Ints  # word w has the candidates offsets[w]:offsets[w + 1]
    tags: Ints
    weights: Floats  # b(w | t), up to a factor for each word

    def take(self, words: Ints) -> "Candidates":
        offsets, chosen = take_ranges(self.offsets, words)
        return Candidates(offsets, self.tags[chosen], self.weights[chosen])

    @staticmethod
    def join(parts: "list[Candidates]") -> "Candidates":
        return Candidates(
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.tags for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )


class Lattice(NamedTuple):
    boundaries: Ints  # the boundary tokens: sentence k lies between entries k and k + 1
    spans: Ints  # span × 2: the first and last token of each stretch that is to be decoded
    nodes: Ints  # token i has the nodes nodes[i]:nodes[i + 1]
    edges: Ints  # the edges from token i to token i + 1 are edges[i]:edges[i + 1]
    tags: Ints  # of each node
    rows: Ints  # each node's row in the emissions, an array of row × member × sub-state
    sources: Ints  # of each edge, in rising order
    targets: Ints


def make_lattice(boundaries: Ints, nodes: Ints, tags: Ints, rows: Ints) -> Lattice:
    """Join each node to all those of the next token. The spans are the sentences."""
    widths = np.diff(nodes)
    edges = offsets_of(widths[:-1] * widths[1:])
    # Unsigned, because Numba tests every signed index for being negative.
    sources, targets = np.empty((2, edges[-1]), np.uint32)
    _join(nodes, sources, targets)
    tags, rows = tags.astype(np.uint32, copy=False), rows.astype(np.uint32, copy=False)
    spans = np.column_stack([boundaries[:-1], boundaries[1:]])
    return Lattice(boundaries, spans, nodes, edges, tags, rows, sources, targets)


@kernel
def _join(nodes: Ints, sources: Ints, targets: Ints) -> None:
    edge = 0
    for i in range(len(nodes) - 2):
        source, target = nodes[i], nodes[i + 1]
        while source < nodes[i + 1]:  # One flat loop mispredicts less than two short ones.
            sources[edge], targets[edge] = source, target
            edge, target = edge + 1, target + 1
            is_last = target == nodes[i + 2]
            source, target = source + is_last, nodes[i + 1] if is_last else target


def add_boundaries(values: Ints, lengths: Ints, boundary: int) -> tuple[Ints, Ints]:
    """One value per token, with `boundary` put round each sentence; and the places of those."""
    starts = offsets_of(lengths)
    return np.insert(values, starts, boundary), starts + np.arange(len(starts))


def offsets_of(sizes: Ints | Bools) -> Ints:
    """Where consecutive runs of these sizes start, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def owners_of(offsets: Ints) -> Ints:
    """The run to which each item belongs."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_ranges(offsets: Ints, runs: Ints) -> tuple[Ints, Ints]:
    """The chosen runs laid end to end: their new offsets, and the old places of their items."""
    starts = offsets[runs]
    sizes = offsets[runs + 1] - starts
    new = offsets_of(sizes)
    return new, np.repeat(starts - new[:-1], sizes) + np.arange(new[-1])


def sum_by(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """The sum of the values in each group, for at least `count` groups."""
    return np.asarray(np.bincount(groups, values, count), np.float64)


def normalized(values: Floats) -> Floats:
    """Scaled to sum to one along the last axis."""
    shares: Floats = values / values.sum(axis=-1, keepdims=True)
    return shares
