"""Running text to sentences of tokens, whole or as a stream."""

import logging
from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from tagger.compiled import Ints
from tagger.text.conventions import Conventions
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE
from tagger.text.scanner import Scanner, Tokens
from tagger.text.sentence_ends import LOOK_AHEAD, LOOK_BACK, EndFinder
from tagger.text.sentences import Sentences
from tagger.text.shapes import Shape
from tagger.text.short_forms import UNSETTLED, join_stops, split_stops

LONGEST_SENTENCE = 1_000  # tokens, in running text
LONGEST_WORD = 10_000  # characters; a longer token ends its sentence, so that few are ever held
LONGEST_LINE = 100_000  # tokens, where each line is a sentence
LONGEST_CHUNK = 2**18  # characters with no whitespace among them

_log = logging.getLogger(__name__)


class Tokenizer:
    """Cuts text as a corpus does. `text[start:end]` is always the token."""

    def __init__(self, conventions: Conventions, vocabulary: Mapping[str, int]) -> None:
        self.conventions = conventions
        self.vocabulary = vocabulary
        self._scanner = Scanner(conventions, vocabulary)
        self._end_finder = EndFinder(conventions)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokenizer, (self.conventions, dict(self.vocabulary))  # without the cache

    def split(self, text: str) -> Sentences:
        """A line break is a space, and a blank line ends a sentence."""
        return self._split(text, lines=False)

    def split_lines(self, text: str) -> Sentences:
        """Each line is one sentence, and a blank line is one of length 0."""
        return self._split(text, lines=True)

    def stream(self, chunks: Iterable[str], *, lines: bool = False) -> Iterator[Sentences]:
        """Yield sentences as soon as they are certain. Where the text is cut makes no difference.

        Offsets count from the start of the stream.
        """
        return self._batches(_blocks(chunks), lines)

    def _split(self, text: str, lines: bool) -> Sentences:
        blocks = [(text, True)] if len(text) <= LONGEST_CHUNK else _blocks([text])
        columns: tuple[Any, ...] = ([], [], array("q"), array("q"), [])
        for batch in self._batches(blocks, lines):
            for column, more in zip(columns, batch, strict=False):
                column.extend(more)
        return Sentences(*columns)

    def _batches(self, blocks: Iterable[tuple[str, bool]], lines: bool) -> Iterator[Sentences]:
        held: Tokens | None = None
        done = 0  # held tokens that were yielded already and are kept only as context
        offset = line = 0
        after_return = False
        for text, is_last in blocks:
            first_line = line
            line -= after_return and text.startswith("\n")  # a CRLF that was cut in two
            tokens = self._scanner.scan(text, offset, line)
            if held is not None:
                tokens = held.followed_by(tokens)
            tokens = join_stops(tokens, across_lines=not lines)
            offset += len(text)
            line += text.count("\n")
            if "\r" in text:
                line += text.count("\r") - text.count("\r\n")
            after_return = text.endswith("\r")

            if lines:
                ends, certain = _line_ends(tokens, done, first_line, line, is_last)
            else:
                ends, certain = self._sentence_ends(tokens, done, line, is_last)
            bounds = _capped([done, *ends], certain, LONGEST_LINE if lines else LONGEST_SENTENCE)
            if lines and len(bounds) > len(ends) + 1:
                _log.warning("a line of over %d tokens was cut into several", LONGEST_LINE)
            if len(bounds) > 1:
                yield self._sentences(tokens.part(done, bounds[-1]), np.diff(bounds))
            done = min(bounds[-1], LOOK_BACK)
            held = tokens.part(bounds[-1] - done)
            held.words[:done] = held.keys[:done] = [""] * done  # they may be long

    def _sentence_ends(
        self, tokens: Tokens, done: int, line: int, is_last: bool
    ) -> tuple[list[int], int]:
        """Where sentences end, and how far that is certain whatever text comes next."""
        count = len(tokens.words)
        if count == done:
            return [], done
        too_long = (tokens.ends - tokens.starts)[:-1] > LONGEST_WORD
        ends = np.flatnonzero(self._end_finder.ends(tokens) | too_long) + 1
        if is_last or line - tokens.lines[-1] > 1:
            return [*ends[ends > done].tolist(), count], count
        paragraph_starts = np.flatnonzero(np.diff(tokens.lines) > 1) + 1
        certain = int(paragraph_starts.max(initial=count - LOOK_AHEAD - UNSETTLED))
        return ends[(ends > done) & (ends <= certain)].tolist(), certain

    def _sentences(self, tokens: Tokens, lengths: Ints) -> Sentences:
        """Make the decisions that need whole sentences."""
        words, keys, starts, ends = tokens[:4]
        bounds = np.cumsum(lengths)
        for i in np.flatnonzero(tokens.shapes == Shape.LONE_QUOTE).tolist():
            sentence = np.searchsorted(bounds, i, side="right")
            keys[i] = _orient_quote(keys, int(bounds[sentence] - lengths[sentence]), i)

        # "Plan B." and, in some corpora, "etc." give up their stop when the sentence needs it.
        filled = np.flatnonzero(lengths)
        shapes = tokens.shapes[bounds[filled] - 1]
        gives_up = (shapes == Shape.ABBREVIATION) & self.conventions.splits_final_stop
        gives_up |= shapes == Shape.INITIAL
        giving = [i for i in filled[gives_up] if words[bounds[i] - 1].endswith(".")]
        if giving:
            last = bounds[giving] - 1
            words, keys = split_stops(words, last), split_stops(keys, last)
            starts = np.insert(starts, last + 1, ends[last] - 1)
            ends = np.insert(ends, last, ends[last] - 1)
            lengths[giving] += 1
        return Sentences(words, keys, _compact(starts), _compact(ends), lengths.tolist())


