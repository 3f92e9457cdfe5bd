"""Reading tables of a token a line, as people type them and spreadsheets save them."""

import csv
import logging
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tagger.formats.parsed import NO_TAG, TRACE, ParsedSentence, error_at, excerpt
from tagger.formats.tagsets import FAMILIAR_TAGS

logger = logging.getLogger(__name__)

_QUOTED_CELL = re.compile(r'"(?:[^"]|"")++"')

_SAMPLE_ROWS = 2000
_WORD_HEADING = re.compile(r"(word|token|form|wordform|text)s?")
_TAG_HEADING = re.compile(r"(gold|[uxc])?(pos|postag|tag|label|partofspeech|wordclass)s?")
_SENTENCE_HEADING = re.compile(r"sent(ence)?(id|no|nr|num|number|idx|index)?")
_PROSE = re.compile(r"\s\S++\s++\S++\s|[\u3040-\u9fff]{12}")  # four words, or a clause of CJK
_PHRASE = re.compile(r"[^\W\d][.,!?]? +\w|[\u3040-\u9fff]{8}")
# A quoted cell may hold a tab. A lone quote is a word, which is why this is not the csv module.
_TAB_CELL = re.compile(r'(?:^|\t)("[^"\t](?:[^"]|"")*+(?<!\t)"(?=\t|\s*+$)|[^\t]*+)')
_NOT_TOKENS = (
    "this is not a token a line, with its tag beside it; "
    "to tag a column of text, take it out (cut -f2) and give it with --input lines"
)


class Layout(NamedTuple):
    """Which column holds what."""

    separator: str = "\t"
    word: int = 0
    tag: int | None = 1
    sentence: int | None = None  # a column of sentence numbers
    header: tuple[str, ...] = ()
    width: int = 0
    header_line: int = 0


def find_separator(lines: Sequence[str]) -> str | None:
    """A tab if most of these lines have one, or else a mark that cuts most of them alike."""
    rows = [line.strip() for line in lines if line.strip() and not _is_comment(line)]
    if 2 * sum("\t" in row for row in rows) >= max(len(rows), 1):
        return "\t"
    for separator in ",;| " if len(rows) > 1 else "":
        split = [split_cells(row, separator) for row in rows]
        width, count = Counter(map(len, split)).most_common(1)[0]
        columns = zip(*(cells for cells in split if len(cells) == width), strict=True)
        # Plain text can have as many commas or spaces in each line, but not a column of tags.
        has_tags = is_header(split[0]) or any(map(_in_capitals, islice(columns, 1, None)))
        if width > 1 and count > max(2, 0.7 * len(rows)) and has_tags:
            return separator
    return None


def find_layout(lines: Sequence[str], name: str, separator: str = "\t") -> Layout:
    """Go by the header row if there is one, and otherwise by what the columns hold."""
    numbered = (
        (number, split_cells(line, separator))
        for number, line in enumerate(lines, 1)
        if not (separator == "\t" and _is_comment(line))
    )
    sample = dict(islice(((n, cells) for n, cells in numbered if cells), _SAMPLE_ROWS))
    if not sample:
        return Layout(separator)
    first_line, *_ = sample
    rows = list(sample.values())
    for number, cells in islice(sample.items(), 10):
        if layout := _named_layout(cells, separator, rows if number == first_line else []):
            if number != first_line:
                above = f"this stands above the header row on line {number}; remove it"
                raise error_at(name, first_line, above)
            if _holds_text([_cell(row, layout.word) for row in rows[1:]]):
                raise error_at(name, first_line, _NOT_TOKENS)
            if len(cells) == 1:
                logger.warning(f"{name}, line {number}: read {cells[0]!r} as a header")
            return layout._replace(header_line=number)

    body = rows[1:] if len(rows) > 2 else rows
    width = Counter(map(len, body)).most_common(1)[0][0]
    columns = [[row[i] if i < len(row) else "" for row in body] for i in range(max(width, 2))]
    word = next(i for i in range(width) if i == width - 1 or not _holds_ids(*columns[i : i + 2]))
    # After an id and with no tag beside it, even one phrase shows a column of text.
    has_phrase = 0 < word == width - 1 and any(map(_PHRASE.search, columns[word]))
    if has_phrase or any(map(_holds_text, columns[word:])):
        raise error_at(name, first_line, _NOT_TOKENS)
    rest = range(word + 1, width)
    familiar = (i for i in rest if _share_of_tags(columns[i]) > 0.3)
    plausible = (i for i in rest if len(set(columns[i])) > 1 and not _lemmas(columns, word, i))
    tag = next(familiar, next(plausible, word + 1))
    if tag < width and (problem := misreading(columns[word], columns[tag])):
        raise error_at(name, first_line, problem)

    if len(rows) > 10 and len(rows[0]) == 1 and all(len(row) > 1 for row in rows[3:-1]):
        problem = "has no tag, unlike the rows below; remove a title, or put a tab and _ after it"
        raise error_at(name, first_line, f"{excerpt(rows[0][0])} {problem}")

    header: tuple[str, ...] = ()
    if body is not rows and _is_odd_first_row(rows, word, tag):
        logger.warning(f"{name}, line {first_line}: read {excerpt(' '.join(rows[0]))} as a header")
        header = tuple(rows[0])
    return Layout(separator, word, tag, None, header, width, first_line if header else 0)


