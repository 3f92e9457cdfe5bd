"""Lists and headings: the few places where a single line break ends a sentence.

In hard-wrapped text a dash or a number may come to stand at the start of a line by chance. So it
opens an item only after a colon, or just below a line that starts alike.
"""

from typing import NamedTuple

import numpy as np

from tagger.compiled import Ints
from tagger.text.roles import Role
from tagger.text.scanner import Tokens
from tagger.text.shapes import IS_STOP, Shape

REACH = 48  # tokens in a heading, or from one item to the next
_MOST_LINES = 3  # from one item to the next


class Layout(NamedTuple):
    """Gaps, each by the number of the token before it."""

    ends: Ints
    markers: Ints  # a sentence is never just "2."


def layout_of(tokens: Tokens) -> Layout:
    lines, shapes, roles = tokens.lines, tokens.shapes, tokens.roles
    marks = np.flatnonzero((roles >= Role.BULLET) | (shapes == Shape.RULE))
    if not len(marks):
        return Layout(marks, marks)
    breaks = np.diff(lines, prepend=lines[0] - 2, append=lines[-1] + 2)  # before each token
    rules = marks[(shapes[marks] == Shape.RULE) & (breaks[marks] > 0) & (breaks[marks + 1] > 0)]

    marks = marks[roles[marks] >= Role.BULLET]
    leading = marks[breaks[marks] > 0]
    headings = leading[roles[leading] == Role.HEADING]
    below_headings = np.searchsorted(lines, lines[headings], side="right")
    below_headings = below_headings[below_headings - headings <= REACH]

    paragraphs = np.cumsum(breaks > 1)[leading]
    is_item = shapes[leading - 1] == Shape.COLON
    is_item[1:] |= (
        (np.diff(leading) <= REACH)
        & (np.diff(lines[leading]) <= _MOST_LINES)
        & (np.diff(paragraphs) == 0)
        & (np.diff(shapes[leading] == Shape.NUMBER) == 0)
    )
    starts = np.concatenate([leading[is_item], headings, below_headings, rules, rules + 1])

    is_first = (breaks[marks] > 1) | IS_STOP[shapes[marks - 1]] | (roles[marks - 1] == Role.HEADING)
    markers = np.concatenate([starts[: is_item.sum()], headings, marks[is_first]])
    touches_next = np.append(tokens.starts[1:] == tokens.ends[:-1], False)
    for _ in range(2):  # "(b)" is three tokens
        markers = np.concatenate([markers, markers[touches_next[markers]] + 1])
    last = len(lines) - 1
    return Layout(starts[(starts > 0) & (starts <= last)] - 1, markers[markers < last])
