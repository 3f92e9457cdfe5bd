"""λ = (A, B, π) as arrays, for N states and M symbols."""

from typing import NamedTuple

import numpy as np

from tagger.compiled import Floats


class Parameters(NamedTuple):
    """The three tables of a model, or three tables of counts with the same shapes."""

    start: Floats  # π(i), shape (N,)
    transitions: Floats  # a(i, j), from state i to state j, shape (N, N)
    emissions: Floats  # b(i, k), state i emits symbol k, shape (N, M)


class Tables(NamedTuple):
    """The parameters as the recursions read them: a row at a time, plain and in logs."""

    start: Floats
    leaving: Floats  # leaving[i, j] = a(i, j)
    entering: Floats  # entering[j, i] = a(i, j)
    emitting: Floats  # emitting[k, i] = b(i, k)
    log_start: Floats
    log_leaving: Floats
    log_entering: Floats
    log_emitting: Floats


def tabulate(parameters: Parameters) -> Tables:
    """Lay out the parameters. The recursions do not need their rows to sum to one."""
    start, transitions, emissions = parameters
    layouts = (start, transitions, np.transpose(transitions), np.transpose(emissions))
    plain = [np.array(table, dtype=np.float64, order="C") for table in layouts]
    return Tables(*plain, *map(log, plain))


def log(probabilities: Floats) -> Floats:
    """The natural log, with log 0 = −∞ and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
