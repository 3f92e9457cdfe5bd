"""Filtering and prediction, one step at a time."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from tagger.hmm.alphabet import show
from tagger.hmm.checks import ImpossibleSequenceError, whole_number
from tagger.hmm.histories import Histories
from tagger.hmm.parameters import PreparedModel, log_normalize
from tagger.hmm.products import Matrix, in_strips, log_product, padded_vector
from tagger.jit import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Belief:
    """A distribution over the current state, made by `HMM.belief`. Each step returns a new one.

    It is held in logs, so a state that has become very unlikely can still come back.
    """

    _model: PreparedModel
    _histories: Histories
    _log_belief: Floats

    @property
    def probabilities(self) -> Floats:
        """P(state), in the order of the model's states."""
        return self._histories.by_state(np.exp(self._log_belief))

    @property
    def symbol_probabilities(self) -> Floats:
        """P(symbol) that the current state emits, in the order of the model's symbols."""
        return self._model.emitting @ np.exp(self._log_belief)

    def advance(self, steps: int = 1) -> "Belief":
        """Time passes: belief′(j) = Σᵢ belief(i) a(i, j), `steps` times over."""
        steps = whole_number(steps, "steps")
        log_belief, log_power, power = (
            self._log_belief,
            self._model.log_transitions,
            self._model.ahead,
        )
        while steps:
            if steps % 2 == 0 and steps > len(log_belief):  # Far ahead, A²ᵏ = (A²)ᵏ is quicker.
                log_power = np.array([_step(row, power) for row in log_power])
                power = in_strips(np.exp(log_power), log_power)
                steps //= 2
            else:
                log_belief = _step(log_belief, power)
                steps -= 1
        return replace(self, _log_belief=log_belief)

    def observe(self, symbol: Hashable) -> "Belief":
        """Evidence arrives: belief′(j) ∝ belief(j) b(j, symbol)."""
        (code,) = self._histories.symbols.encode([symbol]).codes
        log_joint = self._log_belief + self._model.log_emitting[code]
        if log_joint.max() == -np.inf:
            raise ImpossibleSequenceError(
                f"{show(symbol)} is impossible now: no state that the belief allows can emit it;"
                " check the model's zeros, or smooth it"
            )
        return replace(self, _log_belief=log_normalize(log_joint))

    def __repr__(self) -> str:
        shares = zip(self._histories.states.names, self.probabilities, strict=True)
        return f"Belief({', '.join(f'{state!r}: {share:.4g}' for state, share in shares)})"


def _step(log_belief: Floats, transitions: Matrix) -> Floats:
    arriving = padded_vector(len(log_belief))
    log_product(log_belief, transitions, arriving)
    return log_normalize(arriving)
