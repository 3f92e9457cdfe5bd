"""The inner loop of every recursion: a vector times a matrix, in three kinds of arithmetic.

    product      out(j) = Σᵢ v(i) m(i, j)
    log_product  the same, with v and out in logs
    max_product  out(j) = maxᵢ v(i) m(i, j), with v and out in logs

That is all a reader of the algorithms needs; the rest of this file is about speed. The matrix is
cut into strips of 16 columns, so that a strip's 16 results stay in vector registers. Rows of zeros
are left out of a strip, which makes sparse models cheap. Rows are taken in pairs: with AVX-512 a
strip is only two registers, and the processor would otherwise wait for each row's result.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tagger.jit import Floats, Ints, allocating_kernel

WIDTH = 16

# Terms lost to underflow are below 1e-307, so they cannot affect a sum of at least this size.
_TRUSTED_SUM = 1e-280

Operation = Callable[[Any, Any, Any], Any]  # takes LLVM's builder and two vectors


class Matrix(NamedTuple):
    """Strip s is values[bounds[s]:bounds[s + 1]]; `rows` says which row each piece came from."""

    bounds: Ints
    rows: Ints
    values: Floats
    log_values: Floats


def pack(values: Floats, log_values: Floats) -> Matrix:
    """Pack a square matrix, given plain and in logs."""
    n = len(values)

    def strips(table: Floats, zero: float) -> Floats:
        padded = np.full((n + 1, n + -n % WIDTH), zero)
        padded[:n, :n] = table
        return padded.reshape(n + 1, -1, WIDTH).swapaxes(0, 1)

    log_strips = strips(log_values, -np.inf)
    kept = log_strips.max(axis=2) > -np.inf
    kept[:, n] = kept.sum(axis=1) % 2  # A row of zeros completes the last pair.
    strip, rows = np.nonzero(kept)
    bounds = np.searchsorted(strip, np.arange(len(log_strips) + 1))
    return Matrix(bounds, rows % n, _aligned(strips(values, 0.0)[kept]), _aligned(log_strips[kept]))


def _aligned(table: Floats) -> Floats:
    """A copy that starts on a 64-byte cache line, so that no vector load straddles two."""
    room = np.empty(table.size + 8)
    first = -room.ctypes.data % 64 // 8
    room[first : first + table.size] = table.ravel()
    return room[first : first + table.size].reshape(table.shape)


@allocating_kernel
def workspace(n: int) -> Floats:
    """An `out` for n states. Products write whole strips, so it has room to spare after its end."""
    return np.empty(n + WIDTH)[:n]


def _vectorized(field: str, zero: float, plus: Operation, times: Operation) -> Any:
    """A product for use in kernels, written in LLVM's vector types, which suit any processor.

    It is three times as fast as what Numba makes of the same two loops.
    """
    lanes = ir.VectorType(ir.DoubleType(), WIDTH)
    first_lane = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def array(kind: Any, value: Any) -> Any:
            return context.make_array(kind)(context, builder, value)

        def member(name: str) -> Any:
            index = Matrix._fields.index(name)
            return array(signature.args[1][index], builder.extract_value(arguments[1], index))

        def item(source: Any, index: Any) -> Any:
            return builder.load(builder.gep(source.data, [index]))

        def piece(source: Any, index: Any) -> Any:
            first = builder.gep(source.data, [builder.mul(index, index.type(WIDTH))])
            return builder.bitcast(first, lanes.as_pointer())

        vector, out = (array(signature.args[index], arguments[index]) for index in (0, 2))
        bounds, rows, values = member("bounds"), member("rows"), member(field)
        one = context.get_constant(types.intp, 1)

        def term(index: Any) -> Any:
            weight = item(vector, item(rows, index))
            weights = builder.insert_element(ir.Constant(lanes, None), weight, one.type(0))
            weights = builder.shuffle_vector(weights, weights, first_lane)
            return times(builder, weights, builder.load(piece(values, index), align=8))

        total = cgutils.alloca_once(builder, lanes)
        with cgutils.for_range(builder, builder.sub(bounds.nitems, one)) as strip:
            builder.store(ir.Constant(lanes, [zero] * WIDTH), total)
            first, end = item(bounds, strip.index), item(bounds, builder.add(strip.index, one))
            with cgutils.for_range_slice(builder, first, end, one.type(2)) as (index, _):
                pair = plus(builder, term(index), term(builder.add(index, one)))
                builder.store(plus(builder, pair, builder.load(total)), total)
            builder.store(builder.load(total), piece(out, strip.index), align=8)

    def declare(_context: Any, vector: Any, matrix: Any, out: Any) -> Any:
        contiguous = vector.layout == out.layout == "C" and vector.dtype == types.float64
        return (types.void(vector, matrix, out), generate) if contiguous else None

    return intrinsic(declare)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


product = _vectorized("values", 0.0, plus=ir.IRBuilder.fadd, times=ir.IRBuilder.fmul)
max_product = _vectorized("log_values", -np.inf, plus=_larger, times=ir.IRBuilder.fadd)


@allocating_kernel
def log_product(log_vector: Floats, matrix: Matrix, out: Floats) -> None:
    """Leave logs just for the product, and redo in logs each sum that comes out too small."""
    peak = log_vector.max()
    if peak == -np.inf:
        out[:] = -np.inf
        return
    product(np.exp(log_vector - peak), matrix, out)
    for j in range(len(out)):
        if out[j] >= _TRUSTED_SUM:
            out[j] = peak + np.log(out[j])
            continue
        strip, lane = divmod(j, WIDTH)
        out[j] = -np.inf
        for index in range(matrix.bounds[strip], matrix.bounds[strip + 1]):
            term = log_vector[matrix.rows[index]] + matrix.log_values[index, lane]
            if term > -np.inf:
                out[j] = np.logaddexp(out[j], term)
