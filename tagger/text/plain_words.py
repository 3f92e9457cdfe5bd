"""The commonest new chunks, cut with no Python: a plain word or number, with any marks round it.

`peel` parts the marks from the word, so that "cat," needs nothing that "cat" and "dog," did not.
It does the same with a clitic of one letter, as in "cat's".
`write_plain` makes the entry of a word whose letters tell all that an entry holds.
Neither changes a result: where a convention might apply, the chunk is left to chunks.py.
"""

from collections.abc import Iterable, Mapping
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Ints, helper, stage, uint32
from tagger.text.chunks import HEADER
from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.keys import fold_case, key_of
from tagger.text.patterns import CLOSING_MARKS, CONSONANTS, OPENING_MARKS
from tagger.text.shapes import Shape, any_of, shape_of_word

LONGEST_PLAIN_ENTRY = HEADER.itemsize + 2 * (2 * LONGEST_ENTRY + 1)  # bytes

# Kinds of character, a bit for each. A respelt letter is another letter in a key.
_LOWER, _UPPER, _RESPELT, _DIGIT, _HYPHEN, _APOSTROPHE, _POINT, _OPENING, _CLOSING, _OTHER = (
    1 << bit for bit in range(10)
)
_LETTER = _LOWER | _UPPER | _RESPELT
_JOINERS = _HYPHEN | _APOSTROPHE
_TRAILING = _CLOSING | _POINT | _APOSTROPHE
_LETTERS_END = 0x530  # of Latin, Greek and Cyrillic, which take at most two bytes
_MARKS_END = 0x2030
_STOP, _BRACKET, _COMMA, _SEMICOLON = b".),;"
_IS_CONSONANT = np.array([chr(code) in CONSONANTS for code in range(0x80)])
_KIND, _FOLDED, _IS_CLITIC = range(3)  # the columns of `PlainWords.characters`

# What may be true of a word, by its hash. A collision only sends another word to Python.
_IS_IN_CORPUS, _IS_LISTED, _MAY_TAKE_STOP, _IS_TAIL, _ENDS_A_TAIL = (1 << bit for bit in range(5))
_MAY_END_A_COMPOUND, _IS_SEVERAL_WORDS = 1 << 5, 1 << 6
_MAY_BE_ONE_WORD = _IS_IN_CORPUS | _IS_LISTED
_HASHES = 2**20
_WEIGHTS = np.array([pow(48271, place + 1, 2**31 - 1) for place in range(LONGEST_ENTRY)])

_HEADER_BYTES, _NUMBER = HEADER.itemsize, int(Shape.NUMBER)
_UNLESS_IN_CORPUS = any_of(Shape.UNKNOWN_LOWER, Shape.UNKNOWN_NAME)


class PlainWords(NamedTuple):
    characters: Ints  # a row for each code point; the last stands for all the others
    flags: Ints  # by the hash of a case-folded word
    shapes: Ints  # [lower case, capitalised or in capitals; letters] of an unknown word


def plain_words(
    conventions: Conventions, vocabulary: Mapping[str, int], marks_in_words: Iterable[str]
) -> PlainWords:
    """`marks_in_words` are never peeled off, since a user's word has them, as "Yahoo!" has."""
    characters = _characters(conventions, marks_in_words)
    lists, flags = conventions.lists, np.zeros(_HASHES, np.uint8)

    def mark(words: Iterable[str], flag: int) -> None:
        codes = np.array(list(words), f"U{LONGEST_ENTRY}").view(np.uint32)
        folded = characters[:, _FOLDED].take(codes, mode="clip").reshape(-1, LONGEST_ENTRY)
        flags[folded @ _WEIGHTS % _HASHES] |= flag

    mark(vocabulary, _IS_IN_CORPUS)
    mark([*conventions.starters, *conventions.cues], _IS_LISTED)
    mark([*conventions.fused, *conventions.contractions], _IS_LISTED | _IS_SEVERAL_WORDS)
    mark((word for word in (*conventions.unsplit, *lists.elided) if "'" in word), _IS_LISTED)
    mark(lists.labels | lists.units | lists.pronouns | lists.before_ordinals, _IS_LISTED)
    numerals = ("".join(each) for size in (2, 3, 4) for each in product("ivx", repeat=size))
    mark([*numerals, *(word[:-1] for word in conventions.abbreviations)], _MAY_TAKE_STOP)
    mark(lists.links | lists.titles | lists.abbreviations | lists.capitalised, _MAY_TAKE_STOP)
    mark((end[-2:] for end in lists.compound_ends), _MAY_END_A_COMPOUND)
    tails = [*conventions.tails, *conventions.endings]
    mark(tails, _IS_TAIL)
    mark({tail[start:] for tail in tails for start in range(len(tail))}, _ENDS_A_TAIL)

    unknown = ["ꝗ" * LONGEST_ENTRY, "Ꝗ" + "ꝗ" * LONGEST_ENTRY, "Ꝗ" * LONGEST_ENTRY]
    sizes = [1, *range(1, LONGEST_ENTRY + 1)]
    shapes = [[shape_of_word(word[:size], vocabulary, ()) for size in sizes] for word in unknown]
    return PlainWords(characters, flags, np.array(shapes, np.uint8))


