"""How kernels are compiled, and the types of the arrays that they take."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile for this processor on first call, and keep the result on disk.

    Kernels release the GIL, do not check bounds, and divide by zero as NumPy does.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder is writable, so each run compiles afresh.
        return cast(Function, numba.njit(**options)(function))


def helper(function: Function) -> Function:
    """A part of a kernel. It is inlined, as a call would count references to each of its arrays."""
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))


def reuse_freed_memory() -> None:
    """glibc keeps freed memory up to twice the largest block yet freed, and this is one.

    Otherwise each batch gets its arrays afresh from the system, which adds a fifth to its time.
    """
    np.empty(30 * 10**6, np.uint8)
