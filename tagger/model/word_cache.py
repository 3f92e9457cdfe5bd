"""B, a column at a time: a word's emissions are worked out when it is first met, and then kept."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, helper, stage
from tagger.jit.memory import hot_empty, prefetch
from tagger.jit.vectors import LANES, aligned_empty, load, store
from tagger.lattice.arrays import Candidates, Lattice
from tagger.model.emissions import Emissions, add_k, expect_entries, select, smooth
from tagger.model.substates import Substates, back_off, expect_counts
from tagger.model.traits import WORD_TRAITS, describe_word
from tagger.words.features import Features, describe
from tagger.words.guesser import GuesserTables, guess
from tagger.words.hashing import EMPTY, empty_table, expect, find, hash_bytes, insert, mix
from tagger.words.relatives import Relatives
from tagger.words.spellings import EXACT, FOLDED, LONGEST_SPELLING, Spellings, spell

UNKNOWN, OTHER_CASING = -1, -2  # in place of a word's index in the lexicon

_MOST_WORDS = 2**17 - 1
_MOST_VECTORS = 700_000  # of 64 bytes
_WORDS, _ROWS = range(2)

# What is read together lies together, so that a rare word costs few trips to memory.
_WORD = np.dtype([("offset", "u4"), ("in_lexicon", "i4"), ("traits", "u4", WORD_TRAITS)])
_CANDIDATE = np.dtype([("weight", "f8"), ("state", "u4"), ("row", "i4")])


class WordTables(NamedTuple):
    """All that is needed to find any word's candidates."""

    letters: Ints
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

    table: Ints
    sizes: Ints  # how many words and rows are in use
    classes: Ints  # of each word, as in `Spellings`
    in_lexicon: Ints  # of each word: its index there, UNKNOWN or OTHER_CASING
    traits: Ints  # word × trait, for the correction
    candidates: Candidates
    rows: Ints  # of each candidate: its row of `vectors`, or -1 until it survives pruning
    vectors: Floats  # row × member × sub-state: b(w | t) P(s | t, w)
    entries: Ints  # of each row: its entry in the lexicon, or -1

    @staticmethod
    def empty(prior: Floats, nodes: int) -> "WordCache":
        """For sub-states with this `prior`, and sentences with up to so many candidates."""
        # With an even number of vectors, rows would crowd into part of the processor's cache.
        width = prior.shape[1] | 1
        size, rows = 4 * _MOST_WORDS + nodes, min(2 * _MOST_WORDS, _MOST_VECTORS // width) + nodes
        words, candidates = hot_empty(_MOST_WORDS + 1, _WORD), hot_empty(size, _CANDIDATE)
        cache = WordCache(
            empty_table(_MOST_WORDS),
            np.ones(2, np.int64),
            np.empty((_MOST_WORDS, 4), np.int64),
            words["in_lexicon"],
            words["traits"],
            Candidates(words["offset"], candidates["state"], candidates["weight"]),
            candidates["row"],
            hot_empty((rows, width, LANES), np.float32),
            np.empty(rows, np.int32),
        )
        cache.traits[0] = 0
        offsets, states, weights = cache.candidates
        offsets[:2], states[0], weights[0] = (0, 1), len(prior) - 1, 1
        cache.rows[0], cache.vectors[0, : prior.shape[1]] = 0, prior[-1]
        return cache


class NewWord(NamedTuple):
    """Room to work on one word."""

    spelling: Spellings
    features: Features
    odds: Floats
    probabilities: Floats

    @staticmethod
    def empty(tables: WordTables) -> "NewWord":
        odds = aligned_empty(*tables.guesser.weights.shape[1:])
        probabilities = np.empty(len(tables.openers))
        return NewWord(Spellings.empty(1, LONGEST_SPELLING), Features.empty(1), odds, probabilities)


@helper
def make_room(cache: WordCache, tokens: int, nodes: int) -> None:
    """Empty the cache unless it can take so many new words, and so many candidates of theirs."""
    words, rows = cache.sizes[_WORDS], cache.sizes[_ROWS]
    if (
        words + tokens > _MOST_WORDS
        or cache.candidates.offsets[words] + nodes >= len(cache.rows)
        or rows + nodes > len(cache.vectors)
    ):
        cache.sizes[_WORDS] = cache.sizes[_ROWS] = 1
        for slot in range(len(cache.table)):
            cache.table[slot] = EMPTY


@stage
def look_up(
    data: Ints,
    offsets: Ints,
    start: int,
    stop: int,
    constraints: Constraints,
    tables: WordTables,
    cache: WordCache,
    new: NewWord,
    words: Ints,
) -> None:
    """Put the cache's word for each key from `start` to `stop` into `words`.

    A word under a constraint is a word of its own.
    """
    B, (spelling, features, odds, probabilities) = tables.emissions, new
    for i in range(start, stop):
        words[i - start] = key = hash_bytes(data, offsets[i], offsets[i + 1] - 1)
        expect(cache.table, key)
    for i in range(start, stop):
        key = words[i - start]
        constraint = constraints.of_tokens[i] if len(constraints.of_tokens) else -1
        if constraint >= 0:
            for t in range(len(probabilities)):
                key = mix(key, 256 + constraints.allowed[constraint, t])
        word = find(cache.table, key)
        if word < 0:
            expect(B.by_word.table, key)
            spell(data, offsets[i], offsets[i + 1] - 1, tables.letters, spelling, 0)
            expect(B.by_folded.table, spelling.classes[0, FOLDED])
            known = find(B.by_word.table, spelling.classes[0, EXACT])
            casings = find(B.by_folded.table, spelling.classes[0, FOLDED])
            expect_entries(B, known, casings)
            uses, total_odds = B.by_word.totals[known] if known >= 0 else 0.0, 0.0
            if B.add_k:
                add_k(B, known, probabilities)
            else:
                if uses < B.well_known or constraint >= 0:
                    describe(features, 0, spelling, tables.relatives)
                    total_odds = guess(tables.guesser, features, odds)
                smooth(B, known, casings, odds, total_odds, probabilities)
            if constraint >= 0:
                for t in range(len(probabilities)):
                    is_allowed = constraints.allowed[constraint, t]
                    probabilities[t] = (abs(probabilities[t]) + 1e-30) * is_allowed

            word, candidates = cache.sizes[_WORDS], cache.candidates
            insert(cache.table, key, word)
            cache.sizes[_WORDS] += 1
            cache.in_lexicon[word] = OTHER_CASING if known < 0 <= casings else known
            for level in range(EXACT + 1):
                cache.classes[word, level] = spelling.classes[0, level]
            threshold, most = tables.threshold, tables.most
            select(probabilities, B.prior, threshold, most, tables.openers, candidates, word)
            for c in range(candidates.offsets[word], candidates.offsets[word + 1]):
                cache.rows[c] = -1
            lower = B.lower_shares[casings] if casings >= 0 else -1.0
            describe_word(spelling, uses, lower, probabilities, candidates, word, cache.traits)
        words[i - start] = word
        prefetch(cache.candidates.offsets, word)
        prefetch(cache.candidates.offsets, word + 1)
    for i in range(stop - start):
        prefetch(cache.rows, cache.candidates.offsets[words[i]])
        prefetch(cache.rows, cache.candidates.offsets[words[i] + 1] - 1)


@stage
def find_rows(
    lattice: Lattice, last: int, words: Ints, B: Substates, cache: WordCache, chosen: Ints
) -> None:
    """Replace each node's candidate in `chosen` by its row of the cache's vectors."""
    nodes, lacking = lattice.nodes, 0
    for node in range(nodes[last + 1]):
        lacking += cache.rows[chosen[node]] < 0
    if lacking:
        _add_rows(lattice, last, words, B, cache, chosen)
    for node in range(nodes[last + 1]):
        chosen[node] = cache.rows[chosen[node]]


@stage
def _add_rows(
    lattice: Lattice, last: int, words: Ints, B: Substates, cache: WordCache, chosen: Ints
) -> None:
    _, states, weights = cache.candidates
    for i in range(last + 1):
        for node in range(lattice.nodes[i], lattice.nodes[i + 1]):
            if cache.rows[chosen[node]] < 0:
                expect_counts(B, cache.classes, words[i], lattice.states[node])
    for i in range(last + 1):
        for node in range(lattice.nodes[i], lattice.nodes[i + 1]):
            c = chosen[node]
            if cache.rows[c] < 0:
                row, word, state = cache.sizes[_ROWS], words[i], states[c]
                cache.rows[c], cache.sizes[_ROWS] = row, row + 1
                cache.entries[row] = back_off(
                    B, cache.classes, word, state, weights[c], 0.0, cache.vectors, row
                )


@stage
def gather(vectors: Floats, rows: Ints, member: int, start: int, stop: int, B: Floats) -> None:
    """Give each of these nodes its own emissions in `B`, for the members from `member` on."""
    for node in range(start, stop):
        for m in range(B.shape[1]):
            store(B, (node, m), load(vectors, (rows[node], member + m)))
