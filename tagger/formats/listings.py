"""What `tagger find` writes: a concordance or a frequency list, aligned or as data."""

import json
import pickle
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tagger.formats.cells import Cells, to_bytes
from tagger.formats.delimited import csv_cells
from tagger.formats.format import Joiner, Style, Written, on_one_line
from tagger.pages.labels import width

LISTING_FORMATS = ("text", "csv", "tsv", "jsonl", "html")

ListingColumns = dict[str, list[Any]]  # columns, by their headings

_SEPARATORS = {"csv": ",", "tsv": "\t"}
_COLUMNS_PER_WORD, _SPARE_COLUMNS = 7, 10  # for context, which is cut short if it needs more
_WIDEST_ALIGNED = 24  # A longer match or word sticks out, rather than push every row apart.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # which a terminal would obey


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
        separator = _SEPARATORS.get(self._format)
        return _encoded(separator.join(self._headings) + "\n") if separator else b""

    def end(self) -> bytes:
        if self._format == "html":
            from tagger.pages.concordance import table_end

            return _encoded(table_end())
        return b""

    def _rows(self, table: ListingColumns) -> bytes:
        columns = [table[name] for name in self._headings]
        if separator := _SEPARATORS.get(self._format):
            parts: list[Cells | str] = []
            for name, column in zip(self._headings, columns, strict=True):
                edit = on_one_line if name in ("file", "record") else str  # The rest already are.
                parts += csv_cells(list(map(str, column)), separator, edit), separator
            return to_bytes(*parts[:-1], "\n")
        rows = zip(*columns, strict=True)
        if self._format == "html":
            from tagger.pages.concordance import table_rows

            return _encoded(table_rows(self._headings, rows))
        if self._format == "jsonl":
            encode = json.JSONEncoder(ensure_ascii=False).encode
            lines = [encode(dict(zip(self._headings, row, strict=True))) + "\n" for row in rows]
            return _encoded("".join(lines))
        return _encoded(_CONTROLS.sub("?", "".join(self._aligned(table))))

    def _aligned(self, table: ListingColumns) -> Iterator[str]:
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
        table: ListingColumns = pickle.loads(written.body)
        size = len(table["match"])
        table["file"] = [self._file] * size
        if "record" not in table:
            table["record"] = [""] * size
            table["sentence"] = [self._sentences + number for number in table["sentence"]]
        self._sentences += written.sentences
        return self._rows(table)

    def _aligned(self, table: ListingColumns) -> Iterator[str]:
        numbers = zip(table["record"], table["sentence"], strict=True)
        places = [f"{self._file}:{record or sentence}" for record, sentence in numbers]
        self._place_width = max([self._place_width, *map(width, places)])
        widest = max([self._match_width, *map(width, table["match"])])
        self._match_width, room = min(widest, self._alignment.match), self._alignment.context
        rows = zip(places, table["left"], table["match"], table["right"], strict=True)
        for place, left, match, right in rows:
            left = _fitted(left[::-1], room)[::-1]  # It is cut at its start.
            gap = " " * (self._place_width - width(place) + room - width(left))
            match = _padded(match, self._match_width)
            overhang = width(match) - self._match_width  # A long match takes room from the right.
            right = _fitted(right, max(room - overhang, 1))
            yield f"{place} {gap}{left} │ {match} │ {right}".rstrip() + "\n"


class Frequencies(_Listing):
    """How often each thing was matched, commonest first. `labels` name the columns before that."""

    def __init__(self, title: str, format_name: str, labels: Sequence[str]) -> None:
        super().__init__(title, format_name, [*labels, "count", "per_million"])
        self._counted = labels[-1]
        self._counts: Counter[tuple[str, str]] = Counter()  # by language and text
        self._words: Counter[str] = Counter()  # that were searched, by language

    def add(self, written: Written) -> bytes:
        counts, words = pickle.loads(written.body)
        self._counts.update(counts)
        self._words.update(words)
        return b""

    def end(self) -> bytes:
        ranked = sorted(self._counts.items(), key=lambda item: (-item[1], item[0]))
        table: ListingColumns = {
            "language": [language for (language, _), _ in ranked],
            self._counted: [text for (_, text), _ in ranked],
            "count": [count for _, count in ranked],
            "per_million": [round(1e6 * n / self._words[code], 2) for (code, _), n in ranked],
        }
        return self._rows(table) + super().end()

    def _aligned(self, table: ListingColumns) -> Iterator[str]:
        table = table | {"per_million": [f"{rate:.2f}" for rate in table["per_million"]]}
        columns = [[name, *table[name]] for name in self._headings]
        size = min(max(map(width, columns[-3])), _WIDEST_ALIGNED)
        for *language, text, count, rate in zip(*columns, strict=True):
            label = "".join(f"{code:<10}" for code in language) + _padded(text, size)
            yield f"{label} {count:>9} {rate:>12}\n"


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # JSON input can hold half a surrogate pair.


def _padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def _fitted(text: str, columns: int) -> str:
    if width(text) <= columns:
        return text
    text = text[:columns]
    while width(text) >= columns:
        text = text[:-1]
    return f"{text}…"
