"""Lists and headings: the few places where a single line break ends a sentence.

In hard-wrapped text a dash or a number may come to stand at the start of a line by chance. So it
opens an item only after a colon, or just below a line that starts alike.
"""

from typing import Any

from tagger.jit import stage
from tagger.text.roles import Role
from tagger.text.shapes import NUMBER, STOPS, Shape, any_of
from tagger.text.tokens import PADDING

_REACH = 48  # tokens in a heading, or from one item to the next
_MOST_LINES = 3  # from one item to the next
_BULLET, _HEADING = int(Role.BULLET), int(Role.HEADING)
_COLON, _RULE = any_of(Shape.COLON), any_of(Shape.RULE)


@stage
def follow_layout(rows: Any, count: int) -> None:
    heading = item = -_REACH - 1  # the last row that opened a line with "#", or with any marker
    lines = 0  # since that item
    for r in range(PADDING, count - PADDING):
        row, before = rows[r], rows[r - 1]
        if row.breaks:
            lines += 1 if row.breaks == 1 else _MOST_LINES + 1
            before.ends |= r - heading <= _REACH
            heading = r if row.role == _HEADING else -_REACH - 1
            if row.bit == _RULE and rows[r + 1].breaks:  # "*****" on a line of its own
                before.ends = row.ends = True
        if row.role >= _BULLET:
            opens = (row.breaks > 1) | (before.bit & STOPS != 0) | (before.role == _HEADING)
            if row.breaks:
                is_near = (r - item <= _REACH) & (lines <= _MOST_LINES)
                is_alike = (rows[max(item, 0)].bit == NUMBER) == (row.bit == NUMBER)
                if (is_near & is_alike) | (before.bit == _COLON) | (row.role == _HEADING):
                    before.ends = opens = True
                item, lines = r, 0
            # A sentence is never just "2." or "(b)".
            for i in range(r, r + 3 if opens else r):
                rows[i].ends = rows[i + 1].breaks > 1
                if rows[i + 1].spaced or rows[i].ends:
                    break
