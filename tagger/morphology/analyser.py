"""The one compiled call: words and their states in, lemmas and bundles out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, helper, inlined, int64, kernel, stage, unchecked
from tagger.jit.hashing import EMPTY, empty_table, find, hash_bytes, insert, mix, prefetch_slot
from tagger.jit.instructions import prefetch
from tagger.lattice.viterbi import viterbi
from tagger.morphology.bundles import MOST_ANALYSES, TOKEN, choose_analyses
from tagger.morphology.chain import NODES, TOKENS, WINDOW, Chain, fill_lattice
from tagger.morphology.context import MARGIN
from tagger.morphology.forms import (
    LONGEST_FORM,
    NUMBER,
    SYMBOL,
    Struct,
    Structs,
    form_shape,
    has_digit,
    read_form,
    struct,
    write_form,
)
from tagger.morphology.lemmas import find_lemmas, rank_for_bundle
from tagger.morphology.stored import NO_BUNDLE, Morphology
from tagger.morphology.tables import END, PROPN, Tables, pinned, prefetch_form, tables_of
from tagger.morphology.work import OWN_LEMMA, WORK
from tagger.system.errors import TaggerError
from tagger.text.keys import MARKUP
from tagger.text.packed import Packed, pack

CACHED_WORDS = 250_000  # of 144 bytes each, which take no memory until they are used
_CACHED_PAIRS = 1 << 15
_BYTES_FOR_A_WORD = MOST_ANALYSES * (4 * LONGEST_FORM + 1)  # at most, for its lemmas
# In place of a lemma's offset: copy the user's own characters, or the word's look-up key.
_AS_WRITTEN, _AS_KEY = -1, -2
_WORDS, _BYTES = range(2)  # in `used`
_BLANK, _SPACE = map(ord, "_ ")
_MARKUP = pack([MARKUP]).data
# A word of the window: its place among all tokens, and its hash and index in the cache.
_WORD = struct(token="i8", is_initial="i8", hash="i8", index="i8")


class _Weights(NamedTuple):
    lemmas: Ints
    bundles: Ints
    chain: Ints


class _Memory(NamedTuple):
    """One thread's cache of analysed words, and its scratch."""

    table: Ints  # from a word with its state to an index into `cached`
    cached: Structs
    lemmas: Ints  # UTF-8, each with a NUL
    used: Ints  # how much of `cached`, and of `lemmas`
    work: Structs
    window: Structs
    ids: Ints
    probabilities: Floats
    chain: Chain
    delta: Floats
    psi: Ints
    path: Ints


class Analyser:
    """Threads can share it: each call takes memory that no other is using."""

    def __init__(self, morphology: Morphology, cached_words: int = CACHED_WORDS) -> None:
        weights = morphology.lemma_weights, morphology.bundle_weights, morphology.chain_weights
        self._model = pinned(tables_of(morphology)), pinned(_Weights(*weights))
        self._bundles = morphology.bundles.shape[1]
        self._cached_words = cached_words
        self._kernel: Callable[..., int] | None = None
        self._idle: list[_Memory] = []

    def analyse(
        self, words: Packed, keys: Packed, states: Ints, lengths: Sequence[int] | Ints
    ) -> tuple[Packed, Ints]:
        """The lemma and the bundle of each word, for sentences laid end to end."""
        try:
            memory = self._idle.pop()
        except IndexError:
            memory = pinned(self._new_memory())
        bundles, offsets = np.empty(len(states), np.int64), np.empty(len(states) + 1, np.int64)
        texts = [np.ascontiguousarray(each, np.uint8) for each in (words.data, keys.data)]
        numbers = words.offsets, keys.offsets, states, lengths
        tokens = *texts, *(np.ascontiguousarray(each, np.int64) for each in numbers)
        room = len(words.data) * 5 // 4 + 64
        while True:  # If there is too little room, the first try tells how much is needed.
            data = np.empty(room, np.uint8)
            arguments = *self._model, memory, *tokens, data, offsets, bundles
            self._kernel = self._kernel or unchecked(_analyse, *arguments)
            size = self._kernel(*arguments)
            if size < 0:
                raise TaggerError("these sentences are not the ones that this model decoded")
            if size <= room:
                self._idle.append(memory)
                return Packed(data[:size], offsets), bundles
            room = size

    def _new_memory(self) -> _Memory:
        return _Memory(
            table=empty_table(self._cached_words),
            cached=np.empty(self._cached_words, TOKEN),
            lemmas=np.empty(32 * self._cached_words + WINDOW * _BYTES_FOR_A_WORD, np.uint8),
            used=np.zeros(2, np.int64),
            work=np.zeros(1, WORK),
            window=np.empty(TOKENS, _WORD),
            ids=np.empty(self._bundles, np.int32),
            probabilities=np.empty(self._bundles, np.float32),
            chain=Chain.empty(_CACHED_PAIRS),
            delta=np.empty(NODES),
            psi=np.empty(NODES, np.int64),
            path=np.empty(TOKENS, np.int64),
        )


