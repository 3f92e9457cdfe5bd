"""CSV, for pandas and spreadsheets: a row for each token, or for each record."""

import numpy as np

from tagger.formats.cells import Cells, cells, decimals, numbers, to_bytes
from tagger.formats.delimited import as_cell, csv_cells, quoted
from tagger.formats.format import SENTENCE_NUMBER, Format, Style, Written
from tagger.formats.passage import Tagged
from tagger.formats.records import DelimitedRecords, RecordFormat, added_cells
from tagger.formats.table import Table


class Csv(Table):
    name = "csv"
    suffixes = (".csv",)
    needs_offsets = True

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        if isinstance(source, Csv | CsvRecords):
            return source.retag(tagged, style)
        if isinstance(source, RecordFormat):
            return _records(tagged, style, source)
        tagged = tagged.as_written()
        starts, ends = tagged.passage.offsets()
        columns: dict[str, Cells] = {
            "word": csv_cells(tagged.passage.sentences.words),
            "tag": tagged.tags(lambda tag: as_cell(tag, ",")),
            "start": numbers(starts),
            "end": numbers(ends),
        }
        if tagged.confidence is not None:
            columns["confidence"] = decimals(tagged.confidence)
        columns |= {name: csv_cells(values) for name, values in tagged.fields.items()}
        opening = f"{as_cell(style.file, ',')},{SENTENCE_NUMBER}"
        body = to_bytes(opening, *(part for each in columns.values() for part in (",", each)), "\n")
        headings, lengths = ["file", "sentence", *columns], tagged.passage.lengths
        numbered = np.repeat(np.arange(len(lengths)), lengths)
        return Written(body, ",".join(headings) + "\n", headings, len(lengths), numbered)


class CsvRecords(DelimitedRecords):
    name = "csv"
    separators = ",;\t|"


def _records(tagged: Tagged, style: Style, source: RecordFormat) -> Written:
    """Records of another format, as rows."""
    records = tagged.passage.records
    assert records
    rows = map(source.as_row, records.fields, records.numbers.tolist())
    names, added = added_cells(tagged, style, source.headings, ",")
    body = to_bytes(cells([",".join(map(quoted, row)) for row in rows]), added, "\n")
    header = ",".join(map(quoted, [*source.headings, *names])) + "\n"
    return Written(body, header, [",", *source.headings])
