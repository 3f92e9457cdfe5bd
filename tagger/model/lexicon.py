"""What was counted for each word, and how to find it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from tagger.jit import Bools, Floats, Ints
from tagger.jit.hashing import find_all, hash_table
from tagger.lattice.arrays import offsets_of, row_indices, sum_by
from tagger.text.packed import pack
from tagger.words.relatives import Relatives, StateCounts, Tallies
from tagger.words.spellings import EXACT, FOLDED, UPPER, classify

_WORTH_OF_EXPECTED = 3  # A word met only in unlabelled text then counts as about one use.


@dataclass(frozen=True, eq=False)
class Lexicon:
    """An *entry* is a word with one of its states.

    Counts from labelled text are kept apart from those expected in unlabelled text. `update` adds
    expected counts too, where a correction would not hold without them.
    """

    words: Sequence[str]
    offsets: Ints  # word w has the entries offsets[w]:offsets[w + 1], in order of state
    states: Ints
    labeled: Floats
    expected: Floats
    substates: Floats  # entry × member × sub-state, from both kinds of text

    @property
    def classes(self) -> Ints:
        """Word × 4, as in `Spellings`."""
        return self._classified[0]

    @cached_property
    def word_of(self) -> Ints:
        """Of each entry."""
        return row_indices(self.offsets)

    @cached_property
    def frequencies(self) -> Floats:
        """How often each word was labelled."""
        return sum_by(self.word_of, self.labeled, len(self.words))

    @cached_property
    def by_word(self) -> StateCounts:
        """Labelled counts. A word's group is its index in `words`."""
        table, states = hash_table(self.classes[:, EXACT]), self.states.astype(np.int32)
        return StateCounts(table, self.offsets, states, self.labeled, self.frequencies)

    @cached_property
    def by_folded(self) -> StateCounts:
        """Labelled counts, with all casings of a word taken together."""
        return self._fold(self.labeled)

    @cached_property
    def relatives(self) -> Relatives:
        """What the guesser consults. Words from unlabelled text count too."""
        by_word, by_folded = self.by_word, self.by_folded
        if self.expected.any():
            counts = self.labeled + _WORTH_OF_EXPECTED * self.expected
            by_word = by_word._replace(counts=counts, totals=sum_by(self.word_of, counts))
            by_folded = self._fold(counts)
        counted, casings = np.flatnonzero(by_word.totals), np.empty(len(by_folded.totals), np.int64)
        casings[find_all(by_folded.table, self.classes[counted, FOLDED])] = counted
        return Relatives.of(pack(self.words), casings, by_word, by_folded)

    @property
    def lower_shares(self) -> Floats:
        """Of each group of `by_folded`: the share of its uses that do not start with a capital."""
        counted = np.flatnonzero(self.frequencies)
        groups = find_all(self.by_folded.table, self.classes[counted, FOLDED])
        is_capitalised = self._classified[1] == UPPER
        lower = (self.frequencies * ~is_capitalised)[counted]
        return sum_by(groups, lower) / self.by_folded.totals

    def select(self, entries: Bools) -> "Lexicon":
        """With only these entries, and the words that have one."""
        sizes = np.bincount(self.word_of[entries], minlength=len(self.words))
        columns: tuple[Any, ...] = self.states, self.labeled, self.expected, self.substates
        words = list(compress(self.words, sizes.tolist()))
        return Lexicon(words, offsets_of(sizes[sizes > 0]), *(each[entries] for each in columns))

    def find(self, words: Sequence[str]) -> Ints:
        """The index of each word, or -1."""
        return find_all(self.by_word.table, classify(words)[0][:, EXACT])

    @cached_property
    def _classified(self) -> tuple[Ints, Ints]:
        return classify(self.words)

    def _fold(self, counts: Floats) -> StateCounts:
        """Add up a count for each entry over the casings of its word."""
        seen = counts > 0
        hashes = self.classes[self.word_of[seen], FOLDED]
        return StateCounts.add_up(Tallies(hashes, self.by_word.states[seen], counts[seen]))
