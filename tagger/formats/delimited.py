"""Rows of cells between tabs, commas or spaces, as people type them and spreadsheets save them.

A lone quote is a word in a table of tokens, which is why those are not read by the csv module.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from tagger.formats.cells import Cells, Edit, cells, join, where
from tagger.formats.format import on_one_line

SEPARATORS = "\t,;| "

_QUOTED_CELL = re.compile(r'"(?:[^"]|"")++"')
_QUOTED_WORD = re.compile(r'"(?<=\0")(?:[^"\0]|"")++"(?=\0)')
_OPENING_QUOTE = re.compile(r'"(?<=\0")[^\0]*')
_BEFORE_FORMULA = re.compile(r"\0(?='*[-=+@\t\r])")
_DEFUSED = re.compile(r"'+[-=+@]")


def cell_spans(line: str, separator: str) -> list[tuple[int, int]]:
    """Where each cell stands, with any padding and quotes."""
    return [match.span(1) for match in _cell(separator).finditer(line.rstrip("\r\n"))]


def split_cells(line: str, separator: str) -> list[str]:
    """Cells without padding or quotes, and without the empty ones at the end."""
    if '"' not in line:
        row = line.split() if separator == " " else list(map(str.strip, line.split(separator)))
    else:
        written = [line[start:end].strip() for start, end in cell_spans(line, separator)]
        row = [_unquoted(cell) for cell in written]
        while len(written) > 1 and row and row[-1] in ('""', ""):
            row.pop()
    while row and not row[-1]:
        row.pop()
    return row


def as_cell(value: str, separator: str) -> str:
    """One value that we add to a table."""
    if separator in "\t ":
        return value
    return quoted(defused(value), separator)


def quoted(value: str, separator: str = ",") -> str:
    """As a cell of CSV."""
    return _in_quotes(value) if any(mark in value for mark in f'{separator}"\r\n') else value


def tsv_cells(strings: Sequence[str]) -> Cells:
    """Only a word that starts and ends with a quote is quoted, so that it is read back whole."""
    return cells(
        strings, lambda text: _QUOTED_WORD.sub(lambda m: _in_quotes(m[0]), on_one_line(text))
    )


def csv_cells(strings: Sequence[str], separator: str = ",", edit: Edit = on_one_line) -> Cells:
    """Each quoted where it has to be, and never a formula."""

    def safe(text: str) -> str:
        return _BEFORE_FORMULA.sub("\0'", edit(text))

    if separator == "\t":  # Only a quote that opens a cell can be misread there.
        return cells(
            strings, lambda text: _OPENING_QUOTE.sub(lambda m: _in_quotes(m[0]), safe(text))
        )
    column = cells(strings, lambda text: safe(text).replace('"', '""'))
    marks = np.flatnonzero((column.data == ord(separator)) | (column.data == ord('"')))
    is_quoted = np.zeros(len(column.starts), bool)
    is_quoted[column.ends.searchsorted(marks)] = True
    quotes = where(is_quoted, '"')
    return join(quotes, column, quotes)


def defused(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    return "'" + cell if _BEFORE_FORMULA.match("\0" + cell) else cell


def restored(cell: str) -> str:
    """What `defused` was given."""
    return cell[1:] if cell[:1] == "'" and _DEFUSED.match(cell) else cell


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if _QUOTED_CELL.fullmatch(cell) else cell


@cache
def _cell(separator: str) -> re.Pattern[str]:
    if separator == " ":
        return re.compile(r"(\S+)")
    if separator == "\t":  # Two lone quotes in one row are two cells.
        return re.compile(r'(?:^|\t)("[^"\t](?:[^"]|"")*+(?<!\t)"(?=\t|\s*+$)|[^\t]*+)')
    mark = re.escape(separator)
    return re.compile(rf'(?:^|{mark})( *+"(?:[^"]|"")*+"\s*+(?={mark}|$)|[^{mark}]*+)')
