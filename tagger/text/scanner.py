"""Text to tokens, before sentences are found.

This is where the speed comes from: each distinct chunk is analysed once, and everything that is
done per token is a call into C.
"""

import struct
from collections.abc import Mapping
from functools import reduce
from itertools import chain, starmap
from operator import iadd
from typing import Any, NamedTuple

import numpy as np

from tagger.compiled import Bools, Ints
from tagger.text.conventions import Conventions
from tagger.text.keys import fold_case
from tagger.text.shapes import shape_of
from tagger.text.words import WordSplitter

_CACHED_TOKENS = 200_000
_LONGEST_CACHED = 48
_pack = struct.Struct("3i").pack
_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])


class Tokens(NamedTuple):
    words: list[str]
    keys: list[str]
    starts: Ints
    ends: Ints
    lines: Ints  # line breaks in the text before the token
    shapes: Ints
    cues: Ints  # the token's number in `Conventions.cues`, from 1, or 0

    def part(self, start: int, end: int | None = None) -> "Tokens":
        return Tokens._make(column[start:end] for column in self)

    def followed_by(self, other: "Tokens") -> "Tokens":
        if not self.words:
            return other
        arrays = map(np.concatenate, zip(self[2:], other[2:], strict=True))
        return Tokens(self.words + other.words, self.keys + other.keys, *arrays)


class Scanner(dict[str, tuple[Any, ...]]):
    """A bounded cache from a chunk to (word, key, packed numbers) for each of its tokens, flat.

    An entry depends on its chunk alone and never changes, so threads need no lock.
    """

    def __init__(self, conventions: Conventions, vocabulary: Mapping[str, int]) -> None:
        self._splitter = WordSplitter(conventions, vocabulary)
        self._vocabulary = vocabulary
        self._starters = frozenset(conventions.starters)
        self._cues = {cue: number for number, cue in enumerate(conventions.cues, 1)}
        self._room = _CACHED_TOKENS

    def scan(self, text: str, offset: int = 0, line: int = 0) -> Tokens:
        """The tokens of a text that starts at this offset and on this line of its stream."""
        flat: list[Any] = reduce(iadd, map(self.__getitem__, text.split()), [])
        sizes, shapes, cues = np.frombuffer(b"".join(flat[2::3]), np.intc).reshape(-1, 3).T
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        # The tokens, end to end, are the characters that are not whitespace.
        visible = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
        ends = visible[np.cumsum(sizes) - 1] + 1
        starts = ends - sizes
        next_tokens = np.searchsorted(starts, np.flatnonzero(_line_breaks(codes)))
        lines = np.cumsum(np.bincount(next_tokens, minlength=len(starts) + 1)[:-1]) + line
        return Tokens(flat[0::3], flat[1::3], starts + offset, ends + offset, lines, shapes, cues)

    def __missing__(self, chunk: str) -> tuple[Any, ...]:
        stem, last = chunk[:-1], chunk[-1]
        # Most new chunks are a word, or a word and one mark. These short cuts change no result.
        if self._splitter.is_one_plain_word(chunk):
            entry = self._entry(chunk, chunk)
        elif (
            stem.isalpha()
            and stem.isascii()
            and (last in ",;:?!)" or (last == "." and not self._splitter.is_abbreviation(chunk)))
        ):
            entry = self[stem] + self[last]
        else:
            entry = tuple(chain.from_iterable(starmap(self._entry, self._splitter.split(chunk))))
        if len(chunk) <= _LONGEST_CACHED:
            self._room -= len(entry) // 3
            if self._room < 0:
                self.clear()
                self._room = _CACHED_TOKENS
            self[chunk] = entry
        return entry

    def _entry(self, word: str, key: str) -> tuple[Any, ...]:
        shape = shape_of(word, key, self._vocabulary, self._starters)
        return word, key, _pack(len(word), shape, self._cues.get(fold_case(key), 0))


def _line_breaks(codes: Ints) -> Bools:
    """CR, LF and CRLF are one break each."""
    returns, feeds = codes == ord("\r"), codes == ord("\n")
    feeds[1:] &= ~returns[:-1]
    breaks: Bools = returns | feeds
    return breaks
