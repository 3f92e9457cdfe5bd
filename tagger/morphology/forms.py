"""A word or a lemma as letters, which is how the kernels of this package work on it.

`words.spellings` cannot serve here: a lemma is built from a word's own letters, which that does not
keep, and it folds the Turkish i's together. Saved weights also depend on these hashes and shapes.
"""

import unicodedata
from functools import cache
from typing import Any

import numpy as np

from tagger.jit import Ints, helper, int64, stage
from tagger.jit.hashing import SEED, mix

Struct = Any  # one item of a structured array; kernels pass it by reference
Structs = Any

LONGEST = 48  # letters; a longer word is its own lemma
LONGEST_READ = 2 * LONGEST  # letters of any string
LONGEST_FORM = 2 * LONGEST_READ  # letters of two strings joined
# The shapes. Those from NUMBER on never change in a lemma.
LOWER, TITLE, CAPITALS, MIXED, SYMBOL, NUMBER, ADDRESS = range(7)

_LAST_CASED = 0x2000  # Case and accents are handled as far as the last Greek letter.
_SPACE, _AT, _SLASH, _STOP, _ZERO, _NINE, _CAPITAL_A, _A, _W, _Z = map(ord, " @/.09Aawz")


def struct(**fields: Any) -> Any:
    """The type of a structured array, laid out as C would."""
    return np.dtype(list(fields.items()), align=True)


FORM = struct(
    exact="i8",  # a hash of the letters
    folded="i8",  # and of the letters in lower case
    length="i8",
    shape="i8",  # set only for the word that is being analysed
    letters=("u4", LONGEST_FORM),
    lower=("u4", LONGEST_FORM),
)


@cache
def lower_case(dotless: bool) -> Ints:
    """Each letter's lower case. With `dotless`, that of I is ı."""
    letters = np.arange(_LAST_CASED, dtype=np.uint32)
    table = np.strings.lower(letters.view("U1")).astype("U1").view(np.uint32)
    table[ord("I")] = ord("ı" if dotless else "i")
    return table


@cache
def base_letters() -> Ints:
    """Each letter without its accents: e for é, and е for ё."""
    letters = map(chr, range(_LAST_CASED))
    return np.array([ord(unicodedata.normalize("NFD", letter)[0]) for letter in letters], np.uint32)


@stage
def read_form(data: Ints, start: int, stop: int, lower: Ints, form: Struct) -> None:
    """Decode UTF-8, as much of it as there is room for."""
    i, length = start, 0
    while i < stop and length < LONGEST_READ:
        code = int64(data[i])
        i += 1
        if code >= 0xC0:
            code &= 0x1F if code < 0xE0 else 0x0F if code < 0xF0 else 0x07
            while i < stop and data[i] & 0xC0 == 0x80:
                code = (code << 6 | data[i] & 0x3F) & 0x1FFFFF
                i += 1
        form.letters[length] = code
        form.lower[length] = lower[code] if code < len(lower) else code
        length += 1
    form.length = length
    rehash(form)


@stage
def write_form(form: Struct, data: Ints, end: int) -> int:
    """Write it at `end`, in UTF-8 and with a NUL, and return the new end."""
    for i in range(form.length):
        code = int64(form.letters[i])
        more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)  # bytes after the first
        data[end] = code >> 6 * more | (0xF80 >> more & 0xF0 if more else 0)
        for k in range(1, more + 1):
            data[end + k] = 0x80 | code >> 6 * (more - k) & 0x3F
        end += more + 1
    data[end] = 0
    return end + 1


@stage
def form_shape(form: Struct) -> int:
    capitals = letters = 0
    is_address = form.length > LONGEST
    for i in range(form.length):
        code, before = form.lower[i], form.lower[max(i - 1, 0)]
        capitals += code != form.letters[i]
        # Between these ranges lie punctuation and symbols, and above them emoji.
        letters += _A <= code <= _Z or 0xC0 <= code < 0x2000 or 0x2C00 <= code < 0x1F000
        is_address |= code < _SPACE or (i > 0 and (before == _AT or code == before == _SLASH))
        is_address |= i == 3 and code == _STOP and form.lower[0] == form.lower[1] == before == _W
    if is_address:
        return ADDRESS
    if not letters and not capitals:
        return NUMBER if has_digit(form) else SYMBOL
    if not capitals:
        return LOWER
    if capitals == 1 and form.letters[0] != form.lower[0]:
        return TITLE
    return CAPITALS if capitals >= letters else MIXED


@stage
def has_digit(form: Struct) -> bool:
    digits = 0
    for i in range(form.length):
        digits += _ZERO <= form.letters[i] <= _NINE
    return digits > 0


@stage
def rehash(form: Struct) -> None:
    exact = folded = SEED
    for i in range(form.length):
        exact, folded = mix(exact, form.letters[i]), mix(folded, form.lower[i])
    form.exact, form.folded = exact, folded


@stage
def hash_letters(form: Struct, start: int, stop: int) -> Any:
    """A hash of these letters in lower case. The range may reach past either end of the form."""
    state = SEED
    for i in range(max(start, 0), min(stop, form.length)):
        state = mix(state, form.lower[i])
    return state


@helper
def hash_ending(form: Struct, letters: int) -> Any:
    return hash_letters(form, form.length - letters, form.length)


@stage
def hash_without_accents(form: Struct, start: int, bases: Ints) -> Any:
    """A hash of the letters from `start` on, in lower case. `bases` are the `base_letters`."""
    state = SEED
    for i in range(start, form.length):
        code = form.lower[i]
        state = mix(state, bases[code] if code < len(bases) else code)
    return state


@stage
def append_letters(form: Struct, source: Struct, start: int, stop: int, keep_case: bool) -> None:
    length = form.length
    for i in range(start, stop):
        form.letters[length] = source.letters[i] if keep_case else source.lower[i]
        form.lower[length] = source.lower[i]
        length += 1
    form.length = length


@stage
def capitalise(form: Struct, start: int, lower: Ints) -> None:
    """Put the letters from `start` on in capitals. This is rare, so it searches for each."""
    for i in range(max(start, 0), form.length):
        for code in range(_CAPITAL_A, len(lower) if form.lower[i] >= _A else 0):
            if lower[code] == form.lower[i] and code != lower[code]:
                form.letters[i] = code
                break
