"""All that can be known of a chunk, a run of text between spaces, without its neighbours.

Kernels read it as bytes: for each token a HEADER, then the word and the key as `Packed` holds them.
"""

import struct
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from tagger.text import markup
from tagger.text.contractions import Contractions
from tagger.text.conventions import Conventions
from tagger.text.keys import (
    CLOSING_QUOTE,
    INVISIBLE,
    MARKUP,
    OPENING_QUOTE,
    fold_case,
    is_raised,
    key_of,
)
from tagger.text.multiwords import junction
from tagger.text.packed import encoded
from tagger.text.patterns import INNER_SPACE
from tagger.text.roles import MARKER, TRAILER, Role, roles_of
from tagger.text.shapes import Shape, shape_of
from tagger.text.whole_words import WholeWords
from tagger.text.words import WordSplitter

HEADER = np.dtype(
    [
        ("gap", "u4"),  # characters of whitespace before the token, inside its chunk
        ("size", "u4"),  # characters
        ("word_bytes", "u4"),
        ("key_bytes", "u4"),
        ("cue", "u4"),  # its number in `Conventions.cues`, from 1, or 0
        ("shape", "u1"),
        ("role", "u1"),
        ("flags", "u1"),
    ]
)
pack_header = struct.Struct("=5I3B").pack

# Flags
SPACED = 1  # something that counts as a space stands before it, inside its chunk
IS_MARKUP = 2
CLOSING_MARKUP = 4
JOINS = 8  # it is one multiword token with the word before it
CONTRACTION = 16  # it may stand for several words
GIVES_STOP = 32  # "B." at the end of a sentence is "B" and "."
OPENS_QUOTE = 64
CLOSES_QUOTE = 128

_QUOTE_FLAGS = {OPENING_QUOTE: OPENS_QUOTE, CLOSING_QUOTE: CLOSES_QUOTE}
_RUN = regex.compile(r"[^\s\x1c-\x1f]+")
_READ_RUN = regex.compile(rf"{_RUN.pattern}(?:{INNER_SPACE}{_RUN.pattern})*")


class Piece(NamedTuple):
    """A token of a chunk."""

    start: int
    end: int
    key: str
    shape: int
    role: int = 0
    flags: int = 0


