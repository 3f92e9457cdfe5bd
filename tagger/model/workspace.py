"""The arrays in which one thread decodes, a sentence at a time."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints
from tagger.lattice.arrays import Lattice
from tagger.lattice.doubts import Doubts
from tagger.lattice.forward_backward import Posteriors, Trellis
from tagger.lattice.pruning import PruningRoom
from tagger.model.correction import CorrectionRoom
from tagger.model.keys import LONGEST_PIECE
from tagger.model.look_up import NewWords
from tagger.model.word_cache import WordCache, WordTables
from tagger.words.spellings import LEVELS


class Workspace(NamedTuple):
    cache: WordCache
    new: NewWords
    run: Ints  # of each token that was looked up: its word in the cache
    words: Ints  # the same for one sentence, between its boundaries
    lacking: Ints  # the sentence's candidates that have no row in the cache yet
    levels: Ints  # what each of their rows is made from
    lattice: Lattice  # A node's row is its candidate in the cache, until `find_rows` replaces it.
    first: Trellis
    others: Trellis
    posteriors: Posteriors
    doubts: Doubts
    correction: CorrectionRoom
    pruning: PruningRoom
    delta: Floats
    psi: Ints
    merged: Floats
    path: Ints

    @staticmethod
    def empty(tables: WordTables, prior: Floats, width: int) -> "Workspace":
        """For the longest sentence, with `width` nodes a token and sub-states with this `prior`.

        The system provides only the pages that get used, which as a rule are a few.
        """
        tokens, others = LONGEST_PIECE + 2, prior.shape[1] - 1
        nodes, edges = tokens * width, tokens * width**2

        def indices(size: int) -> Ints:
            return np.empty(size, np.uint32)

        def per_token() -> Ints:
            return indices(tokens + 1)

        lattice = Lattice(
            per_token(), per_token(), indices(nodes), indices(nodes), indices(edges), indices(edges)
        )
        narrowed = lattice._replace(
            edges=per_token(), sources=indices(edges), targets=indices(edges)
        )
        return Workspace(
            WordCache.empty(prior, nodes),
            NewWords.empty(tables, tokens),
            np.empty(tokens, np.int64),
            per_token(),
            indices(nodes),
            np.empty((nodes, LEVELS), np.int64),
            lattice,
            Trellis.empty(tokens, nodes, edges, 1),
            Trellis.empty(tokens, nodes, edges, others),
            Posteriors(np.empty(nodes), np.empty(edges)),
            Doubts(
                narrowed, indices(edges), np.empty(nodes, bool), np.empty((tokens, 2), np.int64)
            ),
            CorrectionRoom.empty(tokens, nodes),
            PruningRoom(np.empty(nodes), np.empty(nodes)),
            np.empty(nodes),
            indices(nodes),
            np.empty(edges),
            indices(nodes + 1),
        )
