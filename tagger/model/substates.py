"""B for sub-states: P(s | t, w), backed off from the word to ever larger classes of words.

The estimate starts as P(s | t). It is then moved towards the counts of four levels in turn: the
rare words of the same shape, those that also share the last two letters, the word's other casings,
and the word itself. The first three leave out the word's own counts, which are so used only once.
"""

from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, helper, kernel
from tagger.jit.hashing import find, find_all, hash_table, prefetch_slot
from tagger.jit.instructions import prefetch
from tagger.jit.vectors import LANES, aligned_empty, aligned_zeros, load, store, total
from tagger.model.lexicon import Lexicon
from tagger.model.settings import Smoothing
from tagger.words.spellings import EXACT, FOLDED, LEVELS

_ODD_MULTIPLIER = 0x1F3D5B79  # spreads a word's states over the table


@helper
def _key(word_class: Any, level: Any, state: Any) -> Any:
    """One hash for a class of words at some level, with one state. Arrays work too."""
    return word_class + (level << 48) + state * _ODD_MULTIPLIER


class Substates(NamedTuple):
    """Counts by row × member × sub-state. The rows are the entries, then the classes."""

    table: Ints  # from `_key` to a row
    is_rare: Bools  # of each entry; only rare words count for their shape and ending
    of_entries: Floats
    of_classes: Floats
    prior: Floats  # P(s | t)
    pseudo_counts: Floats  # of each level


class SubstateClasses:
    """Which entries of a lexicon make up each class of words with each state."""

    def __init__(self, lexicon: Lexicon, smoothing: Smoothing) -> None:
        self._lexicon = lexicon
        by_casing = smoothing.by_casing / smoothing.casing_weight
        pseudo_counts = smoothing.by_shape, smoothing.by_ending, by_casing, smoothing.by_word
        self._pseudo_counts = np.array(pseudo_counts, np.float32)
        self._is_rare = lexicon.frequencies[lexicon.word_of] <= smoothing.rare

        classes = lexicon.classes[lexicon.word_of]
        self._keys = keys = _key(classes, np.arange(LEVELS), lexicon.states[:, None])
        entries, levels = np.nonzero(self._is_rare[:, None] | (np.arange(EXACT) == FOLDED))
        distinct, class_of, sizes = np.unique(
            keys[entries, levels], return_inverse=True, return_counts=True
        )
        # A class with one entry uses that entry's row. The others get rows of their own.
        rows = len(keys) + np.cumsum(sizes > 1) - 1
        is_shared = sizes[class_of] > 1
        rows[class_of[~is_shared]] = entries[~is_shared]
        self._table = hash_table(
            np.append(keys[:, EXACT], distinct), np.append(np.arange(len(keys)), rows)
        )
        self._size = int(np.count_nonzero(sizes > 1))
        self._sums = entries[is_shared], rows[class_of[is_shared]] - len(keys)

    def counted(self, of_entries: Floats, prior: Floats) -> Substates:
        of_classes = aligned_zeros(self._size, *of_entries.shape[1:])
        add_rows(of_entries, *self._sums, of_classes)
        return Substates(
            self._table, self._is_rare, of_entries, of_classes, prior, self._pseudo_counts
        )

    def leaving_one_out(self, of_entries: Floats, prior: Floats, weights: Floats) -> Floats:
        """Emissions for training: a row for each entry, then the boundary's.

        One use of each word is left out, or a rare word would only confirm itself.
        """
        B, levels = self.counted(of_entries, prior), find_all(self._table, self._keys)
        result = aligned_empty(len(of_entries) + 1, prior.shape[1], LANES)
        result[-1] = prior[-1]
        _back_off_all(B, levels, self._lexicon.states, weights, result)
        return result


@kernel
def add_rows(counts: Floats, sources: Ints, targets: Ints, sums: Floats) -> None:
    """sums[targets] += counts[sources], where a target may come more than once."""
    for i in range(len(sources)):
        for m in range(sums.shape[1]):
            target = targets[i], m
            store(sums, target, load(sums, target) + load(counts, (sources[i], m)))


@kernel
def _back_off_all(
    B: Substates, levels: Ints, states: Ints, weights: Floats, result: Floats
) -> None:
    for e in range(len(states)):
        back_off(B, levels, e, states[e], weights[e], 1.0, result, e)


@helper
def prefetch_levels(B: Substates, classes: Ints, word: int, state: int) -> None:
    """Start loading what `find_levels` will look up."""
    for level in range(LEVELS):
        prefetch_slot(B.table, _key(classes[word, level], level, state))


@helper
def find_levels(B: Substates, classes: Ints, word: int, state: int, levels: Ints, i: int) -> None:
    """Fill levels[i] with the word and state's row at each level, or -1; start to load those."""
    for level in range(LEVELS):
        levels[i, level] = row = find(B.table, _key(classes[word, level], level, state))
        is_entry = row < len(B.of_entries)
        prefetch(B.of_entries, row if is_entry else 0)
        prefetch(B.of_classes, 0 if is_entry else row - len(B.of_entries))
    prefetch(B.is_rare, levels[i, EXACT])


@helper
def back_off(
    B: Substates,
    levels: Ints,
    i: int,
    state: int,
    weight: float,
    left_out: float,
    result: Floats,
    row: int,
) -> None:
    """Fill result[row] with weight · P(s | t, w), from the counts that levels[i] points to.

    `left_out` uses of the word are not counted.
    """
    members, entries, entry = B.prior.shape[1], len(B.of_entries), levels[i, EXACT]
    for m in range(members):
        store(result, (row, m), load(B.prior, (state, m)))
    # At each level, p ← (counts + κ p) / (Σ counts + κ).
    for level in range(LEVELS):
        found = levels[i, level]
        if found < 0:
            continue
        counts, at = (B.of_entries, found) if found < entries else (B.of_classes, found - entries)
        kappa = B.pseudo_counts[level]
        includes_word = entry >= 0 and (level == FOLDED or (level < FOLDED and B.is_rare[entry]))
        for m in range(members):
            seen = load(counts, (at, m))
            if includes_word:
                seen = seen + load(B.of_entries, (entry, m)) * -1
            if level == EXACT and left_out:
                seen = seen * (1 - left_out / total(seen) if total(seen) > left_out else 0.0)
            p = (seen + load(result, (row, m)) * kappa) * (1 / (total(seen) + kappa))
            store(result, (row, m), p)
    for m in range(members):
        store(result, (row, m), load(result, (row, m)) * weight)
