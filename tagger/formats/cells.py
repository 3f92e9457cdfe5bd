"""Columns of output, and the few operations from which every writer builds its lines.

Each operation works on a whole column, so no Python object is made for a token.
"""

import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, kernel
from tagger.text.keys import LETTER_LEADS
from tagger.text.packed import Chosen, Packed, copy_spans, pack

# Rewrites many strings at once. It gets them as one, with a NUL before and after each. It is not
# given those that are only letters, digits, stops and commas, which it must have no need to change.
Edit = Callable[[str], str]

_PLAIN_BYTES = {*f"\0.,{string.ascii_letters}{string.digits}".encode(), *range(0x80, 0xC0)}
_IS_ODD = bytes(byte not in _PLAIN_BYTES | LETTER_LEADS for byte in range(256))


class Cells(NamedTuple):
    """Row i is the UTF-8 in data[starts[i]:ends[i]]."""

    data: Ints
    starts: Ints
    ends: Ints

    def take(self, rows: Ints) -> "Cells":
        return Cells(self.data, self.starts[rows], self.ends[rows])


def cells(strings: Sequence[str], edit: Edit | None = None) -> Cells:
    if isinstance(strings, Chosen) and len(strings.values) < 2 * len(strings):
        return cells(strings.values, edit).take(strings.ids)
    packed = pack(strings)
    offsets = np.ascontiguousarray(packed.offsets, np.int64)
    if edit:
        is_odd = np.frombuffer(packed.data.tobytes().translate(_IS_ODD), bool)
        rows = offsets.searchsorted(np.flatnonzero(is_odd), "right") - 1
        rows = rows[np.diff(rows, prepend=-1) > 0]  # each once
        text = "\0" + str(packed.take(rows).data.data, "utf-8", "replace")
        if (edited := edit(text)) != text:
            changed = Packed(np.frombuffer(bytearray(edited[1:], "utf-8"), np.uint8))
            return cells(packed.spliced(np.arange(len(packed)), rows, changed))
    return Cells(packed.data, offsets[:-1], offsets[1:] - 1)


def join(*columns: Cells | str) -> Cells:
    """Each row's cells side by side. A string is the same in every row."""
    rows = next(len(column.starts) for column in columns if isinstance(column, Cells))
    parts = [_repeated(c, rows) if isinstance(c, str) else c for c in columns if c]
    lengths = np.zeros(rows, np.int64)
    for part in parts:
        if len(part.starts) != rows:  # The kernel checks no bounds.
            raise ValueError(f"a column of {len(part.starts)} rows beside one of {rows}")
        lengths += part.ends
        lengths -= part.starts
    ends = np.cumsum(lengths)
    data = np.empty(ends[-1] if rows else 0, np.uint8)
    cursors = ends - lengths
    for part in parts:
        copy_spans(part.data, part.starts, part.ends, data, cursors)
    return Cells(data, ends - lengths, ends)


def separated(separator: str, columns: Iterable[Cells | str]) -> list[Cells | str]:
    """The columns for a `join`, each with the separator in front of it."""
    return [part for column in columns for part in (separator, column)]


def group(joined: Cells, sizes: Ints, trim: int = 0) -> Cells:
    """Row i is the next sizes[i] rows of a `join` run together, less their last `trim` bytes."""
    edges = np.concatenate([[0], joined.ends])[np.concatenate([[0], np.cumsum(sizes)])]
    return Cells(joined.data, edges[:-1], np.maximum(edges[1:] - trim, edges[:-1]))


def where(mask: Bools, column: Cells | str) -> Cells:
    """The column, with the rows outside the mask empty."""
    data, starts, ends = _repeated(column, len(mask)) if isinstance(column, str) else column
    return Cells(data, starts, np.where(mask, ends, starts))


def scatter(column: Cells, rows: Ints, size: int) -> Cells:
    """A column of `size` rows, empty but for these."""
    starts, ends = np.zeros((2, size), np.int64)
    starts[rows], ends[rows] = column.starts, column.ends
    return Cells(column.data, starts, ends)


def numbers(values: Ints) -> Cells:
    """Whole numbers that are not negative, in decimal."""
    width = len(str(values.max(initial=0)))
    data, starts = np.empty(len(values) * width, np.uint8), np.empty(len(values), np.int64)
    ends = width * np.arange(1, len(values) + 1)
    _write_digits(np.ascontiguousarray(values, np.int64), data, starts, ends)
    return Cells(data, starts, ends)


def decimals(probabilities: Floats) -> Cells:
    return _thousandths().take((1000 * probabilities.astype(np.float64) + 0.5).astype(np.int64))


def as_strings(column: Cells) -> Packed:
    return Packed(join(column, "\0").data)


def to_bytes(*columns: Cells | str) -> bytes:
    return join(*columns).data.tobytes()


def escaped(text: str, escapes: Mapping[str, str]) -> str:
    """On a whole column this is many times faster than `str.translate`."""
    for character, escape in escapes.items():
        if character in text:
            text = text.replace(character, escape)
    return text


def _repeated(text: str, rows: int) -> Cells:
    data = np.frombuffer(bytearray(text, "utf-8", "replace"), np.uint8)
    return Cells(data, np.zeros(rows, np.int64), np.full(rows, len(data), np.int64))


@cache
def _thousandths() -> Cells:
    return cells([f"{count / 1000:.3f}" for count in range(1001)])


@kernel
def _write_digits(values: Ints, data: Ints, starts: Ints, ends: Ints) -> None:
    ten, zero = np.uint64(10), np.uint64(ord("0"))
    for row in range(len(values)):
        value, start = np.uint64(values[row]), ends[row]
        while value or start == ends[row]:
            start -= 1
            data[np.uint64(start)] = zero + value % ten
            value //= ten
        starts[row] = start
