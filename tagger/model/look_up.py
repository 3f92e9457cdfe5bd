"""Finding each token's word in the cache, and the candidates of the words that are new to it."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, inlined
from tagger.jit.hashing import find, hash_bytes, insert, mix, prefetch_slot
from tagger.jit.instructions import prefetch
from tagger.model.emissions import add_k, select, smooth
from tagger.model.traits import describe_word
from tagger.model.word_cache import (
    OTHER_CASING,
    WORDS_IN_USE,
    Constraints,
    WordCache,
    WordTables,
    forget_rows,
)
from tagger.words.features import GROUP_COLUMNS, Features, describe
from tagger.words.guesser import find_weights, guess
from tagger.words.relatives import find_group, prefetch_entries
from tagger.words.spellings import EXACT, FOLDED, LEVELS, LONGEST_SPELLING, Spellings, spell

_NOT_A_BYTE = 256  # so that no word's hash is that of a shorter word with a constraint
_LEAST_ALLOWED = 1e-30  # the probability of a state that only a constraint allows


class NewWords(NamedTuple):
    """Room to work on the words of a run that the cache lacks."""

    spellings: Spellings
    constraints: Ints  # of each, as in `Constraints`
    known: Ints  # its group in `by_word`, or -1
    casings: Ints  # and in `by_folded`
    needs_guess: Bools
    groups: Ints  # of its relatives
    features: Features
    guessed: Floats  # g(t | w) of one word, for the states that the guesser knows
    probabilities: Floats  # P(t | w) of one word

    @staticmethod
    def empty(tables: WordTables, size: int) -> "NewWords":
        constraints, known, casings = np.empty((3, size), np.int64)
        return NewWords(
            Spellings.empty(size, size * LONGEST_SPELLING),
            constraints,
            known,
            casings,
            np.empty(size, bool),
            np.empty((size * LONGEST_SPELLING, GROUP_COLUMNS), np.int64),
            Features.empty(size),
            np.empty_like(tables.guesser.bias),
            np.empty(len(tables.openers)),
        )


@inlined
def look_up(
    data: Ints,
    offsets: Ints,
    start: int,
    stop: int,
    constraints: Constraints,
    tables: WordTables,
    cache: WordCache,
    new: NewWords,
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
    count = 0
    for i in range(start, stop):
        key, allowed = words[i - start], constraints.allowed
        constraint = constraints.of_tokens[i] if len(constraints.of_tokens) else -1
        if constraint >= 0:
            for t in range(allowed.shape[1]):
                key = mix(key, _NOT_A_BYTE + allowed[constraint, t])
        word = find(cache.table, key)
        if word < 0:
            spell(data, offsets[i], offsets[i + 1] - 1, tables.letters, new.spellings, count)
            new.constraints[count], word = constraint, cache.sizes[WORDS_IN_USE] + count
            count += 1
            insert(cache.table, key, word)
        words[i - start] = word
        prefetch(cache.candidates.offsets, word)
    _add_words(new, count, constraints.allowed, tables, cache)
    for i in range(stop - start):
        prefetch(cache.rows, cache.candidates.offsets[words[i]])
        prefetch(cache.rows, cache.candidates.offsets[words[i] + 1] - 1)


@inlined
def _add_words(
    new: NewWords, count: int, allowed: Bools, tables: WordTables, cache: WordCache
) -> None:
    """Put the `new` words in the cache, with their candidates. Each stage takes them all."""
    B, candidates = tables.emissions, cache.candidates
    spellings, p = new.spellings, new.probabilities
    for w in range(count):
        prefetch_slot(B.by_word.table, spellings.classes[w, EXACT])
        prefetch_slot(B.by_folded.table, spellings.classes[w, FOLDED])
    for w in range(count):
        new.known[w] = find_group(B.by_word, spellings.classes[w, EXACT])
        new.casings[w] = find_group(B.by_folded, spellings.classes[w, FOLDED])
    for w in range(count):
        prefetch_entries(B.by_word, new.known[w])
        prefetch_entries(B.by_folded, new.casings[w])
        prefetch(B.lower_shares, new.casings[w])
        uses = B.by_word.totals[new.known[w]] if new.known[w] >= 0 else 0.0
        new.needs_guess[w] = not B.add_k and (uses < B.well_known or new.constraints[w] >= 0)
    describe(new.features, count, new.needs_guess, spellings, tables.relatives, new.groups)
    find_weights(tables.guesser, new.features, count)

    for w in range(count):
        known, casings, constraint = new.known[w], new.casings[w], new.constraints[w]
        if new.needs_guess[w]:
            guess(tables.guesser, new.features, w, new.guessed)
        if B.add_k:
            add_k(B, known, p)
        else:
            smooth(B, known, casings, new.guessed, new.needs_guess[w], p)
        if constraint >= 0:
            for t in range(len(p)):
                p[t] = abs(p[t]) + _LEAST_ALLOWED if allowed[constraint, t] else 0.0

        word = cache.sizes[WORDS_IN_USE] + w
        cache.in_lexicon[word] = OTHER_CASING if known < 0 <= casings else known
        for level in range(LEVELS):
            cache.classes[word, level] = spellings.classes[w, level]
        select(p, B.prior, tables.threshold, tables.most, tables.openers, candidates, word)
        forget_rows(cache, word)
        uses = B.by_word.totals[known] if known >= 0 else 0.0
        lower_share = B.lower_shares[casings] if casings >= 0 else -1.0
        describe_word(spellings, w, uses, lower_share, p, candidates, word, cache.traits)
    cache.sizes[WORDS_IN_USE] += count
