"""Fit the guesser again, to the text's new words as well as to the rare labelled ones.

This is all that the words too rare to be stored gain from a refinement.
"""

import numpy as np

from tagger.model.lexicon import Lexicon
from tagger.training.counts import rounded
from tagger.training.guesser import common_features, feature_table, rare_entries, regress
from tagger.words.features import features_of
from tagger.words.guesser import Guesser

NEW_WORD_WEIGHT = 0.3  # against a labelled word's 1, since its tags are only expected
_LEAST_SHARE = 0.1  # of a new word's expected counts, for a state to be learnt from
_MOST_NEW_ENTRIES = 30_000  # bounds the time of the fit


def refit_spelling(lexicon: Lexicon, rare: float) -> Guesser:
    labeled, labeled_shares = rare_entries(lexicon, rare)
    totals = np.bincount(lexicon.word_of, lexicon.expected)[lexicon.word_of]
    shares = lexicon.expected / totals.clip(1e-9)
    is_new = lexicon.frequencies[lexicon.word_of] == 0
    is_guessed = np.isin(lexicon.states, lexicon.states[labeled])
    new = np.flatnonzero(is_new & is_guessed & (shares > _LEAST_SHARE))
    new = new[:: 1 + len(new) // _MOST_NEW_ENTRIES]

    entries = np.concatenate([labeled, new])
    weights = np.concatenate([labeled_shares, NEW_WORD_WEIGHT * shares[new]])
    words, word_of = np.unique(lexicon.word_of[entries], return_inverse=True)
    features = features_of(lexicon.spellings.take(words), lexicon.relatives)
    hashes = common_features(features)
    table = feature_table(features, hashes)[word_of]
    states, coefficients, bias = regress(table, lexicon.states[entries], weights)
    return Guesser(states, hashes, rounded(coefficients, 0.004), bias)
