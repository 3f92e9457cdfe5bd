"""Cutting input into blocks that can be tagged apart, and handing them out in shards.

A block ends where its format says that no result can change. So the output is the same for any
number of jobs, and for a file or a pipe.
"""

import json
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple, TypeVar

from tagger.corpora.corpus import read_corpus
from tagger.files.inputs import CORPUS, STANDARD_INPUT, Input
from tagger.formats.compression import decompressed
from tagger.formats.encodings import BYTE_ORDER_MARK, decode_stream
from tagger.formats.format import LINE_END, Cut, Format
from tagger.formats.kinds import HEAD_CHARACTERS, READERS, open_input
from tagger.formats.parsed import error_at
from tagger.formats.passage import Block, Passage
from tagger.formats.text import Listed, Text
from tagger.system.errors import TaggerError

BLOCK_CHARACTERS = 1 << 18  # Larger blocks take more memory and are hardly faster.
MOST_CHARACTERS = 1 << 24  # of a sentence or a record that the input marks
FILE_CHARACTERS = 1000  # opening a file takes about as long as tagging this many

Item = TypeVar("Item")
_Listed = tuple[Sequence[str], Sequence[str | None]]  # a sentence's words and tags


class InputBlock(NamedTuple):
    input: Input
    reader: Format
    block: Block
    problem: str | None = None  # why the input cannot be read any further
    is_urgent: bool = False  # It came through a pipe, and more may not follow until it is answered.
    # Only with an input's first block: its text and some of what follows, to tell the language by.
    sample: str | None = None
    language: str = ""  # of the whole input, with -m auto
    sentence: Passage | None = (
        None  # for --least-sure: one that is to be tagged in the block's place
    )


def read_blocks(input_: Input, tagset: str | None, *, eager: bool) -> Iterator[InputBlock]:
    """At least one block. If `eager`, a pipe gives a block for each paragraph that it finishes."""
    try:
        if input_.kind == CORPUS:
            yield from listed_blocks(input_, read_corpus(input_.source))
            return
        with _open(input_) as raw, decompressed(raw, input_.name) as file:
            chunks = decode_stream(file, input_.name, input_.encoding)
            yield from _Cutter(input_, tagset, eager and _is_pipe(raw)).blocks(chunks)
    except (TaggerError, OSError) as error:
        problem = f"{input_.name}: {error.strerror}" if isinstance(error, OSError) else str(error)
        yield InputBlock(input_, Text(input_.name), Block(""), problem)


def listed_blocks(input_: Input, sentences: Iterable[_Listed]) -> Iterator[InputBlock]:
    """For sentences that are in no file."""

    def characters(sentence: _Listed) -> int:
        return sum(map(len, sentence[0])) + len(sentence[0])

    reader, offset = Listed(input_.name), 0
    for group in in_groups(sentences, characters, BLOCK_CHARACTERS):
        text = json.dumps(group, separators=(",", ":"))
        yield InputBlock(input_, reader, Block(text, offset), sample=None if offset else "")
        offset += sum(map(characters, group))


def in_shards(blocks: Iterable[InputBlock], size: int) -> Iterator[list[InputBlock]]:
    """Groups with about as much text as `size` full blocks: what a worker is sent at a time."""
    enough = 0.8 * size * BLOCK_CHARACTERS  # A full block is a little short of the limit.

    def weight(each: InputBlock) -> float:
        return enough if each.is_urgent else len(each.block.text) + FILE_CHARACTERS

    return in_groups(blocks, weight, enough)


def in_groups(
    items: Iterable[Item], weight: Callable[[Item], float], enough: float
) -> Iterator[list[Item]]:
    """Each group is given as soon as it weighs `enough`."""
    group: list[Item] = []
    total = 0.0
    for item in items:
        group.append(item)
        total += weight(item)
        if total >= enough:
            yield group
            group, total = [], 0
    if group:
        yield group


