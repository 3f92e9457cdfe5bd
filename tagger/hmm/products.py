"""The inner loop of every recursion: a vector times a matrix, in three kinds of arithmetic.

    product      out(j) = Σᵢ v(i) m(i, j)
    log_product  the same, with v and out in logs
    max_product  out(j) = maxᵢ v(i) m(i, j), with v and out in logs

That is all a reader of the algorithms needs; the rest of this file is about speed. The matrix is
cut into strips of 16 columns, so that a strip's 16 results stay in vector registers. Rows of zeros
are left out of a strip, which makes sparse models cheap. Rows are taken in pairs: with AVX-512 a
strip is only two registers, and the processor would otherwise wait for each row's result.
"""

from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, allocating_kernel, helper
from tagger.jit.vectors import LANES, aligned_copy, larger, load, splat, store

# Terms lost to underflow are below 1e-307, so they cannot affect a sum of at least this size.
_TRUSTED_SUM = 1e-280


class Matrix(NamedTuple):
    """A square matrix in strips of 16 columns. A strip is a list of pairs of rows."""

    bounds: Ints  # strip s has the pairs bounds[s]:bounds[s + 1]
    rows: Ints  # pair × 2: which rows of the matrix those are
    values: Floats  # pair × 2 × 16
    log_values: Floats


def in_strips(values: Floats, log_values: Floats) -> Matrix:
    """A square matrix, given plain and in logs, as the products read it."""
    n = len(values)

    def strips(table: Floats, zero: float) -> Floats:
        padded = np.full((n + 1, n + -n % LANES), zero)
        padded[:n, :n] = table
        return padded.reshape(n + 1, -1, LANES).swapaxes(0, 1)

    log_strips = strips(log_values, -np.inf)
    kept = log_strips.max(axis=2) > -np.inf
    kept[:, n] = kept.sum(axis=1) % 2  # A row of zeros completes the last pair.
    strip, rows = np.nonzero(kept)
    return Matrix(
        np.searchsorted(strip[::2], np.arange(len(log_strips) + 1)).astype(np.uint32),
        (rows % n).astype(np.uint32).reshape(-1, 2),
        aligned_copy(strips(values, 0.0)[kept].reshape(-1, 2, LANES)),
        aligned_copy(log_strips[kept].reshape(-1, 2, LANES)),
    )


@allocating_kernel
def padded_vector(n: int) -> Floats:
    """An `out` for n states. Products write whole strips, so it has room to spare after its end."""
    return np.empty(n + LANES)[:n]


@helper
def product(vector: Floats, matrix: Matrix, out: Floats) -> None:
    bounds, rows, values, _ = matrix
    for strip in range(len(bounds) - 1):
        sums = splat(0.0)
        for i in range(bounds[strip], bounds[strip + 1]):
            first = load(values, (i, 0)) * vector[rows[i, 0]]
            second = load(values, (i, 1)) * vector[rows[i, 1]]
            sums = sums + (first + second)
        store(out, (strip * LANES,), sums)


@helper
def max_product(log_vector: Floats, matrix: Matrix, out: Floats) -> None:
    bounds, rows, _, log_values = matrix
    for strip in range(len(bounds) - 1):
        best = splat(-np.inf)
        for i in range(bounds[strip], bounds[strip + 1]):
            first = load(log_values, (i, 0)) + log_vector[rows[i, 0]]
            second = load(log_values, (i, 1)) + log_vector[rows[i, 1]]
            best = larger(larger(first, second), best)
        store(out, (strip * LANES,), best)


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
        strip, lane = divmod(j, LANES)
        out[j] = -np.inf
        for i in range(matrix.bounds[strip], matrix.bounds[strip + 1]):
            for side in range(2):
                term = log_vector[matrix.rows[i, side]] + matrix.log_values[i, side, lane]
                if term > -np.inf:
                    out[j] = np.logaddexp(out[j], term)
