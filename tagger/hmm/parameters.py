"""λ = (A, B, π) as arrays, for N states and M symbols."""

from typing import NamedTuple

import numpy as np

from tagger.hmm.products import Matrix, in_strips
from tagger.jit import Floats


class Parameters(NamedTuple):
    """The three tables of a model, or three tables of counts with the same shapes."""

    start: Floats  # π(i), shape (N,)
    transitions: Floats  # a(i, j), from state i to state j, shape (N, N)
    emissions: Floats  # b(i, k), state i emits symbol k, shape (N, M)


class PreparedModel(NamedTuple):
    """The parameters as the recursions read them, plain and in logs."""

    start: Floats
    log_start: Floats
    transitions: Floats
    log_transitions: Floats
    emitting: Floats  # emitting[k, i] = b(i, k), so that a symbol picks one row
    log_emitting: Floats
    ahead: Matrix  # A, in strips
    behind: Matrix  # Aᵀ
    weakest_step: float  # no product a(i, j) b(j, k) or π(j) b(j, k) lies between 0 and this


def prepare(parameters: Parameters) -> PreparedModel:
    """Lay out the parameters. The recursions do not need their rows to sum to one."""
    start, transitions, emitting = (
        np.array(table, dtype=np.float64, order="C")
        for table in (parameters.start, parameters.transitions, parameters.emissions.T)
    )
    log_transitions = log(transitions)
    return PreparedModel(
        start=start,
        log_start=log(start),
        transitions=transitions,
        log_transitions=log_transitions,
        emitting=emitting,
        log_emitting=log(emitting),
        ahead=in_strips(transitions, log_transitions),
        behind=in_strips(transitions.T, log_transitions.T),
        weakest_step=min(_least(start), _least(transitions)) * _least(emitting),
    )


def _least(table: Floats) -> float:
    return float(table.min(where=table > 0, initial=1.0))


def log(probabilities: Floats) -> Floats:
    """The natural log, with log 0 = −∞ and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def log_normalize(log_weights: Floats) -> Floats:
    """Shift each row so that its probabilities sum to one. No row may be all −∞."""
    shifted: Floats = log_weights - log_weights.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


def normalize(counts: Floats, fallback: Floats | float) -> Floats:
    """Relative frequencies along each row. A row with no counts takes the fallback's values."""
    totals = counts.sum(axis=-1, keepdims=True)
    frequencies: Floats = np.divide(
        counts, totals, out=np.full(counts.shape, fallback), where=totals > 0
    )
    return frequencies
