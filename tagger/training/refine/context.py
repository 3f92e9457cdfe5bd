"""Context as evidence: guess a word's tags from the company it keeps in unlabelled text.

The spelling model's regression is fitted again, to the same labelled words, with features that
describe all of a word's uses. So it learns from real labels how far the text can be trusted.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from tagger.api import Tagger
from tagger.compiled import Floats, Ints
from tagger.files.shards import Shard
from tagger.files.workers import Workers
from tagger.lattice.arrays import add_boundaries
from tagger.model.lexicon import Lexicon
from tagger.training.guesser import common_features, feature_table, rare_entries, regress, softmax
from tagger.training.refine.unlabeled import readings
from tagger.training.refine.vocabulary import Vocabulary
from tagger.words.features import features_of
from tagger.words.spellings import LOWER, UPPER, spell_out

Table = Any  # a sparse matrix

LANDMARKS = 1000  # the commonest words, which describe the words beside them
DIMENSIONS = 64
RARE = 30  # the regression learns from words labelled at most this often
HALF_TRUSTED = 2  # after so many uses, context has half the say in a word's guess
_LEAST_GUESS = 0.01  # of a word's best; each tag above it becomes an entry
_WORDS_AT_ONCE = 5_000


class Neighbours(NamedTuple):
    """Sums over the uses of each word of a vocabulary, so those of separate shards add up."""

    left_tags: Table  # word × tag: Σ γ of the token before, with the boundary last
    right_tags: Table
    left_words: Table  # word × landmark, then any other word, then the boundary
    right_words: Table


def gather_neighbours(
    model: Tagger, vocabulary: Vocabulary, shards: Sequence[Shard], workers: Workers
) -> Neighbours:
    landmarks = np.full(vocabulary.casings.max() + 1, LANDMARKS)
    commonest = np.argsort(-np.bincount(vocabulary.casings, vocabulary.uses), kind="stable")
    landmarks[commonest[:LANDMARKS]] = np.arange(LANDMARKS)[: len(landmarks)]
    shared = model, vocabulary, landmarks[vocabulary.casings]
    return _add_up(model, vocabulary, workers.map(_neighbours_in, shared, shards))


def _add_up(model: Tagger, vocabulary: Vocabulary, parts: Iterator[Neighbours]) -> Neighbours:
    widths = (len(model.parameters.labels) + 1,) * 2 + (LANDMARKS + 2,) * 2
    sums = [sparse.csr_matrix((len(vocabulary.words), width)) for width in widths]
    for part in parts:
        sums = [old + new for old, new in zip(sums, part, strict=True)]
    return Neighbours(*sums)


def _neighbours_in(shared: tuple[Tagger, Vocabulary, Ints], shard: Shard) -> Neighbours:
    model, vocabulary, landmarks = shared

    def parts() -> Iterator[Neighbours]:
        for decoding, record, usable in readings(model, shard):
            lattice, lengths = record.lattice(len(model.parameters.labels)), record.lengths
            words = vocabulary.find(spell_out(decoding.keys))
            columns = np.where(words >= 0, landmarks[words], LANDMARKS)
            columns = add_boundaries(columns, lengths, LANDMARKS + 1)
            words = add_boundaries(np.where(usable.repeat(lengths), words, -1), lengths, -1)
            gamma = np.append(record.gamma, 1)[lattice.rows]
            tags = sparse.csr_matrix((gamma, lattice.states, lattice.nodes))
            tokens = np.flatnonzero(words >= 0)
            uses = _one_hot(words[tokens], len(vocabulary.words)).T.tocsr()
            yield Neighbours(
                *(uses @ tags[tokens + side] for side in (-1, 1)),
                *(uses @ _one_hot(columns[tokens + side], LANDMARKS + 2) for side in (-1, 1)),
            )

    return _add_up(model, vocabulary, parts())


def _one_hot(columns: Ints, width: int) -> Table:
    rows = np.arange(len(columns) + 1)
    return sparse.csr_matrix((np.ones(len(columns)), columns, rows), (len(columns), width))


class Contexts:
    """The context features of a vocabulary's words. Most take all casings of a word together."""

    def __init__(self, vocabulary: Vocabulary, neighbours: Neighbours) -> None:
        self.vocabulary, casings = vocabulary, vocabulary.casings
        fold = _one_hot(casings, casings.max() + 1).T.tocsr()
        self.uses: Floats = np.asarray(neighbours.left_words.sum(axis=1)).ravel()
        uses = fold @ self.uses
        self.is_met = uses[casings] > 0
        self.trust = (uses / (uses + HALF_TRUSTED))[casings]

        tags = sparse.hstack(neighbours[:2], "csr")
        inner = self.uses - neighbours.left_words[:, -1].toarray().ravel()
        is_upper, is_lower = (vocabulary.spellings.initials == kind for kind in (UPPER, LOWER))
        upper, lower = fold @ (inner * is_upper), fold @ (self.uses * is_lower)
        case = (2 * (upper - lower) / (upper + lower + 1))[casings]
        self._sparse = sparse.hstack(
            [
                (sparse.diags(3 / (uses + 2)) @ fold @ tags)[casings],
                sparse.diags(2 / (self.uses + 2)) @ tags,
                sparse.csr_matrix(
                    np.column_stack([case * is_upper, case * ~is_upper, ~self.is_met])
                ),
            ],
            "csr",
        )
        vectors = _word_vectors([fold @ side for side in neighbours[2:]], uses)
        self._vectors = (vectors * (2 * uses / (uses + 2))[:, None]).astype(np.float32)

    def of(self, words: Ints) -> Table:
        vectors = sparse.csr_matrix(self._vectors[self.vocabulary.casings[words]])
        return sparse.hstack([self._sparse[words], vectors], "csr")


