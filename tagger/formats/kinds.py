"""All the formats by name, and which of them reads a given file."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import PurePath

from tagger.formats.compression import plain_name
from tagger.formats.conllu import Conllu
from tagger.formats.csv import Csv
from tagger.formats.delimited import split_cells, stated_separator
from tagger.formats.encodings import split_lines
from tagger.formats.format import ColumnChoice, Format
from tagger.formats.jsonl import Jsonl
from tagger.formats.layout import in_capitals, is_header, not_tokens, share_of_tags
from tagger.formats.page import Html
from tagger.formats.record_tables import CsvRecords, TsvRecords
from tagger.formats.records import TEXT_COLUMN
from tagger.formats.slash import Slash, Underscore
from tagger.formats.table import has_familiar_tags, separator_of
from tagger.formats.text import Lines, Text, TokenLines
from tagger.formats.trees import Trees
from tagger.formats.tsv import Tsv
from tagger.formats.vertical import Vertical
from tagger.system.errors import TaggerError

logger = logging.getLogger(__name__)

_BOTH_WAYS = (Slash, Underscore, Tsv, Csv, Conllu, Vertical, Jsonl, TokenLines)
READERS: dict[str, type[Format]] = {each.name: each for each in (Text, Lines, *_BOTH_WAYS, Trees)}
WRITERS: dict[str, type[Format]] = {each.name: each for each in (*_BOTH_WAYS, Html)}

HEAD_CHARACTERS = 1 << 17  # from which a format learns its header and its columns

_DESCRIPTIONS = {"slash": "word/tag text", "underscore": "word_tag text", "tsv": "a table"}
# Names that promise what we do not write.
_FOREIGN_SUFFIXES = frozenset({
    ".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".rtf", ".pdf", ".parquet", ".feather",
    ".arrow", ".pkl", ".db", ".sqlite", ".zip", ".7z", ".zst", ".tar", ".tgz", ".xml", ".tei",
})  # fmt: skip


def kind_by_suffix(name: str | PurePath) -> str | None:
    """.txt may be anything, and .conll any of several tables."""
    suffix = plain_name(name).suffix.lower()
    kinds = (each.name for each in READERS.values() if suffix in each.suffixes)
    return None if suffix in (".txt", ".conll") else next(kinds, None)


def format_by_suffix(name: str | PurePath) -> str | None:
    """The format that an output's name asks for."""
    suffix = plain_name(name).suffix.lower()
    if suffix in _FOREIGN_SUFFIXES:
        raise TaggerError(
            f"{name}: {suffix} files cannot be written; for a spreadsheet use .csv, and for XML "
            ".vrt; there are also .txt, .tsv, .conllu, .jsonl and .html"
        )
    formats = (each.name for each in WRITERS.values() if suffix in each.suffixes)
    return None if suffix == ".txt" else next(formats, None)


def open_input(kind: str | None, file: str, head: str, choice: ColumnChoice) -> Format:
    """The reader of a file to be tagged. With no `kind` it is running text."""
    lines = _sample(head)
    if kind is None:
        if found := _tagged_kind(lines):  # As running text it would come out as nonsense.
            cure = f"add --input {found} to tag it anew, or --input text"
            raise TaggerError(f"{file}: this looks like {_DESCRIPTIONS.get(found, found)}; {cure}")
        return Text(file)
    if kind == "tsv" and Vertical.looks_like(lines):
        kind = "vertical"
    if kind in ("tsv", "csv") and _holds_records(kind, file, lines, choice):
        return (TsvRecords if kind == "tsv" else CsvRecords)(file, head, choice)
    return _announced(READERS[kind](file, head, choice))


