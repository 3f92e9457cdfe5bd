"""Records in CSV and TSV, read by Python's csv module."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import ClassVar

from tagger.formats.cells import cells, to_bytes
from tagger.formats.delimited import split_cells, stated_separator
from tagger.formats.encodings import split_lines
from tagger.formats.format import ColumnChoice, Cut, Style, Written
from tagger.formats.layout import above_header, column_of
from tagger.formats.parsed import error_at, excerpt
from tagger.formats.passage import Tagged
from tagger.formats.records import TEXT_COLUMN, Record, RecordFormat, added_cells, unused_name
from tagger.system.errors import TaggerError

_RowsAndStops = Iterator[tuple[list[str], int]]  # each with the index of the line after it

_DIGITS = re.compile(r"\d+")
_LONGEST_CELL = 1 << 24
_SAMPLE_ROWS = 10  # by which the separator is chosen
_MOST_DOUBTFUL_LINES = 100  # A quote left open over more lines that are like records is a stray.


class CsvRecords(RecordFormat):
    """A header, and then a record a row. With --text-column as a number there is no header."""

    name = "csv"
    separators: ClassVar[str] = ",;\t|"

    def __init__(self, file: str, head: str = "", choice: ColumnChoice | None = None) -> None:
        super().__init__(file, head, choice)
        column = self.choice.text_column or TEXT_COLUMN
        self._text, self._id, self._has_header = 0, -1, not column.isdecimal()
        self.separator, self._is_padded = self.separators[0], False
        stated, self.header = stated_separator(head)
        lines = split_lines(head)
        start = next((i for i in range(bool(stated), len(lines)) if lines[i].strip()), None)
        if start is None:
            return
        samples = {mark: self._sample(lines[start:], mark) for mark in stated or self.separators}
        self.separator = max(samples, key=lambda mark: self._fit(samples[mark], column))
        rest = samples[self.separator][0][0][1:]
        # In `id, text` the space is padding. In a record it is data, unless a quote follows.
        is_spaced = bool(rest) and all(cell.startswith(" ") for cell in rest)
        self._is_padded = is_spaced and (self._has_header or f'{self.separator} "' in head)
        row, stop = self._sample(lines[start:], self.separator)[0]
        if self._has_header and not _has_heading(row, column):
            for number, line in enumerate(lines[start : start + _SAMPLE_ROWS], start + 1):
                if any(_has_heading(split_cells(line, mark), column) for mark in samples):
                    raise above_header(file, start + 1, number)
        self._text = column_of(column, row, file, start + 1, len(row))
        self.headings = [str(n) for n in range(1, len(row) + 1)]
        if self._has_header:
            self.header = "".join(lines[: start + stop])
            self.headings = []
            for heading in row:
                self.headings.append(unused_name(heading, self.headings))
            self._id = next((i for i, each in enumerate(row) if each.strip().lower() == "id"), -1)
            self.has_ids = self._id >= 0

    def cut(self, text: str, limit: int, line: int) -> Cut:
        lines = split_lines(text[: super().cut(text, limit, line).end])
        stop = count = 0
        for row, stop in self._rows(lines, line, is_whole=False):  # noqa: B007
            count += self._is_record(row)
        return Cut(sum(map(len, lines[:stop])), count)

    def records(self, text: str, line: int) -> Iterator[Record]:
        lines, width, start = split_lines(text), len(self.headings), 0
        for row, stop in self._rows(lines, line, is_whole=True):
            if self._is_record(row):
                written = "".join(lines[start:stop]).rstrip("\r\n")
                if len(row) != width:
                    row, written = self._fitted(row, written, line + start)
                yield Record(row[self._text], written, row, row[self._id])
            start = stop

    def with_tags(self, tagged: Tagged, style: Style) -> Written:
        """The rows as they were written, with our columns after them."""
        assert tagged.passage.records
        old_header = self.header.rstrip("\r\n")
        line_end = self.header[len(old_header) :] or "\n"
        quotes = self._has_quoting(tagged.passage.block.line)
        names, added = added_cells(tagged, style, self.headings, self.separator, quotes=quotes)
        body = to_bytes(cells(tagged.passage.records.written), added, line_end)
        if not (self._has_header and self.headings):
            return Written(body, self.byte_order_mark + self.header)
        header = self.separator.join([old_header, *names]) + line_end
        return Written(body, self.byte_order_mark + header, [self.separator, *self.headings])

    def _sample(self, lines: Sequence[str], separator: str) -> list[tuple[list[str], int]]:
        """The first rows, if this is the separator. There is at least one."""
        rows: list[tuple[list[str], int]] = []
        with suppress(TaggerError):
            rows += islice(self._parsed(lines, separator, 1, is_whole=False), _SAMPLE_ROWS)
        return rows or [(_plain_cells(lines[0], separator), 1)]

    def _fit(self, sample: Sequence[tuple[list[str], int]], column: str) -> tuple[bool, int]:
        """The right separator finds the heading or, with no header, rows of one width."""
        first, *others = (row for row, _ in sample if row)
        if self._has_header:
            fits = _has_heading(first, column)
        else:
            fits = len(first) > 1 and bool(others) and all(len(r) == len(first) for r in others)
        return fits, len(first)

    def _has_quoting(self, line: int) -> bool:
        return True

    def _is_record(self, row: Sequence[str]) -> bool:
        """A blank line is none, unless it is the empty text of a table with one column."""
        return len(row) > 1 or len(self.headings) == 1 or bool(row and row[0].strip())

    def _fitted(self, row: list[str], written: str, line: int) -> tuple[list[str], str]:
        """With empty cells added at its end, or taken away, so that our columns line up."""
        row, width = row or [""], len(self.headings)
        if (missing := width - len(row)) >= 0:
            return row + [""] * missing, written + self.separator * missing
        if not written.endswith(self.separator * -missing):
            problem = f"{excerpt(written)} has {len(row)} cells, where the first row has {width}"
            cure = f"quote a cell that holds {self.separator!r}"
            raise error_at(self.file, line, f"{problem}; {cure}")
        return row[:width], written[:missing]

    def _rows(self, lines: Sequence[str], line: int, *, is_whole: bool) -> _RowsAndStops:
        """Unless `is_whole`, more lines may follow, and a row that they would finish is left."""
        return self._parsed(lines, self.separator, line, is_whole=is_whole)

    def _parsed(
        self, lines: Sequence[str], separator: str, line: int, *, is_whole: bool
    ) -> _RowsAndStops:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        reader = csv.reader(
            lines, delimiter=separator, strict=True, skipinitialspace=self._is_padded
        )
        stop = 0
        try:
            for row in reader:
                yield row, (stop := reader.line_num)
        except csv.Error:
            if is_whole or reader.line_num < len(lines):
                problem = "a quoted cell is not closed, or goes on after its closing quote"
                cure = 'put quotes round the whole cell, and write "" for a quote inside it'
                raise error_at(self.file, line + stop, f"{problem}; {cure}") from None


class TsvRecords(CsvRecords):
    """Spreadsheets quote cells as in CSV. Most programs do not, and then a quote is just text.

    The first block that shows which it is decides for the rest of the file.
    """

    name = "tsv"
    separators = "\t"

    _is_quoted: bool | None = None
    _decided_at = 0  # the first line of that block

    def _has_quoting(self, line: int) -> bool:
        # A worker may get to an earlier block after the decision, and must read it as it was cut.
        return self._is_quoted is not False or line < self._decided_at

    def _rows(self, lines: Sequence[str], line: int, *, is_whole: bool) -> _RowsAndStops:
        if self._is_quoted is None and any(row[0] == '"' or '\t"' in row for row in lines):
            self._decided_at, self._is_quoted = line, self._shows_quoting(lines, line, is_whole)
        if self._has_quoting(line):
            return super()._rows(lines, line, is_whole=is_whole)
        return ((_plain_cells(row, "\t"), stop) for stop, row in enumerate(lines, 1))

    def _shows_quoting(self, lines: Sequence[str], line: int, is_whole: bool) -> bool | None:
        """Read the lines both ways, and see which makes sense. None if they show nothing."""
        plain, width = [_plain_cells(row, "\t") for row in lines], len(self.headings)
        needs_quotes = has_bare_quotes = is_broken = False
        doubtful: list[tuple[int, int]] = []  # first and last lines of cells that may be records
        start = 0
        try:
            for row, stop in self._parsed(lines, "\t", line, is_whole=is_whole):
                if is_broken := len(row) != width == len(plain[start]) > 1:
                    break
                # Spreadsheets and Python end a row with CRLF, and a line within a cell with LF.
                ends_differ = lines[stop - 1].endswith("\r\n") and lines[start][-2:] != "\r\n"
                if _are_like_records(plain[start:stop], width) and not ends_differ:
                    doubtful.append((start, stop - 1))
                elif stop - start > 1 or (row and len(row) != len(plain[start])):
                    needs_quotes = True  # for a line break or a tab in a cell
                else:
                    pairs = zip(row, plain[start], strict=False)
                    are_bare = [value == cell for value, cell in pairs if '"' in value]
                    has_bare_quotes |= any(are_bare)
                    needs_quotes |= not all(are_bare)  # for a doubled quote
                start = stop
        except TaggerError:
            is_broken = True
        rest = plain[start:]
        if is_broken or (len(rest) > _MOST_DOUBTFUL_LINES and _are_like_records(rest, width)):
            # If it makes no sense without quotes either, reading it with them will name the line.
            return needs_quotes and any(len(row) != width for row in plain if row != [""])
        if needs_quotes or has_bare_quotes:
            return needs_quotes
        if not doubtful:
            return None
        if self.header.startswith('"'):  # Every cell is quoted.
            return True
        first_id, last_id = (_DIGITS.sub("0", plain[index][0]) for index in doubtful[0])
        if "0" in first_id and first_id == last_id:  # Lines that are numbered alike are records.
            return False
        problem = "a quote opens here and closes on a later line, which may be another record"
        cure = "if it is, put a space before this quote; if all is one cell, add --input csv"
        raise error_at(self.file, line + doubtful[0][0], f"{problem}; {cure}")


def _has_heading(row: Sequence[str], heading: str) -> bool:
    return heading.strip().casefold() in (cell.strip().casefold() for cell in row)


def _plain_cells(line: str, separator: str) -> list[str]:
    return line.rstrip("\r\n").split(separator)


def _are_like_records(rows: Sequence[Sequence[str]], width: int) -> bool:
    """Whether the first row and a later one have every cell, and an id if the first has one."""
    first, *later = rows
    ids = (row[0] for row in later if len(row) == width)
    if first[0].isdecimal():
        ids = (each for each in ids if each.isdecimal())
    return len(first) == width and any(each or not first[0] for each in ids)
