"""The one compiled call: words and their states in, lemmas and bundles out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, helper, inlined, int64, kernel, stage, unchecked
from tagger.jit.hashing import find, hash_bytes, insert, mix, prefetch_slot
from tagger.jit.instructions import prefetch
from tagger.lattice.viterbi import viterbi
from tagger.morphology.bundles import choose_analyses
from tagger.morphology.cache import BYTES, WORDS, AnalysisCache, make_room, prefetch_word
from tagger.morphology.chain import NODES, TOKENS, WINDOW, Chain, fill_lattice
from tagger.morphology.context import MARGIN
from tagger.morphology.forms import (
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
from tagger.morphology.stored import NO_BUNDLE, STATE, WORD, Morphology
from tagger.morphology.tables import END, PROPN, Tables, pinned, prefetch_form, tables_of
from tagger.morphology.work import OWN_LEMMA, WORK
from tagger.system.errors import TaggerError
from tagger.text.keys import MARKUP
from tagger.text.packed import Packed, pack

_MOST_WORDS = 250_000  # in both caches together
_MOST_COMMON_WORDS = 100_000
_CACHED_PAIRS = 1 << 15
# In place of a lemma's offset: copy the user's own characters, or the word's look-up key.
_AS_WRITTEN, _AS_KEY = -1, -2
_BLANK, _SPACE = map(ord, "_ ")
_MARKUP = pack([MARKUP]).data
# A word of the window: its place among all tokens, its hash, and its index in one of the caches.
_WORD = struct(token="i8", is_initial="i8", hash="i8", is_common="i8", index="i8")


class _Weights(NamedTuple):
    lemmas: Ints
    bundles: Ints
    chain: Ints


class AnalyserTables(NamedTuple):
    """What takes time to work out."""

    tables: Tables
    common: AnalysisCache  # of words that were analysed in advance; nothing is added to it


class _Memory(NamedTuple):
    """One thread's cache of the other words, and its scratch."""

    cache: AnalysisCache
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

    def __init__(
        self,
        morphology: Morphology,
        tables: AnalyserTables | None = None,
        cached_words: int | None = None,
    ) -> None:
        self._tables = tables or AnalyserTables(tables_of(morphology), AnalysisCache.empty(0))
        weights = morphology.lemma_weights, morphology.bundle_weights, morphology.chain_weights
        self._model = *map(pinned, self._tables), pinned(_Weights(*weights))
        self._bundles = morphology.bundles.shape[1]
        self._cached_words = cached_words or _MOST_WORDS - len(self._tables.common.words)
        self._kernel: Callable[..., int] | None = None
        self._idle: list[Any] = []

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

    def tables_so_far(self) -> AnalyserTables:
        """With the words that one thread has met as the common ones."""
        return self._tables._replace(common=self._idle.pop().value.cache.trimmed())

    def _new_memory(self) -> _Memory:
        return _Memory(
            cache=AnalysisCache.empty(self._cached_words),
            work=np.zeros(1, WORK),
            window=np.empty(TOKENS, _WORD),
            ids=np.empty(self._bundles, np.int32),
            probabilities=np.empty(self._bundles, np.float32),
            chain=Chain.empty(_CACHED_PAIRS),
            delta=np.empty(NODES),
            psi=np.empty(NODES, np.int64),
            path=np.empty(TOKENS, np.int64),
        )


def analyse_in_advance(morphology: Morphology) -> AnalyserTables:
    """With the lexicon's commonest pairs of a word and a state."""
    pairs, ids = np.unique(morphology.entries[[WORD, STATE]], axis=1, return_inverse=True)
    uses = np.bincount(ids, morphology.counts)
    words, states = pairs[:, np.argsort(-uses, kind="stable")[:_MOST_COMMON_WORDS]]
    # They make one long sentence. Those with a capital are then each the first word of another.
    capitalised = np.flatnonzero([word[:1].isupper() for word in morphology.strings.take(words)])
    tokens = np.append(np.arange(len(words)), capitalised)
    text = morphology.strings.take(words[tokens])
    analyser = Analyser(morphology, cached_words=len(tokens) + WINDOW)
    analyser.analyse(text, text, states[tokens], [len(words)] + [1] * len(capitalised))
    return analyser.tables_so_far()


@kernel
def _analyse(
    tables: Tables,
    common: AnalysisCache,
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
    cache, chain, work, window = memory.cache, memory.chain, memory.work[0], memory.window
    first = size = lemma_offsets[0] = 0
    for length in lengths:
        for start in range(first, first + length, WINDOW):
            stop = min(start + WINDOW, first + length)
            make_room(cache)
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
                    prefetch_slot(common.table, word.hash)
                    end, has_begun = end + 1, has_begun or opens_sentence(keys[key_start])
            for word in window[MARGIN:end]:
                word.index = find(common.table, word.hash)
                word.is_common = word.index >= 0
                if word.is_common:
                    prefetch_word(common.words, word.index)
                else:
                    prefetch_slot(cache.table, word.hash)
            for word in window[MARGIN:end]:
                if not word.is_common:
                    word.index, t = find(cache.table, word.hash), word.token
                    prefetch_word(cache.words, word.index)
                if word.index < 0:
                    read_form(keys, key_offsets[t], key_offsets[t + 1] - 1, tables.lower, work.word)
                    prefetch_form(tables, work.word)
            for word in window[MARGIN:end]:
                if word.index < 0:  # A new word may be in the window twice.
                    word.index, t = find(cache.table, word.hash), word.token
                if word.index < 0:
                    work.state, work.is_initial = states[t], word.is_initial
                    read_form(keys, key_offsets[t], key_offsets[t + 1] - 1, tables.lower, work.word)
                    word.index = _add_word(tables, weights, memory)
                    insert(cache.table, word.hash, word.index)
            for i in range(MARGIN, end):
                analysed = common.words if window[i].is_common else cache.words
                its_lemmas = common.lemmas if window[i].is_common else cache.lemmas
                chain.tokens[i] = analysed[window[i].index]
                prefetch(its_lemmas, chain.tokens[i].lemmas[0])

            fill_lattice(tables, weights.chain, chain, end, work.features)
            viterbi(chain.lattice, end, chain.steps, memory.delta, memory.psi, memory.path)

            i = MARGIN
            for t in range(start, stop):
                source, offset, bundles[t] = words, word_offsets[t], NO_BUNDLE
                if i < end and window[i].token == t:
                    token, k = chain.tokens[i], memory.path[i] - int64(chain.lattice.nodes[i])
                    bundles[t] = token.bundles[k]
                    if token.lemmas[k] >= 0:
                        source = common.lemmas if window[i].is_common else cache.lemmas
                        offset = token.lemmas[k]
                    elif token.lemmas[k] == _AS_KEY or _runs_over_line_end(words, offset):
                        source, offset = keys, key_offsets[t]
                    i += 1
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


@inlined
def _add_word(tables: Tables, weights: _Weights, memory: _Memory) -> Any:
    """Put the best analyses of the `work`'s word in the cache, and give their index there."""
    work, (_, words, lemmas, used) = memory.work[0], memory.cache
    index, used[WORDS] = used[WORDS], used[WORDS] + 1
    token, work.group = words[index], tables.states[work.state].group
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
                offset = used[BYTES]
                used[BYTES] = write_form(lemma.form, lemmas, offset)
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
