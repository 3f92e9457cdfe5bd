"""Lay a text's tokens out in two tables: all of them, and the rows that the sentence rules read.

Rows leave markup out, so that it changes no decision, and have empty rows between paragraphs, so
that no rule sees two.
"""

from typing import Any

import numpy as np

from tagger.jit import Ints, stage
from tagger.jit.instructions import prefetch
from tagger.text.chunks import HEADER, IS_MARKUP, SPACED
from tagger.text.roles import Role
from tagger.text.shapes import FULL_STOP, LOWER_CASE, NOTHING, NUMBER, Shape, any_of

PADDING = 3  # empty rows: as far as a rule looks past a token that is not in the paragraph

TOKEN = np.dtype(
    [
        ("start", "i8"),
        ("header", "i8"),  # where it is in the cache
        ("row", "i4"),  # or one of the two values below
        ("breaks", "i4"),  # line breaks before it
    ]
)
NO_ROW, JOINED_STOP = -1, -2

ROW = np.dtype(
    [
        ("bit", "u4"),  # its shape, as a set of one
        ("cue", "u4"),
        ("shape", "u1"),
        ("role", "u1"),
        ("size", "u1"),  # characters, up to 255
        ("spaced", "u1"),  # a space stands before it
        ("breaks", "u1"),  # line breaks before it; 2 at the edge of a paragraph
        ("length", "u1"),  # roughly how long the sentence is so far
        ("ends", "?"),  # a sentence ends after it
        ("learnable", "?"),  # the classifier may overrule the rule here
        ("by_rule", "?"),  # what the rule said, if so
    ]
)

_HEADER_BYTES = HEADER.itemsize
AHEAD = 8  # chunks or tokens: so much sooner than it is read, an entry starts to load
_LABEL, _UNIT, _BULLET = map(int, [Role.LABEL, Role.UNIT, Role.BULLET])
_BEFORE_ORDINAL, _STOP = int(Role.BEFORE_ORDINAL), int(Role.STOP)
_WITH_STOP = any_of(Shape.INITIAL, Shape.ABBREVIATION, Shape.TITLE)
_STARTER = any_of(Shape.STARTER)
_TITLE, _INITIAL = int(Shape.TITLE), any_of(Shape.INITIAL)
_EMPTY_ROW = np.zeros(1, ROW)
_EMPTY_ROW["bit"], _EMPTY_ROW["breaks"] = NOTHING, 2


@stage
def lay_out(
    chunks: Any, count: int, spans: Ints, headers: Any, paragraph: int, tokens: Any, rows: Any
) -> tuple[int, int, int]:
    """Returns how many tokens, rows and bytes. `paragraph` line breaks start a new paragraph."""
    t = r = size = 0
    breaks, spaced = paragraph, False  # since the last row
    for c in range(count):
        if c + 2 * AHEAD < count:
            prefetch(spans, chunks[c + 2 * AHEAD].entry)
            prefetch(headers, spans[chunks[c + AHEAD].entry, 0])
        chunk = chunks[c]
        start, at, stop = chunk.start, spans[chunk.entry, 0], spans[chunk.entry, 1]
        size += stop - at
        breaks += chunk.breaks
        token_breaks, spaced = chunk.breaks, spaced | chunk.spaced
        while at < stop:
            header, token = headers[at], tokens[t]
            start += header.gap
            token.start, token.header, token.row, token.breaks = start, at, NO_ROW, token_breaks
            if not header.flags & IS_MARKUP:
                bit = 1 << header.shape
                if breaks >= paragraph:
                    r = _pad(rows, r)
                    breaks, spaced = 2, False
                else:
                    spaced |= header.flags & SPACED != 0
                    if rows[r - 1].bit == FULL_STOP and _owns_stop(tokens, t, rows, r, header):
                        r -= 1
                row = rows[r]
                row.bit, row.cue, row.shape, row.role = bit, header.cue, header.shape, header.role
                row.size, row.spaced, row.breaks = min(header.size, 255), spaced, breaks
                row.ends = row.learnable = spaced = False
                token.row = r
                r += 1
                breaks = 0
            start += header.size
            at += _HEADER_BYTES + header.word_bytes + header.key_bytes
            t += 1
            token_breaks = 0
    return t, _pad(rows, r), size


@stage
def _pad(rows: Any, r: int) -> int:
    if r:
        rows[r - 1].ends = True
    for i in range(PADDING):
        rows[r + i] = _EMPTY_ROW[0]
    return r + PADDING


@stage
def _owns_stop(tokens: Any, t: int, rows: Any, r: int, following: Any) -> bool:
    """Give the last row's stop back to "No. 5", "3 in. wide", "I. M. Pei", "d. h." or "100."."""
    before, word, stop, after = rows[r - 3], rows[r - 2], rows[r - 1], 1 << following.shape
    if stop.spaced:
        return False
    is_ordinal = (before.role == _BEFORE_ORDINAL) & (word.bit == NUMBER)
    in_run = (before.size <= 2) & (before.bit & _WITH_STOP != 0)
    in_run |= (following.size <= 2) & (after & _WITH_STOP != 0)
    in_run |= (following.size == 1) & (after & LOWER_CASE != 0)
    in_run &= (stop.role == _STOP) & (word.size == 1) & (word.bit & LOWER_CASE != 0)
    # A lone "I." might also number an item, and so has that role.
    is_letter = (word.role == _BULLET) & (word.size == 1) & (word.bit != NUMBER)
    is_measure = (word.role == _UNIT) & (before.bit == NUMBER)
    t -= 1
    while tokens[t].row == NO_ROW:
        t -= 1
    if tokens[t - 1].row == r - 2 and (
        ((word.role == _LABEL) & (after == NUMBER))
        | (is_measure & (after & LOWER_CASE != 0))
        | (is_letter & (after == _INITIAL))
        | ((is_ordinal | in_run) & (after != _STARTER))
    ):
        word.shape, word.bit, tokens[t].row = _TITLE, 1 << _TITLE, JOINED_STOP
        return True
    return False
