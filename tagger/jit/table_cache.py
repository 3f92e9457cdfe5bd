"""Large tables on disk, beside the compiled kernels, so that a later start need not make them.

They are mapped into memory. Only the pages that a job uses are read, and processes share them.
A file is a pickle followed by the contents of its arrays, which lie outside it (PEP 574).
"""

import mmap
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from tagger.jit.cache import folders, release, save, writable_folder
from tagger.jit.vectors import CACHE_LINE

Value = TypeVar("Value")


def cached_tables(name: str, make: Callable[[], Value]) -> Value:
    """What `make` gave under this name in this release. A file that is cut short is made again."""
    value: Value | None = _find(name)
    if value is None:
        value = make()
        save(_file_name(name), partial(_write, value))
    return value


def optional_tables(name: str, make: Callable[[], Value]) -> Value | None:
    """For tables that only pay if they are kept. None if they are missing and cannot be."""
    return cached_tables(name, make) if writable_folder() else _find(name)


def _file_name(name: str) -> str:
    return f"{release()}-{name}.tables"


def _find(name: str) -> Any:
    for folder in folders():
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            return _read(folder / _file_name(name))
    return None


def _write(value: object, file: BinaryIO) -> None:
    arrays: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
    pickle.dump((pickled, [array.raw().nbytes for array in arrays]), file)
    for array in arrays:
        file.write(bytes(-file.tell() % CACHE_LINE))
        file.write(array.raw())


def _read(path: Path) -> Any:
    with path.open("rb") as file:
        (pickled, sizes), end = pickle.load(file), file.tell()
        mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    arrays = []
    for size in sizes:
        start = end + -end % CACHE_LINE
        arrays.append(mapped[start : (end := start + size)])
    return pickle.loads(pickled, buffers=arrays)
