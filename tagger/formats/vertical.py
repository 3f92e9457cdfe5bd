"""Vertical files, for CWB and Sketch Engine: word, tag and lemma, between lines of markup."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import unescape
from zlib import crc32

import numpy as np

from tagger.formats.cells import (
    Cells,
    cells,
    decimals,
    escaped,
    group,
    join,
    numbers,
    separated,
    to_bytes,
    where,
)
from tagger.formats.encodings import BYTE_ORDER_MARK, split_lines
from tagger.formats.format import (
    PARAGRAPH_END,
    ColumnChoice,
    Format,
    Joiner,
    Style,
    Written,
    from_the_end,
    on_one_line,
)
from tagger.formats.parsed import NO_TAG, ParsedSentence
from tagger.formats.passage import Records, Tagged
from tagger.formats.retagging import Row
from tagger.formats.tsv import Tsv

_MARKUP = re.compile(r"\s*<(?:/?([^\W\d][\w:.-]*)(?: [^\t]*)?/?|[?!][^\t]*)>\s*")
_BOUNDS = frozenset({"s", "sentence", "p", "paragraph", "head", "text", "doc", "corpus"})
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | dict.fromkeys(
    map(chr, [*range(1, 9), *range(14, 28), 0xFFFE, 0xFFFF]),
    "\ufffd",  # XML has no way to write these.
)
_NEW_PARAGRAPH = "</p>\n<p>\n"
_GLUE = "<g/>"  # Sketch Engine shows no space between the tokens around it.
_TEXT_ID = re.compile(rb'<text id="\w+')
_NOT_IN_ID = re.compile(r"[^A-Za-z0-9_]+")  # CQPweb allows nothing else.
_LONGEST_ID = 200


class _Texts(Joiner):
    """Gives each text an id of its own. A file's text stays open from block to block."""

    def __init__(self, title: str) -> None:
        self._closing = b""
        self._is_at_start = False
        self._id_uses = Counter[bytes]()

    def heading(self, style: Style, first: Written) -> bytes:
        closing, self._closing = self._closing, b""
        if not first.opening:  # Records and re-tagged files have their own markup.
            return closing
        self._closing, self._is_at_start = b"</p>\n</text>\n", True
        return closing + _TEXT_ID.sub(self._unused, first.opening.encode())

    def add(self, written: Written) -> bytes:
        if written.replaced is not None:
            return written.body
        is_at_start, self._is_at_start = self._is_at_start, False
        if written.body.startswith(b"<text"):
            return _TEXT_ID.sub(self._unused, written.body)
        return written.body.removeprefix(_NEW_PARAGRAPH.encode() if is_at_start else b"")

    def end(self) -> bytes:
        return self._closing

    def _unused(self, wanted: re.Match[bytes]) -> bytes:
        """The second text that wants the id 7 gets 7_2."""
        id_ = wanted[0]  # with the start of its line, which is the same for all
        while self._id_uses[id_]:
            self._id_uses[id_] += 1
            id_ += b"_%d" % self._id_uses[id_]
        self._id_uses[id_] = 1
        return id_


