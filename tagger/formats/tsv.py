"""TSV: a token a line with no quoting, as CoNLL tools expect, or a record a line."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from tagger.formats.cells import Cells, decimals, group, join, numbers, to_bytes
from tagger.formats.delimited import tsv_cells
from tagger.formats.format import Format, Style, Written
from tagger.formats.passage import Tagged
from tagger.formats.records import DelimitedRecords
from tagger.formats.table import Table
from tagger.system.errors import TaggerError


class Tsv(Table):
    name = "tsv"
    suffixes: ClassVar[tuple[str, ...]] = (".tsv",)

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        if isinstance(source, Tsv | TsvRecords):
            return source.retag(tagged, style)
        lengths = tagged.passage.lengths
        columns: list[Cells] = []
        if tagged.confidence is not None:
            columns.append(decimals(tagged.confidence))
        columns += map(tsv_cells, tagged.fields.values())
        if records := tagged.passage.records:
            of_words = records.of_sentences().repeat(lengths)
            columns.append(numbers(records.numbers).take(of_words))
            columns += [] if records.ids is None else [tsv_cells(records.ids).take(of_words)]
        rest: list[Cells | str] = [part for column in columns for part in ("\t", column)]
        if records and style.names_files:
            rest.append("\t" + " ".join(style.file.split()))
        tags = tagged.tags(lambda tag: f"\t{tag}" + "\n" * (not rest))
        rows = join(tsv_cells(tagged.passage.sentences.words), tags, *rest, "\n" * bool(rest))
        return Written(to_bytes(group(rows, lengths), "\n"))


class TsvRecords(DelimitedRecords):
    """Spreadsheets quote cells as in CSV. Other programs do not, and a text may open a quote."""

    name = "tsv"
    separators = "\t"

    def _rows(
        self, lines: Sequence[str], line: int, *, is_whole: bool
    ) -> Iterator[tuple[list[str], int]]:
        index, tabs = 0, len(self.headings) - 1
        while index < len(lines):
            row, size = lines[index].rstrip("\r\n").split("\t"), 1
            if any(cell.startswith('"') for cell in row):
                # A quoted cell never takes in a line that is a whole record by itself.
                stop = index + 1
                while stop < len(lines) and not 0 < tabs == lines[stop].count("\t") == len(row) - 1:
                    stop += 1
                try:
                    may_go_on = not is_whole and stop == len(lines)
                    quoted = super()._rows(lines[index:stop], line, is_whole=not may_go_on)
                    if (found := next(quoted, None)) is None:
                        return
                    if len(found[0]) == tabs + 1 or len(row) != tabs + 1:
                        row, size = found
                except TaggerError:
                    pass  # The quote is part of the text.
            yield row, (index := index + size)
