"""Words as numbers that compiled code can look up: 64-bit hashes, and a table of them.

Model files store hashes of spelling features, so these functions are part of the file format.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tagger.compiled import Ints, helper, kernel
from tagger.lattice.arrays import offsets_of, take_ranges
from tagger.text.keys import fold_case

# The columns of `Spellings.classes`: ever smaller sets of words that a word belongs to.
SHAPE, ENDING, FOLDED, EXACT = range(4)
UPPER, LOWER, CASELESS, DIGIT = map(ord, "Xxl0")


@helper
def mix(state: Any, value: Any) -> Any:
    """Extend a hash by one number."""
    state = (np.uint64(state) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(state ^ (state >> np.uint64(29)))


SEED = 0x2545F4914F6CDD1D


class Spellings(NamedTuple):
    """Words laid end to end, a number for each character."""

    offsets: Ints
    folded: Ints  # the character, whatever its case
    kinds: Ints  # UPPER, LOWER, CASELESS, DIGIT, or the character itself
    beginnings: Ints  # a hash of the folded word up to and including this character
    endings: Ints  # and one of the folded word from this character on
    classes: Ints  # word × 4: hashes of the shape, that plus two last letters, and the word itself

    @property
    def initials(self) -> Ints:
        """The kind of each word's first character, or 0 if it has none."""
        return np.where(np.diff(self.offsets), np.append(self.kinds, 0)[self.offsets[:-1]], 0)

    def take(self, words: Ints) -> "Spellings":
        offsets, characters = take_ranges(self.offsets, words)
        folded, kinds, beginnings, endings = (column.take(characters) for column in self[1:-1])
        return Spellings(offsets, folded, kinds, beginnings, endings, self.classes[words])

    def followed_by(self, more: "Spellings") -> "Spellings":
        more = more._replace(offsets=more.offsets[1:] + self.offsets[-1])
        return Spellings(*map(np.concatenate, zip(self, more, strict=True)))


def spell_out(words: Sequence[str]) -> Spellings:
    text = "".join(words)
    exact, folded = (
        np.frombuffer(form.encode("utf-32-le", "surrogatepass"), np.uint32)
        for form in (text, fold_case(text))
    )
    kinds = _LATIN_KINDS[exact & 0xFF]
    if not text.isascii():
        rest = np.flatnonzero(exact > 0xFF)
        kinds[rest] = _kinds(exact[rest])
    offsets = offsets_of(np.fromiter(map(len, words), np.int64, len(words)))
    beginnings, endings = np.empty((2, len(exact)), np.int64)
    classes = np.empty((len(words), 4), np.int64)
    spellings = Spellings(offsets, folded.copy(), kinds, beginnings, endings, classes)
    _hash_words(exact, spellings)
    return spellings


def _kinds(codes: Ints) -> Ints:
    characters = codes.view("U1")
    tests = (np.strings.isupper, np.strings.islower, np.strings.isalpha, np.strings.isdigit)
    kinds = np.array([UPPER, LOWER, CASELESS, DIGIT], np.uint32)
    return np.select([test(characters) for test in tests], list(kinds), codes)


_LATIN_KINDS = _kinds(np.arange(256, dtype=np.uint32))


@kernel
def _hash_words(exact: Ints, spellings: Spellings) -> None:
    offsets, folded, kinds, beginnings, endings, classes = spellings
    for w in range(len(classes)):
        start, stop = offsets[w], offsets[w + 1]
        shape = any_case = this_case = ending = SEED
        for i in range(start, stop):
            if i == start or kinds[i] != kinds[i - 1]:
                shape = mix(shape, kinds[i])
            beginnings[i] = any_case = mix(any_case, folded[i])
            this_case = mix(this_case, exact[i])
            mirrored = start + stop - 1 - i
            endings[mirrored] = ending = mix(ending, folded[mirrored])
        last_two = endings[max(start, stop - 2)] if stop > start else 0
        classes[w, SHAPE], classes[w, ENDING] = shape, mix(mix(shape, 0), last_two)
        classes[w, FOLDED], classes[w, EXACT] = any_case, this_case


def hash_table(hashes: Ints) -> Ints:
    """Slots of (hash, its place in `hashes`), for `find`. At most half are used."""
    table = np.full((2 << len(hashes).bit_length(), 2), -1, np.int64)
    _insert(np.ascontiguousarray(hashes), table)
    return table


@kernel
def _insert(hashes: Ints, table: Ints) -> None:
    for place in range(len(hashes)):
        slot = _slot(table, hashes[place])
        table[slot, 0], table[slot, 1] = hashes[place], place


@helper
def _slot(table: Ints, key: Any) -> Any:
    slot = key & (len(table) - 1)
    while table[slot, 0] != key and table[slot, 1] >= 0:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@helper
def find(table: Ints, key: Any) -> Any:
    """The place of a hash, or -1."""
    return table[_slot(table, key), 1]


def find_all(table: Ints, keys: Ints) -> Ints:
    places = np.empty(keys.shape, np.int64)
    _find_all(table, keys.ravel(), places.ravel())
    return places


@kernel
def _find_all(table: Ints, keys: Ints, places: Ints) -> None:
    for i in range(len(keys)):
        places[i] = find(table, keys[i])


def hash_strings(strings: Sequence[str]) -> Ints:
    """Joined and hashed in one go, several times faster than a dict could look them up."""
    text = "\0".join(strings)
    if text.count("\0") >= len(strings):  # A string holds a NUL; 0xFF is never used in UTF-8.
        data = b"\0".join(
            s.encode("utf-8", "surrogatepass").replace(b"\0", b"\xff") for s in strings
        )
    else:
        data = text.encode("utf-8", "surrogatepass")
    hashes = np.empty(len(strings) + 1, np.int64)
    _hash_runs(np.frombuffer(data + b"\0", np.uint8), hashes)
    return hashes[:-1]


@kernel
def _hash_runs(data: Ints, hashes: Ints) -> None:
    run, state = 0, SEED
    for byte in data:
        hashes[run] = state = mix(state, byte)
        run, state = run + (byte == 0), state if byte else SEED


def number_distinct(hashes: Ints) -> tuple[Ints, Ints]:
    """Number the values in order of first use: each one's number, and where each is first used."""
    slots = np.zeros(2 << len(hashes).bit_length(), np.uint32)
    numbers, firsts, distinct = np.empty((3, len(hashes)), np.int64)
    count = _number_distinct(hashes, slots, numbers, firsts, distinct)
    return numbers, firsts[:count]


@kernel
def _number_distinct(hashes: Ints, slots: Ints, numbers: Ints, firsts: Ints, distinct: Ints) -> int:
    count = 0
    for i in range(len(hashes)):
        slot = mix(hashes[i], 0) & (len(slots) - 1)
        while slots[slot] and distinct[slots[slot] - 1] != hashes[i]:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            distinct[count], firsts[count] = hashes[i], i
            count += 1
            slots[slot] = count
        numbers[i] = slots[slot] - 1
    return count
