"""Many strings in one buffer: how text passes between kernels with no object for each token."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import overload

import numpy as np

from tagger.jit import Ints, kernel
from tagger.jit.instructions import copy_bytes
from tagger.lattice.arrays import offsets_of

_NUL_INSIDE = b"\xff"  # UTF-8 never uses this byte


class Packed(Sequence[str]):
    """Each string is its UTF-8 and then a NUL. A NUL inside a string is written as 0xFF."""

    are_keys = False  # Its maker may say so, which saves `packed_keys` a search.
    _strings: list[str] | None = None

    def __init__(self, data: Ints, offsets: Ints | None = None) -> None:
        """`data` is a writable array of uint8. Without `offsets`, they are found on first use."""
        self.data = data
        if offsets is not None:
            self.offsets = offsets

    @cached_property
    def offsets(self) -> Ints:
        """String i and its NUL are data[offsets[i]:offsets[i + 1]]."""
        return np.concatenate([[0], np.flatnonzero(self.data == 0) + 1])

    @property
    def strings(self) -> list[str]:
        if self._strings is None:  # `cached_property` takes longer than unpacking a sentence.
            data = self.data.tobytes()
            if _NUL_INSIDE[0] in data:
                self._strings = [decoded(string) for string in data.split(b"\0")[:-1]]
            else:
                self._strings = data.decode("utf-8", "surrogatepass").split("\0")[:-1]
        return self._strings

    def is_valid(self) -> bool:
        """Whether `data`, which may come from anywhere, is as `pack` would have made it."""
        try:
            decoded(self.data.tobytes())
        except UnicodeDecodeError:
            return False
        return not self.data[-1:].any()

    def take(self, indices: Ints) -> "Packed":
        return Chosen(self, indices)

    def spliced(self, indices: Ints, places: Ints, others: "Packed") -> "Packed":
        """Like `take`, but these `places` of the result get the `others` in turn."""
        ids = indices.copy()
        ids[places] = len(self) + np.arange(len(others))
        offsets = np.concatenate([self.offsets, others.offsets[1:] + len(self.data)])
        return Chosen(Packed(np.concatenate([self.data, others.data]), offsets), ids)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[str]:
        return iter(self.strings)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> "Packed": ...
    def __getitem__(self, index: int | slice) -> "str | Packed":
        if not isinstance(index, slice):
            index = range(len(self))[index]
            return decoded(self.data[self.offsets[index] : self.offsets[index + 1] - 1].tobytes())
        start, stop, step = index.indices(len(self))
        if step != 1:
            return pack(self.strings[index])
        offsets = self.offsets[start : max(start, stop) + 1]
        return Packed(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Packed | list) and self.strings == list(other)

    def __getstate__(self) -> dict[str, object]:
        """Without the unpacked strings, which would take longer to load than all the rest."""
        return {name: value for name, value in vars(self).items() if name != "_strings"}

    def __repr__(self) -> str:
        return f"pack({self.strings!r})"


class Chosen(Packed):
    """Strings that are each one of some `values`. It copies none until it must."""

    def __init__(self, values: Packed, ids: Ints) -> None:
        self.values, self.ids = values, ids

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.values.offsets[1:][self.ids] - self.values.offsets[self.ids])

    @cached_property
    def data(self) -> Ints:  # type: ignore[override]
        starts, ends = self.values.offsets[self.ids], self.values.offsets[1:][self.ids]
        data = np.empty(self.offsets[-1], np.uint8)
        copy_spans(self.values.data, starts, ends, data, self.offsets[:-1].copy())
        return data

    @property
    def strings(self) -> list[str]:
        if len(self.values) > len(self):
            return super().strings
        values = self.values.strings
        return [values[i] for i in self.ids.tolist()]

    def take(self, indices: Ints) -> Packed:
        return Chosen(self.values, self.ids[indices])

    def spliced(self, indices: Ints, places: Ints, others: Packed) -> Packed:
        return self.values.spliced(self.ids[indices], places, others)


@kernel
def copy_spans(data: Ints, starts: Ints, ends: Ints, out: Ints, cursors: Ints) -> None:
    """Copy each span of `data` into `out` at its cursor, and move that on."""
    for i in range(len(starts)):
        copy_bytes(data, starts[i], out, cursors[i], ends[i] - starts[i])
        cursors[i] += ends[i] - starts[i]


def pack(strings: Sequence[str]) -> Packed:
    if type(strings) is not list and isinstance(strings, Packed):  # The first test is quicker.
        return strings
    try:
        text = "\0".join(strings) + "\0"
    except TypeError:
        odd = next(each for each in strings if not isinstance(each, str))
        raise TypeError(f"a token must be a string, not {odd!r}") from None
    data = np.frombuffer(bytearray(text, "utf-8", "surrogatepass"), np.uint8)
    if len(data) - np.count_nonzero(data) != len(strings):  # There is none, or one has a NUL in it.
        data = np.frombuffer(bytearray().join(map(encoded, strings)), np.uint8)
    return Packed(data)


def encoded(string: str) -> bytes:
    """One string as `Packed` holds it."""
    return string.encode("utf-8", "surrogatepass").replace(b"\0", _NUL_INSIDE) + b"\0"


def decoded(data: bytes) -> str:
    return data.replace(_NUL_INSIDE, b"\0").decode("utf-8", "surrogatepass")
