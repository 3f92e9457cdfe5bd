"""Compiled kernels on disk, one in each file.

Numba's own cache watches only a kernel's own source file, so it misses a change to what the kernel
calls, and it ignores a folder that it cannot write. Here a file's name is a hash of all that its
code depends on. So there is no index, and processes that race write the same kernel to one name.
"""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.misc.appdirs import user_cache_dir

from tagger.system.atomic import atomic_write

logger = logging.getLogger(__name__)

COMPILING = "compiling for this processor; the next job of this kind will start at once"
COMPILING_IN_VAIN = (
    "compiling for this processor, as every run must, since no folder can keep the result;"
    " run `tagger compile` when you install, or set NUMBA_CACHE_DIR to a folder that you can write"
)

_PACKAGE = Path(__file__).parents[1]


@cache
def source_digest() -> str:
    """A hash of all of the package's source."""
    return _hash([path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))])


def folders() -> list[Path]:
    """Where kernels are looked for. New ones go into the first that can be written."""
    # Several installs may share a folder, and none must delete another's kernels as old.
    install = f"tagger-{_hash([os.fsencode(_PACKAGE)])}"
    named = numba.config.CACHE_DIR
    first = Path(named, install) if named else _PACKAGE / "__pycache__"
    return [first, Path(user_cache_dir("numba"), install)]


def writable_folder() -> Path | None:
    for folder in folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    return None


def release() -> str:
    """How the names of all files start, until this package or Numba is upgraded."""
    return f"{source_digest()}-{numba.__version__}"


def has_to_compile(kernel: Any) -> bool:
    """Whether the cache lacks this kernel, and will be able to keep it."""
    names = f"{release()}-{kernel.__module__}.{kernel.__name__}-*"
    return not any(any(folder.glob(names)) for folder in folders()) and bool(writable_folder())


def save(name: str, write: Callable[[BinaryIO], object]) -> None:
    """Add a file to the cache if that can be done, and delete those of other releases."""
    if folder := writable_folder():
        ours = chain(folder.glob("*.nbc"), folder.glob("*.tables"), _PACKAGE.rglob("*.nb[ci]"))
        with suppress(OSError):
            for path in ours:
                if not path.name.startswith(f"{release()}-"):
                    path.unlink(missing_ok=True)
        with suppress(OSError), atomic_write(folder / name) as file:
            write(file)


class KernelCache(NullCache):  # type: ignore[misc]
    """A damaged file or a full disk costs only a compilation."""

    def __init__(self, function: Callable[..., Any], needs_runtime: bool) -> None:
        self._function, self._needs_runtime = function, needs_runtime

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._needs_runtime:  # Setting that up takes 0.3 s and 35 MB, which tagging can spare.
            context.refresh()
        name = self._file_name(signature, context.codegen())
        for folder in folders():
            with suppress(Exception):  # Unpickling a damaged file can raise anything.
                return CompileResult._rebuild(context, *pickle.loads((folder / name).read_bytes()))
        _say_once(COMPILING if writable_folder() else COMPILING_IN_VAIN)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # A large global array is compiled in by its address, which only this process has.
        if not compiled.library.has_dynamic_globals:
            name = self._file_name(signature, compiled.codegen)
            save(name, lambda file: file.write(dumps(compiled._reduce())))

    def _file_name(self, signature: Any, codegen: Any) -> str:
        name = f"{self._function.__module__}.{self._function.__name__}"
        processor, python = codegen.magic_tuple(), sys.implementation.cache_tag
        key = str((signature, processor, python, bool(numba.config.BOUNDSCHECK))).encode()
        return f"{release()}-{name}-{_hash([key, self._function.__code__.co_code])}.nbc"


@cache
def _say_once(message: str) -> None:
    logger.warning(message)


def _hash(parts: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
