"""The cells of one line, between tabs, commas or spaces, and cells as we write them."""

import csv
import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from tagger.formats.cells import Cells, Edit, cells, join, where
from tagger.formats.format import on_one_line

SEPARATORS = "\t,;| "
EMPTY_IN_QUOTES = '""'

_SEPARATOR_LINE = re.compile(r'"?sep=([^\w\r\n])[^\w\r\n]*(\r\n|\r|\n)', re.IGNORECASE)
_SPACED_CELL = re.compile(r"\s*+\S++(?:\s++\Z)?")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")++"')
_DEFUSED = re.compile(r"'+[-=+@]")
# These three search a whole column at once, in which each cell stands between two NULs.
_QUOTED_WORD = re.compile(r'"(?<=\0")(?:[^"\0]|"")++"(?=\0)')
_OPENING_QUOTE = re.compile(r'"(?<=\0")[^\0]*')
_BEFORE_FORMULA = re.compile(r"\0(?='*[-=+@\t\r])(?!(?:-++|[=+@])\0)")


def stated_separator(head: str) -> tuple[str | None, str]:
    """The separator that Excel's first line `sep=;` names, and that line. Else (None, "")."""
    match = _SEPARATOR_LINE.match(head)
    return (match[1], match[0]) if match else (None, "")


def cells_as_written(line: str, separator: str) -> list[str]:
    """Cells with their padding and quotes, and the last with the line end.

    Joined by the separator they are the line again. Spaces instead stay in the cells.
    """
    if separator == " ":
        return _SPACED_CELL.findall(line)
    pieces = line.split(separator)
    if '"' not in line:
        return pieces
    stripped = [piece.strip() for piece in pieces]
    if separator == "\t" and '"' in stripped:  # A lone quote is a word or a tag.
        return pieces
    try:
        [values] = csv.reader([separator.join(stripped)], delimiter=separator, strict=True)
    except csv.Error:  # The quotes are part of the words.
        return pieces
    # A quoted cell was cut into one more piece for each separator in it.
    rest = iter(pieces)
    return [separator.join(islice(rest, value.count(separator) + 1)) for value in values]


def split_cells(line: str, separator: str) -> list[str]:
    """Cells without padding or quotes, and without the empty ones at the end."""
    if '"' not in line:
        row = line.split() if separator == " " else list(map(str.strip, line.split(separator)))
    else:
        written = [cell.strip() for cell in cells_as_written(line, separator)]
        if len(written) > 1:
            while written and written[-1] in (EMPTY_IN_QUOTES, ""):
                written.pop()
        row = list(map(unquoted, written))
    while row and not row[-1]:
        row.pop()
    return row


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if _QUOTED_CELL.fullmatch(cell) else cell


def quoted(value: str, separator: str = ",") -> str:
    """As a cell of CSV."""
    return _in_quotes(value) if any(mark in value for mark in f'{separator}"\r\n') else value


def as_cell(value: str, separator: str) -> str:
    """One value that we add to a table."""
    if separator in "\t ":
        return value
    return quoted(defused(value), separator)


def tsv_cells(strings: Sequence[str]) -> Cells:
    """Only a word that starts and ends with a quote is quoted, so that it is read back whole."""
    return cells(
        strings, lambda text: _QUOTED_WORD.sub(lambda m: _in_quotes(m[0]), on_one_line(text))
    )


def csv_cells(
    strings: Sequence[str], separator: str = ",", edit: Edit = on_one_line, *, quotes: bool = True
) -> Cells:
    """Never a formula, and quoted where they have to be, unless the file has no `quotes`."""

    def safe(text: str) -> str:
        return _BEFORE_FORMULA.sub("\0'", edit(text))

    if not quotes:
        return cells(strings, safe)
    if separator == "\t":  # Only a quote that opens a cell can be misread there.
        return cells(
            strings, lambda text: _OPENING_QUOTE.sub(lambda m: _in_quotes(m[0]), safe(text))
        )
    column = cells(strings, lambda text: safe(text).replace('"', '""'))
    marks = np.flatnonzero((column.data == ord(separator)) | (column.data == ord('"')))
    quote = where(marks.searchsorted(column.ends) > marks.searchsorted(column.starts), '"')
    return join(quote, column, quote)


def defused(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula.

    None runs a lone sign or a run of hyphens, which are common tokens, so those stay as they are.
    """
    return "'" + cell if _BEFORE_FORMULA.match(f"\0{cell}\0") else cell


def restored(cell: str) -> str:
    """What `defused` was given."""
    return cell[1:] if cell[:1] == "'" and _DEFUSED.match(cell) else cell


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
