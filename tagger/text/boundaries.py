"""Where chunks start and end, other than at whitespace.

Some whitespace parts nothing, as in `<a href="x">`. In a script without spaces, each word that the
segmenter finds is a chunk, and so is cut and cached like a word between spaces.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from tagger.jit import Ints
from tagger.text import markup
from tagger.text.patterns import ADDRESS, UNSPACED
from tagger.text.whole_words import WholeWords

Segment = Callable[
    [str], Ints
]  # gives the sorted offsets at which one word ends and another starts
Span = tuple[int, int]

_NO_OFFSETS: Ints = np.empty(0, np.int64)
_NO_SPANS = np.empty((0, 2), np.int64)
_LINE_BREAK = re.compile(r"\r\n?|\n")
_EMPHASIS = re.compile(r"([*_]{1,3})[^\s*_][^\r\n*_]{0,200}+(?<!\s)\1")
_SIGN_OF_ADDRESS = re.compile(r"://|www\.|@|\.[a-z]{2,3}/")
_BEFORE_SIGN = 64  # characters of an address, at most
_RUN = re.compile(r"\S{0,2000}")


class Boundaries(NamedTuple):
    cuts: Ints  # offsets at which a chunk starts, with or without a space before it
    whole: Ints  # rows of (start, end), inside which neither whitespace nor a cut parts two chunks


NO_BOUNDARIES = Boundaries(_NO_OFFSETS, _NO_SPANS)


def find_boundaries(
    text: str,
    segment: Segment | None,
    whole_words: WholeWords,
    digit_spaces: str,
    *,
    across_lines: bool,
) -> Boundaries:
    whole = [*markup.tags(text, across_lines=across_lines), *markup.words_hyphens(text)]
    if across_lines:
        whole += markup.broken_words(text)
    if any(space in text for space in digit_spaces):
        whole += [match.span() for match in _spaced_number(digit_spaces).finditer(text)]
    entries = list(whole_words.spans(text))
    if not (segment or entries):
        return Boundaries(_NO_OFFSETS, _as_array(whole))

    cuts = _NO_OFFSETS
    if segment:
        cuts = segment(text if across_lines else text.replace("\n", " ").replace("\r", " "))
        entries += _addresses(text)
        whole += _emphasis(text)
        if across_lines:
            whole += _breaks_inside_words(text, cuts)
    edges = [edge for edge in chain.from_iterable(entries) if _is_beside_unspaced(text, edge)]
    return Boundaries(np.append(cuts, edges).astype(np.int64), _as_array(whole + entries))


@cache
def _spaced_number(spaces: str) -> re.Pattern[str]:
    """It opens with a digit and then looks back, since `re` skips quickly to such a character."""
    return re.compile(rf"[1-9](?<![\w.,:/].)[0-9]{{0,2}}(?:[{spaces}][0-9]{{3}}(?![0-9])){{1,6}}")


def _as_array(spans: list[Span]) -> Ints:
    return np.array(spans, np.int64) if spans else _NO_SPANS


def _is_beside_unspaced(text: str, gap: int) -> bool:
    return bool(UNSPACED.search(text, max(gap - 1, 0), gap + 1))


def _addresses(text: str) -> Iterator[Span]:
    """The pattern is slow, so it is tried only near a sign of an address."""
    done = 0
    while sign := _SIGN_OF_ADDRESS.search(text, done):
        run = _RUN.match(text, sign.start())
        near = max(done, sign.start() - _BEFORE_SIGN), run.end() if run else sign.end()
        addresses = regex.finditer(ADDRESS, text, regex.VERBOSE, *near)
        yield from (address.span() for address in addresses)
        done = near[1]


def _emphasis(text: str) -> Iterator[Span]:
    """Each pair of marks in `**bold**`, with the letter that it touches."""
    if "*" in text or "_" in text:
        for match in _EMPHASIS.finditer(text):
            size = len(match[1]) + 1
            yield match.start(), match.start() + size
            yield match.end() - size, match.end()


def _breaks_inside_words(text: str, cuts: Ints) -> Iterator[Span]:
    """The line breaks between two unspaced characters at which the segmenter made no cut."""
    breaks = _as_array([match.span() for match in _LINE_BREAK.finditer(text)])
    is_uncut = cuts.searchsorted(breaks[:, 0]) == cuts.searchsorted(breaks[:, 1], "right")
    for start, end in breaks[is_uncut].tolist():
        if start and UNSPACED.match(text, start - 1) and UNSPACED.match(text, end):
            yield start, end