def given_layout(
    lines: Sequence[str], name: str, separator: str, word: str | None, tag: str | None
) -> Layout:
    """Each column is a heading, or a number from 1."""
    rows = ((n, split_cells(line, separator)) for n, line in enumerate(lines, 1))
    number, first = next(((n, cells) for n, cells in rows if cells), (0, []))

    def index(column: str) -> int:
        if column in first and not column.isdecimal():
            return first.index(column)
        if column.isdecimal() and 0 < int(column) <= len(first):
            return int(column) - 1
        raise error_at(name, number, f"no column {column!r}; there are {', '.join(first)}")

    named = _named_layout(first, separator, [])
    has_header = named or not all(column.isdecimal() for column in (word, tag) if column)
    layout = (named or Layout(separator))._replace(width=len(first))
    layout = layout._replace(
        word=index(word) if word else layout.word, tag=index(tag) if tag else layout.tag
    )
    return layout._replace(header=tuple(first), header_line=number) if has_header else layout


def read_table(
    lines: Sequence[str], name: str, layout: Layout, *, first_line: int = 1, needs_tags: bool = True
) -> Iterator[ParsedSentence]:
    """A blank row, or a new value in a column of sentence numbers, ends a sentence."""
    words: list[str] = []
    tags: list[str | None] = []
    numbers: list[int] = []
    header, sentence_id = list(layout.header), ""
    for number, line in enumerate(lines, first_line):
        if _is_comment(line) and layout.separator == "\t":
            continue
        cells = split_cells(line, layout.separator)
        previous_id, sentence_id = sentence_id, _cell(cells, layout.sentence) or sentence_id
        if words and (not cells or sentence_id != previous_id):
            yield ParsedSentence(words, tags, numbers)
            words, tags, numbers = [], [], []
        # Tables joined end to end repeat their header, but a lone "word" further down is a word.
        if not cells or number == layout.header_line or (len(header) > 1 and cells == header):
            continue
        word, tag = _cell(cells, layout.word), _cell(cells, layout.tag)
        if layout.separator != "\t" and len(cells) > layout.width:
            problem = f"{excerpt(line)} has too many columns; separate the columns with tabs"
            raise error_at(name, number, problem)
        if not word:
            raise error_at(name, number, f"{excerpt(line)} has no word; add it or remove the row")
        if needs_tags and not tag:
            problem = "has no tag; put a tab and a tag (or _) after it, or remove the line"
            raise error_at(name, number, f"{excerpt(line)} {problem}")
        if " " in tag or "\t" in tag or (" " in word and _PROSE.search(word)):
            raise error_at(name, number, f"{excerpt(line)}: {_NOT_TOKENS}")
        if tag != TRACE:
            words.append(sys.intern(word))
            tags.append(None if tag in (NO_TAG, "") else sys.intern(tag))
            numbers.append(number)
    if words:
        yield ParsedSentence(words, tags, numbers)


