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


class Chain(NamedTuple):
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


Expression = Chain | Choice | Repeat | Condition


def count_states(expression: Expression) -> int:
    match expression:
        case Chain(parts) | Choice(parts):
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
        self._conditions: list[Condition] = []  # State s has number s - 1.
        self._steps: set[tuple[int, int]] = set()
        whole = self._join(_Fragment([], [_START], False), self._add(expression))
        self._is_final = np.isin(np.arange(len(self._conditions) + 1), whole.last)
        self._is_final[_START] = False  # A match has at least one word.

    def matches(self, words: WordTable, lengths: Ints) -> Ints:
        """A row for each match in sentences of these lengths: its first word, one past its last."""
        meets = np.column_stack([words.meeting(each) for each in self._conditions])
        steps = np.array(sorted(self._steps), np.int64)
        reach = np.empty((2, len(self._is_final)), np.int64)
        ends, found = np.empty(len(meets), np.int64), np.empty((len(meets), 2), np.int64)
        return found[: _find_matches(steps, self._is_final, meets, lengths, reach, ends, found)]

    def _add(self, expression: Expression) -> _Fragment:
        match expression:
            case Chain(parts):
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
        self._steps.update((source, target) for source in left.last for target in right.first)
        return _Fragment(
            left.first + right.first if left.can_be_empty else left.first,
            left.last + right.last if right.can_be_empty else right.last,
            left.can_be_empty and right.can_be_empty,
        )


@kernel
def _find_matches(
    steps: Ints, is_final: Bools, meets: Bools, lengths: Ints, reach: Ints, ends: Ints, found: Ints
) -> int:
    """Fills `found` and returns how many there are. `reach` and `ends` are scratch space.

    Trying the automaton from each word in turn would take quadratic time. Instead one backward
    pass finds r_i(s), the furthest that a match can end if it is in state s before word i:

        r_i(s) = max(i if s is final, r_i+1(t) for each step s → t whose condition word i meets)

    So the longest match from word i ends at r_i(start).
    """
    count = stop = 0
    for length in lengths:
        first, stop = stop, stop + length
        for i in range(stop, first - 1, -1):
            here, later = i % 2, (i + 1) % 2  # the rows of `reach` that hold r_i and r_i+1
            for state in range(len(is_final)):
                reach[here, state] = i if is_final[state] else _NO_MATCH
            if i < stop:
                for step in range(len(steps)):
                    source, target = steps[step, 0], steps[step, 1]
                    if meets[i, target - 1]:
                        reach[here, source] = max(reach[here, source], reach[later, target])
                ends[i] = reach[here, _START]
        i = first
        while i < stop:
            if ends[i] == _NO_MATCH:
                i += 1
            else:
                found[count, 0], found[count, 1] = i, ends[i]
                count += 1
                i = ends[i]
    return count
