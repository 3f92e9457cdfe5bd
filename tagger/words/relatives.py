"""The known words that share a casing or a beginning with a word. They often tell its state."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints
from tagger.jit.hashing import find_all, hash_table
from tagger.lattice.arrays import offsets_of, row_indices, sum_by, take_ranges
from tagger.words.spellings import FOLDED, Spellings

SHORTEST_STEM, LONGEST_STEM, LONGEST_ENDING = 3, 12, 3
ENDING_MASK = 2**24 - 1  # An ending is known by these bits of its hash.


class StateCounts(NamedTuple):
    """Counts by state for each of some words, or groups of words, found by a hash."""

    table: Ints
    offsets: Ints  # group g has the entries offsets[g]:offsets[g + 1]
    states: Ints
    counts: Floats
    totals: Floats  # of each group

    @staticmethod
    def add_up(hashes: Ints, states: Ints, counts: Floats) -> "StateCounts":
        """Sum the counts that have the same hash and state."""
        ordered = np.sort(hashes)  # With the table, this is much quicker than `np.unique`.
        table = hash_table(np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))
        group = find_all(table, hashes)
        width = int(states.max(initial=0)) + 1
        pairs, pair = np.unique(group * width + states, return_inverse=True)
        return StateCounts(
            table,
            offsets_of(np.bincount(pairs // width)),
            pairs % width,
            sum_by(pair, counts),
            sum_by(group, counts),
        )


class Relatives(NamedTuple):
    by_word: StateCounts
    by_folded: StateCounts
    by_beginning: StateCounts  # the states of all words that begin so, each word weighing 1
    endings: StateCounts  # for each stem, the endings met after it, in the place of states

    @staticmethod
    def of(spellings: Spellings, by_word: StateCounts, by_folded: StateCounts) -> "Relatives":
        counted = np.flatnonzero(by_word.totals)
        # One word for each group of `by_folded`, in its order.
        words = counted[np.unique(spellings.classes[counted, FOLDED], return_index=True)[1]]
        starts, stops = spellings.offsets[words], spellings.offsets[words + 1]

        groups, sizes = _each(SHORTEST_STEM, np.minimum(stops - starts, LONGEST_STEM))
        offsets, entries = take_ranges(by_folded.offsets, groups)
        shares = by_folded.counts / by_folded.totals[row_indices(by_folded.offsets)]
        beginnings = spellings.beginnings[starts[groups] + sizes - 1].repeat(np.diff(offsets))
        by_beginning = StateCounts.add_up(beginnings, by_folded.states[entries], shares[entries])

        groups, sizes = _each(0, np.minimum(stops - starts - SHORTEST_STEM, LONGEST_ENDING))
        stems = spellings.beginnings[stops[groups] - sizes - 1]
        endings = np.where(sizes, spellings.endings[stops[groups] - sizes.clip(1)] & ENDING_MASK, 0)
        by_stem = StateCounts.add_up(stems, endings, np.ones(len(stems)))
        return Relatives(by_word, by_folded, by_beginning, by_stem)


def _each(least: int, most: Ints) -> tuple[Ints, ...]:
    """Every pair of an index into `most` and a size from `least` to the value there."""
    indices, sizes = np.nonzero(np.arange(least, most.max() + 1) <= most[:, None])
    return indices, sizes + least
