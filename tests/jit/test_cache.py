"""The kernel cache, on a little package that holds a copy of `tagger.jit`."""

import errno
import importlib
import os
import sys
from pathlib import Path

import pytest
from numba import config

from tagger import jit

KERNEL = """
from little.jit import kernel
from little.helpers import factor

@kernel
def scale(x):
    return max(factor() * x, 0)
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
    (package / "jit").mkdir(parents=True)
    for path in Path(jit.__file__).parent.glob("*.py"):
        source = path.read_text("utf-8").replace("tagger.jit", "little.jit")
        (package / "jit" / path.name).write_text(source, "utf-8")
    (package / "kernels.py").write_text(KERNEL)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("numba.misc.appdirs.user_cache_dir", lambda _: str(tmp_path / "home"))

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


def refuse(monkeypatch, number):
    """Let no file be created. Permissions would not hold back root."""
    plain_open = os.open

    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "replace", fail)
    if number == errno.EROFS:
        monkeypatch.setattr(os, "access", lambda *_: False)
        monkeypatch.setattr(
            os, "open", lambda path, flags, *a: (fail if flags & 3 else plain_open)(path, flags, *a)
        )


def test_a_kernel_is_compiled_again_when_a_helper_in_another_file_changes(start):
    assert [start(2), start(2)] == [(2, False), (2, True)]
    assert [start(3), start(3)] == [(3, False), (3, True)]


@pytest.mark.parametrize("is_named", [True, False])
def test_an_upgrade_deletes_the_old_kernels(start, tmp_path, monkeypatch, is_named):
    if not is_named:
        monkeypatch.setattr(config, "CACHE_DIR", "")
    start(2)
    (old,) = tmp_path.rglob("*.nbc")
    start(3)
    (new,) = tmp_path.rglob("*.nbc")
    assert new != old


def test_a_file_has_the_same_name_whatever_was_compiled_before_it(start, tmp_path):
    start(2)
    (alone,) = tmp_path.rglob("*.nbc")
    for path in list(tmp_path.rglob("*.nb?")):
        path.unlink()
    importlib.import_module("little.kernels").scale(0.5)
    (for_floats,) = tmp_path.rglob("*.nbc")
    start(2)
    assert set(tmp_path.rglob("*.nbc")) == {alone, for_floats} != {alone}


@pytest.mark.parametrize("content", [b"", b"\x80\x05not a pickle"])
def test_a_damaged_cache_is_replaced(start, tmp_path, content):
    start(2)
    (file,) = tmp_path.rglob("*.nbc")
    file.write_bytes(content)
    assert [start(2), start(2)] == [(2, False), (2, True)]


def test_a_full_disk_costs_only_a_compilation(start, monkeypatch):
    start(2)
    refuse(monkeypatch, errno.ENOSPC)
    assert [start(3), start(3)] == [(3, False), (3, False)]


def test_a_cache_that_cannot_be_written_is_read(start, monkeypatch):
    start(2)
    refuse(monkeypatch, errno.EROFS)
    assert start(2) == (2, True)


def test_a_process_says_when_it_compiles_and_whether_it_will_again(start, monkeypatch, caplog):
    start(2)
    start(2)
    assert caplog.messages == [jit.COMPILING]
    refuse(monkeypatch, errno.EROFS)
    start(3)
    assert "as every run must" in caplog.messages[1]


def test_kernels_are_compiled_even_if_the_user_disables_numba(start, monkeypatch):
    monkeypatch.setattr(config, "DISABLE_JIT", 1)
    assert [start(2), start(2)] == [(2, False), (2, True)]
    assert config.DISABLE_JIT


def test_a_kernel_that_checks_bounds_is_kept_apart(start, monkeypatch):
    start(2)
    monkeypatch.setattr(config, "BOUNDSCHECK", not config.BOUNDSCHECK)
    assert start(2) == (2, False)
