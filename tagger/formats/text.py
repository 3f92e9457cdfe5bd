"""Input with no tags: running text, a sentence a line, and tokens between spaces."""

import json
import sys
from collections.abc import Iterator
from functools import cache

import numpy as np

from tagger.formats.cells import group, join, to_bytes
from tagger.formats.encodings import split_lines
from tagger.formats.format import (
    LINE_END,
    Cut,
    Format,
    Style,
    Written,
    end_to_end,
    from_the_end,
    without_spaces,
)
from tagger.formats.parsed import ParsedSentence
from tagger.formats.passage import Block, Passage, Tagged
from tagger.jit import Bools
from tagger.text.packed import Packed
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

_LIKELY_SENTENCE_END = (
    r"\s\p{Ll}{5,20}[.?!]\s{1,9}(?=\p{Lu}\p{Ll})", r"[.?!]\r?\n", r"[。？！]", r"\n", r"\s",
    r"(?s).(?=\p{L})", r"(?s).",
)  # fmt: skip
_LAST_SPACE = 0x3000  # no later character is white space


class Text(Format):
    name = "text"
    has_tags = False

    def cut(self, text: str, limit: int, line: int) -> Cut:
        """A paragraph longer than a block is cut at its likeliest sentence end near the limit."""
        if (cut := super().cut(text, limit, line)).end:
            return cut
        found = (
            end.search(text, limit - limit // 8, limit)
            for end in from_the_end(*_LIKELY_SENTENCE_END)
        )
        return Cut(next(filter(None, found)).end())

    def read(self, block: Block, tokenizer: Tokenizer, *, offsets: bool = False) -> Passage:
        return Passage(block, tokenizer.split(block.text), block.text)


class Lines(Format):
    name = "lines"
    has_tags = False
    block_ends = LINE_END

    def read(self, block: Block, tokenizer: Tokenizer, *, offsets: bool = False) -> Passage:
        return Passage(block, tokenizer.split_lines(block.text), block.text)


class TokenLines(Lines):
    """Words between spaces, a sentence a line."""

    name = "tokens"
    suffixes = (".txt",)
    has_columns = False

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        for number, row in enumerate(split_lines(text), line):
            if words := list(map(sys.intern, row.split())):
                yield ParsedSentence(words, [None] * len(words), [number] * len(words))

    def read(self, block: Block, tokenizer: Tokenizer, *, offsets: bool = False) -> Passage:
        """As `parse`, but with no Python object for each word."""
        text = block.text.replace("\r\n", " \n").replace("\r", "\n")
        text += "\n" if text and not text.endswith("\n") else ""
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        is_word = ~_is_space().take(codes, mode="clip")
        edges = np.flatnonzero(np.diff(is_word, prepend=False))
        starts, ends = edges[0::2], edges[1::2]
        lengths = np.diff(starts.searchsorted(np.flatnonzero(codes == ord("\n"))), prepend=0)

        codes = np.where(is_word, codes, 0)  # The first space after each word becomes its NUL.
        is_word[ends] = True
        data = bytearray(codes[is_word].tobytes().decode("utf-32-le"), "utf-8")
        words = Packed(np.frombuffer(data, np.uint8))
        return Passage(block, Sentences(words, words, starts, ends, lengths))

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        """A line for each sentence, or for each record."""
        tagged = tagged.as_written()
        sizes = tagged.passage.words_in_rows()
        words = join(tagged.words(without_spaces), " ")
        return Written(to_bytes(group(words, sizes, trim=1), "\n"))


class Listed(Format):
    """Sentences that are in no file. A block's text is a JSON list of their words and tags."""

    name = "corpus"

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        return (ParsedSentence(words, tags, ()) for words, tags in json.loads(text or "[]"))

    def read(self, block: Block, tokenizer: Tokenizer, *, offsets: bool = False) -> Passage:
        """Offsets count as if the words were joined by spaces."""
        passage = end_to_end(block, self.parse(block.text))
        sizes = np.fromiter(map(len, passage.sentences.words), np.int64)
        ends = np.cumsum(sizes + 1) - 1
        return passage._replace(
            sentences=passage.sentences._replace(starts=ends - sizes, ends=ends)
        )


@cache
def _is_space() -> Bools:
    return np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])
