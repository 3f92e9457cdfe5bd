"""The tagged leaves of bracketed trees, as in the Penn Treebank's .mrg files."""

import re
import sys
from collections.abc import Iterator, Sequence

from tagger.formats.encodings import split_lines
from tagger.formats.format import Format, from_the_end
from tagger.formats.parsed import TRACE, ParsedSentence, error_at, excerpt
from tagger.formats.slash import unescape

_LEAF = r"\(\s*+([^\s()]++)\s++([^\s()]++)\s*+\)"
_PIECE = re.compile(rf"{_LEAF}|(\()\s*+[^\s()]*+|(\))|^\*x\*.*|([^\s()]++)", re.MULTILINE)
_TREE_START = re.compile(r"^\(\s*+[^\s()]*+\s*+\(", re.MULTILINE)


class Trees(Format):
    name = "trees"
    suffixes = (".mrg",)
    block_ends = from_the_end(r"\)\s*\n(?=\()")

    @staticmethod
    def looks_like(lines: Sequence[str]) -> bool:
        text = "".join(line.lstrip() for line in lines)
        pieces = _PIECE.findall(text)
        leaves, bare_words = sum(bool(p[0]) for p in pieces), sum(bool(p[4]) for p in pieces)
        return bool(_TREE_START.search(text)) and leaves > 10 * bare_words

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        """A sentence for each top-level tree, without its traces."""
        text = "".join(row.rstrip() + "\n" for row in split_lines(text))
        words: list[str] = []
        tags: list[str | None] = []
        numbers: list[int] = []
        depth, position, number, tree_line = 0, 0, line, line
        for piece in _PIECE.finditer(text):
            number += text.count("\n", position, piece.start())
            position = piece.start()
            tag, word, opening, closing, bare_word = piece.groups()
            if depth == 0:
                tree_line = number
            depth += bool(opening) - bool(closing)
            if bare_word:
                problem = f"{excerpt(bare_word)} has no tag; write each leaf as (TAG word)"
                raise error_at(self.file, number, problem)
            if depth < 0:
                raise error_at(self.file, number, "a ) closes nothing; balance the brackets")
            if word and tag != TRACE:
                words.append(sys.intern(unescape(word)))
                tags.append(sys.intern(tag))
                numbers.append(number)
            if depth == 0 and words:
                yield ParsedSentence(words, tags, numbers)
                words, tags, numbers = [], [], []
        if depth:
            raise error_at(self.file, tree_line, "this tree is never closed; balance the brackets")
