"""Find a text's chunks, and look each up in a table of those that were analysed before.

This is where the speed comes from: Python sees a chunk only the first time that it is met, and a
plain word not even then (see plain_words.py). A bundled model's table starts with its own words.
"""

import random
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Ints, helper, kernel, uint32
from tagger.jit.hashing import empty_table, find, insert, mix, prefetch_slot
from tagger.text.boundaries import NO_BOUNDARIES, Boundaries
from tagger.text.chunks import HEADER
from tagger.text.plain_tables import PlainWords
from tagger.text.plain_words import HYPHEN_CODE, LONGEST_PLAIN_ENTRY, is_mark, peel, write_plain
from tagger.text.shortcuts import QuickAnalyser

LONGEST_CHUNK = 2**18  # characters
MOST_ENTRIES = 340_000
MOST_BYTES = 2**24

CHUNK = np.dtype(
    [
        ("start", "i8"),
        ("end", "i8"),
        ("hash", "i8"),
        ("entry", "i4"),
        ("breaks", "i4"),  # line breaks before it
        ("spaced", "?"),  # whitespace stands before it
        ("part", "u1"),  # _BEFORE, _WORD, _BETWEEN or _AFTER
    ],
    align=True,
)

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 1)])
# Flags on a character's code, in bits that Unicode does not use
_NO_SPACE = 1 << 24  # it does not part two chunks, even if it is whitespace
_CUT = 1 << 25  # it starts a chunk
_AHEAD = 16  # chunks: so much sooner than it is read, a slot of the table starts to load
_CR, _LF = b"\r\n"
# The parts of a chunk: its word or words, and the marks and clitics that were peeled off them
_BEFORE, _WORD, _BETWEEN, _AFTER = range(4)


class Entries(NamedTuple):
    """What a `ChunkCache` starts with, and goes back to when it is full.

    It has no hashes, since it is kept on disk and their seed must stay secret.
    """

    text: str  # its chunks are the entries, in the order in which they first come
    spans: Ints
    data: Ints

    @staticmethod
    def none() -> "Entries":
        return Entries("", np.empty((0, 2), np.int64), np.empty(0, np.uint8))


