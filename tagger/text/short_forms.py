"""Stops that only the neighbouring words can assign: to an abbreviation, or to the sentence."""

import numpy as np

from tagger.compiled import Ints
from tagger.text.roles import Role
from tagger.text.scanner import Tokens
from tagger.text.shapes import IS_LOWER, Shape

UNSETTLED = 2  # the last tokens of a stream may yet become one


def join_stops(tokens: Tokens, *, across_lines: bool = True) -> Tokens:
    """Give their stops back to "No. 5", "3 in. wide" and "I. M. Pei"."""
    shapes, lines = tokens.shapes, tokens.lines
    words = np.flatnonzero((shapes[1:-1] == Shape.FULL_STOP) & (tokens.roles[:-2] != Role.NONE))
    if not len(words):
        return tokens
    role, reach = tokens.roles[words], int(across_lines)
    is_near = (words > 0) & (lines[words] - lines[words - 1] <= reach)
    before = np.where(is_near, shapes[words - 1], Shape.NOTHING)
    after = np.where(lines[words + 2] - lines[words] <= reach, shapes[words + 2], Shape.NOTHING)
    # A lone "I." might also number an item, and so has that role.
    is_letter = (role == Role.BULLET) & (tokens.ends[words] - tokens.starts[words] == 1)
    is_letter &= shapes[words] != Shape.NUMBER
    is_short = (
        ((role == Role.LABEL) & (after == Shape.NUMBER))
        | ((role == Role.UNIT) & (before == Shape.NUMBER) & IS_LOWER[after])
        | (is_letter & (after == Shape.INITIAL))
    )
    words = words[is_short & (tokens.ends[words] == tokens.starts[words + 1])]
    if not len(words):
        return tokens
    joined = Tokens(
        _joined(tokens.words, words),
        _joined(tokens.keys, words),
        np.delete(tokens.starts, words + 1),
        np.delete(tokens.ends, words),
        *(np.delete(column, words + 1) for column in tokens[4:]),
    )
    joined.shapes[words - np.arange(len(words))] = Shape.TITLE
    return joined


def _joined(words: list[str], places: Ints) -> list[str]:
    result: list[str] = []
    start = 0
    for place in places.tolist():
        result += words[start:place]
        result.append(words[place] + words[place + 1])
        start = place + 2
    return result + words[start:]


def split_stops(words: list[str], places: Ints) -> list[str]:
    """The same words, but those in these places give up their stops."""
    result: list[str] = []
    start = 0
    for place in places.tolist():
        result += words[start:place]
        result += words[place][:-1], "."
        start = place + 1
    return result + words[start:]
