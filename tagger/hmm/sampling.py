"""Running the model forwards to generate a sequence."""

import numpy as np

from tagger.hmm.parameters import Parameters
from tagger.jit import Floats, Ints, allocating_kernel, helper


def sample(parameters: Parameters, length: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """The symbols' numbers, and the path that emitted them."""
    start, transitions, emissions = (np.cumsum(table, axis=-1) for table in parameters)
    return _walk(start, transitions, emissions, random.random((length, 2)))


@allocating_kernel
def _walk(start: Floats, transitions: Floats, emissions: Floats, dice: Floats) -> tuple[Ints, Ints]:
    observed, path = np.empty(len(dice), np.intp), np.empty(len(dice), np.intp)
    # q₀ ~ π,  q_t ~ a(q_{t−1}, ·),  o_t ~ b(q_t, ·)
    for t in range(len(dice)):
        path[t] = _draw(transitions[path[t - 1]] if t > 0 else start, dice[t, 0])
        observed[t] = _draw(emissions[path[t]], dice[t, 1])
    return observed, path


@helper
def _draw(cumulative: Floats, uniform: float) -> int:
    """Never an outcome of probability zero, nor past the end of a row that sums to 0.9999999."""
    return int(np.searchsorted(cumulative, uniform * cumulative[-1], side="right"))