class ChunkCache:
    """Entry e is data[spans[e, 0]:spans[e, 1]], as chunks.py lays it out. Not for two threads."""

    def __init__(self, analyser: QuickAnalyser, plain: PlainWords, first: Entries) -> None:
        self._analysers = {
            _BEFORE: analyser.before_word,
            _WORD: analyser.analyse,
            _BETWEEN: analyser.between_words,
            _AFTER: analyser.after_word,
        }
        self._plain, self._first = plain, first
        self._clear()

    def _clear(self) -> None:
        # Chunks are told apart by their hashes. With a secret seed, no text can make two collide.
        self._seed = random.SystemRandom().getrandbits(62)
        self._table = empty_table(MOST_ENTRIES)
        self._entries = self._bytes = 0
        self._is_whole = True
        # What is not touched takes no memory.
        self.spans: Ints = np.empty((MOST_ENTRIES, 2), np.int64)
        self._use(np.empty(MOST_BYTES, np.uint8))
        text, spans, data = self._first
        if text:  # Finding its chunks numbers them as before, so the entries made then fit them.
            self._find(text, NO_BOUNDARIES, *room_for_chunks(len(text)))
            self.spans[: len(spans)], self.data[: len(data)] = spans, data
            self._bytes, self._is_whole = len(data), True

    def _use(self, data: Ints) -> None:
        self.data = data
        # headers[i] is the header that starts at byte i.
        self.headers = np.ndarray(len(data) - HEADER.itemsize, HEADER, data, strides=(1,))

    def look_up(
        self, text: str, boundaries: Boundaries, chunks: Any, misses: Ints
    ) -> tuple[int, int]:
        """Fill `chunks`. Returns how many there are, and the line breaks after the last.

        Their entries hold until the next call.
        """
        count, breaks, missed = self._find(text, boundaries, chunks, misses)
        if missed:
            self._analyse(text, misses[:missed].tolist())
        self._is_whole = True
        return count, breaks

    def entries_for(self, words: Iterable[str]) -> Entries:
        """With each of these words that needs Python, and no others. Give the commonest first."""
        self._first = Entries.none()
        self._clear()
        text = " ".join(words)
        chunks, misses = room_for_chunks(len(text))
        _, _, missed = self._find(text, NO_BOUNDARIES, chunks, misses)
        chosen = misses[: min(missed, MOST_ENTRIES // 4)].tolist()
        text = " ".join(text[start:end] for _, _, start, end in chosen)
        self.look_up(text, NO_BOUNDARIES, chunks, misses)  # which first drops the unfilled entries
        return Entries(text, self.spans[: self._entries], self.data[: self._bytes])

    def _find(
        self, text: str, boundaries: Boundaries, chunks: Any, misses: Ints
    ) -> tuple[int, int, int]:
        """Like `look_up`, but it leaves the misses unfilled, and also returns their number."""
        if not self._is_whole or self._entries >= MOST_ENTRIES or self._bytes > MOST_BYTES:
            self._clear()
        if self._entries + len(text) > len(self.spans):
            self.spans = _grown(self.spans[: self._entries], 2 * (self._entries + len(text)))
        codes = np.array([text + " "]).view(np.uint32)  # NumPy holds a string as its code points.
        characters, flags, _ = self._plain
        count, breaks = _find_chunks(codes, *boundaries, characters, flags, self._seed, chunks)
        self._is_whole = False  # and stays so if Ctrl-C comes before the new entries are filled
        missed, self._entries, self._bytes = _find_entries(
            chunks, count, codes, *self._plain, self._table, MOST_ENTRIES, self._entries,
            self.spans, self.headers, self.data, self._bytes, misses,
        )  # fmt: skip
        return count, breaks, missed

    def _analyse(self, text: str, misses: list[list[int]]) -> None:
        entries = [self._analysers[part](text[start:end]) for _, part, start, end in misses]
        bounds = list(accumulate(map(len, entries), initial=self._bytes))
        if bounds[-1] + HEADER.itemsize > len(self.data):
            self._use(_grown(self.data[: self._bytes], 2 * bounds[-1]))
        self.spans[[miss[0] for miss in misses]] = list(pairwise(bounds))
        self.data.data[self._bytes : bounds[-1]] = b"".join(entries)
        self._bytes = bounds[-1]


def room_for_chunks(characters: int) -> tuple[Any, Ints]:
    """The `chunks` and `misses` that `look_up` needs for any text of this length."""
    return np.empty(characters, CHUNK), np.empty((characters, 4), np.int64)


def _grown(used: Ints, size: int) -> Ints:
    grown = np.empty((size, *used.shape[1:]), used.dtype)
    grown[: len(used)] = used
    return grown


@kernel
def _find_chunks(
    codes: Ints, cuts: Ints, whole: Ints, characters: Ints, flags: Ints, seed: int, chunks: Any
) -> tuple[int, int]:
    """Returns how many chunks and final line breaks there are. `codes` ends in a space."""
    for i in range(len(cuts)):
        codes[cuts[i]] |= _CUT
    for span in range(len(whole)):
        codes[whole[span, 0]] |= _NO_SPACE
        for i in range(whole[span, 0] + 1, whole[span, 1]):
            codes[i] = codes[i] & ~_CUT | _NO_SPACE

    count = breaks = start = 0
    spaced, has_marks = True, False
    key = empty = mix(seed, _WORD)  # the hash of the chunk so far
    for i in range(len(codes)):
        is_cut = codes[uint32(i)] >= _CUT
        codes[uint32(i)] = code = codes[uint32(i)] & ~_CUT
        is_space = code <= _LAST_SPACE and _IS_SPACE[uint32(code)]
        if i > start and (is_space or is_cut or i - start == LONGEST_CHUNK):
            first, last, is_compound = start, i, False
            if has_marks:
                first, last, is_compound = peel(codes, start, i, characters, flags)
            is_peeled = is_compound | (last - first < i - start)
            while start < i:
                part, end = _next_part(codes, start, first, last, i, is_compound)
                if is_peeled:
                    key = mix(seed, part)
                    for j in range(start, end):
                        key = mix(key, codes[uint32(j)])
                chunk = chunks[count]
                chunk.start, chunk.end, chunk.hash, chunk.part = start, end, key, part
                chunk.breaks, chunk.spaced = breaks, spaced
                count += 1
                start, breaks, spaced, key = end, 0, False, empty
            has_marks = False
        if is_space:
            start, spaced = i + 1, True
            breaks += code == _LF or (code == _CR and codes[i + 1] & ~_CUT != _LF)
        else:
            key = mix(key, code)
            has_marks |= is_mark(code, characters)
    return count, breaks


@helper
def _next_part(
    codes: Ints, start: int, first: int, last: int, end: int, is_compound: bool
) -> tuple[int, int]:
    """Which part starts at `start` and where it ends, in a chunk whose word `peel` has found."""
    if start < first:
        return _BEFORE, first
    if start == last:
        return _AFTER, end
    if not is_compound:
        return _WORD, last
    if codes[start] == HYPHEN_CODE:
        return _BETWEEN, start + 1
    stop = start
    while stop < last and codes[stop] != HYPHEN_CODE:
        stop += 1
    return _WORD, stop


@kernel
def _find_entries(
    chunks: Any,
    count: int,
    codes: Ints,
    characters: Ints,
    flags: Ints,
    shapes: Ints,
    table: Ints,
    most_entries: int,
    entries: int,
    spans: Ints,
    headers: Any,
    data: Ints,
    used: int,
    misses: Ints,
) -> tuple[int, int, int]:
    """Give each chunk its entry. Returns how many misses, entries and used bytes there are.

    A miss is a new entry that Python must fill: its number, which part of a chunk it is, and its
    span.
    """
    missed = 0
    for c in range(count):
        if c + _AHEAD < count:
            prefetch_slot(table, chunks[c + _AHEAD].hash)
        chunk = chunks[c]
        chunk.entry = find(table, chunk.hash)
        if chunk.entry >= 0:
            continue
        chunk.entry = entry = entries
        entries += 1
        if entry < most_entries:
            insert(table, chunk.hash, entry)
        start, end, size = chunk.start, chunk.end, 0
        if used + LONGEST_PLAIN_ENTRY < len(headers):
            size = write_plain(codes, start, end, characters, flags, shapes, headers, data, used)
        if size:
            spans[entry, 0], spans[entry, 1] = used, used + size
            used += size
        else:
            misses[missed, 0], misses[missed, 1] = entry, chunk.part
            misses[missed, 2], misses[missed, 3] = start, end
            missed += 1
    return missed, entries, used
