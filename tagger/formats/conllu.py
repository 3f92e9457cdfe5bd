"""CoNLL-U, and CoNLL-U Plus with its own list of columns."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import add
from typing import NamedTuple

from tagger.formats.cells import as_strings, decimals
from tagger.formats.conllu_writer import write_conllu
from tagger.formats.encodings import BYTE_ORDER_MARK, split_lines
from tagger.formats.format import ColumnChoice, Format, Style, Written, on_one_line
from tagger.formats.layout import column_of
from tagger.formats.parsed import (
    ANNOTATIONS,
    CONTRACTION,
    NO_TAG,
    ParsedSentence,
    error_at,
    excerpt,
)
from tagger.formats.passage import Tagged
from tagger.formats.retagging import NewColumn, Row, TokenRows, with_content
from tagger.text.sentences import WrittenSentence

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")

_RANGE_OR_EMPTY_NODE = re.compile(r"([0-9]{1,9})([-.])([0-9]{1,9})")
_ROW = re.compile(r"[0-9]+(?:[-.][0-9]+)?\t(?:[^\t]*\t){7}[^\t]+(?<![ \r\n])\t[^\t]+\s*")
_COLUMNS_COMMENT = re.compile(r"\s*#\s*global\.columns\s*=([^\r\n]*)\r?\n?")
_TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)")
_ID_COMMENT = re.compile(r"#\s*sent_id\s*=(.*)")
_PARAGRAPH_COMMENT = re.compile(r"#\s*new(?:doc|par)\b")
_NO_SPACE = "SpaceAfter=No"
_LATER_IDS = frozenset(map(str, range(2, 1000)))  # of a word that cannot start a sentence


class _SentenceLines(NamedTuple):
    """The lines of one sentence."""

    comments: list[str]
    cells: list[str]  # of its words, row after row
    numbers: list[int]  # the line of each word
    ranges: list[tuple[int, int, Row]]  # the first word's index, how many words, and the row


class _Range(NamedTuple):
    """A multiword token."""

    first: int  # the index of its first word
    stop: int
    token: str
    is_contraction: bool  # as "du" for "de le", where "do n't" spells its token out
    is_joined: bool  # No space follows it.


class _Values(dict[str, str | None]):
    """Each cell's value, worked out and stored once."""

    def __missing__(self, cell: str) -> str | None:
        self[cell] = value = None if cell.strip() in (NO_TAG, "") else sys.intern(cell.strip())
        return value


