"""B, a column at a time: a word's emissions are worked out when it is first met, and then kept."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, helper, uint32
from tagger.jit.hashing import EMPTY, empty_table
from tagger.jit.instructions import prefetch
from tagger.jit.vectors import LANES, aligned_empty
from tagger.lattice.arrays import Candidates
from tagger.model.emissions import Emissions
from tagger.model.substates import Substates, back_off, find_levels, prefetch_levels
from tagger.model.traits import WORD_TRAITS
from tagger.words.guesser import GuesserTables
from tagger.words.relatives import Relatives
from tagger.words.spellings import EXACT, LEVELS

UNKNOWN, OTHER_CASING = -1, -2  # in place of a word's index in the lexicon

_MOST_WORDS = 2**18 - 1
_MOST_CANDIDATES = 3 * _MOST_WORDS
_MOST_ROWS, _MOST_VECTORS = 200_000, 700_000  # A row has a vector of 64 bytes for each member.
WORDS_IN_USE, _ROWS_IN_USE = range(2)  # in `WordCache.sizes`

# Fields that are read together lie side by side, so that a rare word costs few cache misses.
_WORD = np.dtype([("offset", "u4"), ("in_lexicon", "i4"), ("traits", "u4", WORD_TRAITS)])
_CANDIDATE = np.dtype([("weight", "f8"), ("state", "u4"), ("row", "i4")])


class WordTables(NamedTuple):
    """All that is needed to find any word's candidates."""

    letters: Ints  # the `alphabet`
    relatives: Relatives
    guesser: GuesserTables
    emissions: Emissions
    openers: Ints  # see `Labels`
    threshold: float  # see `Pruning`
    most: int


class Constraints(NamedTuple):
    of_tokens: Ints  # a row of `allowed`, or -1. It is empty if no token has one.
    allowed: Bools  # constraint × state


class WordCache(NamedTuple):
    """Word 0 is the boundary. The cache is emptied when it is full, which changes no result."""

    table: Ints  # from a word's hash to its index in the cache
    sizes: Ints  # how many words and rows are in use
    classes: Ints  # of each word, as in `Spellings`
    in_lexicon: Ints  # of each word: its index there, UNKNOWN or OTHER_CASING
    traits: Ints  # word × trait, for the correction
    candidates: Candidates
    rows: Ints  # of each candidate: its row of `vectors`, or ~word until it survives pruning
    vectors: Floats  # row × member × sub-state: b(w | t) P(s | t, w)
    entries: Ints  # of each row: its entry in the lexicon, or -1

    @staticmethod
    def empty(prior: Floats, nodes: int) -> "WordCache":
        """For sub-states with this `prior`, and sentences with up to so many candidates."""
        members = prior.shape[1]
        # If a row were 256 or 512 bytes, all rows would compete for a few places in the processor's
        # cache.
        width = members + 1 if members % 4 == 0 else members
        rows = min(_MOST_ROWS, _MOST_VECTORS // width) + nodes
        words = aligned_empty(_MOST_WORDS + 1, dtype=_WORD)
        candidates = aligned_empty(_MOST_CANDIDATES + nodes, dtype=_CANDIDATE)
        cache = WordCache(
            empty_table(_MOST_WORDS),
            np.ones(2, np.int64),
            np.empty((_MOST_WORDS, LEVELS), np.int64),
            words["in_lexicon"],
            words["traits"],
            Candidates(words["offset"], candidates["state"], candidates["weight"]),
            candidates["row"],
            aligned_empty(rows, width, LANES),
            np.empty(rows, np.int32),
        )
        cache.traits[0] = 0
        offsets, states, weights = cache.candidates
        offsets[:2], states[0], weights[0] = (0, 1), len(prior) - 1, 1
        cache.rows[0], cache.vectors[0, :members] = 0, prior[-1]
        return cache


@helper
def make_room(cache: WordCache, tokens: int, nodes: int) -> None:
    """Empty the cache unless it can take so many new words, and so many candidates of theirs."""
    words = cache.sizes[WORDS_IN_USE]
    candidates = cache.candidates.offsets[words]
    if words + tokens > _MOST_WORDS or candidates + nodes >= len(cache.rows):
        cache.sizes[WORDS_IN_USE] = cache.sizes[_ROWS_IN_USE] = 1
        for slot in range(len(cache.table)):
            cache.table[slot] = EMPTY
    elif cache.sizes[_ROWS_IN_USE] + nodes > len(cache.vectors):
        # Rows are large and quick to remake, so they go first.
        cache.sizes[_ROWS_IN_USE] = 1
        for word in range(1, words):
            forget_rows(cache, word)


@helper
def forget_rows(cache: WordCache, word: int) -> None:
    for c in range(cache.candidates.offsets[word], cache.candidates.offsets[word + 1]):
        cache.rows[c] = ~word


@helper
def find_rows(
    nodes: int, B: Substates, cache: WordCache, lacking: Ints, levels: Ints, chosen: Ints
) -> None:
    """Replace each node's candidate in `chosen` by its row of `cache.vectors`, made if need be.

    `lacking` and `levels` are room.
    """
    (_, states, weights), count = cache.candidates, 0
    for node in range(nodes):
        lacking[uint32(count)], row = chosen[node], cache.rows[chosen[node]]
        count += 1 if row < 0 else 0
        prefetch(cache.vectors, 0 if row < 0 else row)  # A wrong address would cost a wait too.
    for i in range(count):
        prefetch_levels(B, cache.classes, ~cache.rows[lacking[i]], states[lacking[i]])
    for i in range(count):
        find_levels(B, cache.classes, ~cache.rows[lacking[i]], states[lacking[i]], levels, i)
    for i in range(count):
        c, new = lacking[i], cache.sizes[_ROWS_IN_USE]
        if cache.rows[c] < 0:  # A word may be in the sentence twice.
            cache.rows[c], cache.entries[new] = new, levels[i, EXACT]
            cache.sizes[_ROWS_IN_USE] += 1
            back_off(B, levels, i, states[c], weights[c], 0.0, cache.vectors, new)
    for node in range(nodes):
        chosen[node] = cache.rows[chosen[node]]
