"""B, a column at a time: a word's emissions are worked out when it is first met, and then kept."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, helper, inlined
from tagger.jit.hashing import EMPTY, empty_table, find, hash_bytes, insert, mix, prefetch_slot
from tagger.jit.instructions import prefetch
from tagger.jit.vectors import LANES, aligned_empty, load, store
from tagger.lattice.arrays import Candidates, Lattice
from tagger.model.emissions import Emissions, add_k, select, smooth
from tagger.model.substates import Substates, back_off, prefetch_levels
from tagger.model.traits import WORD_TRAITS, describe_word
from tagger.words.features import Features, describe
from tagger.words.guesser import GuesserTables, guess
from tagger.words.relatives import Relatives
from tagger.words.spellings import EXACT, FOLDED, LEVELS, LONGEST_SPELLING, Spellings, spell

UNKNOWN, OTHER_CASING = -1, -2  # in place of a word's index in the lexicon

_MOST_WORDS = 2**18 - 1
_MOST_CANDIDATES = 3 * _MOST_WORDS
_MOST_ROWS, _MOST_VECTORS = 150_000, 700_000  # A row has a vector of 64 bytes for each member.
_WORDS, _ROWS = range(2)  # in `WordCache.sizes`
_NOT_A_BYTE = 256  # so that no word's hash is that of a shorter word with a constraint
_LEAST_ALLOWED = 1e-30  # the probability of a state that only a constraint allows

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
    rows: Ints  # of each candidate: its row of `vectors`, or -1 until it survives pruning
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


class NewWord(NamedTuple):
    """Room to work on one word."""

    spelling: Spellings
    features: Features
    guessed: Floats  # g(t | w), for the states that the guesser knows
    probabilities: Floats  # P(t | w)

    @staticmethod
    def empty(tables: WordTables) -> "NewWord":
        return NewWord(
            Spellings.empty(1, LONGEST_SPELLING),
            Features.empty(1),
            aligned_empty(tables.guesser.weights.shape[1] * LANES),
            np.empty(len(tables.openers)),
        )


@helper
def make_room(cache: WordCache, tokens: int, nodes: int) -> None:
    """Empty the cache unless it can take so many new words, and so many candidates of theirs."""
    words = cache.sizes[_WORDS]
    candidates = cache.candidates.offsets[words]
    if words + tokens > _MOST_WORDS or candidates + nodes >= len(cache.rows):
        cache.sizes[_WORDS] = cache.sizes[_ROWS] = 1
        for slot in range(len(cache.table)):
            cache.table[slot] = EMPTY
    elif cache.sizes[_ROWS] + nodes > len(cache.vectors):  # Rows are large, and quick to remake.
        cache.sizes[_ROWS] = 1
        for c in range(1, candidates):
            cache.rows[c] = -1


@inlined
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
    """Fill `words` with the index in the cache of each key from `start` to `stop`.

    A word under a constraint is a word of its own. A rare word's slot and its candidates are each
    a wait for memory. Each loop starts to load what the next will read, for all the tokens at once,
    which saves a twelfth of the time of decoding.
    """
    for i in range(start, stop):
        words[i - start] = hash_bytes(data, offsets[i], offsets[i + 1] - 1)
        prefetch_slot(cache.table, words[i - start])
    for i in range(start, stop):
        key, allowed = words[i - start], constraints.allowed
        constraint = constraints.of_tokens[i] if len(constraints.of_tokens) else -1
        if constraint >= 0:
            for t in range(allowed.shape[1]):
                key = mix(key, _NOT_A_BYTE + allowed[constraint, t])
        word = find(cache.table, key)
        if word < 0:
            spell(data, offsets[i], offsets[i + 1] - 1, tables.letters, new.spelling, 0)
            word = _add_word(new, allowed, constraint, tables, cache)
            insert(cache.table, key, word)
        words[i - start] = word
        prefetch(cache.candidates.offsets, word)
    for i in range(stop - start):
        prefetch(cache.rows, cache.candidates.offsets[words[i]])
        prefetch(cache.rows, cache.candidates.offsets[words[i] + 1] - 1)


@inlined
def _add_word(
    new: NewWord, allowed: Bools, constraint: int, tables: WordTables, cache: WordCache
) -> int:
    """Find the candidates of the word in `new.spelling`, and give its new index in the cache."""
    B, candidates = tables.emissions, cache.candidates
    spelling, p = new.spelling, new.probabilities
    known = find(B.by_word.table, spelling.classes[0, EXACT])
    casings = find(B.by_folded.table, spelling.classes[0, FOLDED])
    uses = B.by_word.totals[known] if known >= 0 else 0.0
    lower_share = B.lower_shares[casings] if casings >= 0 else -1.0

    if B.add_k:
        add_k(B, known, p)
    else:
        needs_guess = uses < B.well_known or constraint >= 0
        if needs_guess:
            describe(new.features, 0, spelling, tables.relatives)
            guess(tables.guesser, new.features, new.guessed)
        smooth(B, known, casings, new.guessed, needs_guess, p)
    if constraint >= 0:
        for t in range(len(p)):
            p[t] = abs(p[t]) + _LEAST_ALLOWED if allowed[constraint, t] else 0.0

    word: int = cache.sizes[_WORDS]
    cache.sizes[_WORDS] += 1
    cache.in_lexicon[word] = OTHER_CASING if known < 0 <= casings else known
    for level in range(LEVELS):
        cache.classes[word, level] = spelling.classes[0, level]
    select(p, B.prior, tables.threshold, tables.most, tables.openers, candidates, word)
    for c in range(candidates.offsets[word], candidates.offsets[word + 1]):
        cache.rows[c] = -1
    describe_word(spelling, uses, lower_share, p, candidates, word, cache.traits)
    return word


@helper
def find_rows(
    lattice: Lattice, last: int, words: Ints, B: Substates, cache: WordCache, chosen: Ints
) -> None:
    """Replace each node's candidate in `chosen` by its row of `cache.vectors`, made if need be."""
    nodes, (_, states, weights), is_lacking = lattice.nodes, cache.candidates, False
    for node in range(nodes[last + 1]):
        is_lacking |= cache.rows[chosen[node]] < 0
    if is_lacking:
        for i in range(last + 1):
            for node in range(nodes[i], nodes[i + 1]):
                if cache.rows[chosen[node]] < 0:
                    prefetch_levels(B, cache.classes, words[i], states[chosen[node]])
        for i in range(last + 1):
            for node in range(nodes[i], nodes[i + 1]):
                c = chosen[node]
                if cache.rows[c] < 0:
                    cache.rows[c] = row = cache.sizes[_ROWS]
                    cache.sizes[_ROWS] += 1
                    cache.entries[row] = back_off(
                        B, cache.classes, words[i], states[c], weights[c], 0.0, cache.vectors, row
                    )
    for node in range(nodes[last + 1]):
        chosen[node] = cache.rows[chosen[node]]


@helper
def gather(vectors: Floats, rows: Ints, member: int, start: int, stop: int, B: Floats) -> None:
    """Give each of these nodes its own emissions in `B`, for the members from `member` on."""
    for node in range(start, stop):
        for m in range(B.shape[1]):
            store(B, (node, m), load(vectors, (rows[node], member + m)))
