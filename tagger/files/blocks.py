"""Cutting input into blocks that can be tagged apart.

Blocks end where a paragraph does, which changes no result. Only a paragraph longer than a block
is cut inside, at a place that follows from its text alone. So the output is the same for any
number of jobs, and for a file or a pipe.
"""

import os
import stat
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import regex

from tagger.corpora.corpus import read_corpus
from tagger.errors import TaggerError
from tagger.files.inputs import STANDARD_INPUT, Input
from tagger.formats.conllu import looks_like_conllu
from tagger.formats.decoding import BYTE_ORDER_MARK, Bookmark, decode_stream, split_lines
from tagger.formats.folders import describe
from tagger.formats.parsed import NO_TAG, error_at
from tagger.formats.table import Layout, find_layout, find_separator, quote, read_table
from tagger.formats.tagsets import FAMILIAR_TAGS

BLOCK_CHARACTERS = 1 << 19
MAX_SENTENCE_CHARACTERS = 1 << 24  # where the input marks the sentences; running text has no limit

_LAST_ROWS = 2000


def _last(*patterns: str) -> list[regex.Pattern[str]]:
    return [regex.compile(pattern, regex.REVERSE) for pattern in patterns]


# Where a block may end, best first. Through a pipe, the first ends one at once.
_PARAGRAPH_END = _last(r"\n[ \t\r]*\n", r"\r[ \t]*\r(?=[^\n])", r"\A[ \t\r]*\n")
_LINE_END = _last(r"\n", r"\r(?=[^\n])")
_LIKELY_SENTENCE_END = (
    r"\s\p{Ll}{5,20}[.?!]\s{1,9}(?=\p{Lu}\p{Ll})", r"[.?!]\r?\n", r"[。？！]", r"\n", r"\s",
    r"(?s).(?=\p{L})", r"(?s).",
)  # fmt: skip


class Extent(NamedTuple):
    """Where a worker finds a block's text."""

    path: Path
    encoding: str
    bookmark: Bookmark | None = None
    skip: int = 0  # characters between the bookmark and the block


class Block(NamedTuple):
    input: Input
    content: str | Extent | TaggerError  # an error ends the input
    length: int = 0
    offset: int = 0  # characters before it in its input
    line: int = 1
    is_last: bool = True
    layout: Layout | None = None  # of a table
    ends_between_rows: bool = False  # of one sentence, in a table that marks none

    def text(self) -> str:
        if isinstance(self.content, TaggerError):
            raise self.content
        if isinstance(self.content, str):
            return self.content
        path, encoding, bookmark, skip = self.content
        chunks, missing = [], skip + self.length
        try:
            with path.open("rb") as file:
                stream = decode_stream(file, self.input.name, encoding, bookmark)
                while missing > 0 and (chunk := next(stream, ("", None))[0]):
                    chunks.append(chunk)
                    missing -= len(chunk)
        except OSError as error:
            raise TaggerError(f"{describe(error)}; every worker must see this path") from None
        if missing > 0:
            raise TaggerError(f"{self.input.name}: it changed while it was read; run this again")
        return "".join(chunks)[skip : skip + self.length]


def read_blocks(input_: Input, *, eager: bool = True) -> Iterator[Block]:
    """At least one block. If `eager`, a pipe gives a block for each paragraph that it finishes."""
    try:
        if input_.kind == "corpus":
            yield from _cut(input_, _corpus_as_table(input_.source), eager=False)
            return
        with _open(input_.source) as file:
            chunks = decode_stream(file, input_.name, input_.encoding)
            yield from _cut(input_, chunks, eager=eager and _is_pipe(file))
    except (TaggerError, OSError) as error:
        yield Block(input_, TaggerError(describe(error)))


def _open(source: str) -> BinaryIO:
    """Unbuffered, so that a read from a pipe gives what has come and does not wait for more."""
    if source == STANDARD_INPUT:
        if sys.stdin is None:
            raise TaggerError("standard input is closed; name a file, or pipe text in")
        return open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
    return Path(source).open("rb", buffering=0)


def _is_pipe(file: BinaryIO) -> bool:
    """Not by `seekable`, which on Windows is true of pipes too."""
    return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)


def _corpus_as_table(name: str) -> Iterator[tuple[str, None]]:
    for sentence in read_corpus(name):
        rows = (f"{quote(word)}\t{tag or NO_TAG}\n" for word, tag in zip(*sentence, strict=True))
        yield "".join(rows) + "\n", None


