"""Sixteen floats as one value inside a kernel, such as the sub-states of one state.

Numba leaves loops of fixed length slow, so these operations emit LLVM's portable vectors, which
LLVM lowers to whatever the processor has. Vectors take `+` and `*`, with each other or with a
number on the right. An index is a tuple: `load(alpha, (node, member))` is alpha[node, member, :].
If it names every axis, the vector starts at that number.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

from tagger.jit.instructions import emit_prefetch, intrinsic

LANES = 16
CACHE_LINE = 64  # bytes
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_FUSABLE = ("contract",)  # a * b + c may become one instruction
_numba: Any = extending


def aligned_empty(*shape: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Room for vectors that starts on a line of the processor's cache, so that loads are quick."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    spare = np.empty(size + CACHE_LINE, np.uint8)
    skip = -spare.ctypes.data % CACHE_LINE
    return spare[skip : skip + size].view(dtype).reshape(shape)


def aligned_zeros(*shape: int) -> NDArray[np.float32]:
    array = aligned_empty(*shape)
    array.fill(0)
    return array


def aligned_copy(array: NDArray[Any]) -> NDArray[Any]:
    copy = aligned_empty(*array.shape, dtype=array.dtype)
    copy[...] = array
    return copy


def to_bfloat16(values: NDArray[Any]) -> NDArray[np.uint16]:
    """The upper half of each float32, which is all of one that has up to eight binary digits."""
    return np.asarray(values.astype(np.float32).view(np.uint32) >> 16, np.uint16)


def from_bfloat16(halves: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(np.left_shift(halves, 16, dtype=np.uint32)).view(np.float32)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, of: Any) -> None:
        """In float64 if that array, vector or number is, and otherwise in float32."""
        is_double = getattr(of, "dtype", of) == types.float64
        self.dtype = types.float64 if is_double else types.float32
        super().__init__(f"{self.dtype}x{LANES}")


_numba.register_model(_Vector)(
    lambda manager, kind: extending.models.PrimitiveModel(
        manager, kind, ir.VectorType(manager[kind.dtype].get_value_type(), LANES)
    )
)


class _Emitter:
    """The few LLVM instructions that the operations below are made of."""

    def __init__(self, context: Any, builder: Any, kinds: Any, values: Any) -> None:
        self.context, self.builder, self.kinds, self.values = context, builder, kinds, values
        self.kind = _Vector(kinds[0])
        self.type = context.get_value_type(self.kind)

    def address(self, position: int) -> Any:
        """Of array[index], which are the arguments at `position` and after it."""
        context, builder = self.context, self.builder
        (kind, index_kind, *_), values = self.kinds[position:], self.values[position:]
        array = context.make_array(kind)(context, builder, values[0])
        index = zip(cgutils.unpack_tuple(builder, values[1]), index_kind, strict=True)
        indices = [context.cast(builder, value, of, types.int64) for value, of in index]
        offset = _INT64(0)
        for value, size in zip(indices, cgutils.unpack_tuple(builder, array.shape), strict=False):
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, value, size)
            offset = builder.add(builder.mul(offset, size), value)
        offset = builder.mul(offset, _INT64(LANES ** (kind.ndim - len(indices))))
        start = builder.inttoptr(builder.ptrtoint(array.data, _INT64), ir.PointerType())  # untyped
        return builder.gep(start, [offset], source_etype=context.get_value_type(kind.dtype))

    def addresses(self, position: int, step: Any) -> list[Any]:
        """Of the 16 numbers or vectors, as `step` says, that lie from that address on."""
        first = self.address(position)
        return [self.builder.gep(first, [_INT32(i)], source_etype=step) for i in range(LANES)]

    def read(self, address: Any) -> Any:
        return self.builder.load(address, align=4, typ=self.type)

    def write(self, address: Any, vector: Any) -> None:
        self.builder.store(vector, address, align=4)

    def pick(self, first: Any, second: Any, lanes: Any) -> Any:
        """These lanes of the two vectors, whose lanes are numbered on from one to the other."""
        mask = ir.Constant(ir.VectorType(_INT32, LANES), list(lanes))
        return self.builder.shuffle_vector(first, second, mask)

    def fill(self, number: Any) -> Any:
        vector = self.builder.insert_element(self.type(None), number, _INT32(0))
        return self.pick(vector, vector, [0] * LANES)

    def spread(self, position: int) -> list[Any]:
        """Each number of a stored vector in every lane. Loading does that faster than shuffling."""
        number = self.type.element
        addresses = self.addresses(position, number)
        return [self.fill(self.builder.load(address, typ=number)) for address in addresses]

    def argument(self, position: int) -> Any:
        """That argument as a vector: a number fills every lane."""
        kind, value = self.kinds[position], self.values[position]
        if kind == self.kind:
            return value
        return self.fill(self.context.cast(self.builder, value, kind, self.kind.dtype))

    def add(self, left: Any, right: Any) -> Any:
        return self.builder.fadd(left, right, flags=_FUSABLE)

    def multiply(self, left: Any, right: Any) -> Any:
        return self.builder.fmul(left, right, flags=_FUSABLE)


def _emits(result: Any, arguments: tuple[Any, ...], body: Callable[[_Emitter], Any]) -> Any:
    """What an intrinsic returns: its signature and its code, or None if the types are wrong."""
    dtype = _Vector(arguments[0]).dtype
    if any(isinstance(a, types.Array) and (a.dtype, a.layout) != (dtype, "C") for a in arguments):
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return body(_Emitter(context, builder, signature.args, values))

    return result(*arguments), generate


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _emits(_Vector(number), (number,), lambda emit: emit.argument(0))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The array may also be of int8, or of uint16 that `to_bfloat16` made."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        emit = _Emitter(context, builder, signature.args, values)
        stored = ir.VectorType(context.get_value_type(array.dtype), LANES)
        vector = builder.load(emit.address(0), align=array.dtype.bitwidth // 8, typ=stored)
        if array.dtype == types.uint16:
            wide = ir.VectorType(_INT32, LANES)
            return builder.bitcast(builder.shl(builder.zext(vector, wide), wide(16)), emit.type)
        return builder.sitofp(vector, emit.type) if array.dtype == types.int8 else vector

    is_known = array.dtype in (types.float32, types.float64, types.int8, types.uint16)
    return (_Vector(array)(array, index), generate) if is_known and array.layout == "C" else None


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def body(emit: _Emitter) -> None:
        emit.write(emit.address(0), emit.argument(2))

    return _emits(types.void, (array, index, vector), body)


@intrinsic
def larger(_: Any, first: Any, second: Any) -> Any:
    """The larger number in each lane."""

    def body(emit: _Emitter) -> Any:
        a, b = emit.argument(0), emit.argument(1)
        return emit.builder.select(emit.builder.fcmp_ordered(">", a, b), a, b)

    return _emits(first, (first, second), body)


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def body(emit: _Emitter) -> Any:
        sums = emit.argument(0)
        for step in (8, 4, 2, 1):
            sums = emit.add(sums, emit.pick(sums, sums, (lane ^ step for lane in range(LANES))))
        return emit.builder.extract_element(sums, _INT32(0))

    return _emits(vector.dtype, (vector,), body)


@intrinsic
def prefetch_block(_: Any, blocks: Any, index: Any) -> Any:
    """Start loading all of blocks[index] into the processor's cache."""

    def body(emit: _Emitter) -> None:
        for row in emit.addresses(0, emit.type):
            emit_prefetch(emit.builder, row)

    return _emits(types.void, (blocks, index), body)


