"""Fit the guesser to rare words, which are the nearest thing to unknown ones."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from tagger.jit import Floats, Ints
from tagger.lattice.arrays import offsets_of
from tagger.model.lexicon import Lexicon
from tagger.training.adagrad import regress_quickly
from tagger.training.counts import rounded
from tagger.words.features import Features, features_of
from tagger.words.guesser import NO_GUESSER, Guesser
from tagger.words.hashing import find_all, hash_table
from tagger.words.spellings import spell_out

LEAST_WORDS_PER_STATE = 3
LEAST_SHARE_PER_STATE = 0.0005  # of the rare words: a state below that only slows the fit
LEAST_WORDS_PER_FEATURE = 2
LEAST_SHARE_PER_FEATURE = 0.00004  # of the rare words, which keeps a large model small
WORD_WEIGHT = 0.7  # against the L2 penalty: the C of a logistic regression


def fit_guesser(
    lexicon: Lexicon, rare: float, *, word_weights: Ints | None = None, quickly: bool = False
) -> Guesser:
    entries, shares = rare_entries(lexicon, rare)
    if not len(entries):
        return NO_GUESSER
    if word_weights is not None:
        shares = shares * word_weights[lexicon.word_of[entries]]
    words, word_of = np.unique(lexicon.word_of[entries], return_inverse=True)
    features = features_of(spell_out(lexicon.words).take(words), lexicon.relatives)
    hashes = common_features(features)
    if not len(hashes):
        return NO_GUESSER
    table = feature_table(features, hashes)[word_of]
    fit = regress_quickly if quickly else regress
    states, weights, bias = fit(table, lexicon.states[entries], shares)
    return Guesser(states, hashes, rounded(weights, 0.004), bias)


def common_features(features: Features) -> Ints:
    hashes, uses = np.unique(features.hashes, return_counts=True)
    words = len(features.offsets) - 1
    return hashes[uses >= max(LEAST_WORDS_PER_FEATURE, LEAST_SHARE_PER_FEATURE * words)]


def feature_table(features: Features, hashes: Ints) -> Any:
    """A sparse matrix of word × feature, for the features with these hashes."""
    columns = find_all(hash_table(hashes), features.hashes).astype(np.int32)
    kept = columns >= 0
    offsets = offsets_of(kept)[features.offsets]
    shape = len(offsets) - 1, len(hashes)
    return sparse.csr_matrix((features.values[kept], columns[kept], offsets), shape)


def rare_entries(lexicon: Lexicon, rare: float) -> tuple[Ints, Floats]:
    """The entries to learn from, with weights that make each word count once.

    There are none unless two states have enough rare words.
    """
    frequencies = lexicon.frequencies[lexicon.word_of]
    entries = np.flatnonzero((lexicon.labeled > 0) & (frequencies <= rare))
    shares = lexicon.labeled[entries] / frequencies[entries]
    words_per_state = np.bincount(lexicon.states[entries], shares)
    enough = words_per_state >= max(LEAST_WORDS_PER_STATE, LEAST_SHARE_PER_STATE * shares.sum())
    kept = enough[lexicon.states[entries]] & (np.count_nonzero(enough) >= 2)
    return entries[kept], shares[kept]


def regress(table: Any, states: Ints, shares: Floats) -> tuple[Ints, Floats, Floats]:
    """The states in order, weights as feature × state, and the bias, for a softmax."""
    # One thread sums in one order, so the result does not depend on the number of cores.
    with warnings.catch_warnings(), threadpool_limits(1):
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        fit = LogisticRegression(solver="newton-cg", tol=3e-3)
        fit.fit(table.astype("f4"), states, (WORD_WEIGHT * shares).astype("f4"))
    weights, bias = fit.coef_, fit.intercept_
    if len(fit.classes_) == 2:  # scikit-learn then scores the second state against the first
        weights, bias = np.vstack([-weights, weights]) / 2, np.concatenate([-bias, bias]) / 2
    return fit.classes_, np.ascontiguousarray(weights.T, np.float32), bias.astype(np.float32)


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True, initial=-np.inf))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
