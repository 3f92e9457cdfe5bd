"""Finding the matches of a regular expression over words, in time linear in their number.

The expression becomes Glushkov's automaton, which has a start state and one state for each
condition that is written in it. A step into a state takes one word that meets its condition.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Ints, kernel
from tagger.patterns.conditions import Condition, WordTable

_START = 0
_NO_MATCH = -1


class Concatenation(NamedTuple):
    parts: tuple["Expression", ...]


class Choice(NamedTuple):
    options: tuple["Expression", ...]


class Repeat(NamedTuple):
    part: "Expression"
    least: int
    most: int | None

    @property
    def copies(self) -> int:
        """How often the automaton holds the part. With no `most`, the last copy is a loop."""
        return self.most or max(self.least, 1)


Expression = Concatenation | Choice | Repeat | Condition


def count_states(expression: Expression) -> int:
    match expression:
        case Concatenation(parts) | Choice(parts):
            return sum(map(count_states, parts))
        case Repeat():
            return expression.copies * count_states(expression.part)
    return 1


class _Fragment(NamedTuple):
    """The states that some part of the expression can begin and end with."""

    first: list[int]
    last: list[int]
    can_be_empty: bool


class Automaton:
    def __init__(self, expression: Expression) -> None:
        self._conditions: list[Condition] = []  # That of state s is at s - 1.
        self._steps: set[tuple[int, int]] = set()  # (target, source)
        whole = self._join(_Fragment([], [_START], False), self._add(expression))
        states = np.arange(len(self._conditions) + 1)
        self._is_final = np.isin(states, whole.last) & (states != _START)  # No match is empty.
        # The steps into state t come from sources[offsets[t]:offsets[t + 1]].
        targets, self._sources = np.array(sorted(self._steps), np.int64).T.copy()
        self._offsets = targets.searchsorted(np.arange(len(states) + 1))

    def conditions_met(self, words: WordTable) -> Bools:
        """Words × conditions."""
        return np.column_stack([words.meeting(each) for each in self._conditions])

    def matches(self, meets: Bools, lengths: Ints) -> Ints:
        """A row for each match in sentences of these lengths: its first word, one past its last."""
        reach = np.empty((2, len(self._is_final)), np.int64)
        ends, found = np.empty(len(meets), np.int64), np.empty((len(meets), 2), np.int64)
        _longest_ends(self._offsets, self._sources, self._is_final, meets, lengths, reach, ends)
        return found[: _from_the_left(ends, found)]

    def _add(self, expression: Expression) -> _Fragment:
        match expression:
            case Concatenation(parts):
                return reduce(self._join, map(self._add, parts))
            case Choice(options):
                added = [self._add(option) for option in options]
                return _Fragment(
                    [state for each in added for state in each.first],
                    [state for each in added for state in each.last],
                    any(each.can_be_empty for each in added),
                )
            case Repeat():
                return self._add_repeat(expression)
        self._conditions.append(expression)
        state = len(self._conditions)
        return _Fragment([state], [state], False)

    def _add_repeat(self, repeat: Repeat) -> _Fragment:
        """A{1,3} is built from the right as A (A (A)?)?, and A{2,} as A A with a loop."""
        whole = _Fragment([], [], True)
        for copy in reversed(range(repeat.copies)):
            part = self._add(repeat.part)
            if repeat.most is None and copy == repeat.copies - 1:
                self._join(part, part)
            whole = self._join(part, whole)
            if copy >= repeat.least:
                whole = whole._replace(can_be_empty=True)
        return whole

    def _join(self, left: _Fragment, right: _Fragment) -> _Fragment:
        self._steps.update((target, source) for source in left.last for target in right.first)
        return _Fragment(
            left.first + right.first if left.can_be_empty else left.first,
            left.last + right.last if right.can_be_empty else right.last,
            left.can_be_empty and right.can_be_empty,
        )


@kernel
def _longest_ends(
    offsets: Ints,
    sources: Ints,
    is_final: Bools,
    meets: Bools,
    lengths: Ints,
    reach: Ints,
    ends: Ints,
) -> None:
    """Fill `ends` with where the longest match from each word ends. `reach` is scratch space.

    Trying the automaton from each word in turn would take quadratic time. Instead one backward
    pass finds r_i(s), the furthest that a match can end if it is in state s before word i:

        r_i(s) = max(i if s is final, r_i+1(t) for each step s → t whose condition word i meets)

    So the longest match from word i ends at r_i(start).
    """
    stop = 0
    for length in lengths:
        first, stop = stop, stop + length
        for i in range(stop, first - 1, -1):
            here, later = reach[i % 2], reach[(i + 1) % 2]  # r_i and r_i+1
            for state in range(len(is_final)):
                here[state] = i if is_final[state] else _NO_MATCH
            if i == stop:
                continue
            for target in range(1, len(is_final)):
                if meets[i, target - 1] and later[target] != _NO_MATCH:
                    for step in range(offsets[target], offsets[target + 1]):
                        here[sources[step]] = max(here[sources[step]], later[target])
            ends[i] = here[_START]


@kernel
def _from_the_left(ends: Ints, found: Ints) -> int:
    """Fill `found` with each match that begins after the one before it ends. Returns how many."""
    count = i = 0
    while i < len(ends):
        if ends[i] == _NO_MATCH:
            i += 1
        else:
            found[count, 0], found[count, 1] = i, ends[i]
            count += 1
            i = ends[i]
    return count
