"""A word or a lemma as letters, which is how the kernels of this package work on it."""

from functools import cache
from typing import Any

import numpy as np

from tagger.jit import Ints, helper, int64, stage
from tagger.words.hashing import SEED, mix

Record = Any  # one item of a structured array; kernels pass it by reference
Records = Any

LONGEST = 48  # letters; a longer word is its own lemma
LONGEST_LEMMA = 2 * LONGEST  # bytes; a longer one is not learnt
LOWER, TITLE, CAPITALS, MIXED, SYMBOL, NUMBER, ADDRESS = range(7)  # shapes

FORM = np.dtype(
    [
        ("exact", "i8"),  # a hash of the letters
        ("folded", "i8"),  # and of the letters in lower case
        ("length", "i4"),
        ("shape", "i4"),
        ("letters", "u4", 4 * LONGEST),
        ("lower", "u4", 4 * LONGEST),
    ],
    align=True,
)

_SPACE, _AT, _SLASH, _STOP, _ZERO, _NINE, _A, _W, _Z = map(ord, " @/.09awz")


@cache
def lower_case(dotless: bool) -> Ints:
    """Each letter's lower case, as far as the last Greek one. With `dotless`, that of I is ı."""
    letters = np.arange(0x2000, dtype=np.uint32)
    table = np.strings.lower(letters.view("U1")).astype("U1").view(np.uint32)
    table[ord("I")] = ord("ı" if dotless else "i")
    return table


@stage
def read_form(data: Ints, start: int, stop: int, lower: Ints, form: Record) -> None:
    """Decode UTF-8, as much of it as there is room for."""
    i, length = start, 0
    while i < stop and length < LONGEST_LEMMA:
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
    form.shape = _shape(form)
    rehash(form)


@helper
def _shape(form: Record) -> int:
    capitals = letters = digits = 0
    is_address = form.length > LONGEST
    for i in range(form.length):
        code, before = form.lower[i], form.lower[max(i - 1, 0)]
        capitals += code != form.letters[i]
        letters += _A <= code <= _Z or 0xC0 <= code < 0x2000 or 0x2C00 <= code < 0x1F000
        digits += _ZERO <= code <= _NINE
        is_address |= code < _SPACE or (i > 0 and (before == _AT or code == before == _SLASH))
        is_address |= i == 3 and code == _STOP and form.lower[0] == form.lower[1] == before == _W
    if is_address:
        return ADDRESS
    if not letters and not capitals:
        return NUMBER if digits else SYMBOL
    if not capitals:
        return LOWER
    if capitals == 1 and form.letters[0] != form.lower[0]:
        return TITLE
    return CAPITALS if capitals >= letters else MIXED


@stage
def rehash(form: Record) -> None:
    exact = folded = SEED
    for i in range(form.length):
        exact, folded = mix(exact, form.letters[i]), mix(folded, form.lower[i])
    form.exact, form.folded = exact, folded


@stage
def hash_letters(form: Record, start: int, stop: int) -> Any:
    """Of those in lower case. The range may reach past either end of the form."""
    state = SEED
    for i in range(max(start, 0), min(stop, form.length)):
        state = mix(state, form.lower[i])
    return state


@helper
def hash_ending(form: Record, letters: int) -> Any:
    return hash_letters(form, form.length - letters, form.length)


@stage
def append_letters(form: Record, source: Record, start: int, stop: int, keep_case: bool) -> None:
    for i in range(start, stop):
        form.letters[form.length] = source.letters[i] if keep_case else source.lower[i]
        form.lower[form.length] = source.lower[i]
        form.length += 1


@stage
def capitalise(form: Record, start: int, lower: Ints) -> None:
    """Put the letters from `start` on in capitals. This is rare, so it searches for each."""
    for i in range(max(start, 0), form.length):
        for code in range(_A - 32, len(lower) if form.lower[i] >= _A else 0):
            if lower[code] == form.lower[i] and code != lower[code]:
                form.letters[i] = code
                break


@stage
def write_form(form: Record, data: Ints, end: int) -> int:
    """Write it at `end`, in UTF-8 and with a NUL, and return the new end."""
    for i in range(form.length):
        code = int64(form.letters[i])
        more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
        data[end] = code >> 6 * more | (0xF80 >> more & 0xF0 if more else 0)
        for k in range(1, more + 1):
            data[end + k] = 0x80 | code >> 6 * (more - k) & 0x3F
        end += more + 1
    data[end] = 0
    return end + 1
