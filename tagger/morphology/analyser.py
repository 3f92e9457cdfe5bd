"""The one compiled call: words and their states in, lemmas and bundles out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, helper, kernel, stage, unchecked
from tagger.morphology.bundles import (
    MOST_ANALYSES,
    TOKEN,
    choose_analyses,
)
from tagger.morphology.candidates import OWN_LEMMA, WORK
from tagger.morphology.chain import MARGIN, NODE, PAIR, WINDOW, score_in_context, viterbi
from tagger.morphology.forms import (
    LONGEST_LEMMA,
    NUMBER,
    SYMBOL,
    Record,
    Records,
    read_form,
    write_form,
)
from tagger.morphology.lemmas import find_lemmas
from tagger.morphology.stored import NO_BUNDLE, Morphology
from tagger.morphology.tables import END, PROPN, Tables, tables_of
from tagger.system.errors import TaggerError
from tagger.text.keys import MARKUP
from tagger.text.packed import Packed, pack
from tagger.words.hashing import SEED, mix

CACHED_WORDS = 80_000  # of 150 bytes each
_ROOM_FOR_A_WORD = MOST_ANALYSES * (4 * 2 * LONGEST_LEMMA + 1)
_AS_WRITTEN = -1  # in place of a lemma's offset: copy the user's own characters
_BYTE, _INT = np.dtype(np.uint8), np.dtype(np.int64)
_exactly = np.ascontiguousarray
_BLANK = ord("_")
_MARKUP = pack([MARKUP]).data


class _Workspace(NamedTuple):
    """One thread's cache of analysed words, and its scratch."""

    slots: Ints  # a hash table of indices into `cached`, from 1
    cached: Records
    lemmas: Ints  # UTF-8, each with a NUL
    used: Ints  # of `cached`, and of `lemmas`
    work: Records
    ids: Ints
    probabilities: Floats
    window: Records
    nodes: Records
    pairs: Records


class Analyser:
    """Threads can share it: each call takes a workspace that no other is using."""

    def __init__(self, morphology: Morphology, cached_words: int = CACHED_WORDS) -> None:
        weights = morphology.lemma_weights, morphology.bundle_weights, morphology.chain_weights
        self._model = (tables_of(morphology), *weights)
        self._bundles = morphology.bundles.shape[1]
        self._cached_words = cached_words
        self._kernel: Callable[..., int] | None = None
        self._idle: list[_Workspace] = []

    def analyse(
        self, words: Packed, keys: Packed, states: Ints, lengths: Sequence[int] | Ints
    ) -> tuple[Packed, Ints]:
        """The lemma and the bundle of each word, for sentences laid end to end."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = self._new_workspace()
        bundles, offsets = np.empty(len(states), np.int64), np.empty(len(states) + 1, np.int64)
        tokens = (
            *(_exactly(words.data, _BYTE), _exactly(words.offsets, _INT)),
            *(_exactly(keys.data, _BYTE), _exactly(keys.offsets, _INT)),
            *(_exactly(states, _INT), _exactly(lengths, _INT)),
        )
        room = len(words.data) * 5 // 4 + 64
        while True:  # The first try tells the size, if there is too little room.
            data = np.empty(room, np.uint8)
            arguments = *self._model, workspace, *tokens, data, offsets, bundles
            self._kernel = self._kernel or unchecked(_analyse, *arguments)
            size = self._kernel(*arguments)
            if size < 0:
                raise TaggerError("these sentences are not the ones that this model decoded")
            if size <= room:
                self._idle.append(workspace)
                return Packed(data[:size], offsets), bundles
            room = size

    def _new_workspace(self) -> _Workspace:
        return _Workspace(
            np.zeros(2 << self._cached_words.bit_length(), np.int32),
            np.empty(self._cached_words, TOKEN),
            np.empty(16 * self._cached_words + WINDOW * _ROOM_FOR_A_WORD, np.uint8),
            np.array([1, 0], np.int64),
            np.zeros(1, WORK),
            np.empty(self._bundles, np.int32),
            np.empty(self._bundles, np.float32),
            np.zeros(WINDOW + 2 * MARGIN, TOKEN),
            np.zeros(WINDOW + 2 * MARGIN, NODE),
            np.zeros(1 << 15, PAIR),
        )


@kernel
def _analyse(
    tables: Tables,
    lemma_weights: Ints,
    bundle_weights: Ints,
    chain_weights: Ints,
    workspace: _Workspace,
    words: Ints,
    word_offsets: Ints,
    keys: Ints,
    key_offsets: Ints,
    states: Ints,
    lengths: Ints,
    lemmas: Ints,
    lemma_offsets: Ints,
    bundles: Ints,
) -> int:
    """Return the size of the lemmas, which are written only as far as there is room."""
    if not len(word_offsets) == len(key_offsets) == _checked(tables, states, lengths) + 1 > 0:
        return -1
    window, nodes, work = workspace.window, workspace.nodes, workspace.work[0]
    first = size = lemma_offsets[0] = 0
    for length in lengths:
        for start in range(first, first + length, WINDOW):
            stop = min(start + WINDOW, first + length)
            _make_room(workspace)
            end, has_begun = MARGIN, start > first
            for t in range(start, stop):
                a, b = key_offsets[t], key_offsets[t + 1] - 1
                if not _is_markup(keys, a, b):
                    may_be_capital = not 0x5B <= keys[a] < 0x80
                    work.state, work.is_initial = states[t], may_be_capital and not has_begun
                    slot = _find(workspace, keys, a, b)
                    if not workspace.slots[slot]:
                        read_form(keys, a, b, tables.lower, work.word)
                        _analyse_word(tables, lemma_weights, bundle_weights, workspace, slot)
                    window[end] = workspace.cached[workspace.slots[slot]]
                    end, has_begun = end + 1, has_begun or opens_sentence(keys[a])
            score_in_context(chain_weights, tables.bundles, window, end, work.features)
            viterbi(
                chain_weights, tables.bundles, window, end, work.features, nodes, workspace.pairs
            )

            i = MARGIN
            for t in range(start, stop):
                source, offset, bundles[t] = words, word_offsets[t], NO_BUNDLE
                if not _is_markup(keys, key_offsets[t], key_offsets[t + 1] - 1):
                    token, k = window[i], nodes[i].best
                    bundles[t], i = token.bundles[k], i + 1
                    if token.lemmas[k] != _AS_WRITTEN:
                        source, offset = workspace.lemmas, token.lemmas[k]
                    elif _is_broken(words, offset):
                        source, offset = keys, key_offsets[t]
                size = lemma_offsets[t + 1] = _copy(source, offset, lemmas, size)
        first += length
    return size


@helper
def _checked(tables: Tables, states: Ints, lengths: Ints) -> int:
    """The number of tokens, or -1 if the states and lengths do not fit the model and each other."""
    total, is_valid = 0, True
    for length in lengths:
        total, is_valid = total + length, is_valid and 0 <= length <= len(states)
    for state in states:
        is_valid = is_valid and 0 <= state < len(tables.states)
    return total if is_valid and total == len(states) else -1


@helper
def opens_sentence(first_byte: int) -> bool:
    """Whether a word can be the sentence's first, which a quote, bracket or number cannot."""
    return 0x61 <= first_byte | 0x20 <= 0x7A or (first_byte > 0xC2 and first_byte != 0xE2)


