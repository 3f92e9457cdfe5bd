"""Records: each has a text to tag, and a rest that is carried along as it is."""

import csv
import logging
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import ClassVar, NamedTuple

import numpy as np

from tagger.formats.cells import Cells, cells, decimals, group, join, packed, to_bytes
from tagger.formats.decoding import split_lines
from tagger.formats.delimited import as_cell, csv_cells, split_cells
from tagger.formats.format import LINE_END, Choice, Cut, Format, Style, Written, without_spaces
from tagger.formats.layout import above_header, column_of
from tagger.formats.parsed import error_at, excerpt
from tagger.formats.passage import Block, Passage, Records, Tagged
from tagger.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

TEXT_COLUMN = "text"

_GAP = "\n\n"  # No sentence goes on past a blank line.
_LONGEST_CELL = 1 << 24


class Record(NamedTuple):
    text: str
    written: str
    fields: Sequence[object] | Mapping[str, object]
    id: str = ""


class RecordFormat(Format):
    has_tags = False
    ends = LINE_END
    too_long = "a record of over {:,} characters; is a quote left open?"

    headings: Sequence[str] = ()
    has_ids = False

    def records(self, text: str, line: int) -> Iterator[Record]:
        raise NotImplementedError

    def check_rows(self, block: Block) -> None:
        deque(self.records(block.text, block.line), 0)

    def read(self, block: Block, tokenizer: Tokenizer, *, offsets: bool = False) -> Passage:
        records = list(self.records(block.text, block.line))
        texts, written, fields, ids = list(zip(*records, strict=True)) or [()] * 4
        text = _GAP.join([*texts, ""])
        sentences = tokenizer.split(text)
        edges = np.cumsum([0, *map(len, texts)]) + len(_GAP) * np.arange(len(texts) + 1)
        lengths = np.asarray(sentences.lengths, np.int64)
        sentence_starts = np.asarray(sentences.starts, np.int64)[np.cumsum(lengths) - lengths]
        found = Records(
            block.record + np.arange(len(texts)),
            ids if self.has_ids else None,
            edges[:-1],
            np.diff(sentence_starts.searchsorted(edges)),
            written,
            fields,
        )
        return Passage(block._replace(gap=_GAP), sentences, text, records=found)

    def as_row(self, fields: Sequence[object] | Mapping[str, object], number: int) -> list[str]:
        """A record's values, in the order of `headings`."""
        return list(map(str, fields))


