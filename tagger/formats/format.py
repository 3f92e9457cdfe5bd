"""What every format does: cut a file into blocks, read them, and write tagged ones.

    file --cut--> Block --read--> Passage --model--> Tagged --write--> Written --Joiner--> file

Blocks are read, tagged and written independently, perhaps by other processes.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import ClassVar, NamedTuple

import numpy as np
import regex

from tagger.formats.cells import cells, numbers, scatter, to_bytes
from tagger.formats.encodings import split_lines
from tagger.formats.given_words import with_running_keys
from tagger.formats.parsed import ParsedSentence
from tagger.formats.passage import Block, Passage, Tagged
from tagger.jit import Ints
from tagger.system.errors import TaggerError
from tagger.text.packed import Packed
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

# A writer does not know how many sentences came before its block, so it writes this, which no input
# can hold, and the Joiner puts in the number.
SENTENCE_NUMBER = "\0"


def from_the_end(*patterns: str) -> tuple[regex.Pattern[str], ...]:
    """Patterns that are searched for from the end."""
    return tuple(regex.compile(pattern, regex.REVERSE) for pattern in patterns)


PARAGRAPH_END = from_the_end(r"\n[ \t\r]*\n", r"\r[ \t]*\r(?=[^\n])", r"\A[ \t\r]*\n")
LINE_END = from_the_end(r"\n", r"\r(?=[^\n])")


class ColumnChoice(NamedTuple):
    """What the user has said about a file's columns. Each is a heading, or a number from 1."""

    word_column: str | None = None
    tag_column: str | None = None
    text_column: str | None = None
    tagset: str | None = None  # "upos" or "xpos"
    needs_tags: bool = False  # it is read as a corpus
    needs_columns: bool = False  # it is searched, so its lemmas and features are wanted too


class Cut(NamedTuple):
    """Where a block ends."""

    end: int  # in characters; 0 if no block can end yet
    records: int = 0  # how many the block has


class Style(NamedTuple):
    """What a writer knows besides the tagged words."""

    file: str = ""  # the input's name
    names_files: bool = False  # several inputs share the output
    id_prefix: str = ""  # keeps sentence ids apart in a folder of results
    keep_tags: bool = False


class Written(NamedTuple):
    """A block's output."""

    body: bytes
    header: str = ""  # to stand once, at the top of the output
    headings: Sequence[str] = ()  # inputs share an output only if these are equal
    sentences: int = 0
    numbered: Ints | None = None  # the block's sentence that each SENTENCE_NUMBER stands for
    replaced: Counter[str] | None = None  # values of the input, by column; None unless re-tagged
    opening: str = ""  # to stand before this, if it is the first output of its input


class Joiner:
    """Puts blocks together into one output, adding what no single block can know."""

    def __init__(self, title: str) -> None:
        self._sentences = 0

    def start(self) -> bytes:
        return b""

    def heading(self, style: Style, first: Written) -> bytes:
        """What comes before the first output of an input."""
        return first.opening.encode()

    def add(self, written: Written) -> bytes:
        before, self._sentences = self._sentences, self._sentences + written.sentences
        if written.numbered is None:
            return written.body
        pieces = Packed(np.frombuffer(bytearray().join([written.body, b"\0"]), np.uint8))
        count = len(written.numbered)
        filled = scatter(numbers(written.numbered + before + 1), np.arange(count), count + 1)
        return to_bytes(cells(pieces), filled)

    def end(self) -> bytes:
        return b""