@kernel
def _analyse(
    tables: Tables,
    weights: _Weights,
    memory: _Memory,
    words: Ints,
    keys: Ints,
    word_offsets: Ints,
    key_offsets: Ints,
    states: Ints,
    lengths: Ints,
    lemmas: Ints,
    lemma_offsets: Ints,
    bundles: Ints,
) -> int:
    """Return the size of the lemmas, which are written only as far as there is room."""
    tokens = len(states)
    if not (len(word_offsets) == len(key_offsets) == tokens + 1 and _fit(tables, states, lengths)):
        return -1
    chain, work, window = memory.chain, memory.work[0], memory.window
    first = size = lemma_offsets[0] = 0
    for length in lengths:
        for start in range(first, first + length, WINDOW):
            stop = min(start + WINDOW, first + length)
            _make_room(memory)
            # Each loop starts to load what the next will read, so that the waits overlap.
            end, has_begun = MARGIN, start > first
            for t in range(start, stop):
                key_start, key_stop = key_offsets[t], key_offsets[t + 1] - 1
                if not _is_markup(keys, key_start, key_stop):
                    word = window[end]
                    word.token = t
                    word.is_initial = not has_begun and _may_be_capital(keys[key_start])
                    spelling = hash_bytes(keys, key_start, key_stop)
                    word.hash = mix(spelling, 2 * states[t] + word.is_initial)
                    prefetch_slot(memory.table, word.hash)
                    end, has_begun = end + 1, has_begun or opens_sentence(keys[key_start])
            for word in window[MARGIN:end]:
                word.index, t = find(memory.table, word.hash), word.token
                prefetch(memory.cached, word.index)
                prefetch(memory.cached, word.index + 1)  # Its end shares a line with the next one.
                if word.index < 0:
                    read_form(keys, key_offsets[t], key_offsets[t + 1] - 1, tables.lower, work.word)
                    prefetch_form(tables, work.word)
            for word in window[MARGIN:end]:
                if word.index < 0:  # A new word may be in the window twice.
                    word.index, t = find(memory.table, word.hash), word.token
                if word.index < 0:
                    work.state, work.is_initial = states[t], word.is_initial
                    read_form(keys, key_offsets[t], key_offsets[t + 1] - 1, tables.lower, work.word)
                    word.index = _add_word(tables, weights, memory)
                    insert(memory.table, word.hash, word.index)
            for i in range(MARGIN, end):
                chain.tokens[i] = memory.cached[window[i].index]

            fill_lattice(tables, weights.chain, chain, end, work.features)
            viterbi(chain.lattice, end, chain.steps, memory.delta, memory.psi, memory.path)

            i = MARGIN
            for t in range(start, stop):
                source, offset, bundles[t] = words, word_offsets[t], NO_BUNDLE
                if i < end and window[i].token == t:
                    token, k = chain.tokens[i], memory.path[i] - int64(chain.lattice.nodes[i])
                    bundles[t], i = token.bundles[k], i + 1
                    if token.lemmas[k] >= 0:
                        source, offset = memory.lemmas, token.lemmas[k]
                    elif token.lemmas[k] == _AS_KEY or _runs_over_line_end(words, offset):
                        source, offset = keys, key_offsets[t]
                size = lemma_offsets[t + 1] = _copy(source, offset, lemmas, size)
        first += length
    return size