class DelimitedRecords(RecordFormat):
    """A header, and then a record a row. With --text-column as a number there is no header."""

    separators: ClassVar[str]

    def __init__(self, file: str, head: str = "", choice: Choice | None = None) -> None:
        super().__init__(file, head, choice)
        column = self.choice.text_column or TEXT_COLUMN
        lines = split_lines(head)
        filled = list(islice(((n, line) for n, line in enumerate(lines, 1) if line.strip()), 10))
        self._text, self._id, self._has_header = 0, -1, not column.isdecimal()
        self.separator, self._is_padded = self.separators[0], False
        if not filled:
            return
        (number, first), *below = filled
        self.separator = max(self.separators, key=lambda mark: self._fit(first, mark, column))
        self._is_padded = f"{self.separator} " in first  # as in: id, text
        if self._has_header and not self._fit(first, self.separator, column)[0]:
            for later, line in below:
                if any(self._fit(line, mark, column)[0] for mark in self.separators):
                    raise above_header(file, number, later)
        row, stop = next(self._rows(lines[number - 1 :], number, is_whole=True))
        self._text = column_of(column, row, file, number, len(row))
        self.headings = [str(n) for n in range(1, len(row) + 1)]
        if self._has_header:
            self.header = "".join(lines[: number - 1 + stop])
            self.headings = []
            for heading in row:
                self.headings.append(unused_name(heading, self.headings))
            self._id = next((i for i, each in enumerate(row) if each.strip().lower() == "id"), -1)
            self.has_ids = self._id >= 0

    @staticmethod
    def _fit(line: str, separator: str, column: str) -> tuple[bool, int]:
        headings = [cell.casefold() for cell in split_cells(line, separator)]
        return column.strip().casefold() in headings, len(headings)

    def cut(self, text: str, limit: int, line: int) -> Cut:
        lines = split_lines(text[: super().cut(text, limit, line).end])
        stop = count = 0
        for row, stop in self._rows(lines, line, is_whole=False):  # noqa: B007
            count += self._is_record(row)
        return Cut(sum(map(len, lines[:stop])), count)

    def cut_early(self, text: str, start: int, line: int) -> Cut:
        return self.cut(text, len(text), line)

    def records(self, text: str, line: int) -> Iterator[Record]:
        lines, width, start = split_lines(text), len(self.headings), 0
        for row, stop in self._rows(lines, line, is_whole=True):
            if self._is_record(row):
                written = "".join(lines[start:stop]).rstrip("\r\n")
                if len(row) != width:
                    row, written = self._fitted(row, written, line + start)
                yield Record(row[self._text], written, row, row[self._id])
            start = stop

    def retag(self, tagged: Tagged, style: Style) -> Written:
        assert tagged.passage.records
        header = self.header.rstrip("\r\n")
        line_end = self.header[len(header) :] or "\n"
        names, added = added_cells(tagged, style, self.headings, self.separator)
        if self._has_header and header:
            header = self.separator.join([header, *names]) + line_end
        body = to_bytes(cells(tagged.passage.records.written), added, line_end)
        return Written(body, self.mark + header, [self.separator, *self.headings] * bool(header))

    def _is_record(self, row: Sequence[str]) -> bool:
        """A blank line is none, unless it is the empty text of a table with one column."""
        return len(row) > 1 or len(self.headings) == 1 or bool(row and row[0].strip())

    def _fitted(self, row: list[str], written: str, line: int) -> tuple[list[str], str]:
        width = len(self.headings)
        if len(row) < width:
            return row + [""] * (width - len(row)), written + self.separator * (
                width - len(row) - (not row)
            )
        if not written.endswith(self.separator * (len(row) - width)):
            problem = f"{excerpt(written)} has {len(row)} cells, where the first row has {width}"
            raise error_at(
                self.file, line, f"{problem}; quote a cell that holds {self.separator!r}"
            )
        return row[:width], written[: width - len(row)]

    def _rows(
        self, lines: Sequence[str], line: int, *, is_whole: bool
    ) -> Iterator[tuple[list[str], int]]:
        """Each row with the index of the line after it. Unless `is_whole`, more may follow."""
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        reader = csv.reader(
            lines, delimiter=self.separator, strict=True, skipinitialspace=self._is_padded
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


def added_cells(
    tagged: Tagged, style: Style, headings: Sequence[str], separator: str
) -> tuple[list[str], Cells]:
    """The columns that a row gains: their headings, and their cells with separators before them.

    A cell has a value for each token, with spaces between.
    """
    tagged = tagged.as_written()
    columns = {"tokens": tagged.words(without_spaces), "tags": tagged.tags(without_spaces)}
    if tagged.confidence is not None:
        columns["confidence"] = decimals(tagged.confidence)
    columns |= {name: cells(values, without_spaces) for name, values in tagged.fields.items()}
    sizes = tagged.passage.words_in_records()
    added: dict[str, Cells | str] = {
        name: csv_cells(packed(group(join(column, " "), sizes, trim=1)), separator, edit=str)
        for name, column in columns.items()
    }
    if style.names_files:
        added["file"] = as_cell(style.file, separator)
    names = [unused_name(name, headings, notice=style.file) for name in added]
    return names, join(*(part for column in added.values() for part in (separator, column)))


def unused_name(name: str, taken: Sequence[str] | Mapping[str, object], notice: str = "") -> str:
    """`notice` names the file, if the user should hear that the name had to change."""
    unused, number = name, 1
    while unused in taken:
        unused = f"{name}_{(number := number + 1)}"
    if notice and unused != name:
        logger.warning(f"{notice}: its own {name!r} is kept, and ours is called {unused!r}")
    return unused
