"""Making a user's corrections hold, where the old counts would outvote them."""

from dataclasses import replace

import numpy as np

from tagger.jit import Ints
from tagger.morphology.analyser import Analyser
from tagger.morphology.stored import BUNDLE, LEMMA, NO_BUNDLE, NO_LEMMA, STATE, WORD, Morphology
from tagger.morphology.training.descent import NO_ENTRY
from tagger.morphology.training.examples import NO_STATE, Examples, distinct
from tagger.text.packed import pack

_RARE = 20  # A correction overrules a word that had up to so many uses in its state.
_ROUNDS = 8
_BOOST = 3  # of a correction's count, in each round that it fails


def with_lemmas_replaced(old: Morphology, examples: Examples) -> Morphology:
    """Where a word had one lemma in a state, and these sentences give it one other, swap them."""
    given, known = _only_lemmas(examples.tokens), _only_lemmas(old.entries)
    entries = old.entries.copy()
    for (word, state), lemma in given.items():
        if known.get((word, state), lemma) != lemma:
            is_same = (entries[WORD] == word) & (entries[STATE] == state)
            entries[LEMMA, is_same & (entries[LEMMA] != NO_LEMMA)] = lemma
    return replace(old, entries=entries)


def _only_lemmas(table: Ints) -> dict[tuple[int, int], int]:
    """The lemma of each word and state that has exactly one in this table of entries or tokens."""
    table = table[:, (table[LEMMA] != NO_LEMMA) & (table[STATE] != NO_STATE)][[WORD, STATE, LEMMA]]
    table = table[:, distinct(table)[0]]
    firsts, _, lemmas = distinct(table[:2])
    return {(word, state): lemma for word, state, lemma in table.T[firsts[lemmas == 1]].tolist()}


def with_corrections_heeded(
    morphology: Morphology, examples: Examples, entries: Ints
) -> Morphology:
    """Where a rare word still comes out wrong in its own sentence, count that use more heavily."""
    strings, tokens = morphology.strings.strings, examples.tokens
    words = pack([strings[word] for word in tokens[WORD].tolist()])
    states, lemmas = np.maximum(tokens[STATE], 0), np.array(strings, object)[tokens[LEMMA]]
    _, pairs, _ = distinct(morphology.entries[[WORD, STATE]])
    counts, has_lemma = morphology.counts.copy(), morphology.entries[LEMMA] != NO_LEMMA
    # A word that these sentences themselves label in two ways is ambiguous, not corrected.
    labellings = np.bincount(pairs[np.unique(entries[entries != NO_ENTRY])], minlength=len(pairs))
    is_rare, has_rare_lemma = (  # The appended value is for NO_ENTRY.
        np.append((np.bincount(pairs, uses)[pairs] <= _RARE) & (labellings[pairs] == 1), False)
        for uses in (counts, counts * has_lemma)
    )
    checks_bundle = is_rare[entries] & (tokens[BUNDLE] != NO_BUNDLE)
    checks_lemma = has_rare_lemma[entries] & (tokens[LEMMA] != NO_LEMMA)
    for _ in range(_ROUNDS):
        analyser = Analyser(replace(morphology, counts=counts))
        given_lemmas, bundles = analyser.analyse(words, words, states, examples.lengths)
        is_wrong = checks_bundle & (tokens[BUNDLE] != bundles)
        is_wrong |= checks_lemma & (lemmas != np.array(given_lemmas.strings, object))
        if not is_wrong.any():
            break
        counts[np.unique(entries[is_wrong])] *= _BOOST
    return replace(morphology, counts=counts)
