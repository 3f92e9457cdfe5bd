"""Choose a sentence's nodes, leaving out candidates that a pass without sub-states rules out."""

from typing import NamedTuple

from tagger.jit import Floats, Ints, helper, uint32
from tagger.lattice.arrays import Candidates, Lattice

# Only ratios within a token matter, so α and β are scaled only when they leave this range.
_LEAST, _MOST = 1e-60, 1e60


class PruningRoom(NamedTuple):
    alpha: Floats  # of each node that is kept
    ahead: Floats  # b β of each candidate, as a stack with the sentence's first token on top


@helper
def prune(
    words: Ints,
    last: int,
    candidates: Candidates,
    between: Floats,
    beam: float,
    room: PruningRoom,
    lattice: Lattice,
) -> None:
    """Keep each token's candidates whose posterior is at least `beam` times the best one.

    `words` has each token's index in `candidates`; tokens 0 and `last` are boundaries. This fills
    in the lattice's nodes and states, and gives each node its candidate as its row.
    """
    offsets, states, weights = candidates
    nodes, node_states, rows = lattice.nodes, lattice.states, lattice.rows
    alpha, ahead = room

    # β_i(t) = Σ_u a(t,u) b_{i+1}(u) β_{i+1}(u)
    top = uint32(0)
    start = stop = offsets[0]
    for i in range(last, -1, -1):
        next_start, next_stop = start, stop
        start, stop = offsets[words[i]], offsets[words[i] + 1]
        if stop - start == 1:
            ahead[top] = 1.0
        else:
            total = 0.0
            for c in range(start, stop):
                beta = 0.0
                for d in range(next_start, next_stop):
                    beta += between[states[c], states[d]] * ahead[top + d - next_stop]
                ahead[top + c - start] = beta * weights[c]
                total += beta * weights[c]
            if not _LEAST < total < _MOST:
                for c in range(start, stop):
                    ahead[top + c - start] /= total
        top = uint32(top + stop - start)

    # α_i(u) = Σ_t α_{i-1}(t) a(t,u) b_i(u), over the nodes kept so far. Then γ ∝ α β.
    nodes[0] = kept = uint32(0)
    for i in range(last + 1):
        start, stop = offsets[words[i]], offsets[words[i] + 1]
        top = uint32(top - (stop - start))
        if stop - start == 1:
            rows[kept], node_states[kept], alpha[kept] = start, states[start], 1
            kept = uint32(kept + 1)
        else:
            # `alpha` first holds the sum, without b_i(u), for every candidate.
            best, first = 0.0, kept
            for c in range(start, stop):
                arriving = 0.0
                for node in range(nodes[i - 1], nodes[i]):
                    arriving += alpha[node] * between[node_states[node], states[c]]
                alpha[first + c - start] = arriving
                gamma = arriving * ahead[top + c - start]
                best = gamma if gamma > best else best
            if not _LEAST < best < _MOST:
                for c in range(start, stop):
                    alpha[first + c - start] /= best
                best = 1.0
            for c in range(start, stop):
                arriving = alpha[first + c - start]
                rows[kept], node_states[kept], alpha[kept] = c, states[c], arriving * weights[c]
                # The next candidate overwrites one that is too unlikely. NaN is not, so every token
                # keeps a node, as later stages need.
                is_too_unlikely = arriving * ahead[top + c - start] < beam * best
                kept = kept if is_too_unlikely else uint32(kept + 1)
        nodes[i + 1] = kept
