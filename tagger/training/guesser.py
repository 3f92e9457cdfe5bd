"""Fit the guesser to rare words, which are the nearest thing to unknown ones."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from tagger.jit import Floats, Ints
from tagger.jit.hashing import find_all, hash_table
from tagger.jit.vectors import from_bfloat16, to_bfloat16
from tagger.lattice.arrays import offsets_of
from tagger.model.lexicon import Lexicon
from tagger.training.adagrad import regress_quickly
from tagger.training.counts import rounded
from tagger.words.features import Features, features_of
from tagger.words.guesser import NO_GUESSER, Guesser
from tagger.words.spellings import spell_out

LEAST_WORDS_PER_STATE = 3
LEAST_SHARE_PER_STATE = 0.0005  # of the rare words: a state below that only slows the fit
LEAST_WORDS_PER_FEATURE = 2
LEAST_SHARE_PER_FEATURE = 0.00004  # of the rare words, which keeps a large model small
WORD_WEIGHT = 0.7  # against the L2 penalty: the C of a logistic regression
_LEAST_WEIGHT = 0.004

# For words that only unlabelled text has.
NEW_WORD_WEIGHT = 0.3  # against a labelled word's 1, since its tags are only expected
_LEAST_SHARE = 0.1  # of a new word's expected counts, for a state to be learnt from
_MOST_NEW_ENTRIES = 30_000  # bounds the time of the fit


class _Fit(NamedTuple):
    """A guesser before its weights are rounded."""

    states: Ints
    hashes: Ints
    weights: Floats
    bias: Floats


def fit_guesser(
    lexicon: Lexicon, rare: float, *, word_weights: Ints | None = None, quickly: bool = False
) -> Guesser:
    """`word_weights` are for a lexicon that is mostly of silver text."""
    # There, a state with a tiny share can still matter, as that of a line of asterisks does.
    least_share = LEAST_SHARE_PER_STATE if word_weights is None else 0
    entries, shares = rare_entries(lexicon, rare, least_share)
    if not len(entries):
        return NO_GUESSER
    if word_weights is not None:
        shares = shares * word_weights[lexicon.word_of[entries]]
    fit = _fitted(lexicon, entries, shares, quickly)
    return _rounded(*fit) if fit else NO_GUESSER


def refit_guesser(old: Guesser, lexicon: Lexicon, rare: float) -> Guesser:
    """Also learn from the words of unlabelled text, which helps those too rare to be stored.

    The result is the mean of the old weights and the new ones, which does better than either.
    """
    labeled, labeled_shares = rare_entries(lexicon, rare)
    totals = np.bincount(lexicon.word_of, lexicon.expected)[lexicon.word_of]
    shares = lexicon.expected / totals.clip(1e-9)
    new = np.flatnonzero((lexicon.frequencies[lexicon.word_of] == 0) & (shares > _LEAST_SHARE))
    new = new[:: 1 + len(new) // _MOST_NEW_ENTRIES]

    entries = np.concatenate([labeled, new])
    weights = np.concatenate([labeled_shares, NEW_WORD_WEIGHT * shares[new]])
    is_guessed = np.isin(lexicon.states[entries], old.states)
    entries, weights = entries[is_guessed], weights[is_guessed]
    if len(np.unique(lexicon.states[entries])) < 2:
        return old
    fit = _fitted(lexicon, entries, weights, quickly=False)
    return _mean(old, fit) if fit else old


def _fitted(lexicon: Lexicon, entries: Ints, shares: Floats, quickly: bool) -> _Fit | None:
    words, word_of = np.unique(lexicon.word_of[entries], return_inverse=True)
    features = features_of(spell_out(lexicon.words).take(words), lexicon.relatives)
    hashes = common_features(features)
    if not len(hashes):
        return None
    fit = regress_quickly if quickly else regress
    table = feature_table(features, hashes)[word_of]
    states, weights, bias = fit(table, lexicon.states[entries], shares)
    return _Fit(states, hashes, weights, bias)


def _rounded(states: Ints, hashes: Ints, weights: Floats, bias: Floats) -> Guesser:
    return Guesser(states, hashes, to_bfloat16(rounded(weights, _LEAST_WEIGHT)), bias)


def _mean(old: Guesser, new: _Fit) -> Guesser:
    """A state that `new` lacks keeps its old weights. A feature that either lacks counts as 0."""
    hashes, columns = np.union1d(old.hashes, new.hashes), np.searchsorted(old.states, new.states)
    weights, bias = np.zeros((len(hashes), len(old.states)), np.float32), old.bias.copy()
    weights[np.searchsorted(hashes, old.hashes)] = from_bfloat16(old.weights)
    weights[:, columns] /= 2
    weights[np.searchsorted(hashes, new.hashes)[:, None], columns] += new.weights / 2
    bias[columns] = (bias[columns] + new.bias) / 2
    return _rounded(old.states, hashes, weights, bias)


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


def rare_entries(
    lexicon: Lexicon, rare: float, least_share: float = LEAST_SHARE_PER_STATE
) -> tuple[Ints, Floats]:
    """The entries to learn from, with weights that make each word count once.

    There are none unless two states have enough rare words.
    """
    frequencies = lexicon.frequencies[lexicon.word_of]
    entries = np.flatnonzero((lexicon.labeled > 0) & (frequencies <= rare))
    shares = lexicon.labeled[entries] / frequencies[entries]
    words_per_state = np.bincount(lexicon.states[entries], shares)
    enough = words_per_state >= max(LEAST_WORDS_PER_STATE, least_share * shares.sum())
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
