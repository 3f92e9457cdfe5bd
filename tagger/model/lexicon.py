"""What was counted for each word, and how to find it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.compiled import Floats, Ints
from tagger.lattice.arrays import offsets_of, owners_of, sum_by
from tagger.words.hashing import EXACT, FOLDED, Spellings, find_all, hash_table, spell_out


class TagCounts(NamedTuple):
    """Counts by tag for each of some words, or groups of words, found by a hash."""

    table: Ints
    offsets: Ints  # the group at place g has the entries offsets[g]:offsets[g + 1]
    tags: Ints
    counts: Floats
    totals: Floats  # of each group

    @staticmethod
    def add_up(hashes: Ints, tags: Ints, counts: Floats) -> "TagCounts":
        """Sum the counts that have the same hash and tag."""
        groups, group = np.unique(hashes, return_inverse=True)
        width = int(tags.max(initial=0)) + 1
        pairs, pair = np.unique(group * width + tags, return_inverse=True)
        return TagCounts(
            hash_table(groups),
            offsets_of(np.bincount(pairs // width)),
            pairs % width,
            sum_by(pair, counts),
            sum_by(group, counts),
        )


@dataclass(frozen=True, eq=False)
class Lexicon:
    """An *entry* is a word with one of its tags.

    Counts from labelled text are kept apart from those expected in unlabelled text.
    """

    words: Sequence[str]
    offsets: Ints  # word w has the entries offsets[w]:offsets[w + 1], in order of tag
    tags: Ints
    labeled: Floats
    expected: Floats
    substates: Floats  # entry × member × sub-state, from both kinds of text

    @cached_property
    def spellings(self) -> Spellings:
        return spell_out(self.words)

    @cached_property
    def word_of(self) -> Ints:
        """Of each entry."""
        return owners_of(self.offsets)

    @cached_property
    def frequencies(self) -> Floats:
        """How often each word was labelled."""
        return sum_by(self.word_of, self.labeled, len(self.words))

    @cached_property
    def by_word(self) -> TagCounts:
        """Labelled counts. A word's place is its place in `words`."""
        table = hash_table(self.spellings.classes[:, EXACT])
        return TagCounts(table, self.offsets, self.tags, self.labeled, self.frequencies)

    @cached_property
    def by_folded(self) -> TagCounts:
        """Labelled counts, with all casings of a word taken together."""
        return self.fold(self.labeled)

    def fold(self, counts: Floats) -> TagCounts:
        """Add up a count for each entry over the casings of its word."""
        seen = counts > 0
        hashes = self.spellings.classes[self.word_of[seen], FOLDED]
        return TagCounts.add_up(hashes, self.tags[seen], counts[seen])

    def find(self, spellings: Spellings) -> Ints:
        """The place of each word, or -1."""
        return find_all(self.by_word.table, spellings.classes[:, EXACT])
