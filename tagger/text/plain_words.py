"""The commonest new chunks, cut with no Python: a plain word or number, with any marks round it.

`peel` parts the marks from the word, so that "cat," needs nothing that "cat" and "dog," did not.
It does the same with a clitic, as in "cat's" and "l'eau", and with the words of a compound.
`write_plain` makes the entry of a word whose letters tell all that an entry holds.
Neither changes a result: where a convention might apply, the chunk is left to chunks.py.
"""

from typing import Any

import numpy as np

from tagger.jit import Ints, helper, stage, uint32
from tagger.text import plain_tables as t
from tagger.text.chunks import HEADER
from tagger.text.conventions import LONGEST_ENTRY
from tagger.text.patterns import CONSONANTS
from tagger.text.shapes import Shape, any_of
from tagger.text.split_points import LONGEST_RUN

LONGEST_PLAIN_ENTRY = HEADER.itemsize + 2 * (2 * LONGEST_ENTRY + 1)  # bytes
HYPHEN_CODE = ord("-")

_PLAIN_LETTER = t.LOWER | t.UPPER
_LETTER = _PLAIN_LETTER | t.RESPELT
_JOINERS = t.HYPHEN | t.APOSTROPHE
_TRAILING = t.CLOSING | t.POINT | t.APOSTROPHE
_MAY_BE_ONE_WORD = t.IS_IN_CORPUS | t.IS_LISTED
_STOP, _BRACKET, _COMMA, _SEMICOLON = b".),;"
_IS_CONSONANT = np.array([chr(code) in CONSONANTS for code in range(0x80)])
_HEADER_BYTES, _NUMBER = HEADER.itemsize, int(Shape.NUMBER)
_UNLESS_IN_CORPUS = any_of(Shape.UNKNOWN_LOWER, Shape.UNKNOWN_NAME)


@helper
def _row(code: int) -> int:
    return uint32(code if code < t.MARKS_END else t.MARKS_END)


@helper
def _kind(codes: Ints, i: int, characters: Ints) -> int:
    kind: int = characters[_row(codes[uint32(i)]), t.KIND]
    return kind


@helper
def is_mark(code: int, characters: Ints) -> bool:
    """A chunk that has none has nothing to peel."""
    return bool(characters[_row(code), t.KIND] & (t.OPENING | _TRAILING | t.HYPHEN))


@helper
def _read(codes: Ints, start: int, end: int, characters: Ints, flags: Ints) -> tuple[int, int]:
    """The kinds of character in a word, and its flags."""
    kinds = total = 0
    for i in range(end - start):
        row = _row(codes[uint32(start + i)])
        kinds |= characters[row, t.KIND]
        total += characters[row, t.FOLDED] * t.WEIGHTS[i]
    return kinds, flags[total & (t.HASHES - 1)]


@stage
def peel(codes: Ints, start: int, end: int, characters: Ints, flags: Ints) -> tuple[int, int, bool]:
    """The span of the word between a chunk's marks, or the chunk's own if they must stay.

    Also whether that span is a compound that is cut at each of its hyphens.
    """
    first, last = start, end
    while first < end and _kind(codes, first, characters) & t.OPENING:
        first += 1
    while last > first and _kind(codes, last - 1, characters) & _TRAILING:
        last -= 1
    if first == last or end - start > LONGEST_ENTRY:
        return start, end, False

    kinds, flag = _read(codes, first, last, characters, flags)
    edges = _kind(codes, first, characters) | _kind(codes, last - 1, characters)
    is_number = kinds & ~(t.DIGIT | t.POINT) == 0
    is_word = kinds & ~(_LETTER | t.DIGIT | _JOINERS) == 0
    stays = not (is_number or is_word) or edges & ~(_LETTER | t.DIGIT) != 0
    mark = codes[last] if last < end else 0
    stays |= characters[_row(mark), t.KIND] == t.APOSTROPHE  # "boys'"
    if (mark == _STOP) | (mark == _BRACKET):
        # It may be an abbreviation, or number an item: "J.", "12)", "(iv)", "1.2.".
        stays |= last - first <= (2 if is_number else 1)
        stays |= kinds & t.POINT != 0 or flag & t.MAY_TAKE_STOP != 0
    if mark == _STOP and kinds != t.DIGIT:
        after = codes[last + 1] if last + 1 < end else 0
        stays |= (after == _COMMA) | (after == _SEMICOLON)  # "temp.,"
        stays |= _may_end_in_abbreviation(codes, first, last, characters, flags)
    if stays:
        return start, end, False
    if kinds & _JOINERS == 0 or flag & _MAY_BE_ONE_WORD:
        return first, last, False
    if kinds & t.APOSTROPHE:
        first, last = _without_clitic(codes, first, last, characters, flags)
        return first, last, False
    return first, last, _hyphens(codes, first, last, characters, flags) == t.SPLIT


