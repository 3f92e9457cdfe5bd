"""Build the lattice, leaving out candidates that a cheap pass without sub-states rules out."""

import numpy as np

from tagger.compiled import Floats, Ints, kernel
from tagger.lattice.arrays import Candidates, Lattice, make_lattice, offsets_of


def pruned_lattice(
    words: Ints, boundaries: Ints, candidates: Candidates, between: Floats, beam: float
) -> Lattice:
    """Keep each token's candidates whose posterior is at least `beam` times the best one.

    `words` gives each token's place in `candidates`, boundaries included. A node's row is the
    number of its candidate.
    """
    offsets, tags = candidates.offsets.astype(np.uint32), candidates.tags.astype(np.uint32)
    starts, stops = offsets[:-1].take(words), offsets[1:].take(words)
    unpruned = offsets_of(stops - starts)
    longest = np.diff(unpruned[boundaries]).max(initial=0) + 1
    alpha, beta = np.empty((2, longest))
    nodes, rows = np.empty_like(unpruned), np.empty(unpruned[-1], np.uint32)
    weights = candidates.weights
    _prune(starts, stops, boundaries, tags, weights, between, beam, alpha, beta, nodes, rows)
    rows = rows[: nodes[-1]]
    return make_lattice(boundaries, nodes, tags.take(rows), rows)


@kernel
def _prune(
    starts: Ints,
    stops: Ints,
    boundaries: Ints,
    tags: Ints,
    weights: Floats,
    between: Floats,
    beam: float,
    alpha: Floats,
    beta: Floats,
    nodes: Ints,
    rows: Ints,
) -> None:
    at = np.uint64  # Numba tests every signed index for being negative.
    nodes[0], nodes[1], rows[0] = 0, 1, starts[0]
    kept = 1
    for k in range(len(boundaries) - 1):
        first, last = boundaries[k], boundaries[k + 1]

        # β_i(t) = Σ_u a(t,u) b_{i+1}(u) β_{i+1}(u). Only ratios within a token matter.
        # `beta` is a stack of b β, with the sentence's first token on top.
        top = 0
        for i in range(last, first, -1):
            start, stop = starts[i], stops[i]
            if stop - start == 1:
                beta[at(top)] = 1.0
            else:
                next_start, next_stop = starts[i + 1], stops[i + 1]
                scale = 0.0
                for c in range(start, stop):
                    ahead = 0.0
                    for d in range(next_start, next_stop):
                        ahead += between[tags[c], tags[d]] * beta[at(top + d - next_stop)]
                    beta[at(top + c - start)] = ahead * weights[c]
                    scale += ahead * weights[c]
                scale = 1.0 / scale
                for c in range(start, stop):
                    beta[at(top + c - start)] *= scale
            top += stop - start

        # α_i(u) = Σ_t α_{i-1}(t) a(t,u) b_i(u), from the nodes kept so far; γ ∝ α β.
        base, alpha[0] = kept - 1, 1.0
        for i in range(first + 1, last + 1):
            start, stop = starts[i], stops[i]
            top -= stop - start
            if stop - start == 1:
                rows[at(kept)], alpha[at(kept - base)] = start, 1.0
                kept += 1
            else:
                best, here = 0.0, kept - base
                for c in range(start, stop):
                    behind = 0.0
                    for node in range(nodes[i - 1], nodes[i]):
                        behind += alpha[at(node - base)] * between[tags[rows[at(node)]], tags[c]]
                    alpha[at(here + c - start)] = behind
                    best = max(best, behind * beta[at(top + c - start)])
                scale = 1.0 / best
                for c in range(start, stop):
                    behind = alpha[at(here + c - start)] * scale
                    rows[at(kept)], alpha[at(kept - base)] = c, behind * weights[c]
                    # Written so that even NaN keeps a node: later kernels rely on having one.
                    kept += not behind * beta[at(top + c - start)] < beam
            nodes[i + 1] = kept
