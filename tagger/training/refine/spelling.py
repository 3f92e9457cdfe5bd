"""Fit the guesser again, to the text's new words as well as to the rare labelled ones.

This is all that the words too rare to be stored gain from a refinement.
"""

import numpy as np

from tagger.model.lexicon import Lexicon
from tagger.training.counts import rounded
from tagger.training.guesser import common_features, feature_table, rare_entries, regress
from tagger.words.features import features_of
from tagger.words.guesser import Guesser
from tagger.words.spellings import spell_out

NEW_WORD_WEIGHT = 0.3  # against a labelled word's 1, since its tags are only expected
_LEAST_SHARE = 0.1  # of a new word's expected counts, for a state to be learnt from
_MOST_NEW_ENTRIES = 30_000  # bounds the time of the fit


def refit_guesser(old: Guesser, lexicon: Lexicon, rare: float) -> Guesser:
    """The mean of the old weights and the new ones, which does better than either."""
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
    words, word_of = np.unique(lexicon.word_of[entries], return_inverse=True)
    features = features_of(spell_out(lexicon.words).take(words), lexicon.relatives)
    hashes = common_features(features)
    table = feature_table(features, hashes)[word_of]
    states, coefficients, bias = regress(table, lexicon.states[entries], weights)
    return _mean(old, Guesser(states, hashes, coefficients, bias))


def _mean(old: Guesser, new: Guesser) -> Guesser:
    """A state that `new` lacks keeps its old weights. A feature that either lacks counts as 0."""
    hashes, columns = np.union1d(old.hashes, new.hashes), np.searchsorted(old.states, new.states)
    weights, bias = np.zeros((len(hashes), len(old.states)), np.float32), old.bias.copy()
    weights[np.searchsorted(hashes, old.hashes)] = old.weights
    weights[:, columns] /= 2
    weights[np.searchsorted(hashes, new.hashes)[:, None], columns] += new.weights / 2
    bias[columns] = (bias[columns] + new.bias) / 2
    return Guesser(old.states, hashes, rounded(weights, 0.004), bias)
