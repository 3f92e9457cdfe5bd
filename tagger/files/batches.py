"""A block's sentences, in batches of the size that the decoder likes."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from tagger.files.blocks import Block
from tagger.formats.conllu import read_conllu
from tagger.formats.decoding import BYTE_ORDER_MARK, split_lines
from tagger.formats.parsed import ParsedSentence
from tagger.formats.table import Layout, read_table
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

BATCH_CHARACTERS = 1 << 17
BATCH_TOKENS = 25_000

_SPACES = re.compile(r"(\s+)")


class Batch(NamedTuple):
    sentences: Sentences  # offsets count from the start of the block
    # Only tables and CoNLL-U have these: each token's tag in the input, and its line.
    given: Sequence[str | None] = ()
    lines: Sequence[int] = ()


def read_batches(
    block: Block, text: str, tokenizer: Tokenizer, *, tagset: str = "upos", offsets: bool = False
) -> Iterator[Batch]:
    """`tagset` picks CoNLL-U's column. Input that is already tokens has offsets only if asked."""
    kind, name = block.input.kind, block.input.name
    if kind == "text" and len(text) <= BATCH_CHARACTERS:  # one pass, where a stream takes two
        yield Batch(tokenizer.split(text))
    elif kind in ("text", "lines"):
        starts = range(0, len(text), BATCH_CHARACTERS)
        chunks = (text[start : start + BATCH_CHARACTERS] for start in starts)
        yield from map(Batch, tokenizer.stream(chunks, lines=kind == "lines"))
    elif kind == "tokens":
        yield from map(Batch, _tokenized_lines(split_lines(text), offsets))
    elif kind == "json":
        rows = map(json.loads, split_lines(text))
        yield from (Batch(_laid_end_to_end(group)) for group in _grouped(rows))
    else:
        lines = split_lines(text)
        if kind == "conllu":
            parsed = read_conllu(lines, name, tagset, first_line=block.line, with_text=False)
        else:
            rows_ = [line.removeprefix(BYTE_ORDER_MARK) for line in lines]
            layout = block.layout or Layout()
            parsed = read_table(rows_, name, layout, first_line=block.line, needs_tags=False)
        for batch in _from_columns(parsed):
            yield _with_offsets(batch, block, lines) if offsets else batch


def _grouped(sentences: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    group, tokens = [], 0
    for words in sentences:
        group.append(words)
        tokens += len(words) + 1
        if tokens >= BATCH_TOKENS:
            yield group
            group, tokens = [], 0
    if group:
        yield group


def _laid_end_to_end(sentences: Sequence[Sequence[str]]) -> Sentences:
    words = list(chain.from_iterable(sentences))
    return Sentences(words, words, (), (), list(map(len, sentences)))


def _tokenized_lines(lines: list[str], offsets: bool) -> Iterator[Sentences]:
    done, offset = 0, 0
    for group in _grouped(map(str.split, lines)):
        sentences = _laid_end_to_end(group)
        if offsets:
            text = "".join(lines[done : done + len(group)])
            first = offset + len(text) - len(text.lstrip())
            edges = list(accumulate(map(len, _SPACES.split(text.strip())), initial=first))
            edges = edges[: 2 * len(sentences.words)]
            sentences = sentences._replace(starts=edges[0::2], ends=edges[1::2])
            done, offset = done + len(group), offset + len(text)
        yield sentences


def _from_columns(parsed: Iterable[ParsedSentence]) -> Iterator[Batch]:
    given: list[str | None] = []
    lines: list[int] = []

    def words() -> Iterator[list[str]]:
        for sentence in parsed:
            given.extend(sentence.tags)
            lines.extend(sentence.lines)
            yield sentence.words

    for group in _grouped(words()):
        yield Batch(_laid_end_to_end(group), given.copy(), lines.copy())
        given.clear()
        lines.clear()


def _with_offsets(batch: Batch, block: Block, lines: Sequence[str]) -> Batch:
    column = block.layout.word if block.layout else 1
    line_starts = list(accumulate(map(len, lines), initial=0))
    starts, ends = [], []
    for word, number in zip(batch.sentences.words, batch.lines, strict=True):
        line = lines[number - block.line]
        rest = line.split("\t", column)[-1]
        written = word if word in rest else word.replace('"', '""')
        start = line_starts[number - block.line] + len(line) - len(rest)
        starts.append(start := start + max(rest.find(written), 0))
        ends.append(start + len(written))
    return batch._replace(sentences=batch.sentences._replace(starts=starts, ends=ends))