def _word_vectors(sides: list[Table], uses: Floats) -> Floats:
    """Which landmarks a word stands beside, reduced by an SVD so that similar ones count alike."""
    logs = [side.log1p() for side in sides]
    scales = [sparse.diags((np.asarray(side.sum(axis=0)).ravel() + 5) ** -0.25) for side in logs]
    table = sparse.hstack([normalize(a @ b) for a, b in zip(logs, scales, strict=True)], "csr")
    common = table[uses >= 5]
    if common.shape[0] <= DIMENSIONS:
        return np.empty((len(uses), 0))
    with threadpool_limits(1):
        vectors: Floats = table @ randomized_svd(common, DIMENSIONS, random_state=0)[2].T
    return vectors


def guess_from_context(contexts: Contexts, lexicon: Lexicon, tags: int) -> Table:
    """Word × tag: g(t | w), times the share of the word's guess that it is to replace."""
    entries, shares = rare_entries(lexicon, RARE)
    if not len(entries):
        return sparse.csr_matrix((len(contexts.is_met), tags))
    spellings, relatives = contexts.vocabulary.spellings, lexicon.relatives
    labeled = contexts.vocabulary.find(lexicon.spellings)[lexicon.word_of[entries]]
    hashes = common_features(features_of(spellings.take(np.unique(labeled)), relatives))

    def table_of(words: Ints) -> Table:
        spelling = feature_table(features_of(spellings.take(words), relatives), hashes)
        return sparse.hstack([spelling, contexts.of(words)], "csr")

    guessed, weights, bias = regress(table_of(labeled), lexicon.states[entries], shares)
    every = np.arange(len(contexts.is_met))
    parts = []
    for words in np.split(every, every[_WORDS_AT_ONCE::_WORDS_AT_ONCE]):
        guess = softmax(table_of(words) @ weights + bias) * contexts.trust[words, None]
        parts.append(
            sparse.csr_matrix(guess * (guess >= _LEAST_GUESS * guess.max(axis=1, keepdims=True)))
        )
    return sparse.vstack(parts, "csr") @ _one_hot(guessed, tags)
