"""A few operations for kernels that are written as LLVM instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

_GOLDEN_RATIO = 0x9E3779B97F4A7C15  # 2⁶⁴ / φ


@intrinsic
def mix(_: Any, state: Any, value: Any) -> Any:
    """Extend a 64-bit hash by one number: x = (state ^ value) · 2⁶⁴/φ, then x ^ (x >> 29).

    Model files store such hashes, so this never changes. As a Python function it would be compiled
    anew for each pair of integer types.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        x = builder.mul(builder.xor(*values), values[0].type(_GOLDEN_RATIO))
        return builder.xor(x, builder.lshr(x, x.type(29)))

    return types.int64(types.int64, types.int64), generate


def emit_prefetch(builder: Any, address: Any) -> None:
    number = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [ir.PointerType(), number, number, number])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, number(0), number(3), number(1)])  # read, keep, data


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask the processor to start loading array[index] into its cache. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        fields = context.make_array(array)(context, builder, values[0])
        offset = builder.mul(values[1], builder.extract_value(fields.strides, 0))
        emit_prefetch(builder, builder.gep(fields.data, [offset], source_etype=ir.IntType(8)))

    return types.void(array, types.int64), generate


@intrinsic
def copy_bytes(_: Any, source: Any, start: Any, target: Any, at: Any, size: Any) -> Any:
    """target[at : at + size] = source[start : start + size], for which Numba would allocate."""
    if any((array.dtype, array.layout) != (types.uint8, "C") for array in (source, target)):
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def address(kind: Any, array: Any, offset: Any) -> Any:
            fields = context.make_array(kind)(context, builder, array)
            if context.enable_boundscheck:
                limit = builder.add(fields.nitems, offset.type(1))
                cgutils.do_boundscheck(context, builder, builder.add(offset, values[4]), limit)
            return builder.gep(fields.data, [offset])

        read, written = address(source, *values[:2]), address(target, *values[2:4])
        cgutils.raw_memcpy(builder, written, read, values[4], 1)

    return types.void(source, types.int64, target, types.int64, types.int64), generate
