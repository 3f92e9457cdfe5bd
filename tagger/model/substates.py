"""B for sub-states: P(s | t, w), backed off from the word to ever larger classes of words.

The levels are the tag, the rare words of the same shape, those with the same last two letters
too, the word's other casings, and the word. Each leaves the word's own counts to the last.
"""

from typing import Any, NamedTuple

import numpy as np

from tagger.compiled import Bools, Floats, Ints, helper, kernel
from tagger.lattice.vector import LANES, aligned_empty, aligned_zeros, load, store, total
from tagger.model.lexicon import Lexicon
from tagger.model.settings import Smoothing
from tagger.words.hashing import EXACT, FOLDED, find, find_all, hash_table


@helper
def _key(word_class: Any, level: Any, tag: Any) -> Any:
    """A hash of those three. It serves for numbers and for arrays."""
    return word_class + (level << 48) + tag * 0x1F3D5B79


class Backoff(NamedTuple):
    """Where some (word, tag) pairs find their counts."""

    tags: Ints
    rows: Ints  # pair × level: a row of the class counts, or -1
    counted: Bools  # pair × level: whether that row includes the pair's own counts

    def take(self, pairs: Ints) -> "Backoff":
        return Backoff(self.tags[pairs], self.rows.take(pairs, 0), self.counted.take(pairs, 0))


class SubstateClasses:
    """Which row of the class counts belongs to each class of words with each tag."""

    def __init__(self, lexicon: Lexicon, smoothing: Smoothing) -> None:
        self._smoothing = smoothing
        keys = _key(lexicon.spellings.classes[lexicon.word_of], np.arange(4), lexicon.tags[:, None])
        counted = np.ones(keys.shape, bool)
        counted[:, :FOLDED] = lexicon.frequencies[lexicon.word_of, None] <= smoothing.rare
        # Rows start with the entries themselves. A class of one entry has no other row.
        owners = np.nonzero(counted[:, :EXACT])[0]
        classes, firsts, sizes = np.unique(
            keys[:, :EXACT][counted[:, :EXACT]], return_index=True, return_counts=True
        )
        rows = np.where(sizes > 1, len(keys) + np.cumsum(sizes > 1) - 1, owners[firsts])
        self._table = hash_table(np.concatenate([keys[:, EXACT], classes]))
        self._table[:, 1] = np.concatenate([np.arange(len(keys)), rows, [-1]])[self._table[:, 1]]
        self._size = len(keys) + int(np.count_nonzero(sizes > 1))
        self.entries = Backoff(lexicon.tags, find_all(self._table, keys), counted)

    def find(self, classes: Ints, words: Ints, tags: Ints) -> Backoff:
        """For pairs of a word, by its place in `classes`, and a tag."""
        found = Backoff(tags, np.empty((len(tags), 4), np.int64), np.zeros((len(tags), 4), bool))
        _find(self._table, self.entries, classes, words, found)
        return found

    def add_up(self, entry_counts: Floats, chosen: slice = slice(None)) -> Floats:
        """Row × chosen member × sub-state, from the counts of the lexicon's entries."""
        members = range(entry_counts.shape[1])[chosen]
        counts = aligned_zeros(self._size, len(members), LANES)
        _add_up(entry_counts, members.start, self.entries.rows, self.entries.counted, counts)
        return counts

    def emissions(
        self, pairs: Backoff, weights: Floats, counts: Floats, prior: Floats, left_out: float = 0.0
    ) -> Floats:
        """weights · P(s | t, w) for each pair, then the boundary's row. `prior` is P(s | t).

        Training leaves one use of each word out, or a rare word would only confirm itself.
        """
        s = self._smoothing
        pseudo = np.array([s.by_shape, s.by_ending, s.by_casing / s.casing_weight, s.by_word])
        result = aligned_empty(len(pairs.tags) + 1, counts.shape[1], LANES)
        result[-1] = prior[-1]
        _back_off(*pairs, weights, counts, prior, pseudo.astype(np.float32), left_out, result)
        return result


@kernel
def _find(table: Ints, entries: Backoff, classes: Ints, words: Ints, found: Backoff) -> None:
    for i in range(len(words)):
        entry = find(table, _key(classes[words[i], EXACT], EXACT, found.tags[i]))
        found.rows[i, EXACT] = entry
        for level in range(EXACT):
            if entry >= 0:
                found.rows[i, level] = entries.rows[entry, level]
                found.counted[i, level] = entries.counted[entry, level]
            else:
                key = _key(classes[words[i], level], level, found.tags[i])
                found.rows[i, level] = find(table, key)


@kernel
def _add_up(entry_counts: Floats, first: int, rows: Ints, counted: Bools, counts: Floats) -> None:
    for e in range(len(rows)):
        for level in range(rows.shape[1]):
            if counted[e, level] and (level == EXACT or rows[e, level] != e):
                for m in range(counts.shape[1]):
                    row = rows[e, level], m
                    store(counts, row, load(counts, row) + load(entry_counts, (e, first + m)))


@kernel
def _back_off(
    tags: Ints,
    rows: Ints,
    counted: Bools,
    weights: Floats,
    counts: Floats,
    prior: Floats,
    pseudo: Floats,
    left_out: float,
    result: Floats,
) -> None:
    # At each level, p ← (counts + κ p) / (Σ counts + κ).
    for i in range(len(tags)):
        for m in range(counts.shape[1]):
            p = load(prior, (tags[i], m))
            for level in range(rows.shape[1]):
                if rows[i, level] >= 0:
                    seen = load(counts, (rows[i, level], m))
                    if level < EXACT and counted[i, level]:
                        seen = seen + load(counts, (rows[i, EXACT], m)) * -1
                    if level == EXACT and left_out:
                        seen = seen * (1 - left_out / max(total(seen), left_out))
                    p = (seen + p * pseudo[level]) * (1 / (total(seen) + pseudo[level]))
            store(result, (i, m), p * weights[i])
