"""What the decorators promise, pinned arguments, and who may touch Numba's internals."""

import re
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from numba.core.caching import NullCache

from tagger import jit
from tagger.jit.instructions import copy_bytes
from tagger.jit.pinned import Pinned
from tagger.jit.vectors import from_bfloat16, load, store, to_bfloat16


@jit.kernel
def item(values, index):
    return values[index]


def test_a_negative_index_counts_from_the_end():
    assert item(np.arange(10)[5:], -1) == 9


def test_kernels_are_optimised_for_size(monkeypatch):
    kernel = jit.kernel(lambda values: values[-1])
    monkeypatch.setattr(kernel, "_cache", NullCache())  # A cached kernel does not show its code.
    assert kernel(np.arange(3)) == 2
    assert "optsize" in kernel.inspect_llvm(kernel.signatures[0])


@jit.kernel
def copy(source, start, target, at, size):
    copy_bytes(source, start, target, at, size)


@pytest.mark.parametrize("size", [0, 1, 7, 97])
def test_copying_touches_no_other_byte(size):
    source, target, wanted = np.arange(100, dtype="u1"), *np.full((2, 102), 255, "u1")
    copy(source, 3, target, 5, size)
    wanted[5 : 5 + size] = source[3 : 3 + size]
    assert target.tolist() == wanted.tolist()


@jit.kernel
def widen(narrow, result):
    store(result, (0,), load(narrow, (1,)))


def test_vectors_are_loaded_from_narrow_numbers():
    numbers, result = np.arange(-8, 9) * 15, np.empty(16, "f4")
    widen(numbers.astype(np.int8), result)
    assert result.tolist() == numbers[1:].tolist()
    halves = to_bfloat16(numbers / 64)
    widen(halves, result)
    assert result.tolist() == from_bfloat16(halves)[1:].tolist() == (numbers[1:] / 64).tolist()


class Pair(NamedTuple):
    values: np.ndarray
    factor: int


@jit.kernel
def scale_in_place(pair, index):
    pair.values[index] *= pair.factor
    return len(pair.values)


class Mixed(NamedTuple):
    flag: bool
    table: np.ndarray
    small: np.float32
    pair: Pair
    bounds: tuple
    byte: np.uint8
    column: np.ndarray


@jit.kernel
def read_all(m):
    return m.flag, m.table[1, 2], m.small, m.pair.values[1], m.pair.factor, m.bounds, m.column[2]


def test_a_kernel_reads_every_kind_of_pinned_field():
    table, pair = np.arange(12.0).reshape(3, 4), Pair(np.array([7, 8], np.int16), -3)
    pinned = Pinned(Mixed(True, table, np.float32(0.5), pair, (0.1, 0.2), np.uint8(9), table[:, 1]))
    assert jit.unchecked(read_all, pinned)(pinned) == (True, 6, 0.5, 8, -3, (0.1, 0.2), 9)


def test_a_pinned_tuple_and_its_copy_each_reach_their_own_arrays():
    first, second = Pinned(Pair(np.arange(3), 2)), Pinned(Pair(np.arange(5), 10))
    call = jit.unchecked(scale_in_place, first, 0)
    assert [call(first, 1), call(second, 4), call(first, 1)] == [3, 5, 3]
    copied = deepcopy(first)
    call(copied, 2)
    assert first.value.values.tolist() == [0, 4, 2]
    assert second.value.values.tolist() == [0, 1, 2, 3, 40]
    assert copied.value.values.tolist() == [0, 4, 4]


def test_a_pinned_tuple_of_another_type_is_refused():
    call = jit.unchecked(scale_in_place, Pinned(Pair(np.arange(3), 2)), 0)
    with pytest.raises(TypeError, match=r"not compiled for .*float32"):
        call(Pinned(Pair(np.ones(3, np.float32), 2)), 0)


def test_only_jit_imports_numba_or_llvmlite():
    package, imports = Path(jit.__file__).parents[1], re.compile(r"(from|import) (numba|llvmlite)")
    importers = [path for path in package.rglob("*.py") if imports.search(path.read_text("utf-8"))]
    assert {path.parent for path in importers} == {package / "jit"}
