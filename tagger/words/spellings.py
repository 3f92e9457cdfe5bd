"""Words letter by letter, as numbers: what features and classes of words are made from."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from unicodedata import unidata_version

import numpy as np

from tagger.jit import Ints, helper, int64, kernel, stage
from tagger.jit.hashing import SEED, hash_bytes, mix
from tagger.jit.table_cache import cached_tables
from tagger.lattice.arrays import take_ranges
from tagger.text.keys import fold_case
from tagger.text.packed import pack

# The columns of `Spellings.classes`: ever smaller sets of words that a word belongs to.
LEVELS = 4
SHAPE, ENDING, FOLDED, EXACT = range(LEVELS)
UPPER, LOWER, CASELESS, DIGIT = map(ord, "Xxl0")
LONGEST_SPELLING = 256  # bytes; of a longer word, only its two ends are spelt out

_WORDS_AT_ONCE = 4096
_TABULATED = 0x20000  # Above this, Unicode has only ideographs and marks.
_LAST_IDEOGRAPH = 0x3FFFF


class Spellings(NamedTuple):
    """Words laid end to end, a number for each character."""

    offsets: Ints
    folded: Ints  # the character, whatever its case
    kinds: Ints  # UPPER, LOWER, CASELESS, DIGIT, or the character itself
    beginnings: Ints  # a hash of the folded word up to and including this character
    endings: Ints  # and one of the folded word from this character on
    classes: Ints  # word × level: hashes of its shape, that plus two last letters, and so on

    @staticmethod
    def empty(words: int, characters: int) -> "Spellings":
        folded, kinds, beginnings, endings = np.empty((4, characters), np.int64)
        offsets, classes = np.zeros(words + 1, np.int64), np.empty((words, LEVELS), np.int64)
        return Spellings(offsets, folded, kinds, beginnings, endings, classes)

    @property
    def initials(self) -> Ints:
        """The kind of each word's first character, or 0 if it has none."""
        return np.where(np.diff(self.offsets), np.append(self.kinds, 0)[self.offsets[:-1]], 0)

    def take(self, words: Ints) -> "Spellings":
        offsets, characters = take_ranges(self.offsets, words)
        folded, kinds, beginnings, endings = (column.take(characters) for column in self[1:-1])
        return Spellings(offsets, folded, kinds, beginnings, endings, self.classes[words])


@cache
def alphabet() -> Ints:
    """Code point × 2: its folded form and its kind."""
    return cached_tables(f"alphabet-{unidata_version}", _tabulate_alphabet)


def _tabulate_alphabet() -> Ints:
    codes = np.arange(_TABULATED, dtype=np.uint32)
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    folded = np.frombuffer(fold_case(text).encode("utf-32-le", "surrogatepass"), np.uint32)
    tests = (np.strings.isupper, np.strings.islower, np.strings.isalpha, np.strings.isdigit)
    names = np.array([UPPER, LOWER, CASELESS, DIGIT], np.uint32)
    kinds = np.select([test(codes.view("U1")) for test in tests], list(names), codes)
    return np.column_stack([folded, kinds])


def spell_out(words: Sequence[str]) -> Spellings:
    packed = pack(words)
    spellings = Spellings.empty(len(packed), len(packed.data))
    _spell_all(packed.data, packed.offsets, alphabet(), spellings)
    folded, kinds, beginnings, endings = (c[: spellings.offsets[-1]] for c in spellings[1:-1])
    return spellings._replace(folded=folded, kinds=kinds, beginnings=beginnings, endings=endings)


def classify(words: Sequence[str]) -> tuple[Ints, Ints]:
    """The `classes` and `initials` alone. A few words at a time need little room for the rest."""
    packed = pack(words)
    classes, initials = np.empty((len(packed), LEVELS), np.int64), np.empty(len(packed), np.int64)
    for start in range(0, len(packed), _WORDS_AT_ONCE):
        part = slice(start, start + _WORDS_AT_ONCE)
        spellings = spell_out(packed[part])
        classes[part], initials[part] = spellings.classes, spellings.initials
    return classes, initials


@kernel
def _spell_all(data: Ints, offsets: Ints, letters: Ints, spellings: Spellings) -> None:
    for w in range(len(offsets) - 1):
        spell(data, offsets[w], offsets[w + 1] - 1, letters, spellings, w)


@helper
def starts_character(byte: int) -> bool:
    """In UTF-8, a character's later bytes start with the bits 10."""
    return byte & 0xC0 != 0x80


@helper
def read_character(data: Ints, at: int, letters: Ints) -> tuple[int, int]:
    """The folded form and the kind of the character whose UTF-8 starts here."""
    code = int64(data[at])
    if code == 0xFF:  # how `Packed` writes a NUL
        code = 0
    elif code >= 0xC0:
        size = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
        code &= 0x7F >> size
        for i in range(at + 1, at + size):
            code = code << 6 | data[i] & 0x3F
    if code >= _TABULATED:
        return code, CASELESS if code <= _LAST_IDEOGRAPH else code
    return int64(letters[code, 0]), int64(letters[code, 1])


@stage
def spell(data: Ints, start: int, stop: int, letters: Ints, spellings: Spellings, w: int) -> None:
    """Make the UTF-8 in data[start:stop] word `w` of `spellings`. `letters` is the `alphabet`."""
    offsets, folded, kinds, beginnings, endings, classes = spellings
    first = end = offsets[w]
    # A word's shape is its characters' kinds without repeats: Xx for London, 0.0 for 3.14.
    shape = beginning = ending = int64(SEED)
    for at in range(start, stop):
        is_near_an_end = at - start < LONGEST_SPELLING // 2 or stop - at <= LONGEST_SPELLING // 2
        if is_near_an_end and starts_character(data[at]):
            folded[end], kinds[end] = read_character(data, at, letters)
            if end == first or kinds[end] != kinds[end - 1]:
                shape = mix(shape, kinds[end])
            beginnings[end] = beginning = mix(beginning, folded[end])
            end += 1
    last_two = 0  # the hash of the last two characters
    for i in range(end - 1, first - 1, -1):
        endings[i] = ending = mix(ending, folded[i])
        last_two = ending if i >= end - 2 else last_two
    offsets[w + 1] = end
    classes[w, SHAPE], classes[w, ENDING] = shape, mix(mix(shape, 0), last_two)
    classes[w, FOLDED], classes[w, EXACT] = beginning, hash_bytes(data, start, stop)
