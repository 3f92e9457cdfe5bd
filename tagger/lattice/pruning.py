"""Choose a sentence's nodes, leaving out candidates that a pass without sub-states rules out."""

from tagger.jit import Floats, Ints, stage
from tagger.lattice.arrays import Candidates, Lattice


@stage
def prune(
    words: Ints,
    last: int,
    candidates: Candidates,
    between: Floats,
    beam: float,
    scratch: Floats,
    lattice: Lattice,
    chosen: Ints,
) -> None:
    """Keep each token's candidates whose posterior is at least `beam` times the best one.

    `words` has each token's index in `candidates`; tokens 0 and `last` are boundaries. This fills
    in the lattice's nodes and states, and `chosen` with the candidate of each node.
    """
    offsets, states, weights = candidates
    nodes, node_states = lattice.nodes, lattice.states

    # β_i(t) = Σ_u a(t,u) b_{i+1}(u) β_{i+1}(u). Only ratios within a token matter.
    # Column 0 of `scratch` is a stack of b β, with the sentence's first token on top.
    top = 0
    start = stop = offsets[0]
    for i in range(last, 0, -1):
        next_start, next_stop = start, stop
        start, stop = offsets[words[i]], offsets[words[i] + 1]
        if stop - start == 1:
            scratch[top, 0] = 1.0
        else:
            scale = 0.0
            for c in range(start, stop):
                ahead = 0.0
                for d in range(next_start, next_stop):
                    ahead += between[states[c], states[d]] * scratch[top + d - next_stop, 0]
                scratch[top + c - start, 0] = ahead * weights[c]
                scale += ahead * weights[c]
            scale = 1.0 / scale
            for c in range(start, stop):
                scratch[top + c - start, 0] *= scale
        top += stop - start

    # α_i(u) = Σ_t α_{i-1}(t) a(t,u) b_i(u), from the nodes kept so far, goes in column 1. γ ∝ α β.
    nodes[0] = kept = 0
    for i in range(last + 1):
        start, stop = offsets[words[i]], offsets[words[i] + 1]
        top -= (stop - start) * (i > 0)
        if stop - start == 1:
            chosen[kept], node_states[kept], scratch[kept, 1] = start, states[start], 1
            kept += 1
        else:
            best, here = 0.0, kept
            for c in range(start, stop):
                behind = 0.0
                for node in range(nodes[i - 1], nodes[i]):
                    behind += scratch[node, 1] * between[node_states[node], states[c]]
                scratch[here + c - start, 1] = behind
                gamma = behind * scratch[top + c - start, 0]
                best = gamma if gamma > best else best
            scale = 1.0 / best
            for c in range(start, stop):
                behind = scratch[here + c - start, 1] * scale
                chosen[kept], node_states[kept] = c, states[c]
                scratch[kept, 1] = behind * weights[c]
                # Written so that even NaN keeps a node: later stages rely on having one.
                kept += not behind * scratch[top + c - start, 0] < beam
        nodes[i + 1] = kept