class Format:
    """An instance stands for one file, and knows its header and its columns."""

    name: ClassVar[str]  # for --input and --format
    suffixes: ClassVar[tuple[str, ...]] = ()  # the first is for output
    joiner: ClassVar[type[Joiner]] = Joiner
    block_ends: ClassVar[tuple[regex.Pattern[str], ...]] = PARAGRAPH_END  # the best place first
    has_tags: ClassVar[bool] = True  # The file gives each word, with a place for its tag.
    has_contractions: ClassVar[bool] = False  # as single tokens: "du", and not "de" and "le"
    has_columns: ClassVar[bool] = True  # for the confidence and for fields
    # What `write` wants besides the tags.
    needs_offsets: ClassVar[bool] = False
    needs_confidence: ClassVar[bool] = False
    is_nested: ClassVar[bool] = False  # like JSON, and so has room for alternatives and spans
    too_long: ClassVar[str] = (
        "a sentence of over {:,} characters; for running text, use --input text"
    )

    def __init__(self, file: str, head: str = "", choice: ColumnChoice | None = None) -> None:
        """`head` is the file's first lines."""
        self.file = file
        self.choice = choice or ColumnChoice()
        self.header = ""  # the start of the file that belongs to no block
        self.byte_order_mark = ""  # if it has one, for re-tagging to keep
        self.notice = ""  # what the user should hear about the way in which it is read

    def cut(self, text: str, limit: int, line: int) -> Cut:
        """Where to end a block of at most `limit` characters. `text` begins on `line`."""
        matches = (pattern.search(text, 0, limit) for pattern in self.block_ends)
        return Cut(next((match.end() for match in matches if match), 0))

    def cut_early(self, text: str, start: int, line: int) -> Cut:
        """For a pipe: the last place after `start` where a cut is sure to change no result."""
        match = self.block_ends[0].search(text, start)
        return Cut(match.end() if match else 0)

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        """The words and tags of a format that gives them."""
        raise NotImplementedError

    def read(self, block: Block, tokenizer: Tokenizer, *, offsets: bool = False) -> Passage:
        """Where the file gives the words, finding their `offsets` takes time and is optional."""
        passage = end_to_end(block, self.parse(block.text, block.line))
        passage = with_running_keys(passage, tokenizer, contractions=self.has_contractions)
        if not offsets:
            return passage
        lines = split_lines(block.text)
        line_starts = list(accumulate(map(len, lines), initial=0))
        starts, ends = [], [0]
        for word, number in zip(passage.sentences.words, passage.lines, strict=True):
            line, origin = lines[number - block.line], line_starts[number - block.line]
            start, end = self.locate(word, line, max(ends[-1] - origin, 0))
            starts.append(origin + start)
            ends.append(origin + end)
        return passage._replace(sentences=passage.sentences._replace(starts=starts, ends=ends[1:]))

    def check_rows(self, block: Block) -> None:
        """Raise whatever `read` would, without tokenising."""
        if self.has_tags:
            deque(self.parse(block.text, block.line), 0)

    def single_sentences(self, passage: Passage) -> list[Passage]:
        """Each sentence as a passage that can be written alone."""
        passages = passage.single_sentences()
        if not passage.lines:
            return passages
        lines, first = split_lines(passage.block.text), passage.block.line
        word_lines = {number - first for number in passage.lines}

        def is_attached(index: int) -> bool:
            """Whether this line is a comment, a range or the like, which goes with a sentence."""
            return (
                0 <= index < len(lines) and index not in word_lines and bool(lines[index].strip())
            )

        for index, each in enumerate(passages):
            start, stop = each.lines[0] - first, each.lines[-1] - first + 1
            while is_attached(start - 1):
                start -= 1
            while is_attached(stop):
                stop += 1
            text = self.text_of_sentence(lines[start:stop])
            numbers = [number for sentence in self.parse(text) for number in sentence.lines]
            passages[index] = each._replace(block=each.block._replace(text=text), lines=numbers)
        return passages

    def text_of_sentence(self, lines: Sequence[str]) -> str:
        """The lines of a sentence, with whatever must mark it off from others."""
        text = "".join(lines).rstrip("\r\n")
        return text + 2 * ("\r\n" if lines[0].endswith("\r\n") else "\n")

    def locate(self, word: str, line: str, start: int) -> tuple[int, int]:
        """Where the word is written in its line, from `start` on."""
        start = max(line.find(word, start), start)
        return start, start + len(word)

    @classmethod
    def fields(cls, asked: Sequence[str], available: Sequence[str], source: "Format") -> list[str]:
        """Which of the model's columns `write` wants."""
        return list(asked)

    @classmethod
    def check(cls, tags: Iterable[str], confidence: bool, fields: Sequence[str]) -> None:
        """Refuse what cannot be written."""
        if (confidence or fields) and not cls.has_columns:
            what = fields[0] if fields else "confidence"
            problem = f"the format {cls.name} has no place for {what}"
            raise TaggerError(f"{problem}; use --format tsv or jsonl")

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: "Format") -> Written:
        """`source` read the passage. If it is this format, the rest of the input is kept."""
        raise TaggerError(f"{cls.name} cannot be written")


def end_to_end(block: Block, sentences: Iterable[ParsedSentence]) -> Passage:
    """One passage of all the sentences. A column that only some of them have is None elsewhere."""
    words: list[str] = []
    tags: list[str | None] = []
    lines: list[int] = []
    joined: list[bool] = []
    columns: dict[str, list[str | None]] = {}
    lengths = []
    for sentence in sentences:
        for name, values in (sentence.columns or {}).items():
            column = columns.setdefault(name, [])
            column += [None] * (len(words) - len(column))
            column += values
        words += sentence.words
        tags += sentence.tags
        lines += sentence.lines
        joined += sentence.joined
        lengths.append(len(sentence.words))
    for column in columns.values():
        column += [None] * (len(words) - len(column))
    found = Sentences(words, words, (), (), lengths)
    return Passage(block, found, given_tags=tags, lines=lines, joined=joined, columns=columns)


def has_space(text: str) -> bool:
    return text.split(maxsplit=1) != [text]


def on_one_line(text: str) -> str:
    """Markup, and a word broken at the end of a line, may hold any white space."""
    return " ".join(f".{text}.".split())[1:-1]  # The stops keep a space at either end.


def without_spaces(text: str) -> str:
    """For formats in which a space ends a token. A broken word is joined again."""
    if not has_space(text):
        return text
    return on_one_line(text).replace("- ", "-").replace("\xad ", "\xad").replace(" ", "_")