def _cut(
    input_: Input, chunks: Iterable[tuple[str, Bookmark | None]], *, eager: bool
) -> Iterator[Block]:
    path = Path(input_.source).absolute() if input_.is_file else None
    ends = _LINE_END if input_.kind in ("lines", "tokens") else _PARAGRAPH_END
    held, offset, line, window = "", 0, 1, BLOCK_CHARACTERS
    bookmarks: deque[tuple[int, Bookmark | None]] = deque()  # each with its offset
    layout = Layout() if input_.kind == "corpus" else None

    def take(length: int, *, is_last: bool = False) -> Block:
        nonlocal held, offset, line, window, layout
        text, held = held[:length], held[length:]
        if input_.kind_is_default and offset == 0:
            _refuse_columns(text, input_.name)
        if input_.kind == "tsv" and layout is None and text.strip():
            layout = _table_layout(split_lines(text), input_.name)
        while len(bookmarks) > 1 and bookmarks[1][0] <= offset:
            bookmarks.popleft()
        content: str | Extent = text
        if path and text:
            content = Extent(path, input_.encoding, bookmarks[0][1], offset - bookmarks[0][0])
        block = Block(input_, content, length, offset, line, is_last, layout)
        offset, window = offset + length, BLOCK_CHARACTERS
        line += text.count("\n") or text.count("\r")
        return block

    arrived: list[str] = []
    waiting = 0  # characters in `arrived`
    for chunk, bookmark in chunks:
        # Offsets leave out a byte-order mark. CoNLL-U keeps it, being written back as it came.
        mark = not bookmarks and input_.kind != "conllu" and chunk.startswith(BYTE_ORDER_MARK)
        bookmarks.append((offset + len(held) + waiting - mark, bookmark))
        arrived.append(chunk[mark:])
        waiting += len(chunk) - mark
        if not eager and len(held) + waiting < window:
            continue
        held, arrived, waiting = held + "".join(arrived), [], 0
        while len(held) >= window:
            if end := _block_end(held, window, ends, input_.kind):
                yield take(end)
            elif input_.kind == "tsv" and len(rows := split_lines(held[:window])[:-1]) > 1:
                layout = layout or _table_layout(rows, input_.name)
                whole = _rows_of_whole_sentences(rows, input_.name, layout, line)
                block = take(sum(map(len, rows[: whole or -1])))
                yield block._replace(ends_between_rows=not whole)
            elif (window := 2 * window) > MAX_SENTENCE_CHARACTERS:
                problem = f"a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters"
                raise error_at(input_.name, line, f"{problem}; for running text, use --input text")
        if eager and (match := ends[0].search(held, max(0, len(held) - len(chunk) - 200))):
            yield take(match.end())
    held += "".join(arrived)
    yield take(len(held), is_last=True)


def _block_end(text: str, window: int, ends: list[regex.Pattern[str]], kind: str) -> int | None:
    for pattern in ends:
        if match := pattern.search(text, 0, window):
            return match.end()
    for pattern in _last(*_LIKELY_SENTENCE_END) if kind == "text" else []:
        if match := pattern.search(text, window - window // 8, window):
            return match.end()
    return None


def _rows_of_whole_sentences(rows: list[str], name: str, layout: Layout, line: int) -> int:
    """With no blank lines, a table may still mark its sentences, as by a column of numbers."""
    skipped = max(0, len(rows) - _LAST_ROWS)
    found = read_table(rows[skipped:], name, layout, first_line=line + skipped, needs_tags=False)
    return max((sentence.lines[0] - line for sentence in islice(found, 1, None)), default=0)


def _table_layout(lines: list[str], name: str) -> Layout:
    if (separator := find_separator(lines[:200])) not in (None, "\t"):
        raise error_at(name, 1, f"the columns are separated by {separator!r}; put tabs there")
    return find_layout(lines, name)


def _refuse_columns(text: str, name: str) -> None:
    """Columns read as running text would come out as nonsense."""
    if "\t" not in text[:10_000]:
        return
    lines = list(islice(filter(str.strip, split_lines(text[:10_000])), 50))
    second_cells = [line.split("\t")[1].strip() for line in lines if "\t" in line]
    is_table = 3 * sum(cell in FAMILIAR_TAGS for cell in second_cells) > len(lines)
    if kind := "conllu" if looks_like_conllu(lines) else "tsv" if is_table else None:
        raise TaggerError(f"{name}: this looks like {kind}; add --input {kind}, or --input text")
