"""The parts of a lattice on which a second opinion is worth its cost."""

from typing import NamedTuple

import numpy as np

from tagger.compiled import Bools, Floats, Ints, kernel
from tagger.lattice.arrays import Lattice, owners_of
from tagger.lattice.forward_backward import Posteriors


class Doubts(NamedTuple):
    lattice: Lattice  # the same nodes, with fewer edges and shorter spans
    edges: Ints  # the place of each of those edges in the whole lattice


def find_doubts(lattice: Lattice, gamma: Floats, least: float, margin: int) -> Doubts:
    """Spans round the tokens with several nodes whose γ is at least `least`, joining only those.

    A span has `margin` undoubted tokens at each end, as the context of its sub-states.
    """
    likely = ~(gamma < least)
    likely[-1] = True
    spans = np.empty((len(lattice.nodes) // 2, 2), np.int64)
    offsets, chosen = np.empty_like(lattice.edges), np.empty(len(lattice.sources) + 1, np.uint32)
    spans = spans[: _spans(lattice, likely, margin, spans)]
    chosen = chosen[: _edges(lattice, likely, spans, offsets, chosen)]
    sources, targets = lattice.sources.take(chosen), lattice.targets.take(chosen)
    narrowed = lattice._replace(spans=spans, edges=offsets, sources=sources, targets=targets)
    return Doubts(narrowed, chosen)


def mean_steps(first: Posteriors, others: Posteriors, doubts: Doubts, members: int) -> Floats:
    """The geometric mean of all members' steps. Outside the doubts the first speaks for all."""
    steps = first.steps.copy()
    steps[doubts.edges] = (steps.take(doubts.edges) * others.steps) ** (1 / members)
    return steps


def mean_gamma(first: Posteriors, others: Posteriors, doubts: Doubts, members: int) -> Floats:
    """The mean of all members' γ. The others share out what the first gave to the likely nodes."""
    asked = np.zeros(len(first.gamma), bool)
    asked[doubts.lattice.sources] = True
    token_of = owners_of(doubts.lattice.nodes)
    shared = others.gamma * np.bincount(token_of, first.gamma * asked)[token_of]
    return np.where(asked, (first.gamma + (members - 1) * shared) / members, first.gamma)


@kernel
def _spans(lattice: Lattice, likely: Bools, margin: int, spans: Ints) -> int:
    count = 0
    for sentence in range(len(lattice.spans)):
        first, last = lattice.spans[sentence, 0], lattice.spans[sentence, 1]
        for i in range(first + 1, last):
            choices = 0
            for node in range(lattice.nodes[i], lattice.nodes[i + 1]):
                choices += likely[node]
            if choices == 0:  # Among very many tags even the best can be unlikely.
                for node in range(lattice.nodes[i], lattice.nodes[i + 1]):
                    likely[node] = True
            if choices != 1:
                if count == 0 or spans[count - 1, 1] <= max(first, i - margin):
                    spans[count, 0] = max(first, i - margin)
                    count += 1
                spans[count - 1, 1] = min(last, i + margin)
    return count


@kernel
def _edges(lattice: Lattice, likely: Bools, spans: Ints, offsets: Ints, chosen: Ints) -> int:
    count = 0
    for span in range(len(spans)):
        offsets[spans[span, 0]] = count
        for i in range(spans[span, 0], spans[span, 1]):
            for edge in range(lattice.edges[i], lattice.edges[i + 1]):
                chosen[count] = edge
                count += likely[lattice.sources[edge]] & likely[lattice.targets[edge]]
            offsets[i + 1] = count
    return count
