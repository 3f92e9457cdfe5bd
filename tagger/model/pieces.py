"""Sentences that cannot be decoded as they stand: very long ones, and those with markup."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tagger.jit import Ints
from tagger.lattice.arrays import offsets_of, row_indices, take_ranges
from tagger.model.keys import LONGEST_PIECE, Keys
from tagger.text.keys import MARKUP
from tagger.text.packed import pack

_OVERLAP = 100  # far more tokens than it takes a Markov chain to forget where it was cut
WINDOW = LONGEST_PIECE - 2 * _OVERLAP

_MARKUP = pack([MARKUP]).data


class Pieces(NamedTuple):
    """Other sentences, made of the same tokens."""

    keys: Keys
    sources: Ints  # for each of their tokens, which of the original ones it is
    order: Ints  # for each original token, which of theirs gives its result
    first_markup: int  # Their tokens from here on are markup, each a sentence by itself.


def cut_lengths(lengths: Iterable[int]) -> Ints:
    """The same tokens in sentences that are neither empty nor too long, for learning from."""
    sizes = [
        min(WINDOW, length - first) for length in lengths for first in range(0, length, WINDOW)
    ]
    return np.array(sizes, np.int64)


def cut(keys: Keys) -> Pieces:
    """Take the markup out, and cover a long sentence by windows that overlap."""
    markup = np.flatnonzero(np.diff(keys.offsets) == len(_MARKUP))
    spelt = keys.data[keys.offsets[markup, None] + np.arange(len(_MARKUP))]
    markup = markup[(spelt == _MARKUP).all(axis=1)]
    words = np.delete(np.arange(len(keys.offsets) - 1), markup)

    # Each piece gives the result for the words `first:stop`, and has context on either side.
    bounds = np.searchsorted(words, offsets_of(keys.lengths))
    steps = np.where(np.diff(bounds) > LONGEST_PIECE, WINDOW, LONGEST_PIECE)
    counts = offsets_of(-(-np.diff(bounds) // steps))
    sentence = row_indices(counts)
    first = bounds[sentence] + (np.arange(len(sentence)) - counts[sentence]) * steps[sentence]
    stop = np.minimum(first + steps[sentence], bounds[sentence + 1])
    start = np.maximum(first - _OVERLAP, bounds[sentence])
    lengths = np.minimum(stop + _OVERLAP, bounds[sentence + 1]) - start
    shifts, size = offsets_of(lengths)[:-1] - start, int(lengths.sum())

    sources = np.concatenate([words[np.arange(size) - shifts.repeat(lengths)], markup])
    lengths = np.concatenate([lengths, np.ones(len(markup), np.int64)])
    order = np.empty(len(keys.offsets) - 1, np.int64)
    order[words] = np.arange(len(words)) + shifts.repeat(stop - first)
    order[markup] = size + np.arange(len(markup))
    offsets, indices = take_ranges(keys.offsets, sources)
    cut_keys = keys._replace(data=keys.data[indices], offsets=offsets, lengths=lengths)
    return Pieces(cut_keys, sources, order, size)
