"""Records: each has a text to tag, and other fields that are carried along as they are."""

import logging
from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tagger.formats.cells import Cells, as_strings, cells, group, join, separated
from tagger.formats.delimited import as_cell, csv_cells
from tagger.formats.format import LINE_END, Cut, Format, Style, without_spaces
from tagger.formats.passage import Block, Passage, Records, Tagged
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

TEXT_COLUMN = "text"

_GAP = "\n\n"  # No sentence goes on past a blank line.


class Record(NamedTuple):
    text: str
    written: str  # the whole record as it stands in its file
    fields: Sequence[str] | Mapping[str, object]
    id: str = ""


class RecordFormat(Format):
    has_tags = False
    block_ends = LINE_END
    too_long = "a record of over {:,} characters; is a quote left open?"

    headings: Sequence[str] = ()
    has_ids = False

    def records(self, text: str, line: int) -> Iterator[Record]:
        raise NotImplementedError

    def cut_early(self, text: str, start: int, line: int) -> Cut:
        return self.cut(text, len(text), line)

    def texts(self, block: Block) -> list[str]:
        return [record.text for record in self.records(block.text, block.line)]

    def check_rows(self, block: Block) -> None:
        deque(self.records(block.text, block.line), 0)

    def read(self, block: Block, tokenizer: Tokenizer, *, offsets: bool = False) -> Passage:
        records = list(self.records(block.text, block.line))
        text = joined_texts([record.text for record in records])
        return self.passage(block, records, text, tokenizer.split(text))

    def passage(
        self, block: Block, records: Sequence[Record], text: str, sentences: Sentences
    ) -> Passage:
        """`text` is the records' `joined_texts`, and the offsets of `sentences` point into it."""
        texts, written, fields, ids = list(zip(*records, strict=True)) or [()] * 4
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

    def rows(self, records: Records) -> Iterator[Sequence[str]]:
        """Each record's fields, in the order of `headings`."""
        return map(list, records.fields)


def joined_texts(texts: Sequence[str]) -> str:
    """One text, so that a block of records is tokenised in one call."""
    return _GAP.join([*texts, ""])


def added_cells(
    tagged: Tagged, style: Style, headings: Sequence[str], separator: str, *, quotes: bool = True
) -> tuple[list[str], Cells]:
    """The columns that a row gains: their headings, and their cells with separators before them.

    A cell has a value for each token, with spaces between.
    """
    tagged = tagged.as_written()
    columns = {"tokens": tagged.words(without_spaces), "tags": tagged.tags(without_spaces)}
    columns |= tagged.further_columns(partial(cells, edit=without_spaces))
    sizes = tagged.passage.words_in_rows()
    added: dict[str, Cells | str] = {}
    for name, column in columns.items():
        values = as_strings(group(join(column, " "), sizes, trim=1))
        added[name] = csv_cells(values, separator, edit=str, quotes=quotes)
    if tagged.language is not None:
        added["language"] = cells(tagged.languages())
    if style.names_files:
        added["file"] = as_cell(style.file, separator)
    names = [unused_name(name, headings, notice=style.file) for name in added]
    return names, join(*separated(separator, added.values()))


def unused_name(name: str, taken: Container[str], notice: str = "") -> str:
    """`notice` names the file, if the user should hear that the name had to change."""
    unused, number = name, 1
    while unused in taken:
        unused = f"{name}_{(number := number + 1)}"
    if notice and unused != name:
        logger.warning(f"{notice}: its own {name!r} is kept, and ours is called {unused!r}")
    return unused
