"""Context as evidence: guess a word's states from the company it keeps in unlabelled text.

The guesser's regression is fitted again, to the same labelled words, with features that describe
all of a word's uses. So it learns from real labels how far the text can be trusted.
"""

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from tagger.jit import Floats, Ints
from tagger.model.lexicon import Lexicon
from tagger.training.adagrad import regress_quickly
from tagger.training.guesser import common_features, feature_table, rare_entries, regress
from tagger.training.refine.neighbours import Neighbours, SparseMatrix, one_hot
from tagger.training.refine.vocabulary import Vocabulary
from tagger.words.features import features_of
from tagger.words.spellings import LOWER, UPPER

DIMENSIONS = 64  # of a word vector
RARE = 30  # the regression learns from words labelled at most this often
HALF_TRUSTED = 2  # after so many uses, context has half the say in a word's guess
_LEAST_GUESS = 0.01  # of a word's best; each state above it becomes an entry
_LEAST_USES = 5  # of the words that the SVD is fitted to
_WORDS_AT_ONCE = 5_000


class Contexts:
    """The context features of a vocabulary's words. Most take all casings of a word together.

    Each feature shrinks towards zero for a word with few uses. Its factor, 2 or 3, sets its scale
    against the spelling features, since one penalty holds for all the weights.
    """

    def __init__(self, vocabulary: Vocabulary, neighbours: Neighbours) -> None:
        self.vocabulary, folded = vocabulary, vocabulary.folded
        over_casings = one_hot(folded, folded.max() + 1).T.tocsr()  # sums the rows of a folded word
        self.uses: Floats = np.asarray(neighbours.left_words.sum(axis=1)).ravel()
        folded_uses = over_casings @ self.uses
        self.trust = (folded_uses / (folded_uses + HALF_TRUSTED))[folded]

        # A name keeps its capital in mid-sentence, and is seldom written without one.
        in_mid_sentence = self.uses - neighbours.left_words[:, -1].toarray().ravel()
        is_upper, is_lower = (vocabulary.spellings.initials == kind for kind in (UPPER, LOWER))
        upper = over_casings @ (in_mid_sentence * is_upper)
        lower = over_casings @ (self.uses * is_lower)
        capitalisation = (2 * (upper - lower) / (upper + lower + 1))[folded]
        scalars = [capitalisation * is_upper, capitalisation * ~is_upper, folded_uses[folded] == 0]

        states = sparse.hstack([neighbours.left_states, neighbours.right_states], "csr")
        self._features = sparse.hstack(
            [
                (sparse.diags(3 / (folded_uses + 2)) @ over_casings @ states)[folded],
                sparse.diags(2 / (self.uses + 2)) @ states,
                sparse.csr_matrix(np.column_stack(scalars)),
            ],
            "csr",
        )
        sides = [over_casings @ neighbours.left_words, over_casings @ neighbours.right_words]
        vectors = _word_vectors(sides, folded_uses) * (2 * folded_uses / (folded_uses + 2))[:, None]
        self._vectors = vectors.astype(np.float32)

    def of(self, words: Ints) -> SparseMatrix:
        vectors = sparse.csr_matrix(self._vectors[self.vocabulary.folded[words]])
        return sparse.hstack([self._features[words], vectors], "csr")


def guess_from_context(
    contexts: Contexts, lexicon: Lexicon, states: int, *, quickly: bool
) -> SparseMatrix:
    """Word × state: g(t | w), times the share of the word's guess that it is to replace."""
    size = len(contexts.vocabulary.words)
    entries, shares = rare_entries(lexicon, RARE)
    if not len(entries):
        return sparse.csr_matrix((size, states))
    spellings, relatives = contexts.vocabulary.spellings, lexicon.relatives
    labeled = contexts.vocabulary.find(lexicon.words)[lexicon.word_of[entries]]
    hashes = common_features(features_of(spellings.take(np.unique(labeled)), relatives))

    def features(words: Ints) -> SparseMatrix:
        spelling = feature_table(features_of(spellings.take(words), relatives), hashes)
        return sparse.hstack([spelling, contexts.of(words)], "csr")

    fit = regress_quickly if quickly else regress
    guessed, weights, bias = fit(features(labeled), lexicon.states[entries], shares)
    met, parts = np.flatnonzero(contexts.trust), []
    for words in np.split(met, range(_WORDS_AT_ONCE, len(met), _WORDS_AT_ONCE)):
        guess = softmax(features(words) @ weights + bias, axis=1) * contexts.trust[words, None]
        is_likely = guess >= _LEAST_GUESS * guess.max(axis=1, keepdims=True)
        parts.append(sparse.csr_matrix(guess * is_likely))
    return one_hot(met, size).T @ sparse.vstack(parts, "csr") @ one_hot(guessed, states)


def _word_vectors(sides: list[SparseMatrix], uses: Floats) -> Floats:
    """Co-occurrence counts reduced by an SVD, so that similar neighbours count alike."""
    logs = [side.log1p() for side in sides]
    # A context word that stands beside almost every word says little about any.
    scales = [sparse.diags((np.asarray(side.sum(axis=0)).ravel() + 5) ** -0.25) for side in logs]
    table = sparse.hstack([normalize(a @ b) for a, b in zip(logs, scales, strict=True)], "csr")
    common = table[uses >= _LEAST_USES]
    if common.shape[0] <= DIMENSIONS:
        return np.empty((len(uses), 0))
    with threadpool_limits(1):
        vectors: Floats = table @ randomized_svd(common, DIMENSIONS, random_state=0)[2].T
    return vectors
