"""Strings as numbers that compiled code can look up: 64-bit hashes, and a table of them.

Model files store hashes of spelling features, so `mix` and `SEED` are part of the file format.
"""

from typing import Any

import numpy as np

from tagger.jit import Ints, helper, kernel, uint32
from tagger.jit.instructions import mix as mix
from tagger.jit.instructions import prefetch

SEED = 0x2545F4914F6CDD1D
EMPTY = -1  # what an unused slot holds
_FEW_SLOTS = 2**18 - 1  # 2 MB


@helper
def hash_bytes(data: Ints, start: int, stop: int) -> Any:
    state = np.int64(SEED)
    for i in range(np.uint64(start), np.uint64(stop)):
        state = mix(state, data[i])
    return state


def empty_table(size: int) -> Ints:
    """A table that maps up to `size` hashes to indices below `size`, by linear probing.

    A hash's low bits choose its first slot, so the slot need not store them. It stores the hash's
    high bits, and the index in place of the low ones.

    A search that must try a second slot is slow, since the processor cannot foresee it. So four
    slots in five stay empty, or at least one in three where the table would be large.
    """
    slots = max(3 * size // 2, min(5 * size, _FEW_SLOTS))
    return np.full(1 << slots.bit_length(), EMPTY, np.int64)


def hash_table(hashes: Ints, indices: Ints | None = None) -> Ints:
    """A table from each hash to its index: by default, its position in `hashes`."""
    table = empty_table(len(hashes))
    indices = np.arange(len(hashes)) if indices is None else indices
    _insert_all(table, np.ascontiguousarray(hashes), indices)
    return table


def find_all(table: Ints, keys: Ints) -> Ints:
    indices = np.empty(keys.shape, np.int64)
    _find_all(table, keys.ravel(), indices.ravel())
    return indices


@kernel
def _insert_all(table: Ints, keys: Ints, indices: Ints) -> None:
    for i in range(len(keys)):
        insert(table, keys[i], indices[i])


@kernel
def _find_all(table: Ints, keys: Ints, indices: Ints) -> None:
    for i in range(len(keys)):
        indices[i] = find(table, keys[i])


@helper
def _slot_of(table: Ints, key: Any) -> Any:
    """The slot that has this hash, or the empty one where it belongs."""
    low_bits = len(table) - 1
    slot = uint32(key & low_bits)
    while table[slot] | low_bits != key | low_bits and table[slot] != EMPTY:
        slot = uint32((slot + 1) & low_bits)
    return slot


@helper
def insert(table: Ints, key: Any, index: int) -> None:
    table[_slot_of(table, key)] = key & ~(len(table) - 1) | index


@helper
def prefetch_slot(table: Ints, key: Any) -> None:
    """Start loading the slot that `find` will look at first."""
    prefetch(table, key & (len(table) - 1))


@helper
def find(table: Ints, key: Any) -> Any:
    """The index of a hash, or -1."""
    found = table[_slot_of(table, key)]
    return -1 if found == EMPTY else found & (len(table) - 1)
