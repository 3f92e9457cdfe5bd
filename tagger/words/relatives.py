"""The known words that share a casing or a beginning with a word. They often tell its state."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, helper, kernel
from tagger.jit.hashing import find, find_all, hash_table
from tagger.jit.instructions import prefetch
from tagger.lattice.arrays import offsets_of, sum_by
from tagger.text.packed import Packed
from tagger.words.spellings import LONGEST_SPELLING, Spellings, alphabet, spell

SHORTEST_STEM, LONGEST_STEM, LONGEST_ENDING = 3, 12, 3
ENDING_MASK = 2**24 - 1  # An ending is known by these bits of its hash.


class Tallies(NamedTuple):
    """Counts that are still to be added up: one for each pair of a hash and a state, or several."""

    hashes: Ints
    states: Ints
    counts: Floats

    @staticmethod
    def empty(size: int) -> "Tallies":
        return Tallies(np.empty(size, np.int64), np.empty(size, np.int32), np.empty(size))

    def first(self, size: int) -> "Tallies":
        return Tallies(self.hashes[:size], self.states[:size], self.counts[:size])


class StateCounts(NamedTuple):
    """Counts by state for each of some words, or groups of words, found by a hash."""

    table: Ints
    offsets: Ints  # group g has the entries offsets[g]:offsets[g + 1], in order of state
    states: Ints
    counts: Floats
    totals: Floats  # of each group

    @staticmethod
    def add_up(tallies: Tallies) -> "StateCounts":
        """Sum the counts that have the same hash and state."""
        hashes, states, counts = tallies
        ordered = np.sort(hashes)  # With the table, this is much quicker than `np.unique`.
        table = hash_table(np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))
        groups, width = find_all(table, hashes), int(states.max(initial=0)) + 1
        pairs, pair_of = np.unique(groups * width + states, return_inverse=True)
        return StateCounts(
            table,
            offsets_of(np.bincount(pairs // width)),
            (pairs % width).astype(np.int32),
            sum_by(pair_of, counts),
            sum_by(groups, counts),
        )


@helper
def find_group(counts: StateCounts, key: int) -> int:
    """The group of a hash, or -1. This starts to load the group's total and offsets."""
    group: int = find(counts.table, key)
    prefetch(counts.offsets, group)
    prefetch(counts.totals, group)
    return group


@helper
def prefetch_entries(counts: StateCounts, group: int) -> None:
    first = counts.offsets[group if group >= 0 else 0]
    prefetch(counts.states, first)
    prefetch(counts.counts, first)


class Relatives(NamedTuple):
    by_word: StateCounts
    by_folded: StateCounts
    by_beginning: StateCounts  # the states of all words that begin so, each word weighing 1
    endings: StateCounts  # for each stem, the endings met after it, in the place of states

    @staticmethod
    def of(
        words: Packed, casings: Ints, by_word: StateCounts, by_folded: StateCounts
    ) -> "Relatives":
        """`casings` has one of the `words` for each group of `by_folded`."""
        beginnings = Tallies.empty(len(by_folded.states) * (LONGEST_STEM - SHORTEST_STEM + 1))
        stems = Tallies.empty(len(casings) * (LONGEST_ENDING + 1))
        spelling = Spellings.empty(1, LONGEST_SPELLING)
        sizes = _tally_affixes(
            words.data, words.offsets, casings, alphabet(), spelling, by_folded, beginnings, stems
        )
        by_beginning = StateCounts.add_up(beginnings.first(sizes[0]))
        return Relatives(
            by_word, by_folded, by_beginning, StateCounts.add_up(stems.first(sizes[1]))
        )


@kernel
def _tally_affixes(
    data: Ints,
    offsets: Ints,
    words: Ints,
    letters: Ints,
    spelling: Spellings,
    by_folded: StateCounts,
    beginnings: Tallies,
    stems: Tallies,
) -> tuple[int, int]:
    """Returns how many `beginnings` and `stems` there are."""
    b = s = 0
    for group in range(len(words)):
        spell(data, offsets[words[group]], offsets[words[group] + 1] - 1, letters, spelling, 0)
        size = spelling.offsets[1]
        for cut in range(SHORTEST_STEM, size + 1):
            beginning = spelling.beginnings[cut - 1]
            if cut <= LONGEST_STEM:
                for e in range(by_folded.offsets[group], by_folded.offsets[group + 1]):
                    beginnings.hashes[b], beginnings.states[b] = beginning, by_folded.states[e]
                    beginnings.counts[b] = by_folded.counts[e] / by_folded.totals[group]
                    b += 1
            if size - cut <= LONGEST_ENDING:
                stems.hashes[s], stems.counts[s] = beginning, 1
                stems.states[s] = spelling.endings[cut] & ENDING_MASK if cut < size else 0
                s += 1
    return b, s