def _characters(conventions: Conventions, marks_in_words: Iterable[str]) -> Ints:
    kinds = dict.fromkeys("0123456789", _DIGIT) | {"-": _HYPHEN}
    kinds |= dict.fromkeys(OPENING_MARKS, _OPENING)
    kinds |= {mark: kinds.get(mark, 0) | _CLOSING for mark in CLOSING_MARKS + "…"}
    kinds |= dict.fromkeys("'’", _APOSTROPHE) | dict.fromkeys(".,", _POINT)
    for mark in kinds.keys() - set("0123456789-"):
        if not set(key_of(mark)).isdisjoint(marks_in_words):
            del kinds[mark]
    respelt = "".join(conventions.respellings)
    for letter in filter(str.isalpha, map(chr, range(_LETTERS_END))):
        if key_of(letter) == letter and len(fold_case(letter)) == 1 and letter != letter.swapcase():
            case = _UPPER if letter.isupper() else _LOWER
            kinds[letter] = _RESPELT if letter.lower() in respelt else case
    characters = np.zeros((_MARKS_END + 1, 3), np.int16)
    characters[:, _KIND] = _OTHER
    # All digits fold to 0, as in `Conventions.abbreviations`.
    characters[list(map(ord, kinds)), :_IS_CLITIC] = [
        (kind, ord("0" if kind == _DIGIT else fold_case(key_of(each))[0]))
        for each, kind in kinds.items()
    ]
    clitics = list(map(ord, _sure_clitics(conventions)))
    characters[:, _IS_CLITIC] = np.isin(characters[:, _FOLDED], clitics)
    return characters


def _sure_clitics(conventions: Conventions) -> list[str]:
    """The letters that, with an apostrophe, are cut from any plain word: the s of "Ann's"."""
    cuts_words = conventions.tails or conventions.endings or conventions.segmenter
    if cuts_words or conventions.proclitics or conventions.elision_before:
        return []
    for context, is_cut in conventions.corrections.items():
        if "'" in context and any(map(str.isalpha, context)) and not (is_cut and "|'" in context):
            return []
    endings = [enclitic[-2:] for enclitic in conventions.enclitics]  # "n't" rules out "'t".
    is_sure = (each[:-1] == "'" and endings.count(each) == 1 for each in conventions.enclitics)
    return [enclitic[-1] for enclitic in compress(conventions.enclitics, is_sure)]


@helper
def _row(code: int) -> int:
    return uint32(code if code < _MARKS_END else _MARKS_END)


@helper
def _read(codes: Ints, start: int, end: int, characters: Ints, flags: Ints) -> tuple[int, int]:
    """The kinds of character in a word, and its flags."""
    kinds = total = 0
    for i in range(end - start):
        row = _row(codes[uint32(start + i)])
        kinds |= characters[row, _KIND]
        total += characters[row, _FOLDED] * _WEIGHTS[i]
    return kinds, flags[total & (_HASHES - 1)]


@helper
def _ends_in_clitic(codes: Ints, start: int, end: int, characters: Ints) -> bool:
    return bool(
        end - start > 3
        and characters[_row(codes[uint32(end - 2)]), _KIND] == _APOSTROPHE
        and characters[_row(codes[uint32(end - 1)]), _IS_CLITIC]
    )


