"""Reading a dictionary: a table headed `word`, `lemma`, and `upos`, `xpos` or `tag`."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from tagger.corpora.corpus import Corpus
from tagger.formats.delimited import split_cells, stated_separator
from tagger.formats.encodings import read_text, split_lines
from tagger.formats.parsed import NO_TAG, error_at, excerpt
from tagger.system.errors import TaggerError

TAG_HEADINGS = ("upos", "xpos", "tag")  # of a table that has several, the first is read
_SEPARATORS = "\t,; "


class DictionaryRow(NamedTuple):
    word: str
    lemma: str
    tag: str
    column: str = "tag"  # the tag's heading
    file: str = "the dictionary"
    line: int = 0


def read_dictionary(path: str | os.PathLike[str], encoding: str = "utf-8") -> list[DictionaryRow]:
    name, lines = str(path), split_lines(read_text(Path(path), encoding))
    rows = list(parse_dictionary(lines, name))
    if not rows:
        raise TaggerError(f"{name}: the dictionary has no rows")
    for row in rows:
        if not row.tag:
            raise error_at(name, row.line, f"{excerpt(row.word)} has no {row.column}; fill it in")
    return rows


def as_dictionary(source: Any, corpus: Corpus, encoding: str = "utf-8") -> list[DictionaryRow]:
    """The rows of a path, or of a list of paths and (word, lemma, tag), to train with `corpus`."""
    if source is None:
        return []
    items = [source] if isinstance(source, str | os.PathLike) else source
    rows: list[DictionaryRow] = []
    for number, item in enumerate(items, 1):
        if isinstance(item, str | os.PathLike):
            rows += read_dictionary(item, encoding)
        elif isinstance(item, DictionaryRow):
            rows.append(item)
        elif _is_three_strings(item):
            word, lemma, tag = item
            rows.append(DictionaryRow(word, lemma, tag, line=number))
        else:
            raise TaggerError(f"dictionary row {number} is {item!r}; give (word, lemma, tag)")
    for column in {row.column for row in rows}:
        tagged = [each.tags for each in corpus] if column == "tag" else corpus.column(column)
        # A corpus that is not CoNLL-U has only its own tags, which may be of either kind.
        tags = {tag for tags in tagged or (each.tags for each in corpus) for tag in tags if tag}
        refuse_unknown_tags((row for row in rows if row.column == column), tags, "the corpus")
    return rows


def refuse_unknown_tags(rows: Iterable[DictionaryRow], tags: Collection[str], owner: str) -> None:
    for row in rows:
        if row.tag and row.tag not in tags:
            close = get_close_matches(row.tag.upper(), tags, 1)
            listed = ", ".join(sorted(tags)[:20])
            cure = f"did you mean {close[0]}?" if close else f"it has {listed or 'no such column'}"
            problem = f"{owner} has no {row.column} {excerpt(row.tag)}; {cure}"
            raise error_at(row.file, row.line, problem)


def is_dictionary(lines: Iterable[str]) -> bool:
    """Whether the first line that is neither blank nor a comment is a dictionary's header."""
    return _header(next(filter(_is_row, lines), "")) is not None


def parse_dictionary(lines: Sequence[str], name: str) -> Iterator[DictionaryRow]:
    """A tag that is left out, or is `_`, comes as the empty string."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if _is_row(line))
    number, line = next(numbered, (1, ""))
    separator, headings = _header(line) or ("", [])
    column = next((heading for heading in TAG_HEADINGS if heading in headings), None)
    if column is None:
        problem = "a dictionary starts with the headings word, lemma, and upos, xpos or tag"
        raise error_at(name, number, f"{problem}, not with {excerpt(line)}")
    word_at, lemma_at, tag_at = map(headings.index, ("word", "lemma", column))
    for number, line in numbered:
        cells = split_cells(line, separator)
        if len(cells) > len(headings):
            raise error_at(name, number, f"{excerpt(line)} has more cells than there are headings")
        cells += [""] * (len(headings) - len(cells))
        word, lemma, tag = cells[word_at], cells[lemma_at], cells[tag_at]
        if not any(cells) or (tag.lower() == column and word.lower() == "word"):
            continue  # a spreadsheet's empty row, or the header again where tables were joined
        if not word or not lemma:
            problem = f"{excerpt(line)} has no {'lemma' if word else 'word'}; fill it in"
            raise error_at(name, number, problem)
        yield DictionaryRow(word, lemma, "" if tag == NO_TAG else tag, column, name, number)


def _header(line: str) -> tuple[str, list[str]] | None:
    """The separator and the headings, if those include `word` and `lemma`."""
    for separator in _SEPARATORS:
        headings = split_cells(line.lower(), separator)
        if "word" in headings and "lemma" in headings:
            return separator, headings
    return None


def _is_row(line: str) -> bool:
    return bool(line.strip(" \t\r\n,;")) and not (
        line.startswith("# ") or stated_separator(line)[0]
    )


def _is_three_strings(item: Any) -> bool:
    return (
        isinstance(item, Sequence)
        and len(item) == 3
        and all(isinstance(cell, str) and cell for cell in item)
    )