def open_corpus(
    file: str, text: str, choice: ColumnChoice, *, allow_untagged: bool = False
) -> Format:
    """The reader of a tagged file, by its content where its name does not settle it."""
    head = text[:HEAD_CHARACTERS]
    head = head if head == text else "".join(split_lines(head)[:-1])
    lines, kind = _sample(head), kind_by_suffix(file)
    if kind == "conllu" or Conllu.looks_like(lines):
        return Conllu(file, head, choice)
    if kind == "vertical" or Vertical.looks_like(lines):
        return _announced(Vertical(file, head, choice))
    if kind == "trees" or Trees.looks_like(lines):
        return Trees(file, head, choice)
    separator, is_told = separator_of(head), choice.word_column or choice.tag_column
    if not (is_told or (kind in ("tsv", "csv") and separator == "\t")):
        for reader in Slash, Underscore:
            tags = reader.tags_in(lines)
            if 2 * sum(map(bool, tags)) > len(tags):
                return reader(file, text, choice)
    if is_told or kind in ("tsv", "csv") or not lines or _has_tags(lines, separator):
        return _announced(Tsv(file, head, choice))
    if allow_untagged:
        return TokenLines(file)
    raise TaggerError(
        f"{file}, line 1: no tags found; a corpus is CoNLL-U, word<TAB>tag lines, a vertical file, "
        "word/tag or word_tag text, or bracketed trees"
    )


def _announced(reader: Format) -> Format:
    if reader.notice:
        logger.warning(reader.notice)
    return reader


def _sample(head: str) -> list[str]:
    head = head.removeprefix(stated_separator(head)[1])
    return [line[:2000] for line in islice(filter(str.strip, split_lines(head[:40_000])), 200)]


def _has_tags(lines: Sequence[str], separator: str | None) -> bool:
    """Lines of prose may have equally many commas or spaces, so look for a header or for tags."""
    if separator in (None, "\t"):
        return separator is not None
    rows = [split_cells(line, separator) for line in lines]
    full = [row for row in rows if len(row) >= len(rows[len(rows) // 2])]
    columns = islice(zip(*full, strict=False), 1, None)
    return len(rows) > 1 and (is_header(rows[0]) or any(map(in_capitals, columns)))


def _tagged_kind(lines: Sequence[str]) -> str | None:
    """The tagged format that these lines are plainly in, if any.

    It takes strong evidence, since running text has slashes, tabs and brackets too.
    """
    lines = lines[:50]
    if Conllu.looks_like(lines):
        return "conllu"
    if has_familiar_tags([line for line in lines if not line.startswith("<")]):
        return "vertical" if Vertical.looks_like(lines) else "tsv"
    if Vertical.looks_like(lines) and any(line.strip() == "</s>" for line in lines):
        return "vertical"
    for reader in Slash, Underscore:
        tags = reader.tags_in([line[:400] for line in lines[:10]])
        given = [tag.upper() for tag in tags if tag and not tag[-1].isdigit()]
        is_tagset = share_of_tags(given) > 0.3 or 3 <= len(set(given)) < len(given) / 2
        if len(given) > max(1, 0.8 * len(tags)) and is_tagset:
            return reader.name
    with suppress(ValueError, RecursionError):
        if lines and lines[0].startswith('{"') and json.loads(lines[0]):
            return "jsonl"
    return "trees" if Trees.looks_like(lines) else None


def _holds_records(kind: str, file: str, lines: Sequence[str], choice: ColumnChoice) -> bool:
    """Whether a table has a text in each row, and not a token."""
    if choice.text_column or choice.word_column or not lines:
        return bool(choice.text_column)
    separators = TsvRecords.separators if kind == "tsv" else CsvRecords.separators
    rows = [max((split_cells(line, mark) for mark in separators), key=len) for line in lines]
    for index, row in enumerate(rows[:10]):
        headings = {cell.lower() for cell in row}
        if headings & {"word", "token", "form"}:
            return False
        if TEXT_COLUMN in headings and (index == 0 or len(row) > len(rows[0])):
            return True  # Its reader will point to any title above the header.
    if kind == "csv" and not (choice.tag_column or is_header(rows[0]) or has_familiar_tags(lines)):
        raise not_tokens(file, 1, rows[0])
    return False