def misreading(words: Sequence[str], tags: Sequence[str]) -> str | None:
    """Why these cannot be words and their tags, if they cannot."""
    word_types, tag_types = len(set(words)), len(set(tags))
    capitals = _in_capitals(words) and not _in_capitals(tags)
    if _share_of_tags(words) > max(0.3, 2 * _share_of_tags(tags)) or (
        tag_types > word_types and (capitals or tag_types > 20) and _share_of_tags(tags) < 0.3
    ):
        return "words and tags seem to be swapped; put each word before its tag"
    return None


def split_cells(line: str, separator: str) -> list[str]:
    """Cells without padding or quotes, and without the empty ones at the end."""
    if separator in ",;|":
        try:
            cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True))
        except csv.Error:  # a cell far longer than any word
            cells = [line]
        cells = [cell.strip() for cell in cells]
    elif '"' not in line:
        cells = line.split() if separator == " " else [cell.strip() for cell in line.split("\t")]
    else:
        written = line.split() if separator == " " else _TAB_CELL.findall(line)
        cells = [_unquote(cell.strip()) for cell in written]
        while len(written) > 1 and cells and cells[-1] in ('""', ""):
            cells.pop()
    while cells and not cells[-1]:
        cells.pop()
    return cells


def quote(word: str) -> str:
    """A word that starts and ends with a quote is itself quoted, so that it is read back whole."""
    return '"' + word.replace('"', '""') + '"' if _QUOTED_CELL.fullmatch(word) else word


def is_header(cells: list[str]) -> bool:
    return _named_layout(cells, "\t", []) is not None


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if _QUOTED_CELL.fullmatch(cell) else cell


def _cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _is_comment(line: str) -> bool:
    return line.startswith("# ") and "\t" not in line.rstrip() and len(line.strip()) > 1


def _named_layout(cells: list[str], separator: str, rows: list[list[str]]) -> Layout | None:
    headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    word, tag, sentence = (
        next((i for i, heading in enumerate(headings) if pattern.fullmatch(heading)), None)
        for pattern in (_WORD_HEADING, _TAG_HEADING, _SENTENCE_HEADING)
    )
    # Without a heading for tags, "Word" may well be the first word of the text.
    is_sure = tag is not None or (rows and (sentence is not None or headings[0] == "id"))
    if word is None or not (is_sure or (rows and cells in (["word"], ["token"]))):
        return None
    return Layout(separator, word, tag, sentence, tuple(cells), len(cells))


def _holds_ids(column: Sequence[str], following: Sequence[str]) -> bool:
    numbered = all(not cell or any(map(str.isdigit, cell)) for cell in column)
    return numbered and not _in_capitals(following)


def _holds_text(column: Sequence[str]) -> bool:
    return 2 * sum(bool(_PHRASE.search(cell)) for cell in column) > len(column)


def _in_capitals(column: Sequence[str]) -> bool:
    """As tags mostly are. Punctuation has no case, so it may pass for either."""
    capitals = sum(cell.isupper() and " " not in cell for cell in column)
    return capitals > 2 * sum(cell != cell.upper() for cell in column)


def _lemmas(columns: Sequence[Sequence[str]], word: int, other: int) -> bool:
    pairs = zip(columns[word], columns[other], strict=True)
    return 3 * sum(a.isalpha() and b in (a, a.lower()) for a, b in pairs) > len(columns[word])


def _share_of_tags(cells: Sequence[str]) -> float:
    return sum(cell in FAMILIAR_TAGS for cell in cells) / max(len(cells), 1)


def _is_odd_first_row(rows: Sequence[Sequence[str]], word: int, tag: int) -> bool:
    """A header in any language: its cell is no tag of this table, nor written like one."""
    first, *others = (_cell(row, tag) for row in rows)
    tags = set(others)
    if not first or first.upper() in FAMILIAR_TAGS | tags or not _cell(rows[0], word):
        return False
    return first != first.upper() and any(tags) and all(other == other.upper() for other in tags)
