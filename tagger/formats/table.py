"""Tables of a token a line: what TSV, CSV and vertical files share."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from tagger.formats.cells import decimals, packed
from tagger.formats.decoding import BYTE_ORDER_MARK, split_lines
from tagger.formats.delimited import SEPARATORS, as_cell, cell_spans, restored, split_cells
from tagger.formats.format import Choice, Cut, Format, Style, Written, on_one_line, retagged_text
from tagger.formats.layout import find_layout, not_tokens, share_of_tags
from tagger.formats.parsed import ANNOTATIONS, NO_TAG, TRACE, ParsedSentence, error_at, excerpt
from tagger.formats.passage import Tagged
from tagger.formats.tagsets import FAMILIAR_TAGS

SAMPLE_ROWS = 2000

_DOCUMENT_MARK = re.compile(r"-DOCSTART-|#(begin|end) document")  # of CoNLL-2003 and OntoNotes
_NO_VALUE = (NO_TAG, "", "<unknown>")  # the last is TreeTagger's


def separator_of(head: str) -> str | None:
    """The first mark that most rows have. Only tabs may part rows of differing widths."""
    lines = (line.strip() for line in split_lines(head))
    rows = list(islice((r for r in lines if r and not r.startswith(("# ", "-DOCSTART-"))), 200))
    for separator in SEPARATORS:
        widths = Counter(len(cell_spans(row, separator)) for row in rows)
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


class Table(Format):
    """A blank row, or a new value in a column of sentence numbers, ends a sentence."""

    def __init__(self, file: str, head: str = "", choice: Choice | None = None) -> None:
        super().__init__(file, head, choice)
        self.separator = self.find_separator(head)
        lines = split_lines(head)
        found = ((number, self.split(line)) for number, line in enumerate(lines, 1))
        sample = list(islice(((n, row) for n, row in found if row is not None), SAMPLE_ROWS))
        rows = {number: row for number, row in sample if row}
        first, last = min(rows, default=0), max(rows, default=0)
        has_blank_rows = any(not row for number, row in sample if first < number < last)
        self.layout = find_layout(rows, file, self.choice, has_blank_rows=has_blank_rows)
        self.header = "".join(lines[: self.layout.header_line])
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

    def escaped(self, value: str) -> str:
        return as_cell(value, self.separator)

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
            row += [""] * (width - len(row)) if row else []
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

    def locate(self, word: str, line: str, start: int) -> tuple[int, int]:
        start, end = cell_spans(line, self.separator)[self.layout.word]
        if word in line[start:end]:
            return super().locate(word, line, start)
        return start, end

    def retag(self, tagged: Tagged, style: Style) -> Written:
        """Put the tags into their column. What has no column yet goes after the last."""
        layout, block = self.layout, tagged.passage.block
        values = {"tag": tagged.tag_list()}
        values |= {name: [on_one_line(v) for v in each] for name, each in tagged.fields.items()}
        if tagged.confidence is not None:
            values["confidence"] = list(packed(decimals(tagged.confidence)))
        columns, new_headings = self._columns_for(list(values), tagged.tag_column)
        lines, replaced = split_lines(block.text), Counter[str]()
        for index, number in enumerate(tagged.passage.lines):
            line = lines[number - block.line]
            old = self.split(line) or []
            for name, column in columns.items():
                new = values[name][index] or NO_TAG
                was = old[column] if column < min(len(old), layout.width) else ""
                is_given = was not in _NO_VALUE and name != "confidence"
                if was != new and not (is_given and style.keep_tags):
                    replaced[name] += is_given
                    line = self._with_cell(line, column, self.escaped(new))
            lines[number - block.line] = line
        header, headings = split_lines(self.header), [*layout.headings, *new_headings]
        for column, heading in enumerate(new_headings if header else [], layout.width):
            header[-1] = self._with_cell(header[-1], column, heading)
        body = retagged_text(lines, block, style).encode()
        return Written(
            body, self.mark + "".join(header), headings * bool(header), replaced=replaced
        )

    def _columns_for(self, names: Sequence[str], tagset: str) -> tuple[dict[str, int], list[str]]:
        """Where these go, and the headings of the columns that have to be added."""
        layout, columns = self.layout, {}
        new_headings: list[str] = []
        for name in names:
            column = layout.tag if name == "tag" else layout.others.get(name)
            if column is None or column >= layout.width:
                column = layout.width + len(new_headings)
                has_other_tags = name == "tag" and {"upos", "xpos"} & set(layout.others)
                new_headings.append(tagset if has_other_tags else name)
            columns[name] = column
        return columns, new_headings

    def _with_cell(self, line: str, column: int, cell: str) -> str:
        spans = cell_spans(line, self.separator)
        if column >= len(spans):
            end = spans[-1][1]
            return line[:end] + self.separator * (column + 1 - len(spans)) + cell + line[end:]
        start, end = spans[column]
        if column >= self.layout.width and line[start:end].strip(' "'):  # a longer row than most
            return line[:start] + cell + self.separator + line[start:]
        return line[:start] + cell + line[end:]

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
        columns = {name: values(i) for name, i in layout.others.items() if name in ANNOTATIONS}
        return ParsedSentence(words, values(layout.tag), numbers, None, columns or None)
