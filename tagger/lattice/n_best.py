"""The n best paths through the lattice, in time linear in n."""

import numpy as np

from tagger.jit import Floats, Ints
from tagger.lattice.arrays import TINY


def n_best(nodes: Ints, steps: Floats, n: int) -> tuple[Ints, Floats]:
    """Path × token: the nodes of the best paths; and each one's share of the score of all paths.

    Viterbi from the sentence's end gives each node the score of its best continuation. A path's
    beginning can then be ranked by the best whole path that it leads to, so keeping the n best
    beginnings at each token loses none of the n best paths.
    """
    widths = np.diff(nodes)
    tables = np.split(steps, np.cumsum(widths[:-1] * widths[1:])[:-1])
    tables = [table.reshape(width, -1) for table, width in zip(tables, widths[:-1], strict=True)]

    # The forward algorithm gives the score of all paths.
    alpha, log_total = np.ones(1), 0.0
    for table in tables:
        alpha = alpha @ table + TINY
        log_total += np.log(alpha.sum())
        alpha /= alpha.sum()

    with np.errstate(divide="ignore"):
        tables = [np.log(table) for table in tables]
    ahead = [np.zeros(1)]
    for table in tables[::-1]:
        ahead.append((table + ahead[-1]).max(axis=1))

    scores, ends, trail = np.zeros(1), np.zeros(1, np.int64), []
    for table, best_ahead in zip(tables, ahead[-2::-1], strict=True):
        extended = scores[:, None] + table[ends]
        whole = (extended + best_ahead).ravel()
        kept = np.argsort(-whole, kind="stable")[: max(1, min(n, np.isfinite(whole).sum()))]
        parents, ends = np.divmod(kept, table.shape[1])
        scores = extended.ravel()[kept]
        trail.append((parents, ends))

    paths, ranks = np.zeros((len(scores), len(widths)), np.int64), np.arange(len(scores))
    for i, (parents, ends) in reversed(list(enumerate(trail, 1))):
        paths[:, i], ranks = nodes[i] + ends[ranks], parents[ranks]
    return paths, np.exp(scores - log_total)