def _blocks(chunks: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """The same text in bounded blocks that end at whitespace, each with whether it is the last."""
    held: list[str] = []
    room = LONGEST_CHUNK
    for chunk in chunks:
        start = 0
        while piece := chunk[start : start + room]:
            start += len(piece)
            unfinished = "" if piece[-1].isspace() else piece.rsplit(None, 1)[-1]
            if len(unfinished) == room:
                unfinished = ""
            if len(unfinished) < len(piece):
                yield "".join(held) + piece[: len(piece) - len(unfinished)], False
                held, room = [], LONGEST_CHUNK
            held.append(unfinished)
            room -= len(unfinished)
    yield "".join(held), True


def _line_ends(
    tokens: Tokens, done: int, first_line: int, line: int, is_last: bool
) -> tuple[list[int], int]:
    """Where the finished lines end, and how far that is certain whatever text comes next."""
    count = len(tokens.words)
    if is_last and count > done and tokens.lines[-1] == line:
        line += 1
    ends = np.searchsorted(tokens.lines, np.arange(first_line, line), side="right")
    return ends.tolist(), count - UNSETTLED


def _capped(bounds: list[int], certain: int, longest: int) -> list[int]:
    """Cut every sentence, the unfinished one too, after each `longest` tokens."""
    if np.diff([*bounds, certain + 1]).max() <= longest:
        return bounds
    capped = []
    for start, end in pairwise([*bounds, certain + 1]):
        capped.append(start)
        if end - start > longest:
            capped += range(start + longest, end, longest)
    return capped


def _orient_quote(keys: list[str], first: int, place: int) -> str:
    """A quote with no word beside it closes the quotation that is open, or ends the sentence."""
    for i in range(place - 1, first - 1, -1):
        if keys[i] in (OPENING_QUOTE, CLOSING_QUOTE):
            return CLOSING_QUOTE if keys[i] == OPENING_QUOTE else OPENING_QUOTE
    return CLOSING_QUOTE if place > first and keys[place - 1] in ".?!" else OPENING_QUOTE


def _compact(offsets: Ints) -> "array[int]":
    """Unlike a list this needs no object per token, and unlike NumPy's it gives plain ints."""
    return array("q", offsets.astype(np.int64, copy=False).tobytes())