@helper
def _is_markup(keys: Ints, start: int, stop: int) -> bool:
    if keys[start] != _MARKUP[0] or stop - start != len(_MARKUP) - 1:
        return False
    matches = 0
    for i in range(stop - start):
        matches += keys[start + i] == _MARKUP[i]
    return matches == stop - start


@helper
def _is_broken(words: Ints, i: int) -> bool:
    """Whether the word runs over a line end."""
    while words[i] >= 0x20:
        i += 1
    return bool(words[i])


@helper
def _copy(source: Ints, i: int, target: Ints, size: int) -> int:
    """Copy a string and its NUL. An empty one becomes "_"."""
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


@helper
def _make_room(workspace: _Workspace) -> None:
    """Empty the cache if the next window might not fit."""
    words_left = len(workspace.cached) - workspace.used[0]
    bytes_left = len(workspace.lemmas) - workspace.used[1]
    if words_left <= WINDOW or bytes_left < WINDOW * _ROOM_FOR_A_WORD:
        for slot in range(len(workspace.slots)):
            workspace.slots[slot] = 0
        workspace.used[0], workspace.used[1] = 1, 0


@helper
def _find(workspace: _Workspace, keys: Ints, start: int, stop: int) -> Any:
    """The word's slot in the cache. If that is empty, the next free record is given its key."""
    slots, cached, work = workspace.slots, workspace.cached, workspace.work[0]
    key = mix(SEED, 2 * work.state + work.is_initial)
    for i in range(start, stop):
        key = mix(key, keys[i])
    slot = key & (len(slots) - 1)
    while slots[slot] and cached[slots[slot]].key != key:
        slot = (slot + 1) & (len(slots) - 1)
    cached[workspace.used[0]].key = key
    return slot


@stage
def _analyse_word(
    tables: Tables, lemma_weights: Ints, bundle_weights: Ints, workspace: _Workspace, slot: int
) -> None:
    """Cache the best analyses of the word that has been read, with their lemmas written out."""
    work = workspace.work[0]
    token = workspace.cached[workspace.used[0]]
    workspace.slots[slot] = workspace.used[0]
    workspace.used[0] += 1
    find_lemmas(tables, lemma_weights, work)
    choose_analyses(
        tables, bundle_weights, work, END, workspace.ids, workspace.probabilities, token
    )
    for k in range(token.count):
        lemma = work.candidates[token.lemmas[k]]
        if _keeps_spelling(work.word, lemma, token.group):
            token.lemmas[k] = _AS_WRITTEN
        else:
            token.lemmas[k] = workspace.used[1]
            workspace.used[1] = write_form(lemma.form, workspace.lemmas, workspace.used[1])


@helper
def _keeps_spelling(word: Record, lemma: Record, group: int) -> bool:
    is_new_symbol = word.shape == SYMBOL and lemma.source != OWN_LEMMA
    is_literal = group == PROPN or word.shape >= NUMBER or is_new_symbol
    return bool(is_literal and lemma.form.exact == word.exact)
