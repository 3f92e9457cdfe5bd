"""Words as numbers that compiled code can look up: 64-bit hashes, and a table of them.

Model files store hashes of spelling features, so `mix` and `SEED` are part of the file format.
"""

from typing import Any

import numpy as np

from tagger.jit import Ints, helper, kernel
from tagger.jit.instructions import mix as mix
from tagger.jit.memory import hot_empty, prefetch

SEED = 0x2545F4914F6CDD1D
EMPTY = -1  # a slot


@helper
def hash_bytes(data: Ints, start: int, stop: int) -> Any:
    state = np.int64(SEED)
    for i in range(start, stop):
        state = mix(state, data[i])
    return state


def empty_table(size: int) -> Ints:
    """Slots for so many hashes, with indices below `size`. At most two thirds are ever used.

    A hash's low bits choose its slot. The slot holds the high bits, and below them the index.
    """
    table = hot_empty(1 << (3 * size // 2).bit_length(), np.int64)
    table.fill(EMPTY)
    return table


def hash_table(hashes: Ints, indices: Ints | None = None) -> Ints:
    """A table in which `find` gives the index of each of these, which by default is its place."""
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
    low = len(table) - 1
    slot = key & low
    while table[slot] | low != key | low and table[slot] != EMPTY:
        slot = (slot + 1) & low
    return slot


@helper
def insert(table: Ints, key: Any, index: int) -> None:
    table[_slot_of(table, key)] = key & -len(table) | index


@helper
def expect(table: Ints, key: Any) -> None:
    """Start loading the slot that `find` will want."""
    prefetch(table, key & (len(table) - 1))


@helper
def find(table: Ints, key: Any) -> Any:
    """The index of a hash, or -1."""
    found = table[_slot_of(table, key)]
    return -1 if found == EMPTY else found & (len(table) - 1)
