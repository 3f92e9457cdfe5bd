"""The decoder's stages one at a time, which otherwise only `decode` can call."""

import numpy as np

from tagger.jit import kernel
from tagger.lattice.doubts import Doubts, average, find_doubts
from tagger.lattice.forward_backward import Posteriors, Trellis, backward, forward, read_posteriors
from tagger.lattice.merging import merge_states
from tagger.lattice.pruning import PruningRoom, prune
from tagger.lattice.viterbi import find_majority_path, viterbi


@kernel
def _posteriors(lattice, last, A, B, trellis, result):
    forward(lattice, 0, last, A, B, range(1), trellis)
    backward(lattice, 0, last, A, B, range(1), trellis)
    read_posteriors(lattice, last, trellis, result)


@kernel
def _ask_others(lattice, last, A, B, trellis, result, least, margin, doubts):
    count = find_doubts(lattice, last, result.gamma, least, margin, doubts)
    for span in range(count):
        a, b = doubts.spans[span, 0], doubts.spans[span, 1]
        forward(doubts.lattice, a, b, A, B, range(1, B.shape[1]), trellis)
        backward(doubts.lattice, a, b, A, B, range(1, B.shape[1]), trellis)
        average(doubts, a, b, trellis, result)
    return count


_viterbi = kernel(viterbi)
_majority = kernel(find_majority_path)
_merge = kernel(merge_states)
_prune = kernel(prune)


def _sizes(lattice):
    return len(lattice.edges) - 1, len(lattice.states), len(lattice.sources)


def posteriors(lattice, A, B):
    last, nodes, edges = _sizes(lattice)
    result = Posteriors(np.empty(nodes), np.empty(edges))
    _posteriors(lattice, last, A, B, Trellis.empty(last + 1, nodes, edges, 1), result)
    return result


def ask_others(lattice, A, B, result, least, margin):
    """Changes `result`, and gives the spans in doubt. B has the first member too, and A has not."""
    last, nodes, edges = _sizes(lattice)
    sources, targets, whole = np.empty((3, edges), "u4")
    narrowed = lattice._replace(edges=lattice.edges * 0, sources=sources, targets=targets)
    doubts = Doubts(narrowed, whole, np.empty(nodes, bool), np.empty((last, 2), int))
    trellis = Trellis.empty(last + 1, nodes, edges, B.shape[1] - 1)
    return doubts.spans[: _ask_others(lattice, last, A, B, trellis, result, least, margin, doubts)]


def best_path(lattice, steps):
    last, nodes, _ = _sizes(lattice)
    path = np.empty(last + 1, int)
    _viterbi(lattice, last, steps, np.empty(nodes), np.empty(nodes, int), path)
    return path


def majority_path(lattice, gamma):
    """None, if it is not sure to be the best."""
    last, nodes, _ = _sizes(lattice)
    path = np.empty(nodes + 1, int)
    return path[: last + 1] if _majority(lattice, last, gamma, path) else None


def merge(lattice, tag_of, result):
    last, nodes, edges = _sizes(lattice)
    _merge(lattice, last, tag_of, result, np.empty(nodes, int), np.empty(edges))


def pruned(whole, candidates, between, beam):
    """The candidates that each token keeps."""
    last, nodes, _ = _sizes(whole)
    lattice = whole._replace(nodes=whole.nodes * 0, states=whole.states * 0, rows=whole.rows * 0)
    words, room = np.arange(last + 1, dtype="u4"), PruningRoom(*np.empty((2, nodes)))
    _prune(words, last, candidates, between, float(beam), room, lattice)
    kept = lattice.rows[: lattice.nodes[-1]]
    return [part.tolist() for part in np.split(kept, lattice.nodes[1:-1])]
