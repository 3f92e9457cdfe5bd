"""The second pass over unlabelled text: the states and the words that stand beside each word."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from tagger.api import Tagger
from tagger.files.workers import Workers
from tagger.jit import Bools, Ints
from tagger.lattice.arrays import add_boundaries
from tagger.training.refine.selection import Selection, best_paths, fit_to_learn_from
from tagger.training.refine.vocabulary import Vocabulary

SparseMatrix = Any

CONTEXT_WORDS = 1000  # the commonest words, which alone are told apart as neighbours
_OTHER_WORD, _BOUNDARY = CONTEXT_WORDS, CONTEXT_WORDS + 1


class Neighbours(NamedTuple):
    """Co-occurrence counts for each word of a vocabulary. Those of separate shards add up."""

    left_states: SparseMatrix  # word × state: Σ γ of the token before, with the boundary last
    right_states: SparseMatrix
    left_words: SparseMatrix  # word × context word, then any other word, then the boundary
    right_words: SparseMatrix

    @staticmethod
    def empty(words: int, states: int) -> "Neighbours":
        widths = (states + 1, states + 1, _BOUNDARY + 1, _BOUNDARY + 1)
        return Neighbours(*(sparse.csr_matrix((words, width)) for width in widths))

    def plus(self, other: "Neighbours") -> "Neighbours":
        return Neighbours(*(mine + its for mine, its in zip(self, other, strict=True)))


class Survey(NamedTuple):
    neighbours: Neighbours
    selections: list[Selection]  # the sentences that were fit to learn from
    tokens: int  # in those


def count_neighbours(
    model: Tagger, vocabulary: Vocabulary, selections: Sequence[Selection], workers: Workers
) -> Survey:
    uses = np.bincount(vocabulary.folded, vocabulary.uses)
    ranks = np.argsort(np.argsort(-uses, kind="stable"))
    shared = model, vocabulary, np.minimum(ranks, _OTHER_WORD)[vocabulary.folded]
    total = Neighbours.empty(len(vocabulary.words), len(model.parameters.labels))
    kept, tokens = [], 0
    parts = workers.map(_count_in, shared, selections)
    for (neighbours, is_fit, fit_tokens), selection in zip(parts, selections, strict=True):
        total, tokens = total.plus(neighbours), tokens + fit_tokens
        if fit_tokens:
            kept.append(selection.narrowed(is_fit))
    return Survey(total, kept, tokens)


def one_hot(columns: Ints, width: int) -> SparseMatrix:
    rows = np.arange(len(columns) + 1)
    return sparse.csr_matrix((np.ones(len(columns)), columns, rows), (len(columns), width))


def _count_in(
    shared: tuple[Tagger, Vocabulary, Ints], selection: Selection
) -> tuple[Neighbours, Bools, int]:
    """The counts, whether each sentence was fit to learn from, and the tokens of those."""
    model, vocabulary, column_of = shared
    size, states = len(vocabulary.words), len(model.parameters.labels)
    total, verdicts, fit_tokens = Neighbours.empty(size, states), [np.empty(0, bool)], 0
    for text in selection.texts(model):
        decoding, record = best_paths(model, text)
        verdicts.append(fit_to_learn_from(model, decoding, record))
        is_fit = verdicts[-1].repeat(text.lengths)
        fit_tokens += int(is_fit.sum())

        # Two matrices with a row for each token and boundary: its posteriors, and its word.
        lattice, words = record.lattice(states), vocabulary.find(decoding.keys)
        gamma = np.append(record.gamma, 1)[lattice.rows]
        posteriors = sparse.csr_matrix((gamma, lattice.states, lattice.nodes))
        columns = np.where(words >= 0, column_of[words], _OTHER_WORD)
        context_words = one_hot(add_boundaries(columns, text.lengths, _BOUNDARY), _BOUNDARY + 1)

        counted = add_boundaries(np.where(is_fit, words, -1), text.lengths, -1)
        tokens = np.flatnonzero(counted >= 0)
        by_word = one_hot(counted[tokens], size).T.tocsr()  # sums the rows of each word's tokens
        sums = [
            by_word @ matrix[tokens + side]
            for matrix in (posteriors, context_words)
            for side in (-1, 1)
        ]
        total = total.plus(Neighbours(*sums))
    return total, np.concatenate(verdicts), fit_tokens
