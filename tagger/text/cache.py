"""Find a text's chunks, and look each up in a table of those that were analysed before.

This is where the speed comes from: Python sees a chunk only the first time that it is met.
"""

import random
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

from tagger.jit import Ints, kernel
from tagger.text.boundaries import Boundaries
from tagger.text.chunks import HEADER

LONGEST_CHUNK = 2**18  # characters
MOST_ENTRIES = 2**18
MOST_BYTES = 2**24
SLACK = 32  # bytes past the end of a buffer that a kernel may read or write

CHUNK = np.dtype(
    [
        ("start", "i8"),
        ("entry", "i4"),
        ("breaks", "i4"),  # line breaks before it
        ("spaced", "?"),  # whitespace stands before it
    ],
    align=True,
)

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])
# Flags on a character's code, in bits that Unicode does not use
_NO_SPACE = 1 << 24  # it does not part two chunks, even if it is whitespace
_CUT = 1 << 25  # it starts a chunk
_CR, _LF = b"\r\n"


class ChunkCache:
    """Entry e is data[bounds[e]:bounds[e + 1]], as chunks.py lays it out. Not for two threads."""

    def __init__(self, analyse: Callable[[str], bytes]) -> None:
        self._analyse = analyse
        # Chunks are told apart by 64-bit hashes. With a secret seed, no text can make two collide.
        self._seed = random.SystemRandom().getrandbits(63)
        self._clear()

    def _clear(self) -> None:
        self._slots = np.zeros(2 * MOST_ENTRIES, np.int32)  # an entry's number plus 1, or 0
        self._hashes = np.empty(MOST_ENTRIES, np.int64)
        self._entries = self._bytes = 0
        self._is_whole = True
        self.bounds: Ints = np.zeros(1024, np.int64)
        self._use(np.empty(MOST_BYTES, np.uint8))  # What is not touched takes no memory.

    def _use(self, data: Ints) -> None:
        self.data = data
        # headers[i] is the header that starts at byte i.
        self.headers = np.ndarray(len(data) - HEADER.itemsize, HEADER, data, strides=(1,))

    def look_up(
        self, text: str, boundaries: Boundaries, chunks: Any, misses: Ints
    ) -> tuple[int, int]:
        """Fill `chunks`. Returns how many there are, and the line breaks after the last.

        Their entries hold until the next call. `misses` is room for a number for each character.
        """
        if not self._is_whole or self._entries >= MOST_ENTRIES or self._bytes > MOST_BYTES:
            self._clear()
        codes = np.frombuffer(bytearray(text + " ", "utf-32", "surrogatepass"), np.uint32, -1, 4)
        self._is_whole = False  # and stays so if Ctrl-C comes before the new entries are filled
        count, missed, breaks = _scan(
            codes, *boundaries, self._seed, self._slots, self._hashes, self._entries, chunks, misses
        )
        if missed:
            edges = iter(misses[: 2 * missed].tolist())
            self._add([self._analyse(text[start : next(edges)]) for start in edges])
        self._is_whole = True
        return count, breaks

    def _add(self, entries: list[bytes]) -> None:
        bounds = list(accumulate(map(len, entries), initial=self._bytes))
        count = self._entries + len(entries)
        if count >= len(self.bounds):
            self.bounds = _grown(self.bounds, count)
        if bounds[-1] + SLACK > len(self.data):
            self._use(_grown(self.data, bounds[-1]))
        self.bounds[self._entries : count + 1] = bounds
        self.data.data[self._bytes : bounds[-1]] = b"".join(entries)
        self._entries, self._bytes = count, bounds[-1]


def _grown(array: Ints, needed: int) -> Ints:
    grown = np.empty(2 * needed, array.dtype)
    grown[: len(array)] = array
    return grown


@kernel
def _scan(
    codes: Ints,
    cuts: Ints,
    whole: Ints,
    seed: int,
    slots: Ints,
    hashes: Ints,
    entries: int,
    chunks: Any,
    misses: Ints,
) -> tuple[int, int, int]:
    """New chunks get the next entries, and their spans go to `misses`. `codes` ends in a space."""
    for i in range(len(cuts)):
        codes[cuts[i]] |= _CUT
    for span in range(len(whole)):
        codes[whole[span, 0]] |= _NO_SPACE
        for i in range(whole[span, 0] + 1, whole[span, 1]):
            codes[i] = codes[i] & ~_CUT | _NO_SPACE
    count = missed = breaks = start = 0
    state, spaced = seed, True
    for i in range(len(codes)):
        code = codes[i] & ~_CUT
        is_space = _IS_SPACE[min(code, _LAST_SPACE + 1)]
        if i > start and (is_space or codes[i] & _CUT or i - start == LONGEST_CHUNK):
            slot = state & (len(slots) - 1)
            while slots[slot] and hashes[slots[slot] - 1] != state:
                slot = (slot + 1) & (len(slots) - 1)
            entry = slots[slot] - 1
            if entry < 0:
                entry = entries + missed
                misses[2 * missed], misses[2 * missed + 1] = start, i
                missed += 1
                if entry < len(hashes):
                    slots[slot], hashes[entry] = entry + 1, state
            chunk = chunks[count]
            chunk.start, chunk.entry, chunk.breaks, chunk.spaced = start, entry, breaks, spaced
            count += 1
            start, state, breaks, spaced = i, seed, 0, False
        if is_space:
            start, spaced = i + 1, True
            breaks += code == _LF or (code == _CR and codes[i + 1] & ~_CUT != _LF)
        else:
            state = (state ^ code) * 0x2545F4914F6CDD1D
            state ^= (state >> 32) & 0xFFFFFFFF
    return count, missed, breaks