class Vertical(Tsv):
    name = "vertical"
    suffixes = (".vrt", ".vert")
    joiner = _Texts
    has_contractions = True
    block_ends = (*from_the_end(r"</s>[ \t\r]*\n"), *PARAGRAPH_END)

    def __init__(self, file: str, head: str = "", choice: ColumnChoice | None = None) -> None:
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
        line = _unescaped(line) if "&" in line else line
        return list(map(str.strip, line.rstrip().split("\t"))) if line.strip() else []

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        lines = enumerate(split_lines(text) if _GLUE in text else (), line)
        glued = {number - 1 for number, row in lines if row.startswith(_GLUE)}
        for sentence in super().parse(text, line):
            yield sentence._replace(joined=[number in glued for number in sentence.lines])

    def text_of_sentence(self, lines: Sequence[str]) -> str:
        kept = (line for line in lines if line.startswith(_GLUE) or not _MARKUP.fullmatch(line))
        return "\n".join(["<s>", *(line.rstrip("\r\n") for line in kept), "</s>\n"])

    def row_of(self, line: str) -> Row:
        return line.split("\t")

    def value_of(self, cell: str) -> str:
        return super().value_of(_unescaped(cell))

    def cell_of(self, value: str) -> str:
        return _escaped(value)

    @classmethod
    def fields(cls, asked: Sequence[str], available: Sequence[str], source: Format) -> list[str]:
        has_own = isinstance(source, Vertical) and source.layout.width > 2
        wants_lemma = "lemma" in asked or ("lemma" in available and not has_own)
        others = [name for name in asked if name != "lemma"]
        return ["lemma", *others] if wants_lemma else others

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        if isinstance(source, Vertical):
            return source.retag(tagged, style)
        if not tagged.passage.is_for_correcting:  # `update` learns from a row a word.
            tagged = tagged.as_written()
        passage, lengths = tagged.passage, tagged.passage.filled_lengths()
        fields = {name: cells(values, _escaped) for name, values in tagged.fields.items()}
        columns = [fields.pop("lemma", NO_TAG), *fields.values()]
        columns += [] if tagged.confidence is None else [decimals(tagged.confidence)]
        tags = tagged.tags(lambda tag: f"\t{_escaped(tag)}")
        is_glued = passage.is_joined()
        is_glued[np.cumsum(lengths) - 1] = False
        ends = cells(["\n", f"\n{_GLUE}\n"]).take(is_glued.astype(np.int64))
        rows = group(join(tagged.words(_escaped), tags, *separated("\t", columns), ends), lengths)
        opens = passage.opens_paragraph()
        if not (records := passage.records):
            body = to_bytes(where(opens, _NEW_PARAGRAPH), "<s>\n", rows, "</s>\n")
            language = f' language="{tagged.language}"' if tagged.language else ""
            text = f'<text id="{_file_id(style)}" file="{_attribute(style.file)}"{language}>'
            return Written(body, opening=f"{text}\n<p>\n")

        has_words = records.sizes > 0
        opens[(np.cumsum(records.sizes) - records.sizes)[has_words]] = False
        texts = group(join(where(opens, _NEW_PARAGRAPH), "<s>\n", rows, "</s>\n"), records.sizes)
        paragraphs = where(has_words, "<p>\n"), texts, where(has_words, "</p>\n")
        return Written(to_bytes(*_openings(tagged, records, style), *paragraphs, "</text>\n"))


def _openings(tagged: Tagged, records: Records, style: Style) -> list[Cells | str]:
    """Each record's <text>. Its id is the record's own, made plain, or else its number."""
    pairs = zip(records.ids or [""] * len(records.numbers), records.numbers.tolist(), strict=True)
    ids = cells([_plain(own) or str(number) for own, number in pairs])
    prefix = f"{_file_id(style)}_" if style.names_files or style.id_prefix else ""
    columns: list[Cells | str] = [
        f'<text id="{prefix}',
        ids,
        '" record="',
        numbers(records.numbers),
    ]
    if records.ids is not None:
        columns += '" record_id="', cells(records.ids, _attribute)
    if tagged.language is not None:
        columns += '" language="', cells(tagged.languages())
    return [*columns, f'" file="{_attribute(style.file)}">\n']


def _file_id(style: Style) -> str:
    """In a folder of results no joiner sees every id, so a checksum keeps similar names apart."""
    checksum = f"_{crc32(style.file.encode()):08x}" if style.id_prefix else ""
    return _plain(style.file) + checksum


def _plain(name: str) -> str:
    return _NOT_IN_ID.sub("_", name)[-_LONGEST_ID:]


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: on_one_line(unescape(entity[0])), text)


def _escaped(text: str) -> str:
    return escaped(on_one_line(text), _ESCAPES)


def _attribute(text: str) -> str:
    return _escaped(text).replace('"', "&quot;")