@stage
def _fit(tables: Tables, states: Ints, lengths: Ints) -> bool:
    """Whether the states are the model's, and the sentences have one for each token."""
    total, is_valid = 0, True
    for length in lengths:
        total, is_valid = total + length, is_valid and 0 <= length <= len(states)
    for state in states:
        is_valid = is_valid and 0 <= state < len(tables.states)
    return is_valid and total == len(states)


@helper
def opens_sentence(first_byte: int) -> bool:
    """Whether a word can be the sentence's first, which a quote, bracket or number cannot."""
    is_ascii_letter = 0x61 <= first_byte | 0x20 <= 0x7A
    return is_ascii_letter or (first_byte > 0xC2 and first_byte != 0xE2)  # Those two start marks.


@helper
def _may_be_capital(first_byte: int) -> bool:
    return not 0x5B <= first_byte < 0x80  # the part of ASCII after Z


@helper
def _is_markup(keys: Ints, start: int, stop: int) -> bool:
    if keys[start] != _MARKUP[0] or stop - start != len(_MARKUP) - 1:
        return False
    matches = 0
    for i in range(stop - start):
        matches += keys[start + i] == _MARKUP[i]
    return matches == stop - start


@helper
def _runs_over_line_end(words: Ints, i: int) -> bool:
    while words[i] >= _SPACE:
        i += 1
    return bool(words[i])


@helper
def _copy(source: Ints, i: int, target: Ints, size: int) -> int:
    """Append a string and its NUL as far as there is room. An empty one becomes "_"."""
    if not source[i]:
        if size < len(target):
            target[size] = _BLANK
        size += 1
    while True:
        if size < len(target):
            target[size] = source[i]
        if not source[i]:
            return size + 1
        i, size = i + 1, size + 1


@stage
def _make_room(memory: _Memory) -> None:
    """Empty the cache if the next window might not fit."""
    words_left = len(memory.cached) - memory.used[_WORDS]
    bytes_left = len(memory.lemmas) - memory.used[_BYTES]
    if words_left < WINDOW or bytes_left < WINDOW * _BYTES_FOR_A_WORD:
        for slot in range(len(memory.table)):
            memory.table[slot] = EMPTY
        memory.used[_WORDS] = memory.used[_BYTES] = 0


@inlined
def _add_word(tables: Tables, weights: _Weights, memory: _Memory) -> Any:
    """Put the best analyses of the `work`'s word in the cache, and give their index there."""
    work, used = memory.work[0], memory.used
    index, used[_WORDS] = used[_WORDS], used[_WORDS] + 1
    token, work.group = memory.cached[index], tables.states[work.state].group
    work.word.shape = form_shape(work.word)
    find_lemmas(tables, weights.lemmas, work)
    choose_analyses(tables, weights.bundles, work, END, memory.ids, memory.probabilities, token)
    last_choice, offset = -1, _AS_WRITTEN
    for k in range(token.count):  # Each lemma's index among the candidates becomes its offset.
        choice = int64(token.lemmas[k])
        if tables.uses_real_words and not work.is_known and work.count > 1:
            choice = rank_for_bundle(tables, weights.lemmas, work, int64(token.bundles[k]))
        if choice != last_choice:
            lemma = work.candidates[choice]
            if _keeps_spelling(tables, work, lemma):
                offset = _AS_WRITTEN
            elif lemma.form.exact == work.word.exact:
                offset = _AS_KEY
            else:
                offset = used[_BYTES]
                used[_BYTES] = write_form(lemma.form, memory.lemmas, offset)
        token.lemmas[k], last_choice = offset, choice
    return index


@stage
def _keeps_spelling(tables: Tables, work: Struct, lemma: Struct) -> bool:
    """Whether the lemma is the user's own spelling of a mark, a number or a name, not its key."""
    word = work.word
    is_unchanged = lemma.form.exact == word.exact
    if word.shape != SYMBOL:
        is_number = word.shape >= NUMBER or (tables.uses_real_words and has_digit(word))
        return bool(is_unchanged and (is_number or work.group == PROPN))
    if tables.uses_real_words:  # The corpus may give a mark a word as its lemma: "and" for "&".
        return bool(lemma.source != OWN_LEMMA or form_shape(lemma.form) == SYMBOL)
    return bool(is_unchanged and (lemma.source != OWN_LEMMA or work.group == PROPN))
