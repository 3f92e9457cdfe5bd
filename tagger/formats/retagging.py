"""Re-tagging a file of a token a line: our values go in, and no other byte changes."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from tagger.formats.encodings import split_lines
from tagger.formats.format import Format, Style, Written, on_one_line
from tagger.formats.parsed import NO_TAG
from tagger.formats.passage import Tagged

Row = list[str]  # a line's cells as they were written, with their padding and the line end


class NewColumn(NamedTuple):
    name: str  # under which replaced values are counted
    place: int
    values: Sequence[str]


class TokenRows(Format):
    """What CoNLL-U, tables and vertical files share."""

    separator = "\t"
    word_column: int

    def row_of(self, line: str) -> Row:
        return line.split(self.separator)

    def value_of(self, cell: str) -> str:
        """What a cell holds, or NO_TAG."""
        return cell.strip() or NO_TAG

    def cell_of(self, value: str) -> str:
        return on_one_line(value)

    def new_columns(self, tagged: Tagged, rows: Sequence[Row]) -> list[NewColumn]:
        """What to put into the rows, which this may first widen."""
        raise NotImplementedError

    def retag(self, tagged: Tagged, style: Style) -> Written:
        block = tagged.passage.block
        lines, replaced = split_lines(block.text), Counter[str]()
        indices = [number - block.line for number in tagged.passage.lines]
        rows = [self.row_of(lines[index]) for index in indices]
        # Few cells and values differ, so each is converted once.
        value_of, cell_of = cache(self.value_of), cache(self.cell_of)
        for name, place, values in self.new_columns(tagged, rows):
            for row, new in zip(rows, values, strict=True):
                old = value_of(row[place])
                if old != NO_TAG and name != "confidence":
                    if old == new or style.keep_tags:
                        continue
                    replaced[name] += 1
                row[place] = with_content(row[place], cell_of(new or NO_TAG))
        for index, row in zip(indices, rows, strict=True):
            lines[index] = self.line_of(row)
        text = "".join(lines)
        if style.names_files and block.is_last and lines and lines[-1].strip():
            # Another file may follow, so the last sentence needs its blank line.
            text += "\n" if text.endswith("\n") else "\n\n"
        return Written(text.encode(), replaced=replaced)

    def line_of(self, row: Row) -> str:
        return ("" if self.separator == " " else self.separator).join(row)

    def locate(self, word: str, line: str, start: int) -> tuple[int, int]:
        *before, cell = self.row_of(line)[: self.word_column + 1]
        start = len(self.line_of([*before, ""]))
        if word in cell:
            return super().locate(word, line, start)
        return start, start + len(cell.rstrip("\r\n"))  # It is written with escapes.


def with_content(cell: str, content: str) -> str:
    """The cell with its padding and line end as they were."""
    old = cell.strip()
    return cell.replace(old, content, 1) if old else content + cell
