"""Sixteen floats as one value inside a kernel: the sub-states of one state.

Numba leaves loops of fixed length slow, so these helpers emit LLVM's portable `<16 x float>`,
which LLVM lowers to whatever the processor has. Vectors take `+` and `*`, with each other or
with a number on the right. An index is a tuple that names all but the vector's own axes.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from tagger.jit import Floats, intrinsic

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
type_callable: Callable[..., Decorator] = extending.type_callable
lower_builtin: Callable[..., Decorator] = extending.lower_builtin

LANES = 16
_CACHE_LINE = 64
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FUSABLE = ("contract",)


def aligned_empty(*shape: int) -> Floats:
    """Room for vectors, none of which straddles two cache lines."""
    size = math.prod(shape)
    spare = np.empty(size + LANES, np.float32)
    skip = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[skip : skip + size].reshape(shape)


def aligned_zeros(*shape: int) -> Floats:
    array = aligned_empty(*shape)
    array.fill(0)
    return array


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_vector = _VectorType("float32x16")
extending.register_model(_VectorType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


class _Emitter:
    """The few LLVM instructions that the operations below are made of."""

    def __init__(self, context: Any, builder: Any, kinds: Any, values: Any) -> None:
        self.context, self.builder, self.kinds, self.values = context, builder, kinds, values

    def pointer(self, row: int = 0, position: int = 0) -> Any:
        """The address of a vector: the arguments from `position` on are its array and index."""
        context, builder = self.context, self.builder
        (kind, index_kind, *_), values = self.kinds[position:], self.values[position:]
        array = context.make_array(kind)(context, builder, values[0])
        index = zip(cgutils.unpack_tuple(builder, values[1]), index_kind, strict=True)
        indices = [context.cast(builder, value, of, types.intp) for value, of in index]
        shape = cgutils.unpack_tuple(builder, array.shape)[: len(indices)]
        offset = indices[0]
        for value, size in zip(indices[1:], shape[1:], strict=True):
            offset = builder.add(builder.mul(offset, size), value)
        rows = LANES ** (kind.ndim - len(indices) - 1)
        offset = builder.add(builder.mul(offset, offset.type(rows)), offset.type(row))
        return builder.gep(builder.bitcast(array.data, _VECTOR.as_pointer()), [offset])

    def read(self, row: int = 0) -> Any:
        return self.builder.load(self.pointer(row), align=4, typ=_VECTOR)

    def write(self, vector: Any, row: int = 0) -> None:
        self.builder.store(vector, self.pointer(row), align=4)

    def pick(self, first: Any, second: Any, lanes: Any) -> Any:
        mask = ir.Constant(ir.VectorType(ir.IntType(32), LANES), list(lanes))
        return self.builder.shuffle_vector(first, second, mask)

    def fill(self, number: Any) -> Any:
        vector = self.builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
        return self.pick(vector, vector, [0] * LANES)

    def spread(self, position: int) -> list[Any]:
        """Each number of a stored vector in every lane. Loading does that faster than shuffling."""
        numbers = self.builder.bitcast(self.pointer(0, position), ir.FloatType().as_pointer())
        addresses = (self.builder.gep(numbers, [ir.IntType(32)(lane)]) for lane in range(LANES))
        return [self.fill(self.builder.load(address, typ=ir.FloatType())) for address in addresses]

    def argument(self, position: int) -> Any:
        """That argument as a vector: a number fills every lane."""
        kind, value = self.kinds[position], self.values[position]
        if kind == _vector:
            return value
        return self.fill(self.context.cast(self.builder, value, kind, types.float32))

    def add(self, left: Any, right: Any) -> Any:
        return self.builder.fadd(left, right, flags=_FUSABLE)

    def multiply(self, left: Any, right: Any) -> Any:
        return self.builder.fmul(left, right, flags=_FUSABLE)


def _emits(result: Any, arguments: tuple[Any, ...], body: Callable[[_Emitter], Any]) -> Any:
    if any(
        isinstance(a, types.Array) and (a.dtype, a.layout) != (types.float32, "C")
        for a in arguments
    ):
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return body(_Emitter(context, builder, signature.args, values))

    return result(*arguments), generate


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _emits(_vector, (number,), lambda emit: emit.argument(0))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    return _emits(_vector, (array, index), lambda emit: emit.read())


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    return _emits(types.void, (array, index, vector), lambda emit: emit.write(emit.argument(2)))


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def body(emit: _Emitter) -> Any:
        sums = emit.argument(0)
        for step in (8, 4, 2, 1):
            sums = emit.add(sums, emit.pick(sums, sums, (lane ^ step for lane in range(LANES))))
        return emit.builder.extract_element(sums, ir.IntType(32)(0))

    return _emits(types.float32, (vector,), body)


@intrinsic
def mix_rows(_: Any, blocks: Any, index: Any, vectors: Any, which: Any) -> Any:
    """vectors[which] @ blocks[index]"""

    def body(emit: _Emitter) -> Any:
        sums: list[Any] = []  # Four running sums, so that no addition waits for the last.
        for s, weight in enumerate(emit.spread(2)):
            term = emit.multiply(emit.read(s), weight)
            sums.append(term if s < 4 else emit.add(sums.pop(0), term))
        return emit.add(emit.add(sums[0], sums[1]), emit.add(sums[2], sums[3]))

    return _emits(_vector, (blocks, index, vectors, which), body)


@intrinsic
def mix_columns(_: Any, blocks: Any, index: Any, weights: Any) -> Any:
    """blocks[index] @ weights"""

    def body(emit: _Emitter) -> Any:
        def packed(row: int, bits: tuple[int, ...]) -> Any:
            """Partial sums of the rows that differ from `row` in `bits`, each in its own lanes."""
            if not bits:
                return emit.multiply(emit.read(row), emit.argument(2))
            *rest, bit = bits
            x, y = packed(row, tuple(rest)), packed(row + bit, tuple(rest))
            lanes = [lane + LANES * bool(lane & bit) for lane in range(LANES)]
            return emit.add(emit.pick(x, y, lanes), emit.pick(x, y, (i ^ bit for i in lanes)))

        return packed(0, (8, 2, 1, 4))  # The cheapest shuffles first, as they are the most.

    return _emits(_vector, (blocks, index, weights), body)


@intrinsic
def add_outer(_: Any, blocks: Any, index: Any, vectors: Any, which: Any, right: Any) -> Any:
    """blocks[index] += outer(vectors[which], right)"""

    def body(emit: _Emitter) -> None:
        for s, left in enumerate(emit.spread(2)):
            emit.write(emit.add(emit.read(s), emit.multiply(left, emit.argument(4))), s)

    return _emits(types.void, (blocks, index, vectors, which, right), body)


def _define(symbol: Any, instruction: Callable[[_Emitter, Any, Any], Any]) -> None:
    @type_callable(symbol)
    def result_type(_: Any) -> Any:
        return lambda left, right: _vector if left == _vector else None

    @lower_builtin(symbol, _VectorType, types.Any)
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        emit = _Emitter(context, builder, signature.args, values)
        return instruction(emit, emit.argument(0), emit.argument(1))


_define(operator.add, _Emitter.add)
_define(operator.mul, _Emitter.multiply)
