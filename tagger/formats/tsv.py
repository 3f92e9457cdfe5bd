"""TSV: a token a line with no quoting, as CoNLL tools expect, or a record a line."""

from typing import ClassVar

from tagger.formats.cells import Cells, group, join, separated, to_bytes
from tagger.formats.delimited import tsv_cells
from tagger.formats.format import Format, Style, Written, on_one_line
from tagger.formats.passage import Tagged
from tagger.formats.record_tables import TsvRecords
from tagger.formats.table import Table


class Tsv(Table):
    name = "tsv"
    suffixes: ClassVar[tuple[str, ...]] = (".tsv",)

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        passage = tagged.passage
        if isinstance(source, Tsv):
            return source.retag(tagged, style)
        if isinstance(source, TsvRecords) and not passage.is_for_correcting:
            return source.with_tags(tagged, style)
        columns: list[Cells | str] = [
            *tagged.further_columns(tsv_cells).values(),
            *tagged.origin_columns(tsv_cells).values(),
        ]
        if passage.records and style.names_files:
            columns.append(on_one_line(style.file))
        words, tags = tsv_cells(passage.sentences.words), tagged.tags(lambda tag: f"\t{tag}")
        rows = join(words, tags, *separated("\t", columns), "\n")
        return Written(to_bytes(group(rows, passage.lengths), "\n"))
