"""Decoding spends more time waiting for memory than computing. These shorten the wait."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tagger.jit.instructions import prefetch

__all__ = ["hot_copy", "hot_empty", "prefetch"]

_HUGE_PAGE = 2**21


def hot_empty(shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Room for a table that is read at random. A large one starts on a huge page.

    NumPy asks Linux for those from 4 MB up, and the processor finds them much faster.
    """
    size = math.prod(np.atleast_1d(shape).tolist()) * np.dtype(dtype).itemsize
    step = _HUGE_PAGE if size > _HUGE_PAGE // 4 else 64
    spare = np.empty(size + 2 * step, np.uint8)
    skip = -spare.ctypes.data % step
    return spare[skip : skip + size].view(dtype).reshape(shape)


def hot_copy(array: NDArray[Any]) -> NDArray[Any]:
    copy = hot_empty(array.shape, array.dtype)
    copy[...] = array
    return copy
