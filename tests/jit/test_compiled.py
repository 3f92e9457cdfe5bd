"""The kernel cache, on a little package that holds a copy of the decorators."""

import errno
import importlib
import shutil
import sys
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import pytest
from numba.core import caching, config

from tagger import jit
from tagger.jit.pinned import Pinned

KERNEL = """
from little.jit import kernel
from little.helpers import factor

@kernel
def scale(x):
    return factor() * x
"""
HELPER = """
from little.jit import helper

@helper
def factor():
    return {}
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """start(2) installs a helper that gives 2, and runs the kernel as a new process would.

    It returns the kernel's answer, and whether that came from the cache.
    """
    package = tmp_path / "little"
    package.mkdir()
    (package / "jit").mkdir()
    shutil.copy(jit.__file__, package / "jit")
    (package / "kernels.py").write_text(KERNEL)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))

    def start(factor):
        (package / "helpers.py").write_text(HELPER.format(factor))
        importlib.invalidate_caches()
        try:
            scale = importlib.import_module("little.kernels").scale
            return scale(1), bool(scale.stats.cache_hits)
        finally:
            for name in [name for name in sys.modules if name.split(".")[0] == "little"]:
                del sys.modules[name]

    return start


def full_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_kernel_is_compiled_again_when_a_helper_in_another_file_changes(start):
    assert [start(2), start(2), start(3), start(3)] == [
        (2, False),
        (2, True),
        (3, False),
        (3, True),
    ]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("content", [b"", b"\x80\x05not a pickle"])
def test_a_damaged_cache_is_replaced(start, tmp_path, suffix, content):
    start(2)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(content)
    assert [start(2), start(2)] == [(2, False), (2, True)]


def test_a_full_disk_costs_only_a_compilation(start, monkeypatch):
    monkeypatch.setattr(caching.IndexDataCacheFile, "_open_for_write", full_disk)
    assert [start(2), start(2)] == [(2, False), (2, False)]


def test_an_upgrade_that_saves_its_index_but_not_its_code_never_runs_the_old_code(start):
    start(2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(caching.IndexDataCacheFile, "_save_data", full_disk)
        assert start(3) == (3, False)
    assert start(3) == (3, False)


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
