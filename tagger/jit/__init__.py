"""How kernels are compiled, and the types of the arrays that they take."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numpy.typing import NDArray

from tagger.jit.pipelines import KernelCompiler, StageCompiler

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

# A kernel's own `int` leaves a narrow integer narrow.
int64 = cast(Callable[[Any], int], np.int64)

# For the few operations that are written as LLVM instructions.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


@cache
def source_digest() -> str:
    digest = sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class _CacheFiles(IndexDataCacheFile):  # type: ignore[misc]
    def _data_name(self, number: int) -> str:
        """Numba writes the index first, so a name that it reused could lead to an older kernel."""
        return f"{self._source_stamp[:12]}-{super()._data_name(number)}"


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own cache watches only the kernel's file, so it misses a change to what that calls.

    This one is stamped with all of the package's source, and its faults cost only a compilation.
    """

    def __init__(self, function: Callable[..., Any], needs_runtime: bool) -> None:
        super().__init__(function)
        # Numba's own way first sets up its runtime and compiler, which take 0.3 s and 35 MB.
        self._load = super().load_overload if needs_runtime else self._load_overload
        name = self._impl.filename_base
        self._cache_file = _CacheFiles(self.cache_path, name, source_digest())

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return self._load(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(signature, compiled)


# Without Numba's runtime a kernel cannot allocate, but it counts no references to its arrays,
# which makes it quicker both to compile and to call.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}


def kernel(function: Function) -> Function:
    """Compile for this processor on first call, and keep the result on disk.

    Kernels release the GIL, do not check bounds, and divide by zero as NumPy does. They make no
    arrays: the caller gives them room for their results. An index is never negative: -1 does not
    mean the last.
    """
    return _cached(function, _OPTIONS | {"pipeline_class": KernelCompiler})


def locked_kernel(function: Function) -> Function:
    """A kernel that keeps the GIL, because it calls CPython."""
    return _cached(function, _OPTIONS | {"pipeline_class": KernelCompiler, "nogil": False})


def allocating_kernel(function: Function) -> Function:
    """A kernel that makes arrays of its own, where clarity counts for more than a call's cost."""
    return _cached(function, {"error_model": "numpy"})


def _cached(function: Function, options: dict[str, Any]) -> Function:
    dispatcher = numba.njit(**{"nogil": True} | options)(function)
    with suppress(RuntimeError):  # No folder is writable, so each run compiles afresh.
        dispatcher._cache = _Cache(function, options.get("_nrt", True))
    return cast(Function, dispatcher)


def stage(function: Function) -> Function:
    """A part of a kernel that only compiled code calls.

    It takes every integer as an int64, or Numba would compile it anew for each constant.
    """
    options = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": StageCompiler}
    dispatcher = numba.njit(**options)(function)
    template_for = dispatcher.get_call_template

    def widened(kinds: Any, keywords: Any) -> Any:
        wide = [numba.int64 if isinstance(kind, numba.types.Integer) else kind for kind in kinds]
        return template_for(wide, keywords)

    dispatcher.get_call_template = widened
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """A small part of a kernel, inlined where it is called. Python can call it too."""
    return cast(
        Function,
        extending.register_jitable(forceinline=True, pipeline_class=StageCompiler, **_OPTIONS)(
            function
        ),
    )


def unchecked(function: Callable[..., Result], *arguments: Any) -> Callable[..., Result]:
    """A kernel's own entry, for arguments of exactly these types. Any others would crash it.

    An ordinary call works out the type of every array in every tuple, which takes longer than
    tagging a sentence.
    """
    dispatcher: Any = function
    return cast(Callable[..., Result], dispatcher.compile(tuple(map(numba.typeof, arguments))))
