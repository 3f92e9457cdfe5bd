"""Text to tokens, before sentences are found.

This is where the speed comes from: each distinct chunk is analysed once, and everything that is
done per token is a call into C.
"""

import struct
from collections.abc import Mapping
from functools import reduce
from operator import iadd
from typing import Any, NamedTuple

import numpy as np

from tagger.compiled import Bools, Ints
from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.keys import fold_case
from tagger.text.roles import MARKER, ROLES, TRAILER, Role
from tagger.text.shapes import Shape, shape_of
from tagger.text.words import WordSplitter

_CACHED_TOKENS = 200_000
_LONGEST_CACHED = 48
_OPENING, _CLOSING = '"“(', '.,;:?!)"”'
_DUMMY = "0" * (LONGEST_ENTRY + 1)  # no convention can apply to it
_pack = struct.Struct("4i").pack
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
    roles: Ints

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
        sizes, *kinds = np.frombuffer(b"".join(flat[2::3]), np.intc).reshape(-1, 4).T
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        # The tokens, end to end, are the characters that are not whitespace.
        visible = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
        ends = visible[np.cumsum(sizes) - 1] + 1
        starts = ends - sizes
        next_tokens = np.searchsorted(starts, np.flatnonzero(_line_breaks(codes)))
        lines = np.cumsum(np.bincount(next_tokens, minlength=len(starts) + 1)[:-1]) + line
        return Tokens(flat[0::3], flat[1::3], starts + offset, ends + offset, lines, *kinds)

    def __missing__(self, chunk: str) -> tuple[Any, ...]:
        # Most new chunks are a word, bare or with marks round it. Short cuts change no result.
        word = chunk.lstrip(_OPENING).rstrip(_CLOSING)
        if not self._splitter.is_plain(word):
            entry = self._entries(chunk)
        elif word != chunk:
            entry = self._with_marks(word, chunk)
        elif self._splitter.stays_whole(word):
            entry = self._entry(word, word)
        else:
            entry = self._entries(chunk)
        if len(chunk) <= _LONGEST_CACHED:
            self._room -= len(entry) // 3
            if self._room < 0:
                self.clear()
                self._room = _CACHED_TOKENS
            self[chunk] = entry
        return entry

    def _with_marks(self, word: str, chunk: str) -> tuple[Any, ...]:
        """The marks are analysed once, beside a dummy word, unless they depend on this one."""
        head, _, tail = chunk.partition(word)
        if (len(word) <= 4 and MARKER.fullmatch(chunk)) or (
            tail[:1] == "."
            and (tail[1:2] in (",", ";") or self._splitter.is_abbreviation(word + "."))
        ):
            return self._entries(chunk)
        entry = self[word]
        if head:
            entry = self[head + _DUMMY][:-3] + entry
        return entry + self[_DUMMY + tail][3:] if tail else entry

    def _entries(self, chunk: str) -> tuple[Any, ...]:
        marker = MARKER.fullmatch(chunk)
        trailer = None if chunk[-1].isalpha() else TRAILER.search(chunk)
        role = (Role.HEADING if marker["heading"] else Role.BULLET) if marker else None
        trailing = trailer.start() if trailer else len(chunk)
        entries: list[Any] = []
        for word, key in self._splitter.split(chunk):
            entries += self._entry(word, key, Shape.CLOSER if trailing <= 0 else None, role)
            trailing, role = trailing - len(word), None
        return tuple(entries)

    def _entry(
        self, word: str, key: str, shape: Shape | None = None, role: Role | None = None
    ) -> tuple[Any, ...]:
        shape = shape or shape_of(word, key, self._vocabulary, self._starters)
        folded = fold_case(key)
        cue = self._cues.get(folded, 0)
        return word, key, _pack(len(word), shape, cue, role or ROLES.get(folded, 0))


def _line_breaks(codes: Ints) -> Bools:
    """CR, LF and CRLF are one break each."""
    returns, feeds = codes == ord("\r"), codes == ord("\n")
    feeds[1:] &= ~returns[:-1]
    breaks: Bools = returns | feeds
    return breaks
