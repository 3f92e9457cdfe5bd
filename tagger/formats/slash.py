"""word/tag, as in Brown and the Penn Treebank's .pos files, and word_TAG, as AntConc has it."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from tagger.formats.cells import group, join, to_bytes
from tagger.formats.encodings import split_lines
from tagger.formats.format import (
    LINE_END,
    ColumnChoice,
    Format,
    Style,
    Written,
    has_space,
    without_spaces,
)
from tagger.formats.parsed import NO_TAG, TRACE, ParsedSentence, error_at, excerpt
from tagger.formats.passage import Tagged
from tagger.system.errors import TaggerError

# The People's Daily corpus numbers its paragraphs, and brackets names: [城南/ns 图书馆/n]nt
# Its later editions have a slash before the name's tag, and may nest the names.
_PARAGRAPH_ID = re.compile(r"^\s*\d{8}-\d\d-\d{3}-\d{3}/m\s")
_BRACKETED_NAME = re.compile(r"(?<![^\s\[])\[(?=[^\s/]+/)([^\[\]]+/\w+)\]/?\w+(?![^\s\]])")
_DEEPEST_NAME = 3


class Slash(Format):
    """A sentence a line. Files with [ chunk/NN ] brackets end theirs at the tag `.` instead."""

    name = "slash"
    suffixes: ClassVar[tuple[str, ...]] = (".txt", ".pos")
    block_ends = LINE_END
    separator = "/"
    has_columns = False

    def __init__(self, file: str, head: str = "", choice: ColumnChoice | None = None) -> None:
        super().__init__(file, head, choice)
        self._has_chunks = head.startswith("[ ") or "\n[ " in head or "\r[ " in head

    @classmethod
    def tags_in(cls, lines: Sequence[str]) -> list[str | None]:
        """What each token's tag would be in this format."""
        tokens = (token for line in lines for token in line.split() if not _is_layout(token))
        parts = (token.rpartition(cls.separator) for token in tokens if "://" not in token)
        return [tag if word and tag else None for word, _, tag in parts]

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        words: list[str] = []
        tags: list[str | None] = []
        numbers: list[int] = []
        escaped = "\\" + self.separator
        for number, row in enumerate(split_lines(text), line):
            if "]" in row and not row.isascii():
                for _ in range(_DEEPEST_NAME):
                    row = _BRACKETED_NAME.sub(r"\1", row)
            row = _PARAGRAPH_ID.sub("", row)
            for token in row.split():
                word, _, tag = token.rpartition(self.separator)
                if not (word and tag):
                    if self._has_chunks and _is_layout(token):
                        continue
                    cure = "give it a tag" + ("" if self.separator == NO_TAG else ", or _ for none")
                    problem = f"{excerpt(token)} is not word{self.separator}tag; {cure}"
                    raise error_at(self.file, number, problem)
                if tag != TRACE:
                    words.append(sys.intern(word.replace(escaped, self.separator)))
                    tags.append(None if tag == NO_TAG else sys.intern(tag))
                    numbers.append(number)
            if words and (not self._has_chunks or "." in tags[-2:] or row.startswith("==")):
                yield ParsedSentence(words, tags, numbers)
                words, tags, numbers = [], [], []
        if words:
            yield ParsedSentence(words, tags, numbers)

    @classmethod
    def check(cls, tags: Iterable[str], confidence: bool, fields: Sequence[str]) -> None:
        super().check(tags, confidence, fields)
        for tag in tags:
            if cls.separator in tag or has_space(tag):
                problem = f"the tag {tag!r} could not be read back from word{cls.separator}TAG"
                raise TaggerError(f"{problem}; use --format tsv")

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        """A line for each sentence, or for each record."""
        tagged = tagged.as_written()
        passage = tagged.passage
        if style.keep_tags:
            cls.check(tagged.tag_names, False, ())
        if source.has_tags and (spaced := next(filter(has_space, passage.sentences.words), None)):
            raise TaggerError(
                f"{style.file}: the word {excerpt(spaced)} holds a space, so "
                f"word{cls.separator}TAG could not be read back; use --format tsv"
            )
        escaped = "\\" + cls.separator  # Readers drop one backslash there.
        words = tagged.words(lambda text: without_spaces(text).replace(escaped, "\\" + escaped))
        tokens = join(words, tagged.tags(lambda tag: f"{cls.separator}{tag} "))
        sizes = passage.words_in_rows()
        return Written(to_bytes(group(tokens, sizes, trim=1), "\n"))


class Underscore(Slash):
    name = "underscore"
    suffixes = (".txt",)
    separator = "_"


def unescape(word: str) -> str:
    """The Penn Treebank writes a slash in a word with a backslash before it."""
    return word.replace("\\/", "/")


def _is_layout(token: str) -> bool:
    return token in ("[", "]") or not token.strip("=")
