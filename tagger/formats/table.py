"""Tables of a token a line: what TSV, CSV and vertical files share."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from tagger.formats.cells import as_strings, decimals
from tagger.formats.delimited import (
    EMPTY_IN_QUOTES,
    SEPARATORS,
    as_cell,
    cells_as_written,
    restored,
    split_cells,
    stated_separator,
    unquoted,
)
from tagger.formats.encodings import BYTE_ORDER_MARK, split_lines
from tagger.formats.format import ColumnChoice, Cut, Style, Written, on_one_line
from tagger.formats.layout import find_layout, not_tokens, share_of_tags
from tagger.formats.parsed import ANNOTATIONS, NO_TAG, TRACE, ParsedSentence, error_at, excerpt
from tagger.formats.passage import Tagged
from tagger.formats.retagging import NewColumn, Row, TokenRows, with_content
from tagger.formats.tagsets import FAMILIAR_TAGS

SAMPLE_ROWS = 2000

_DOCUMENT_MARK = re.compile(r"-DOCSTART-|#(begin|end) document")  # of CoNLL-2003 and OntoNotes
_NO_VALUE = (NO_TAG, "", EMPTY_IN_QUOTES, "<unknown>")  # the last is TreeTagger's


def separator_of(head: str) -> str | None:
    """The first separator that gives most rows one width. With tabs, the widths may differ."""
    lines = (line.strip() for line in split_lines(head))
    rows = list(islice((r for r in lines if r and not r.startswith(("# ", "-DOCSTART-"))), 200))
    for separator in SEPARATORS:
        widths = Counter(len(cells_as_written(row, separator)) for row in rows)
        del widths[1]
        if separator == "\t" and widths and 2 * widths.total() >= len(rows):
            return separator
        if 2 * max(widths.values(), default=0) > len(rows):
            return separator
    return None


def has_familiar_tags(lines: Sequence[str]) -> bool:
    """Whether these are rows with a column of well-known tags."""
    lines = list(islice(filter(str.strip, lines), 50))
    separator = separator_of("".join(lines))
    rows = [split_cells(line, separator) for line in lines] if separator else []
    columns = list(zip_longest(*rows, fillvalue=""))[1:]
    columns = [column for column in columns if FAMILIAR_TAGS.intersection(column) - {"IN", "TO"}]
    is_table = separator == "\t" or len(rows) > 2
    return is_table and any(share_of_tags(column) > 0.4 for column in columns)


class Table(TokenRows):
    """A blank row, or a new value in a column of sentence numbers, ends a sentence."""

    def __init__(self, file: str, head: str = "", choice: ColumnChoice | None = None) -> None:
        super().__init__(file, head, choice)
        stated, stating_line = stated_separator(head)
        self.separator = stated or self.find_separator(head)
        lines = split_lines(head)
        numbered = islice(enumerate(lines, 1), bool(stated), None)
        found = ((number, self.split(line)) for number, line in numbered)
        sample = list(islice(((n, row) for n, row in found if row is not None), SAMPLE_ROWS))
        rows = {number: row for number, row in sample if row}
        first, last = min(rows, default=0), max(rows, default=0)
        has_blank_rows = any(not row for number, row in sample if first < number < last)
        self.layout = find_layout(rows, file, self.choice, has_blank_rows=has_blank_rows)
        self.word_column, self.notice = self.layout.word, self.layout.notice
        self.header = "".join(lines[: self.layout.header_line]) or stating_line
        self._ends_at_sent = not has_blank_rows  # as TreeTagger's output does

    def find_separator(self, head: str) -> str:
        separator = separator_of(head) or "\t"
        # To be tagged, "12 000" is one word unless it is clear that there are columns.
        is_told = self.choice.needs_tags or self.choice.word_column or self.choice.tag_column
        is_one_column = separator == " " and not (is_told or has_familiar_tags(split_lines(head)))
        return "\t" if is_one_column else separator

    def split(self, line: str) -> list[str] | None:
        """A row's cells: none if it ends a sentence, and None if it is no row at all."""
        if line[0] in "#-\ufeff":
            line = line.removeprefix(BYTE_ORDER_MARK)
            if _DOCUMENT_MARK.match(line):
                return []
            is_comment = line.startswith("# ") and "\t" not in line.rstrip() and line[1:].strip()
            if is_comment and self.separator == "\t":
                return None
        row = split_cells(line, self.separator)
        return list(map(restored, row)) if self.separator in ",;|" and "'" in line else row

    def row_of(self, line: str) -> Row:
        return cells_as_written(line, self.separator)

    def value_of(self, cell: str) -> str:
        value = unquoted(cell.strip())
        value = restored(value) if self.separator in ",;|" else value
        return NO_TAG if value in _NO_VALUE else value

    def cell_of(self, value: str) -> str:
        return as_cell(on_one_line(value), self.separator)

    def cut(self, text: str, limit: int, line: int) -> Cut:
        if (cut := super().cut(text, limit, line)).end:
            return cut
        # With no blank lines a table may still mark its sentences, as by a column of numbers.
        lines = split_lines(text[:limit])[:-1]
        skipped = max(0, len(lines) - SAMPLE_ROWS)
        sentences = islice(self.parse("".join(lines[skipped:]), line + skipped), 1, None)
        rows = max((sentence.lines[0] - line for sentence in sentences), default=len(lines))
        return Cut(sum(map(len, lines[:rows])))

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        rows: list[list[str]] = []
        numbers: list[int] = []
        layout, sentence_id = self.layout, ""
        width = max(layout.width, (layout.tag or 0) + 1)
        id_column = layout.others.get("sentence")
        for number, written in enumerate(split_lines(text), line):
            row = self.split(written)
            # Tables joined end to end repeat their header, but a lone "word" is a word.
            if row is None or (row == layout.headings and len(row) > 1):
                continue
            if len(row) > layout.width and self.separator != "\t":
                problem = f"{excerpt(written)} has too many columns; separate the columns with tabs"
                raise error_at(self.file, number, problem)
            if 0 < len(row) < layout.width and self._ends_inside_quotes(written):
                problem = f"{excerpt(written)} has a line break in a cell; remove it, or its row"
                raise error_at(self.file, number, problem)
            if row:
                row += [""] * (width - len(row))
            previous_id = sentence_id
            if row and id_column is not None:
                sentence_id = row[id_column] or sentence_id
            if rows and (not row or sentence_id != previous_id or self._is_stop(rows[-1])):
                yield self._sentence(rows, numbers)
                rows, numbers = [], []
            if row and self._is_word(row, written, number):
                rows.append(row)
                numbers.append(number)
        if rows:
            yield self._sentence(rows, numbers)

    def retag(self, tagged: Tagged, style: Style) -> Written:
        written, header = super().retag(tagged, style), split_lines(self.header)
        if not self.layout.headings:
            return written._replace(header=self.byte_order_mark + self.header)
        _, added = self._places(tagged)
        row = self.row_of(header[-1])
        self._make_room(row, len(added))
        for place, heading in enumerate(added, self.layout.width):
            row[place] = with_content(row[place], heading)
        header[-1], headings = self.line_of(row), [*self.layout.headings, *added]
        return written._replace(header=self.byte_order_mark + "".join(header), headings=headings)

    def new_columns(self, tagged: Tagged, rows: Sequence[Row]) -> list[NewColumn]:
        places, added = self._places(tagged)
        reach = max(places.values())
        for row in rows:
            if added or len(row) <= reach:
                self._make_room(row, len(added), reach)
        values = {"tag": tagged.tag_list(), **tagged.fields}
        if tagged.confidence is not None:
            values["confidence"] = as_strings(decimals(tagged.confidence))
        return [NewColumn(name, places[name], values[name]) for name in places]

    def _places(self, tagged: Tagged) -> tuple[dict[str, int], list[str]]:
        """Where each of our columns goes, and the headings of those that go after the last."""
        layout, places = self.layout, {}
        added: list[str] = []
        names = ["tag", *tagged.fields, *([] if tagged.confidence is None else ["confidence"])]
        for name in names:
            place = layout.tag if name == "tag" else layout.others.get(name)
            if place is None or place >= layout.width:
                place = layout.width + len(added)
                has_other_tags = name == "tag" and {"upos", "xpos"} & set(layout.others)
                added.append(tagged.tag_column if has_other_tags else name)
            places[name] = place
        return places, added

    def _make_room(self, row: Row, added: int, reach: int = 0) -> None:
        """Give the row an empty cell for each added column, and cells at least up to `reach`."""
        width, blank = self.layout.width, f" {NO_TAG}" if self.separator == " " else ""
        if any(cell.strip(' "\r\n') for cell in row[width:]):  # It is longer than the first rows.
            row[width:width] = [blank] * added
        size = width + added if added else reach + 1
        if len(row) < size:
            last = row[-1].rstrip("\r\n")
            line_end = row[-1][len(last) :]
            row[-1:] = [last, *[blank] * (size - len(row))]
            row[-1] += line_end

    def _ends_inside_quotes(self, line: str) -> bool:
        last = line.rpartition(self.separator)[2]
        return self.separator in ",;|" and last.startswith('"') and line.count('"') % 2 == 1

    def _is_stop(self, row: Sequence[str]) -> bool:
        return self._ends_at_sent and row[self.layout.tag or 0] == "SENT"

    def _is_word(self, row: Sequence[str], written: str, number: int) -> bool:
        tag = "" if self.layout.tag is None else row[self.layout.tag]
        if not row[self.layout.word]:
            problem = "has no word; add it or remove the row"
        elif self.choice.needs_tags and not tag:
            problem = "has no tag; put a tab and a tag (or _) after it, or remove the line"
        elif " " in tag or "\t" in tag:
            raise not_tokens(self.file, number, row)
        else:
            return tag != TRACE
        raise error_at(self.file, number, f"{excerpt(written)} {problem}")

    def _sentence(self, rows: list[list[str]], numbers: list[int]) -> ParsedSentence:
        def values(column: int | None) -> list[str | None]:
            cells = ("" if column is None else row[column] for row in rows)
            return [None if cell in _NO_VALUE else sys.intern(cell) for cell in cells]

        layout = self.layout
        words = [sys.intern(row[layout.word]) for row in rows]
        wanted = ANNOTATIONS if self.choice.needs_tags or self.choice.needs_columns else ()
        columns = {name: values(i) for name, i in layout.others.items() if name in wanted}
        return ParsedSentence(words, values(layout.tag), numbers, None, columns or None)