class Conllu(TokenRows):
    name = "conllu"
    suffixes = (".conllu", ".conllup", ".conll")

    def __init__(self, file: str, head: str = "", choice: ColumnChoice | None = None) -> None:
        super().__init__(file, head, choice)
        self.columns = list(COLUMNS)
        if match := _COLUMNS_COMMENT.match(head):
            self.header, self.columns = match[0], match[1].lower().split()
        tags = self.choice.tag_column or ("xpos" if self.choice.tagset == "xpos" else "upos")
        self.word_column = self._column(self.choice.word_column or "form")
        self.tag_column = self._column(tags)
        self._id = self.columns.index("id") if "id" in self.columns else None
        self._misc = self.columns.index("misc") if "misc" in self.columns else len(self.columns) - 1

    @staticmethod
    def looks_like(lines: Sequence[str]) -> bool:
        rows = [line for line in lines if not line.startswith("#")]
        has_header = bool(lines and _COLUMNS_COMMENT.match(lines[0]))
        return has_header or 2 * sum(bool(_ROW.fullmatch(row)) for row in rows) > len(rows)

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        """Only real words: no multiword ranges and no empty nodes."""
        width, value = len(self.columns), _Values().__getitem__
        wanted = ANNOTATIONS if self.choice.needs_tags or self.choice.needs_columns else ()
        annotations = [(name, i) for i, name in enumerate(self.columns) if name in wanted]
        file_has_texts, file_has_spacing = "# text" in text, _NO_SPACE in text
        for index, lines in enumerate(self._sentences(text, line)):
            comments, cells, numbers, _ = lines
            words = list(map(sys.intern, map(str.strip, cells[self.word_column :: width])))
            if "" in words:
                problem = f"the word is missing; fill in column {self.word_column + 1}"
                raise error_at(self.file, numbers[words.index("")], problem)
            tags = list(map(value, cells[self.tag_column :: width]))
            columns: dict[str, Sequence[str | None]] = {}
            for name, column in annotations:
                if any(values := tuple(map(value, cells[column::width]))):
                    columns[name] = values
            ranges, misc = self._ranges(lines, words), cells[self._misc :: width]
            if not self.choice.needs_tags:
                if self.choice.needs_columns and ranges:
                    columns[CONTRACTION] = _contractions(ranges, len(words))
                joined = _joined(misc, ranges)
                yield ParsedSentence(words, tags, numbers, columns=columns, joined=joined)
                continue

            written = None
            if file_has_spacing or file_has_texts:
                written = _written(words, misc, ranges, comments, file_has_spacing, file_has_texts)
            if written and index == 0:
                written = written._replace(starts_paragraph=True)
            # A corpus stays in memory, where a range takes less room than a list.
            span = range(numbers[0], numbers[-1] + 1)
            place = span if len(span) == len(words) else numbers
            yield ParsedSentence(
                words, tags, place, written, columns, _comment(_ID_COMMENT, comments)
            )

    @classmethod
    def fields(cls, asked: Sequence[str], available: Sequence[str], source: Format) -> list[str]:
        return list(asked if isinstance(source, Conllu) else available)

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        if not isinstance(source, Conllu):
            return write_conllu(tagged, style)
        headings = source.columns if source.header else []
        written = source.retag(tagged, style)._replace(headings=headings)
        if not style.names_files:
            return written._replace(header=source.byte_order_mark + source.header)
        opening = f"# source_file = {on_one_line(style.file)}\n"  # It has its own documents.
        return written._replace(header=source.header, opening=opening)

    def new_columns(self, tagged: Tagged, rows: Sequence[Row]) -> list[NewColumn]:
        if tagged.confidence is not None:  # It shares the column MISC, so it is put in here.
            misc = self._column("misc")
            for row, sure in zip(rows, as_strings(decimals(tagged.confidence)), strict=True):
                old = row[misc].strip().split("|")
                kept = [each for each in old if not re.match("_?$|Confidence=", each)]
                row[misc] = with_content(row[misc], "|".join([f"Confidence={sure}", *kept]))
        values = {**tagged.fields, self.columns[self.tag_column]: tagged.tag_list()}
        return [NewColumn(name, self._column(name), values[name]) for name in values]

    def _column(self, name: str) -> int:
        return column_of(name, self.columns, self.file, 1, len(self.columns))

    def _sentences(self, text: str, first_line: int) -> Iterator[_SentenceLines]:
        width, id_column = len(self.columns), self._id or 0
        comments, cells, numbers, _ = lines = _SentenceLines([], [], [], [])
        for number, line in enumerate(split_lines(text), first_line):
            row = line.split("\t")
            # Nine lines in ten pass this first test, and need no other.
            if len(row) != width or row[id_column] not in _LATER_IDS:
                line = line.strip(" \r\n" + BYTE_ORDER_MARK)
                is_blank = not line.strip()
                id_ = "0" if self._id is None else row[min(id_column, len(row) - 1)]
                id_ = id_.strip(" \r\n" + BYTE_ORDER_MARK)
                # Numbering that starts again marks a sentence whose blank line was lost.
                if numbers and (is_blank or id_ == "1" or id_.startswith("1-")):
                    yield lines
                    comments, cells, numbers, _ = lines = _SentenceLines([], [], [], [])
                if is_blank:
                    continue
                if line[0] == "#" and (self._id == 0 or len(row) != width):
                    comments.append(line)
                    continue
                if not self._is_word(row, id_, lines, number):
                    continue
                del row[width:]
            cells += row
            numbers.append(number)
        if numbers:
            yield lines

    def _is_word(self, row: Row, id_: str, lines: _SentenceLines, number: int) -> bool:
        """Check a row that is out of the ordinary, and take note of it if it is a range."""
        width = len(self.columns)
        if len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
            problem = f"CoNLL-U has {width} columns, but {excerpt(' '.join(row))} has {len(row)}"
            cure = "put one tab between columns, or list them first in `# global.columns =`"
            raise error_at(self.file, number, f"{problem}; {cure}")
        if id_.isdecimal():
            return True
        if not (match := _RANGE_OR_EMPTY_NODE.fullmatch(id_)):
            problem = f"{excerpt(id_)} is not a word number, a range (1-2) or an empty node (2.1)"
            raise error_at(self.file, number, f"{problem}; mend the column of ids")
        if match[2] == "-":
            count = int(match[3]) - int(match[1]) + 1
            lines.ranges.append((len(lines.numbers), count, row))
        return False

    def _ranges(self, lines: _SentenceLines, words: Sequence[str]) -> list[_Range]:
        """Those that have two words or more, and overlap no earlier one."""
        ranges: list[_Range] = []
        for first, count, row in lines.ranges:
            stop, token = min(first + count, len(words)), row[self.word_column].strip()
            if stop > first + 1 and (not ranges or ranges[-1].stop <= first):
                is_contraction = token != "".join(words[first:stop])
                ranges.append(
                    _Range(first, stop, token, is_contraction, _NO_SPACE in row[self._misc])
                )
        return ranges


