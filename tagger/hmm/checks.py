"""Checks on what users pass in. Kernels trust their arrays, so nothing reaches them unchecked."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from tagger.hmm.alphabet import show
from tagger.jit import Floats
from tagger.system.errors import TaggerError

# Loose enough for float32 and for figures printed to seven places.
_SUM_TOLERANCE = 1e-6


class ImpossibleSequenceError(TaggerError):
    """A sequence with probability zero, where the answer would be conditioned on it."""


def frozen_floats(table: Any, name: str, dimensions: int | None = None) -> Floats:
    """A float64 copy that nobody can change."""
    if isinstance(table, Mapping):
        raise TaggerError(
            f"{name} is {show(table)}; in place of dicts, list the real numbers in the order of"
            " the states and symbols"
        )
    try:
        if np.iscomplexobj(table):
            raise TypeError
        array = np.asarray(table, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise TaggerError(
            f"{name} is {show(table)}; it must hold only real numbers, in rows of equal length"
        ) from None
    if dimensions is not None and array.ndim != dimensions:
        form = "a list of numbers" if dimensions == 1 else "a list of rows of numbers"
        raise TaggerError(f"{name} has shape {array.shape}; it must be {form}")
    return np.frombuffer(array.tobytes()).reshape(array.shape)


def require_distributions(
    table: Floats, name: str, shape: tuple[int, ...], rows: Sequence[object] = ()
) -> None:
    """Each row must be a probability distribution. `rows` has their names."""
    if table.shape != shape:
        cure = "check its size and the model's order"
        if rows and table.shape[1] == shape[0] and _is_transposed(table):
            cure = "transpose it to have a row for each state"
        raise TaggerError(
            f"{name} has shape {table.shape}, but the states and symbols call for {shape}; {cure}"
        )
    matrix = np.atleast_2d(table)
    with np.errstate(all="ignore"):
        sums = matrix.sum(axis=1)
    invalid = ~(abs(sums - 1) <= _SUM_TOLERANCE) | (matrix < 0).any(axis=1)
    for i in np.flatnonzero(invalid).tolist():
        place = f"{name} row {i} ({show(rows[i])})" if rows else name
        strays = matrix[i][~np.isfinite(matrix[i]) | (matrix[i] < 0)]
        if len(strays):
            raise TaggerError(
                f"{place} holds {strays[0]:g} and sums to {sums[i]:.9g};"
                " probabilities lie between 0 and 1"
            )
        cure = "correct it or divide by its sum"
        if rows and _is_transposed(table):
            cure = "the columns do, so transpose it to have a row for each state"
        raise TaggerError(f"{place} sums to {sums[i]:.9g}, not 1; {cure}")


def _is_transposed(table: Floats) -> bool:
    """Some books give each state a column, and dividing those rows would make another model."""
    with np.errstate(all="ignore"):
        return bool((abs(table.sum(axis=0) - 1) <= _SUM_TOLERANCE).all())


def whole_number(value: object, name: str, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise TaggerError(f"{name} is {show(value)}; it must be a whole number, {least} or more")
    return int(value)


def amount(value: object, name: str) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise TaggerError(f"{name} is {show(value)}; it must be a finite number, 0 or more")
    return float(value)


def generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    return np.random.default_rng(whole_number(seed, "seed"))
