"""The inner loop of every recursion: a vector times a matrix, in three kinds of arithmetic.

    product      out(j) = Σᵢ v(i) m(i, j)
    log_product  the same, with v and out in logs
    max_product  out(j) = maxᵢ v(i) m(i, j), with v and out in logs

That is all a reader of the algorithms needs; the rest of this file is about speed. The matrix is
cut into strips of 16 columns, so that a strip's 16 results stay in vector registers. Rows of zeros
are left out of a strip, which makes sparse models cheap.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tagger.compiled import Floats, Ints, allocating_kernel

WIDTH = 16

# Terms lost to underflow are below 1e-307, so they cannot affect a sum of at least this size.
_TRUSTED_SUM = 1e-280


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
        padded = np.full((n, n + -n % WIDTH), zero)
        padded[:, :n] = table
        return padded.reshape(n, -1, WIDTH).swapaxes(0, 1)

    log_strips = strips(log_values, -np.inf)
    kept = (log_strips > -np.inf).any(axis=2)
    strip, rows = np.nonzero(kept)
    bounds = np.searchsorted(strip, np.arange(len(log_strips) + 1))
    return Matrix(
        bounds, rows.copy(), _aligned(strips(values, 0.0)[kept]), _aligned(log_strips[kept])
    )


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


def _vectorized(field: str, zero: float, step: Callable[[Any, Any, Any, Any], Any]) -> Any:
    """A product for use in kernels, written in LLVM's vector types, which suit any processor.

    It is three times as fast as what Numba makes of the same two loops.
    """
    lanes = ir.VectorType(ir.DoubleType(), WIDTH)
    first_lane = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def array(kind: Any, value: Any) -> Any:
            return context.make_array(kind)(context, builder, value)

        def member(name: str) -> Any:
            place = Matrix._fields.index(name)
            return array(signature.args[1][place], builder.extract_value(arguments[1], place))

        def item(source: Any, index: Any) -> Any:
            return builder.load(builder.gep(source.data, [index]))

        def piece(source: Any, index: Any) -> Any:
            first = builder.gep(source.data, [builder.mul(index, index.type(WIDTH))])
            return builder.bitcast(first, lanes.as_pointer())

        vector, out = (array(signature.args[place], arguments[place]) for place in (0, 2))
        bounds, rows, values = member("bounds"), member("rows"), member(field)
        one = context.get_constant(types.intp, 1)
        total = cgutils.alloca_once(builder, lanes)
        with cgutils.for_range(builder, builder.sub(bounds.nitems, one)) as strip:
            builder.store(ir.Constant(lanes, [zero] * WIDTH), total)
            first, end = item(bounds, strip.index), item(bounds, builder.add(strip.index, one))
            with cgutils.for_range(builder, end, start=first) as row:
                weight = item(vector, item(rows, row.index))
                weights = builder.insert_element(ir.Constant(lanes, None), weight, one.type(0))
                weights = builder.shuffle_vector(weights, weights, first_lane)
                entries = builder.load(piece(values, row.index), align=8)
                builder.store(step(builder, builder.load(total), weights, entries), total)
            builder.store(builder.load(total), piece(out, strip.index), align=8)

    def declare(_context: Any, vector: Any, matrix: Any, out: Any) -> Any:
        contiguous = vector.layout == out.layout == "C" and vector.dtype == types.float64
        return (types.void(vector, matrix, out), generate) if contiguous else None

    return intrinsic(declare)


def _add_product(builder: Any, total: Any, weights: Any, entries: Any) -> Any:
    return builder.fadd(total, builder.fmul(weights, entries))


def _keep_larger_sum(builder: Any, best: Any, weights: Any, entries: Any) -> Any:
    candidate = builder.fadd(weights, entries)
    return builder.select(builder.fcmp_ordered(">", candidate, best), candidate, best)


product = _vectorized("values", 0.0, _add_product)
max_product = _vectorized("log_values", -np.inf, _keep_larger_sum)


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
        for place in range(matrix.bounds[strip], matrix.bounds[strip + 1]):
            term = log_vector[matrix.rows[place]] + matrix.log_values[place, lane]
            if term > -np.inf:
                out[j] = np.logaddexp(out[j], term)
