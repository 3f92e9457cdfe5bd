"""CSV, for pandas and spreadsheets: a row for each token, or for each record."""

import numpy as np

from tagger.formats.cells import cells, numbers, separated, to_bytes
from tagger.formats.delimited import as_cell, csv_cells, quoted
from tagger.formats.format import SENTENCE_NUMBER, Format, Style, Written
from tagger.formats.passage import Tagged
from tagger.formats.record_tables import CsvRecords
from tagger.formats.records import RecordFormat, added_cells
from tagger.formats.table import Table


class Csv(Table):
    name = "csv"
    suffixes = (".csv",)
    needs_offsets = True

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        if isinstance(source, Csv):
            return source.retag(tagged, style)
        if tagged.passage.is_for_correcting:  # `update` learns from a row a word.
            return _token_rows(tagged, style)
        if type(source) is CsvRecords:
            return source.with_tags(tagged, style)
        if isinstance(source, RecordFormat):
            return _record_rows(tagged, style, source)
        return _token_rows(tagged.as_written(), style)


def _token_rows(tagged: Tagged, style: Style) -> Written:
    passage = tagged.passage
    starts, ends = passage.offsets()
    columns = {
        "word": csv_cells(passage.sentences.words),
        "tag": tagged.tags(lambda tag: as_cell(tag, ",")),
        "start": numbers(starts),
        "end": numbers(ends),
        **tagged.further_columns(csv_cells),
        **tagged.origin_columns(csv_cells),
    }
    opening = f"{as_cell(style.file, ',')},{SENTENCE_NUMBER}"
    body = to_bytes(opening, *separated(",", columns.values()), "\n")
    headings, lengths = ["file", "sentence", *columns], passage.lengths
    numbered = np.repeat(np.arange(len(lengths)), lengths)
    return Written(body, ",".join(headings) + "\n", headings, len(lengths), numbered)


def _record_rows(tagged: Tagged, style: Style, source: RecordFormat) -> Written:
    """Records that came in another format."""
    assert tagged.passage.records
    rows = [",".join(map(quoted, row)) for row in source.rows(tagged.passage.records)]
    names, added = added_cells(tagged, style, source.headings, ",")
    header = ",".join(map(quoted, [*source.headings, *names])) + "\n"
    return Written(to_bytes(cells(rows), added, "\n"), header, [",", *source.headings])