@helper
def _may_end_in_abbreviation(
    codes: Ints, start: int, end: int, characters: Ints, flags: Ints
) -> bool:
    """Whether the word's last part may own a stop, as in "Gov.", "ex-Gov." and "l'ing."."""
    part = end
    while part > start and not _kind(codes, part - 1, characters) & _JOINERS:
        part -= 1
    kinds, flag = _read(codes, part, end, characters, flags)
    ending = _read(codes, max(end - 2, part), end, characters, flags)[1]
    is_listed = (flag & t.MAY_TAKE_STOP | ending & t.MAY_END_A_COMPOUND) != 0
    if is_listed or kinds & ~_LETTER or end - part == 1:  # "J.-C."
        return True
    # "Mfg.", but not "Town." or "NASA."
    is_consonants = (
        end - part <= 4 and codes[part] < 0x80 and _kind(codes, part, characters) == t.UPPER
    )
    for i in range(part + 1, end if is_consonants else 0):
        is_consonants &= codes[i] < 0x80 and _IS_CONSONANT[codes[i]]
    return bool(is_consonants)


@helper
def _without_clitic(
    codes: Ints, start: int, end: int, characters: Ints, flags: Ints
) -> tuple[int, int]:
    """The span of "cat" in "cat's" or of "eau" in "l'eau", or else the whole word's."""
    at = start  # will be where the first apostrophe is
    while _kind(codes, at, characters) & _LETTER:
        at += 1
    if _kind(codes, at, characters) != t.APOSTROPHE:
        return start, end
    following = _row(codes[at + 1])
    if characters[following, t.IS_CLITIC] and at == end - 2 and at - start > 1:
        kinds, flag = _read(codes, start, at, characters, flags)
        if kinds & ~_PLAIN_LETTER == 0 and flag & t.IS_SEVERAL_WORDS == 0:
            return start, at
    if not characters[following, t.FOLLOWS_ELISION]:
        return start, end
    is_word = _read(codes, at + 1, end, characters, flags)[0] & ~_LETTER == 0
    return (at + 1 if is_word else start), end


@stage
def _hyphens(codes: Ints, start: int, end: int, characters: Ints, flags: Ints) -> int:
    """Whether all of a word's hyphens are KEPT, all are SPLIT, or that is UNSURE."""
    verdict, left = 0, start  # where the letters before the next hyphen start
    for i in range(start, end):
        if codes[i] == HYPHEN_CODE and left < i < end - 1:
            right_end = i + 1
            while right_end < min(end, i + 1 + LONGEST_RUN) and codes[right_end] != HYPHEN_CODE:
                right_end += 1
            flag = _read(codes, max(left, i - LONGEST_RUN), i, characters, flags)[1]
            flag |= _read(codes, i + 1, right_end, characters, flags)[1]
            if flag & t.HAS_HYPHEN_RULE:
                return t.UNSURE
            column = t.HYPHEN_AFTER + (2 if _kind(codes, left, characters) == t.UPPER else 0)
            column += 1 if _kind(codes, i + 1, characters) == t.UPPER else 0
            verdict |= characters[_row(codes[i - 1]), column]
            left = i + 1
        elif not _kind(codes, i, characters) & _PLAIN_LETTER:
            return t.UNSURE
    return verdict


@stage
def write_plain(
    codes: Ints,
    start: int,
    end: int,
    characters: Ints,
    flags: Ints,
    shapes: Ints,
    headers: Any,
    data: Ints,
    at: int,
) -> int:
    """Write the entry of a plain word or number at `at`. Returns its bytes, or 0 for any other."""
    size = end - start
    if size > LONGEST_ENTRY:
        return 0
    kinds, flag = _read(codes, start, end, characters, flags)
    if kinds & t.HYPHEN and _hyphens(codes, start, end, characters, flags) == t.KEPT:
        kinds &= ~t.HYPHEN
    if kinds == t.DIGIT:
        shape = _NUMBER
    elif kinds & ~_PLAIN_LETTER or flag & t.IS_LISTED or size < 2:
        return 0
    elif _kind(codes, start, characters) == t.LOWER:
        shape = shapes[0, size]
    else:
        shape = shapes[2 if kinds == t.UPPER else 1, size]
    if flag & t.IS_IN_CORPUS and 1 << shape & _UNLESS_IN_CORPUS:
        return 0
    for tail in range(end - 1, start - 1, -1):  # ever longer endings, while they may become a tail
        flag = _read(codes, tail, end, characters, flags)[1]
        if flag & t.IS_TAIL:
            return 0
        if not flag & t.ENDS_A_TAIL:
            break

    done = at + _HEADER_BYTES
    for _ in range(2):  # the word, then the key, in UTF-8
        for i in range(start, end):
            if codes[i] < 0x80:
                data[done] = codes[i]
                done += 1
            else:
                data[done], data[done + 1] = 0xC0 | codes[i] >> 6, 0x80 | codes[i] & 0x3F
                done += 2
        data[done] = 0
        done += 1
    header = headers[at]
    header.gap = header.cue = header.role = header.flags = 0
    header.size, header.shape = size, shape
    header.word_bytes = header.key_bytes = (done - at - _HEADER_BYTES) // 2
    return done - at
