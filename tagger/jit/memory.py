"""Decoding spends more time waiting for memory than computing. These shorten the wait."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

from tagger.jit import intrinsic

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


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading array[index], or the two ends of that row. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        fields = context.make_array(array)(context, builder, values[0])
        stride = builder.extract_value(fields.strides, 0)
        start = builder.bitcast(fields.data, cgutils.voidptr_t)
        first = builder.gep(start, [builder.mul(values[1], stride)])
        last = builder.gep(first, [builder.sub(stride, stride.type(1))])
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for address in (first, last)[: array.ndim]:
            builder.call(function, [address, number(0), number(3), number(1)])  # read, keep, data

    return types.void(array, types.int64), generate
