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
    widths = np.diff(candidates.offsets)
    unpruned = offsets_of(widths[words])
    beta = np.empty(np.diff(unpruned[boundaries]).max(initial=0) + 1)
    alpha = np.empty((2, widths.max()))
    nodes, rows = np.empty_like(unpruned), np.empty(unpruned[-1], np.int64)
    _prune(words, boundaries, *candidates, between, beam, unpruned, alpha, beta, nodes, rows)
    rows = rows[: nodes[-1]]
    return make_lattice(boundaries, nodes, candidates.tags[rows], rows)


@kernel
def _prune(
    words: Ints,
    boundaries: Ints,
    offsets: Ints,
    tags: Ints,
    weights: Floats,
    between: Floats,
    beam: float,
    unpruned: Ints,
    alpha: Floats,
    beta: Floats,
    nodes: Ints,
    rows: Ints,
) -> None:
    nodes[0], nodes[1], rows[0] = 0, 1, offsets[words[0]]
    kept = 1
    for k in range(len(boundaries) - 1):
        first, last = boundaries[k], boundaries[k + 1]
        base = unpruned[first]

        # β_i(t) = Σ_u a(t,u) b_{i+1}(u) β_{i+1}(u). Only ratios within a token matter.
        for i in range(last, first, -1):
            start, stop = offsets[words[i]], offsets[words[i] + 1]
            here = unpruned[i] - base - start
            if stop - start == 1:
                beta[here + start] = 1.0
                continue
            next_start, next_stop = offsets[words[i + 1]], offsets[words[i + 1] + 1]
            there = unpruned[i + 1] - base - next_start
            scale = 0.0
            for c in range(start, stop):
                ahead = 0.0
                for d in range(next_start, next_stop):
                    ahead += between[tags[c], tags[d]] * weights[d] * beta[there + d]
                beta[here + c] = ahead
                scale += ahead
            scale = 1.0 / scale
            for c in range(start, stop):
                beta[here + c] *= scale

        # α_i(u) = Σ_t α_{i-1}(t) a(t,u) b_i(u), from the nodes kept so far; γ ∝ α β.
        alpha[0, 0] = 1.0
        for i in range(first + 1, last + 1):
            start, stop = offsets[words[i]], offsets[words[i] + 1]
            if stop - start == 1:
                rows[kept], alpha[0, 0] = start, 1.0
                kept += 1
            else:
                here = unpruned[i] - base - start
                best = 0.0
                for c in range(start, stop):
                    behind = 0.0
                    for node in range(nodes[i - 1], nodes[i]):
                        behind += alpha[0, node - nodes[i - 1]] * between[tags[rows[node]], tags[c]]
                    alpha[1, c - start] = behind * weights[c]
                    best = max(best, alpha[1, c - start] * beta[here + c])
                scale = 1.0 / best
                for c in range(start, stop):
                    rows[kept], alpha[0, kept - nodes[i]] = c, alpha[1, c - start] * scale
                    # Written so that even NaN keeps a node: later kernels rely on having one.
                    kept += not alpha[1, c - start] * beta[here + c] < beam * best
            nodes[i + 1] = kept