def _joined(misc: Sequence[str], ranges: Sequence[_Range]) -> list[bool]:
    """For each word, whether no space follows it."""
    joined = [_NO_SPACE in cell for cell in misc]
    for first, stop, _, is_contraction, is_joined in ranges:
        joined[first:stop] = [not is_contraction] * (stop - first - 1) + [is_joined]
    return joined


def _contractions(ranges: Sequence[_Range], size: int) -> list[str | None]:
    column: list[str | None] = [None] * size
    for first, stop, token, is_contraction, _ in ranges:
        if is_contraction:
            column[first:stop] = [token] + [""] * (stop - first - 1)
    return column


def _written(
    words: Sequence[str],
    misc: Sequence[str],
    ranges: Sequence[_Range],
    comments: Sequence[str],
    file_has_spacing: bool,
    file_has_texts: bool,
) -> WrittenSentence | None:
    """The sentence by its `# text` comment or, failing that, by SpaceAfter=No."""
    tokens, joined = list(words), _joined(misc, ranges)
    contractions = [each for each in ranges if each.is_contraction]
    for first, stop, token, _, is_joined in reversed(contractions):
        tokens[first:stop], joined[first:stop] = [token], [is_joined]

    text, has_spacing = _comment(_TEXT_COMMENT, comments), True
    if not (text and (starts := _starts_in(text, tokens))):
        if not file_has_spacing:
            return None
        if file_has_texts:  # Then this sentence may come from a source that marks no spaces.
            has_spacing = _NO_SPACE in "".join(misc) or any(each.is_joined for each in ranges)
        pairs = zip(tokens, joined, strict=True)
        pieces = [token if is_joined else token + " " for token, is_joined in pairs]
        text, starts = "".join(pieces).rstrip(), [0, *accumulate(map(len, pieces[:-1]))]

    spans = list(map(_span, starts, map(add, starts, map(len, tokens))))
    for first, stop, *_ in contractions:
        spans[first : first + 1] *= stop - first
    starts_paragraph = any(map(_PARAGRAPH_COMMENT.match, comments))
    multiwords = [(each.first, each.stop - each.first) for each in ranges]
    return WrittenSentence(text, spans, starts_paragraph, multiwords or (), has_spacing)


def _comment(pattern: re.Pattern[str], comments: Sequence[str]) -> str | None:
    for comment in comments:
        if match := pattern.match(comment):
            return match[1].strip()
    return None


def _starts_in(text: str, tokens: Sequence[str]) -> list[int] | None:
    """Where each token starts, or None if they do not spell the text."""
    starts, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0 or text[end:start].strip():
            return None
        starts.append(start)
        end = start + len(token)
    return starts if end == len(text) else None


@lru_cache(maxsize=1 << 14)
def _span(start: int, end: int) -> tuple[int, int]:
    """Equal spans share a tuple, which in a large corpus saves more than all the words take."""
    return start, end
