"""The decoder's lattice, written down for callers that want more than the best path."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, stage
from tagger.jit.vectors import LANES, aligned_empty, load, store
from tagger.lattice.arrays import Lattice, add_boundaries, make_lattice, offsets_of
from tagger.lattice.forward_backward import Posteriors
from tagger.model.correction import MOST_SLOTS
from tagger.model.word_cache import WordCache


class Detail(IntEnum):
    PATH = 0  # only the best states
    POSTERIORS = 1  # γ too
    STEPS = 2  # γ and the chain of steps, for the n best paths
    EMISSIONS = 3  # γ and all that the E-step of Baum-Welch needs
    FEATURES = 4  # γ, the steps between states, and the correction's slots


class LatticeRecord(NamedTuple):
    """The nodes of all tokens, without the boundaries. What was not asked for is empty."""

    lengths: Ints  # of the sentences
    nodes: Ints  # token i has the nodes nodes[i]:nodes[i + 1]
    states: Ints
    gamma: Floats
    steps: Floats  # of each edge of `lattice()`
    slots: Ints  # token × feature
    entries: Ints  # of each node in the lexicon, or -1
    emissions: Floats  # node × member × sub-state, with one more row for the boundary
    log_likelihoods: Floats  # of each sentence, by the first member

    @staticmethod
    def empty(detail: Detail, lengths: Ints, width: int, members: int) -> "LatticeRecord":
        """Room for `width` nodes a token. The system provides only the pages that get used."""
        tokens, sentences = int(lengths.sum()), len(lengths)
        has_steps = detail in (Detail.STEPS, Detail.FEATURES)
        has_emissions = detail == Detail.EMISSIONS
        rows = tokens * width + 1 if has_emissions else 0
        return LatticeRecord(
            lengths,
            np.zeros(tokens + 1, np.int64),
            np.empty(tokens * width, np.int64),
            np.empty(tokens * width),
            np.empty((tokens + sentences) * width**2 if has_steps else 0),
            np.empty((tokens if detail == Detail.FEATURES else 0, MOST_SLOTS), np.uint32),
            np.empty(rows, np.int64),
            aligned_empty(rows, members, LANES),
            np.empty(sentences if has_emissions else 0),
        )

    def trimmed(self, edges: int, boundary: Floats) -> "LatticeRecord":
        """Without the room that was left over. `boundary` is that state's emissions."""
        nodes = self.nodes[-1]
        self.emissions[nodes : nodes + 1] = boundary
        return self._replace(
            states=self.states[:nodes].copy(),
            gamma=self.gamma[:nodes].copy(),
            steps=self.steps[:edges],
            entries=self.entries[:nodes],
            emissions=self.emissions[: nodes + 1],
        )

    def lattice(self, boundary: int, kept: Bools | None = None) -> Lattice:
        """All nodes or the kept ones, with this state as the boundary round each sentence."""
        kept = np.ones(len(self.states), bool) if kept is None else kept
        nodes = offsets_of(kept)[self.nodes]
        per_sentence = np.diff(nodes[offsets_of(self.lengths)])
        return make_lattice(
            offsets_of(add_boundaries(np.diff(nodes), self.lengths, 1)),
            add_boundaries(self.states[kept], per_sentence, boundary),
            add_boundaries(np.flatnonzero(kept), per_sentence, len(kept)),
        )


@stage
def write_down(
    lattice: Lattice,
    last: int,
    posteriors: Posteriors,
    cache: WordCache,
    slots: Ints,
    record: LatticeRecord,
    token: int,
    edge: int,
) -> int:
    """Add a sentence from this `token` and this `edge` on. Give the number of edges added."""
    rows = lattice.rows
    shift = record.nodes[token] - 1  # Node 0 is the boundary, which is left out.
    for i in range(1, last):
        record.nodes[token + i] = shift + lattice.nodes[i + 1]
        for feature in range(MOST_SLOTS if len(record.slots) else 0):
            record.slots[token + i - 1, feature] = slots[i, feature]
    for node in range(1, lattice.nodes[last]):
        record.states[shift + node] = lattice.states[node]
        record.gamma[shift + node] = posteriors.gamma[node]
        if len(record.entries):
            record.entries[shift + node] = cache.entries[rows[node]]
            for m in range(record.emissions.shape[1]):
                store(record.emissions, (shift + node, m), load(cache.vectors, (rows[node], m)))
    edges: int = lattice.edges[last] if len(record.steps) else 0
    for e in range(edges):
        record.steps[edge + e] = posteriors.steps[e]
    return edges
