"""What `tagger find` writes: a concordance or a frequency list, aligned or as data."""

import csv
import io
import json
import pickle
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tagger.formats.compression import decompressed
from tagger.formats.delimited import defused
from tagger.formats.format import Joiner, Style, Written
from tagger.pages.labels import width
from tagger.system.errors import TaggerError
from tagger.system.replacing import is_our_page

LISTING_FORMATS = ("text", "csv", "tsv", "jsonl", "html")

Row = Sequence[Any]

_SEPARATORS = {"csv": ",", "tsv": "\t"}
_COLUMNS_PER_WORD, _SPARE_COLUMNS = 7, 10  # for context, which is cut short if it needs more
_WIDEST_ALIGNED = 24  # A longer match or word sticks out, rather than push every row apart.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # which a terminal would obey

_OUR_HEADINGS = re.compile(
    r"file (record )?sentence (language )?left match right"
    r"|(language )?(word|lemma) count per_million"
)
_ALIGNED_MATCH = re.compile(r"[^:]++:.* │ .+ │( .*)?")


class Alignment(NamedTuple):
    """The widths of the parts of an aligned concordance."""

    place: int = 0
    context: int = 0  # on each side
    match: int = _WIDEST_ALIGNED

    @classmethod
    def of(cls, names: Iterable[str], context: int, screen: int | None) -> "Alignment":
        """For inputs of these names, with `context` words. `screen` is a terminal's width."""
        place = max(map(width, names)) + len(":1234")
        columns = _COLUMNS_PER_WORD * context + _SPARE_COLUMNS
        if screen is None:
            return cls(place, columns)
        match = min(screen // 6, _WIDEST_ALIGNED)
        half = (screen - place - match - len("  │  │ ")) // 2
        return cls(place, min(columns, max(half, _SPARE_COLUMNS)), match)


class _Listing(Joiner):
    """A table that is written some rows at a time."""

    def __init__(self, title: str, format_name: str, headings: Sequence[str]) -> None:
        super().__init__(title)
        self._title, self._format, self._headings = title, format_name, headings

    def start(self) -> bytes:
        if self._format == "html":
            from tagger.pages.concordance import table_start

            return _encoded(table_start(self._title, self._headings))
        return self._rows([self._headings]) if self._format in _SEPARATORS else b""

    def end(self) -> bytes:
        if self._format == "html":
            from tagger.pages.concordance import table_end

            return _encoded(table_end())
        return b""

    def _rows(self, rows: Sequence[Row]) -> bytes:
        if self._format == "html":
            from tagger.pages.concordance import table_rows

            return _encoded(table_rows(self._headings, rows))
        if self._format == "jsonl":
            encode = json.JSONEncoder(ensure_ascii=False).encode
            lines = [encode(dict(zip(self._headings, row, strict=True))) for row in rows]
        elif self._format == "text":
            lines = [_CONTROLS.sub("?", line) for line in self._aligned(rows)]
        else:
            text = io.StringIO()
            csv.writer(text, delimiter=_SEPARATORS[self._format], lineterminator="\n").writerows(
                [defused(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
            )
            return _encoded(text.getvalue())
        return _encoded("".join(f"{line}\n" for line in lines))

    def _aligned(self, rows: Sequence[Row]) -> list[str]:
        raise NotImplementedError


class Concordance(_Listing):
    """Each match in its context. `place` names the columns that come before the context."""

    def __init__(
        self, title: str, format_name: str, place: Sequence[str], alignment: Alignment
    ) -> None:
        super().__init__(title, format_name, [*place, "left", "match", "right"])
        self._file = ""
        self._alignment = alignment
        # Rows are written as they come, so these can only grow with what has been met.
        self._place_width, self._match_width = alignment.place, 0

    def heading(self, style: Style, first: Written) -> bytes:
        self._file, self._sentences = style.file, 0
        return b""

    def add(self, written: Written) -> bytes:
        has_records, has_language = "record" in self._headings, "language" in self._headings
        rows = []
        for (record, sentence), language, context in pickle.loads(written.body):
            row = [self._file]
            if has_records:
                row.append("" if record is None else record)
            row.append(self._sentences + sentence if record is None else sentence)
            if has_language:
                row.append(language)
            rows.append([*row, *context])
        self._sentences += written.sentences
        return self._rows(rows)

    def _aligned(self, rows: Sequence[Row]) -> list[str]:
        # After the file comes the record if there is one, and otherwise the sentence.
        places = [f"{row[0]}:{row[1] or row[2]}" for row in rows]
        self._place_width = max([self._place_width, *map(_width, places)])
        widest = max([self._match_width, *(_width(row[-2]) for row in rows)])
        self._match_width, room = min(widest, self._alignment.match), self._alignment.context
        lines = []
        for place, (*_, left, match, right) in zip(places, rows, strict=True):
            left = _fitted(left[::-1], room)[::-1]  # It is cut at its start.
            lines.append(
                f"{place}{_gap(place, self._place_width)} {_gap(left, room)}{left} │ "
                f"{match}{_gap(match, self._match_width)} │ {_fitted(right, room)}".rstrip()
            )
        return lines


class Frequencies(_Listing):
    """How often each thing was matched, commonest first. `labels` name the columns before that."""

    def __init__(self, title: str, format_name: str, labels: Sequence[str]) -> None:
        super().__init__(title, format_name, [*labels, "count", "per_million"])
        self._counts: Counter[tuple[str, str]] = Counter()  # by language and text
        self._words: Counter[str] = Counter()  # that were searched, by language

    def add(self, written: Written) -> bytes:
        counts, words = pickle.loads(written.body)
        self._counts.update(counts)
        self._words.update(words)
        return b""

    def end(self) -> bytes:
        rows = []
        for (language, text), count in sorted(self._counts.items(), key=lambda e: (-e[1], e[0])):
            row = [text, count, round(count * 1e6 / self._words[language], 2)]
            rows.append([language, *row] if "language" in self._headings else row)
        return self._rows(rows) + super().end()

    def _aligned(self, rows: Sequence[Row]) -> list[str]:
        table = [self._headings, *([*row[:-1], f"{row[-1]:.2f}"] for row in rows)]
        size = min(max(_width(row[-3]) for row in table), _WIDEST_ALIGNED)
        return [
            "".join(f"{each:<10}" for each in language)
            + f"{text}{_gap(text, size)} {count:>9} {rate:>12}"
            for *language, text, count, rate in table
        ]


def is_listing(path: Path) -> bool:
    """Whether we wrote this file. One to which the user has added a column is theirs."""
    try:
        with path.open("rb") as packed, decompressed(packed, str(path)) as file:
            head = file.read(1 << 16).decode(errors="replace")
        line = head.partition("\n")[0]
        names = json.loads(line) if line.startswith('{"') else re.split(r"[,\s]+", line)
    except (TaggerError, OSError, ValueError):
        return False
    is_ours = _OUR_HEADINGS.fullmatch(" ".join(names)) or _ALIGNED_MATCH.fullmatch(line)
    return bool(is_ours) or not head or is_our_page(path)


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # JSON input can hold half a surrogate pair.


def _width(text: str) -> int:
    return len(text) if text.isascii() else width(text)


def _gap(text: str, columns: int) -> str:
    return " " * (columns - _width(text))


def _fitted(text: str, columns: int) -> str:
    if _width(text) <= columns:
        return text
    text = text[:columns]
    while _width(text) >= columns:
        text = text[:-1]
    return f"{text}…"
