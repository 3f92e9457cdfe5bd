"""The known words that share a beginning with a word. They often tell its tags."""

from typing import NamedTuple

import numpy as np

from tagger.compiled import Ints
from tagger.lattice.arrays import owners_of, sum_by, take_ranges
from tagger.model.lexicon import Lexicon, TagCounts
from tagger.words.hashing import FOLDED

SHORTEST_STEM, LONGEST_STEM, LONGEST_ENDING = 3, 12, 3
ENDING_MASK = 2**24 - 1
_WORTH_OF_EXPECTED = 3  # a word met only in unlabelled text then counts as about one use


class Relatives(NamedTuple):
    by_word: TagCounts
    by_folded: TagCounts
    by_beginning: TagCounts  # the tags of all words that begin so, each word weighing 1
    endings: TagCounts  # by stem; its "tags" are the numbers of the endings met after that stem

    @staticmethod
    def of(lexicon: Lexicon) -> "Relatives":
        spellings, by_word, by_folded = lexicon.spellings, lexicon.by_word, lexicon.by_folded
        if lexicon.expected.any():
            counts = lexicon.labeled + _WORTH_OF_EXPECTED * lexicon.expected
            by_word = by_word._replace(counts=counts, totals=sum_by(lexicon.word_of, counts))
            by_folded = lexicon.fold(counts)
        counted = np.flatnonzero(by_word.totals)
        # One word for each group of `by_folded`, in its order.
        words = counted[np.unique(spellings.classes[counted, FOLDED], return_index=True)[1]]
        starts, stops = spellings.offsets[words], spellings.offsets[words + 1]

        owners, sizes = _each(SHORTEST_STEM, np.minimum(stops - starts, LONGEST_STEM))
        offsets, entries = take_ranges(by_folded.offsets, owners)
        shares = by_folded.counts / by_folded.totals[owners_of(by_folded.offsets)]
        beginnings = spellings.beginnings[starts[owners] + sizes - 1].repeat(np.diff(offsets))
        by_beginning = TagCounts.add_up(beginnings, by_folded.tags[entries], shares[entries])

        owners, sizes = _each(0, np.minimum(stops - starts - SHORTEST_STEM, LONGEST_ENDING))
        stems = spellings.beginnings[stops[owners] - sizes - 1]
        endings = np.where(sizes, spellings.endings[stops[owners] - sizes.clip(1)] & ENDING_MASK, 0)
        by_stem = TagCounts.add_up(stems, endings, np.ones(len(stems)))
        return Relatives(by_word, by_folded, by_beginning, by_stem)


def _each(least: int, most: Ints) -> tuple[Ints, ...]:
    """Every pair of a place in `most` and a size from `least` to the value there."""
    places, sizes = np.nonzero(np.arange(least, most.max() + 1) <= most[:, None])
    return places, sizes + least