@helper
def has_marks(codes: Ints, start: int, end: int, characters: Ints) -> bool:
    """Whether a chunk may have anything to peel."""
    opens = characters[_row(codes[uint32(start)]), _KIND] & _OPENING
    closes = characters[_row(codes[uint32(end - 1)]), _KIND] & _TRAILING
    return bool(opens | closes) or _ends_in_clitic(codes, start, end, characters)


@stage
def peel(codes: Ints, start: int, end: int, characters: Ints, flags: Ints) -> tuple[int, int]:
    """The span of the word between a chunk's marks, or the chunk's own if they must stay."""
    first, last = start, end
    while first < end and characters[_row(codes[first]), _KIND] & _OPENING:
        first += 1
    while last > first and characters[_row(codes[last - 1]), _KIND] & _TRAILING:
        last -= 1
    size = last - first
    if size == 0 or end - start > LONGEST_ENTRY:
        return start, end

    kinds, flag = _read(codes, first, last, characters, flags)
    initial, final = characters[_row(codes[first]), _KIND], characters[_row(codes[last - 1]), _KIND]
    is_number = kinds & ~(_DIGIT | _POINT) == 0
    is_word = kinds & ~(_LETTER | _DIGIT | _HYPHEN | _APOSTROPHE) == 0
    stays = not (is_number or is_word) or (initial | final) & ~(_LETTER | _DIGIT) != 0
    mark = codes[last] if last < end else 0
    stays |= characters[_row(mark), _KIND] == _APOSTROPHE  # "boys'"
    if (mark == _STOP) | (mark == _BRACKET):
        # It may be an abbreviation, or number an item: "J.", "12)", "(iv)", "1.2.".
        stays |= size <= (2 if is_number else 1)
        stays |= kinds & _POINT != 0 or flag & _MAY_TAKE_STOP != 0
    if mark == _STOP and kinds != _DIGIT:
        after = codes[last + 1] if last + 1 < end else 0
        stays |= (after == _COMMA) | (after == _SEMICOLON)  # "temp.,"
        part = last  # where the word's last part starts, as in "ex-Gov." and "l'ing."
        while part > first and not characters[_row(codes[part - 1]), _KIND] & _JOINERS:
            part -= 1
        kinds, flag = _read(codes, part, last, characters, flags)
        stays |= kinds & ~_LETTER != 0 or flag & _MAY_TAKE_STOP != 0
        ending = _read(codes, max(last - 2, part), last, characters, flags)[1]
        stays |= ending & _MAY_END_A_COMPOUND != 0
        is_capital = (codes[part] < 0x80) & (characters[_row(codes[part]), _KIND] == _UPPER)
        stays |= last - part == 1  # "J.-C."
        if is_capital and last - part <= 4:  # "Mfg.", but not "Town." or "NASA."
            is_consonants = True
            for i in range(part + 1, last):
                is_consonants &= codes[i] < 0x80 and _IS_CONSONANT[codes[i]]
            stays |= is_consonants
    elif flag & _MAY_BE_ONE_WORD == 0 and _ends_in_clitic(codes, first, last, characters):
        kinds, flag = _read(codes, first, last - 2, characters, flags)
        if kinds & ~(_LOWER | _UPPER) == 0 and flag & _IS_SEVERAL_WORDS == 0:
            last -= 2
    return (start, end) if stays else (first, last)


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
    if kinds == _DIGIT:
        shape = _NUMBER
    elif kinds & ~(_LOWER | _UPPER) or flag & _IS_LISTED or size < 2:
        return 0
    elif characters[codes[start], _KIND] == _LOWER:
        shape = shapes[0, size]
    else:
        shape = shapes[2 if kinds == _UPPER else 1, size]
    if flag & _IS_IN_CORPUS and 1 << shape & _UNLESS_IN_CORPUS:
        return 0
    for tail in range(end - 1, start - 1, -1):  # ever longer endings, while they may become a tail
        flag = _read(codes, tail, end, characters, flags)[1]
        if flag & _IS_TAIL:
            return 0
        if not flag & _ENDS_A_TAIL:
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
