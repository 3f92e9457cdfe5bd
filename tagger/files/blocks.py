"""Cutting input into blocks that can be tagged apart, and handing them out in shards.

A block ends where its format says that no result can change. So the output is the same for any
number of jobs, and for a file or a pipe.
"""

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
from tagger.formats.passage import Block
from tagger.formats.text import Listed, Text
from tagger.system.errors import TaggerError, message_of

BLOCK_CHARACTERS = 1 << 17  # Larger blocks take more memory and are no faster.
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
    opening: str | None = None
    language: str = ""  # of the whole input, with -m auto


def read_blocks(input_: Input, tagset: str | None, *, eager: bool) -> Iterator[InputBlock]:
    """At least one block. If `eager`, a pipe gives a block for each paragraph that it finishes."""
    try:
        if input_.kind == CORPUS:
            blocks = listed_blocks(input_, read_corpus(input_.source))
            yield next(blocks)._replace(opening="")
            yield from blocks
            return
        with _open(input_) as packed, decompressed(packed, input_.name) as file:
            cutter = _Cutter(input_, tagset, eager and _is_pipe(packed))
            yield from cutter.blocks(decode_stream(file, input_.name, input_.encoding))
    except (TaggerError, OSError) as error:
        yield InputBlock(input_, Text(input_.name), Block(""), message_of(error))


def listed_blocks(input_: Input, sentences: Iterable[_Listed]) -> Iterator[InputBlock]:
    """For sentences that are in no file. The last block is empty."""

    def characters(sentence: _Listed) -> int:
        return sum(map(len, sentence[0])) + len(sentence[0])

    reader, offset = Listed(input_.name), 0
    for group in in_groups(sentences, characters, BLOCK_CHARACTERS):
        yield InputBlock(input_, reader, Block("", offset, is_last=False, listed=group))
        offset += sum(map(characters, group))
    yield InputBlock(input_, reader, Block("", offset))


def in_shards(blocks: Iterable[InputBlock], size: int) -> Iterator[list[InputBlock]]:
    """Groups with about as much text as `size` full blocks: what a worker is sent at a time."""
    enough = 0.8 * size * BLOCK_CHARACTERS  # A full block is a little short of the limit.

    def weight(each: InputBlock) -> float:
        if each.is_urgent:
            return enough
        return BLOCK_CHARACTERS if each.block.listed else len(each.block.text) + FILE_CHARACTERS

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

    def blocks(self, chunks: Iterable[str]) -> Iterator[InputBlock]:
        reader: Format | None = None
        arrived: list[str] = []
        waiting, window = 0, BLOCK_CHARACTERS
        for chunk in chain(chunks, [""]):
            arrived.append(chunk)
            waiting += len(chunk)
            if chunk and not self._eager and len(self._held) + waiting < window:
                continue
            self._held, arrived, waiting = self._held + "".join(arrived), [], 0
            new = len(self._held) if reader is None else len(chunk)
            if not (reader := reader or self._opened(is_whole=not chunk)):
                continue
            while len(self._held) >= window:
                if (cut := reader.cut(self._held, window, self._next.line)).end:
                    yield self._block(reader, cut)
                    window = BLOCK_CHARACTERS
                elif (window := 2 * window) > MOST_CHARACTERS:
                    problem = reader.too_long.format(MOST_CHARACTERS)
                    raise error_at(reader.file, self._next.line, problem)
            if self._eager and chunk:
                # Only the new text is searched, and enough before it for a blank line to begin in.
                start = max(0, len(self._held) - new - 200)
                if (cut := reader.cut_early(self._held, start, self._next.line)).end:
                    yield self._block(reader, cut)
        assert reader
        yield self._block(reader, Cut(len(self._held)), is_last=True)

    def _block(self, reader: Format, cut: Cut, *, is_last: bool = False) -> InputBlock:
        opening = self._held[:BLOCK_CHARACTERS] if self._is_at_start else None
        self._is_at_start = False
        block = self._take(cut)._replace(is_last=is_last)
        return InputBlock(self._input, reader, block, is_urgent=self._eager, opening=opening)

    def _opened(self, *, is_whole: bool) -> Format | None:
        """The reader, once enough has come for it to know the file."""
        kind, text = self._input.kind, self._held.removeprefix(BYTE_ORDER_MARK)
        # `end` is that of the head, from which a reader learns its header and its columns.
        end = len(text) if is_whole and len(text) <= HEAD_CHARACTERS else None
        if end is None and kind in ("text", "lines", "tokens"):
            end = 0
        if end is None and len(text) >= HEAD_CHARACTERS:
            end = HEAD_CHARACTERS if kind is None else _line_end(text, is_whole)
        if end is None and self._eager and text.strip():
            has_rows = self._choice.text_column or kind == "csv"
            first_end = (LINE_END if has_rows else READERS[kind or "text"].ends)[0]
            match = first_end.search(text, len(text) - len(text.lstrip()))
            end = match.end() if match else None
        if end is None:
            return None
        reader = open_input(kind, self._input.name, text[:end], self._choice)
        reader.mark, self._held = self._held.removesuffix(text), text
        self._take(Cut(len(reader.header)))
        return reader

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


def _line_end(text: str, is_whole: bool) -> int | None:
    """The end of the head's last line, or of a first line that is longer than a head."""
    for limit in HEAD_CHARACTERS, MOST_CHARACTERS:
        if end := max(text.rfind("\n", 0, limit), text.rfind("\r", 0, limit)) + 1:
            return end
    return len(text) if is_whole or len(text) > MOST_CHARACTERS else None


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