class ChunkAnalyser:
    def __init__(
        self, conventions: Conventions, vocabulary: Mapping[str, int], whole_words: WholeWords
    ) -> None:
        self.conventions = conventions
        self.vocabulary = vocabulary
        self._splitter = WordSplitter(conventions, vocabulary, whole_words)
        self.contractions = Contractions(conventions, self._splitter.host_and_tail)
        self._whole_words = whole_words
        self._roles = roles_of(conventions)
        self._starters = frozenset(conventions.starters)
        self._junctions = frozenset(conventions.junctions)
        self._cues = {cue: number for number, cue in enumerate(conventions.cues, 1)}
        self._short_piece = lru_cache(1000)(self._piece)  # The same few marks are in most chunks.

    def analyse(self, chunk: str) -> bytes:
        return b"".join(self._records(chunk))

    def _records(self, chunk: str) -> Iterator[bytes]:
        has_markup = markup.MAY_HAVE_MARKUP.search(chunk)
        done = 0
        for start, end, key, shape, role, flags in (
            self._with_markup(chunk) if has_markup else self._pieces(chunk)
        ):
            word = encoded(chunk[start:end])
            # `assemble` turns this into the closing quote, which is as long, where it must.
            data = encoded(OPENING_QUOTE if shape == Shape.LONE_QUOTE else key)
            cue = self._cues.get(fold_case(key), 0)
            sizes = start - done, end - start, len(word), len(data)
            yield pack_header(*sizes, cue, shape, role, flags) + word + data
            done = end

    def _pieces(self, run: str) -> list[Piece]:
        """The tokens of a run of text with no whitespace or markup."""
        if not run.strip(INVISIBLE):
            return [_markup(0, len(run), is_closing=True)]
        marker = MARKER.fullmatch(run)
        trailer = None if run[-1].isalpha() else TRAILER.search(run)
        pieces: list[Piece] = []
        start = 0
        for word, key in self._splitter.split(run):
            piece = (self._short_piece if len(word) == 1 else self._piece)(start, word, key)
            if marker and not start:
                bullet = Role.DASH_OR_BULLET if piece.role == Role.DASH else Role.BULLET
                piece = piece._replace(role=Role.HEADING if marker["heading"] else bullet)
            if trailer and start >= trailer.start():
                piece = piece._replace(shape=Shape.CLOSER)
            if pieces and self._joins(pieces[-1], piece):
                piece = piece._replace(flags=piece.flags | JOINS)
            pieces.append(piece)
            start = piece.end
        return pieces

    def _piece(self, start: int, word: str, key: str) -> Piece:
        shape = shape_of(word, key, self.vocabulary, self._starters, self.conventions.lists)
        if shape == Shape.OTHER_STOP and self.conventions.is_unspaced:
            shape = Shape.WIDE_STOP  # No space follows even a narrow "?".
        folded = fold_case(key)
        flags = 0
        if self.contractions.words_of(key) and key not in self._whole_words and not is_raised(word):
            flags = CONTRACTION
        elif key in _QUOTE_FLAGS and key_of(word) != "'":
            flags = _QUOTE_FLAGS[key]
        elif shape == Shape.INITIAL or (
            shape == Shape.ABBREVIATION and self.conventions.splits_final_stop
        ):
            flags = GIVES_STOP
        return Piece(start, start + len(word), key, shape, self._roles.get(folded, 0), flags)

    def _joins(self, left: Piece, right: Piece) -> bool:
        is_contraction = (left.flags | right.flags) & CONTRACTION
        return not is_contraction and junction(left.key, right.key) in self._junctions

    def _with_markup(self, chunk: str) -> list[Piece]:
        """Split the chunk as its reader sees it, and make the same cuts in what was written."""
        reading = markup.read(chunk, self._splitter.count, self.conventions.lists.conjunctions)
        pieces = [_markup(*each) for each in reading.markup]
        markup_starts = {each.start for each in reading.markup}
        for run in _READ_RUN.finditer(reading.text):
            for piece in self._pieces(run[0]):
                start, end = run.start() + piece.start, run.start() + piece.end
                # Markup inside a word cuts it.
                cuts = [i for i in range(start + 1, end) if _parted(reading, i, markup_starts)]
                for first, last in pairwise([start, *cuts, end]):
                    word = reading.text[first:last]
                    part = self._piece(0, word, key_of(word)) if cuts else piece
                    flags = part.flags | (SPACED if first == run.start() > 0 else 0)
                    if first and reading.ends[first - 1] < reading.starts[first]:
                        flags &= ~JOINS
                    span = reading.starts[first], reading.ends[last - 1]
                    pieces.append(Piece(*span, part.key, part.shape, part.role, flags))
        return _covering(chunk, sorted(pieces))


def _markup(start: int, end: int, is_closing: bool) -> Piece:
    flags = IS_MARKUP | (CLOSING_MARKUP if is_closing else 0)
    return Piece(start, end, MARKUP, Shape.NOTHING, Role.NONE, flags)


def _parted(reading: markup.Reading, index: int, markup_starts: set[int]) -> bool:
    """Whether markup stands between this character and the one before."""
    return not markup_starts.isdisjoint(range(reading.ends[index - 1], reading.starts[index]))


def _covering(chunk: str, pieces: list[Piece]) -> list[Piece]:
    """Give what is in no token yet, such as "&nbsp;", to the word before it, or else to markup."""
    covering: list[Piece] = []
    done = 0
    for piece in [*pieces, _markup(len(chunk), len(chunk), is_closing=False)]:
        for start, end in (run.span() for run in _RUN.finditer(chunk, done, piece.start)):
            if start == done > 0 and not covering[-1].flags & IS_MARKUP:
                covering[-1] = covering[-1]._replace(end=end)
            else:
                covering.append(_markup(start, end, is_closing=False))
        covering.append(piece)
        done = piece.end
    return covering[:-1]
