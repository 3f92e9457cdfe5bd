"""An HMM of order k, seen as a first-order one whose states are tuples of the last k states.

Its transition table has a row for each such history and a column for each next state. Histories
are shorter than k at the start of a sequence. They are listed by length, then in the order of the
states: (A,) (B,) (A, A) (A, B) (B, A) (B, B). At order 1 nothing here changes anything.
"""

import itertools
from functools import cached_property
from typing import Any

import numpy as np

from tagger.hmm.alphabet import Alphabet, Sequences
from tagger.hmm.checks import whole_number
from tagger.hmm.parameters import Parameters
from tagger.jit import Floats, Ints
from tagger.system.errors import TaggerError

MAX_HISTORIES = 5000
MAX_EMISSIONS = 250_000_000


class Histories:
    def __init__(self, states: Alphabet, symbols: Alphabet, order: int) -> None:
        self.states, self.symbols = states, symbols
        self.order = whole_number(order, "order", least=1)
        n, size = len(states), 0
        for length in range(1, self.order + 1):
            size += n**length
            if size > MAX_HISTORIES or size * len(symbols) > MAX_EMISSIONS:
                raise TaggerError(
                    f"{n:,} states at order {order} with {len(symbols):,} symbols are past the"
                    f" limit of {MAX_HISTORIES:,} state tuples or {MAX_EMISSIONS:,} emissions;"
                    " lower the order, or check that states and symbols are not swapped"
                )
        self.shapes = (n,), (size, n), (n, len(symbols))
        self.last_state = np.arange(size) % n

    def __len__(self) -> int:
        return len(self.last_state)

    @cached_property
    def names(self) -> tuple[Any, ...]:
        if self.order == 1:
            return self.states.names
        lengths = range(1, self.order + 1)
        return tuple(h for k in lengths for h in itertools.product(self.states.names, repeat=k))

    @cached_property
    def _moves(self) -> tuple[Ints, Ints]:
        """Indexes, into the expanded transitions, of each history followed by each state."""
        index = {history: h for h, history in enumerate(self.names)}
        successors = [
            [index[(*history, state)[-self.order :]] for state in self.states.names]
            for history in self.names
        ]
        return np.arange(len(self))[:, None], np.array(successors)

    def expand(self, parameters: Parameters) -> Parameters:
        """The first-order model over histories that gives every path the same probability."""
        if self.order == 1:
            return parameters
        transitions = np.zeros((len(self), len(self)))
        transitions[self._moves] = parameters.transitions
        start = np.pad(parameters.start, (0, len(self) - len(self.states)))
        return Parameters(start, transitions, parameters.emissions[self.last_state])

    def fold(self, counts: Parameters) -> Parameters:
        """Counts of the expanded model, as counts of the parameters that it was made from."""
        if self.order == 1:
            return counts
        start, transitions, emissions = counts
        return Parameters(
            self.by_state(start), transitions[self._moves], self.by_state(emissions.T).T
        )

    def by_state(self, table: Floats) -> Floats:
        """Sum the last axis over the histories that end in the same state."""
        if self.order == 1:
            return table
        n = len(self.states)
        summed: Floats = table.reshape(*table.shape[:-1], len(self) // n, n).sum(axis=-2)
        return summed

    def decode(self, path: Ints) -> list[Any]:
        """A path of histories, in the user's own states."""
        return self.states.decode(path if self.order == 1 else self.last_state[path])

    def along(self, paths: Sequences) -> Ints:
        """The history at each step of paths of states."""
        position = np.arange(len(paths.codes)) - np.repeat(paths.bounds[:-1], np.diff(paths.bounds))
        # In the order above, history h spells h + 1 in base N with the digits 1 to N.
        histories = np.full(len(paths.codes), -1)
        for lag in range(self.order):
            steps = np.flatnonzero(position >= lag)
            histories[steps] += (paths.codes[steps - lag] + 1) * len(self.states) ** lag
        return histories