@intrinsic
def mix_rows(_: Any, blocks: Any, index: Any, vectors: Any, which: Any) -> Any:
    """vectors[which] @ blocks[index]"""

    def body(emit: _Emitter) -> Any:
        sums: list[Any] = []  # Four running sums, so that no addition waits for the last.
        for row, weight in zip(emit.addresses(0, emit.type), emit.spread(2), strict=True):
            term = emit.multiply(emit.read(row), weight)
            sums.append(term if len(sums) < 4 else emit.add(sums.pop(0), term))
        return emit.add(emit.add(sums[0], sums[1]), emit.add(sums[2], sums[3]))

    return _emits(_Vector(blocks), (blocks, index, vectors, which), body)


@intrinsic
def mix_columns(_: Any, blocks: Any, index: Any, weights: Any) -> Any:
    """blocks[index] @ weights

    Lane s of the result is the sum of the lanes of row s times the weights. All 16 sums are made
    at once: each step merges two vectors into one that holds half as many partial sums of each.
    """

    def body(emit: _Emitter) -> Any:
        rows = emit.addresses(0, emit.type)

        def merged(row: int, bits: tuple[int, ...]) -> Any:
            """Partial sums of the rows whose numbers differ from `row` only in `bits`."""
            if not bits:
                return emit.multiply(emit.read(rows[row]), emit.argument(2))
            *rest, bit = bits
            x, y = merged(row, tuple(rest)), merged(row + bit, tuple(rest))
            lanes = [lane + LANES if lane & bit else lane for lane in range(LANES)]
            return emit.add(emit.pick(x, y, lanes), emit.pick(x, y, (i ^ bit for i in lanes)))

        return merged(0, (8, 2, 1, 4))  # The first merges are the most, so they get cheap shuffles.

    return _emits(_Vector(blocks), (blocks, index, weights), body)


@intrinsic
def add_outer(_: Any, blocks: Any, index: Any, vectors: Any, which: Any, right: Any) -> Any:
    """blocks[index] += outer(vectors[which], right)"""

    def body(emit: _Emitter) -> None:
        for row, left in zip(emit.addresses(0, emit.type), emit.spread(2), strict=True):
            emit.write(row, emit.add(emit.read(row), emit.multiply(left, emit.argument(4))))

    return _emits(types.void, (blocks, index, vectors, which, right), body)


def _define(symbol: Any, instruction: Callable[[_Emitter, Any, Any], Any]) -> None:
    def result_type(_: Any) -> Any:
        return lambda left, right: left if isinstance(left, _Vector) else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        emit = _Emitter(context, builder, signature.args, values)
        return instruction(emit, emit.argument(0), emit.argument(1))

    _numba.type_callable(symbol)(result_type)
    _numba.lower_builtin(symbol, _Vector, types.Any)(generate)


_define(operator.add, _Emitter.add)
_define(operator.mul, _Emitter.multiply)
