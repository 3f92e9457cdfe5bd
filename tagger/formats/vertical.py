"""Vertical files, for CWB and Sketch Engine: word, tag and lemma, between lines of markup."""

import re
from collections.abc import Sequence
from html import unescape

import numpy as np

from tagger.formats.cells import Cells, cells, decimals, group, join, numbers, to_bytes, where
from tagger.formats.decoding import BYTE_ORDER_MARK
from tagger.formats.format import (
    PARAGRAPH_END,
    Choice,
    Format,
    Joiner,
    Style,
    Written,
    last,
    on_one_line,
)
from tagger.formats.parsed import NO_TAG
from tagger.formats.passage import Tagged
from tagger.formats.tsv import Tsv

_MARKUP = re.compile(r"\s*<(?:/?([^\W\d][\w:.-]*)(?: [^\t]*)?/?|[?!][^\t]*)>\s*")
_BOUNDS = frozenset({"s", "sentence", "p", "paragraph", "head", "text", "doc", "corpus"})
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | dict.fromkeys(
    map(chr, [*range(1, 9), *range(14, 28), 0xFFFE, 0xFFFF]),
    "\ufffd",  # XML has no way to write these.
)
_NEW_PARAGRAPH = "</p>\n<p>\n"


class _Texts(Joiner):
    """A text and its last paragraph stay open from block to block."""

    _closing = b""
    _is_at_start = False

    def heading(self, style: Style, first: Written) -> bytes:
        closing, self._closing = self._closing, b""
        if first.replaced is not None or first.body.startswith(b"<text"):  # It has its own markup.
            return closing
        self._closing, self._is_at_start = b"</p>\n</text>\n", True
        return closing + f'<text id="{_attribute(style.file)}">\n<p>\n'.encode()

    def add(self, written: Written) -> bytes:
        is_at_start, self._is_at_start = self._is_at_start, False
        return written.body.removeprefix(_NEW_PARAGRAPH.encode() if is_at_start else b"")

    def end(self) -> bytes:
        return self._closing


class Vertical(Tsv):
    name = "vertical"
    suffixes = (".vrt", ".vert")
    joiner = _Texts
    ends = (*last(r"</s>[ \t\r]*\n"), *PARAGRAPH_END)

    def __init__(self, file: str, head: str = "", choice: Choice | None = None) -> None:
        super().__init__(file, head, choice)
        layout = self.layout
        if layout[:2] == (0, 1) and layout.width > 2 and not (layout.headings or layout.others):
            self.layout = layout._replace(others={"lemma": 2})
        self._ends_at_sent = "</s>" not in head

    @staticmethod
    def looks_like(lines: Sequence[str]) -> bool:
        """Markup on the first line, and then tabs or single words."""
        rows = [line for line in lines if not _MARKUP.fullmatch(line)]
        is_token = ("\t" in row.strip() or len(row.split()) == 1 for row in rows)
        return bool(rows and _MARKUP.fullmatch(lines[0])) and sum(is_token) > 0.9 * len(rows)

    def find_separator(self, head: str) -> str:
        return "\t"

    def split(self, line: str) -> list[str] | None:
        line = line.removeprefix(BYTE_ORDER_MARK)
        if "<" in line and (markup := _MARKUP.fullmatch(line)):
            return [] if markup[1] in _BOUNDS else None
        if "&" in line:
            line = _ENTITY.sub(lambda entity: on_one_line(unescape(entity[0])), line)
        return list(map(str.strip, line.rstrip().split("\t"))) if line.strip() else []

    def alone(self, lines: Sequence[str]) -> str:
        rows = (line.rstrip("\r\n") for line in lines if not _MARKUP.fullmatch(line))
        return "\n".join(["<s>", *rows, "</s>\n"])

    def escaped(self, value: str) -> str:
        return _escaped(value)

    @classmethod
    def fields(cls, asked: Sequence[str], available: Sequence[str], source: Format) -> list[str]:
        has_own = isinstance(source, Vertical) and source.layout.width > 2
        wants_lemma = "lemma" in asked or ("lemma" in available and not has_own)
        return ["lemma"] * wants_lemma + [name for name in asked if name != "lemma"]

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        if isinstance(source, Vertical):
            return source.retag(tagged, style)
        tagged = tagged.as_written()
        passage = tagged.passage
        fields = {name: cells(values, _escaped) for name, values in tagged.fields.items()}
        columns = [fields.pop("lemma", NO_TAG), *fields.values()]
        columns += [] if tagged.confidence is None else [decimals(tagged.confidence)]
        rest: list[Cells | str] = [part for column in columns for part in ("\t", column)]
        tags = tagged.tags(lambda tag: f"\t{_escaped(tag)}")
        rows = group(join(tagged.words(_escaped), tags, *rest, "\n"), passage.filled_lengths())
        opens = passage.opens_paragraph()
        if not (records := passage.records):
            return Written(to_bytes(where(opens, _NEW_PARAGRAPH), "<s>\n", rows, "</s>\n"))

        has_words = records.sizes > 0
        opens[(np.cumsum(records.sizes) - records.sizes)[has_words]] = False
        texts = group(join(where(opens, _NEW_PARAGRAPH), "<s>\n", rows, "</s>\n"), records.sizes)
        ids = numbers(records.numbers) if records.ids is None else cells(records.ids, _attribute)
        file = f'" file="{_attribute(style.file)}">\n'
        opening = join('<text id="', ids, '" record="', numbers(records.numbers), file)
        paragraphs = where(has_words, "<p>\n"), texts, where(has_words, "</p>\n")
        return Written(to_bytes(opening, *paragraphs, "</text>\n"))


def _escaped(text: str) -> str:
    text = on_one_line(text)
    for character, escape in _ESCAPES.items():
        if character in text:
            text = text.replace(character, escape)
    return text


def _attribute(text: str) -> str:
    return _escaped(text).replace('"', "&quot;")