class _Cutter:
    """Holds text as it arrives, until its format says where a block can end."""

    def __init__(self, input_: Input, tagset: str | None, eager: bool) -> None:
        self._input, self._eager = input_, eager
        self._choice = input_.choice._replace(tagset=tagset)
        self._held = ""
        self._next = Block("", is_last=False)  # the next block, so far without its text
        self._is_at_start = True

    def blocks(self, chunks: Iterator[str]) -> Iterator[InputBlock]:
        reader, window = self._open_reader(chunks), BLOCK_CHARACTERS
        arrived, self._held = self._held, ""
        for chunk in chain([arrived], chunks):
            self._held += chunk
            while len(self._held) >= window:
                if (cut := reader.cut(self._held, window, self._next.line)).end:
                    yield self._block(reader, cut)
                    window = BLOCK_CHARACTERS
                elif (window := 2 * window) > MOST_CHARACTERS:
                    problem = reader.too_long.format(MOST_CHARACTERS)
                    raise error_at(reader.file, self._next.line, problem)
            if self._eager:
                # Only the new text is searched, and enough before it for a blank line to begin in.
                start = max(0, len(self._held) - len(chunk) - 200)
                if (cut := reader.cut_early(self._held, start, self._next.line)).end:
                    yield self._block(reader, cut)
        yield self._block(reader, Cut(len(self._held)), is_last=True)

    def _open_reader(self, chunks: Iterator[str]) -> Format:
        """Wait for the file's head, from which its reader learns its header and its columns."""
        first = next(chunks, "")
        self._held = first.removeprefix(BYTE_ORDER_MARK)
        while (end := self._end_of_head()) is None and (chunk := next(chunks, "")):
            self._held += chunk
        reader = open_input(self._input.kind, self._input.name, self._held[:end], self._choice)
        reader.byte_order_mark = BYTE_ORDER_MARK if first.startswith(BYTE_ORDER_MARK) else ""
        self._take(Cut(len(reader.header)))
        return reader

    def _end_of_head(self) -> int | None:
        """None if more must come first."""
        kind, text = self._input.kind, self._held
        if kind in ("text", "lines", "tokens"):
            return 0
        if len(text) > (HEAD_CHARACTERS if kind is None else MOST_CHARACTERS):
            return HEAD_CHARACTERS  # It may well have no line end at all.
        if len(text) > HEAD_CHARACTERS:  # A head is whole lines, and at least one.
            ends = (
                text.rfind(end, 0, stop) + 1 for stop in (HEAD_CHARACTERS, None) for end in "\n\r"
            )
            return next(filter(None, ends), None)
        if not self._eager:
            return None
        has_rows = self._choice.text_column or kind == "csv"
        pattern = (LINE_END if has_rows else READERS[kind or "text"].block_ends)[0]
        match = pattern.search(text, len(text) - len(text.lstrip()))
        return match.end() if match else None

    def _block(self, reader: Format, cut: Cut, *, is_last: bool = False) -> InputBlock:
        sample = self._held[:BLOCK_CHARACTERS] if self._is_at_start else None
        self._is_at_start = False
        block = self._take(cut)._replace(is_last=is_last)
        return InputBlock(self._input, reader, block, is_urgent=self._eager, sample=sample)

    def _take(self, cut: Cut) -> Block:
        text, self._held = self._held[: cut.end], self._held[cut.end :]
        block = self._next._replace(text=text)
        filled = len(text.rstrip())
        trailing = text[filled:] if filled else block.gap + text
        gap = trailing.replace(" ", "").replace("\t", "")
        self._next = self._next._replace(
            offset=block.offset + len(text),
            line=block.line + (text.count("\n") or text.count("\r")),
            record=block.record + cut.records,
            gap=gap[-4:],
        )
        return block


def _open(input_: Input) -> BinaryIO:
    """Unbuffered, so that a read from a pipe gives what has come and does not wait for more."""
    if input_.source == STANDARD_INPUT:
        if sys.stdin is None:
            raise TaggerError("standard input is closed; name a file, or pipe text in")
        return open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
    return input_.path.open("rb", buffering=0)


def _is_pipe(file: BinaryIO) -> bool:
    """Not by `seekable`, which on Windows is true of pipes too."""
    return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
