"""JSON Lines: an object for each sentence, or for each record."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from tagger.formats.cells import Cells, cells, decimals, group, join, numbers, to_bytes
from tagger.formats.decoding import BYTE_ORDER_MARK, split_lines
from tagger.formats.format import Choice, Cut, Format, Style, Written
from tagger.formats.layout import column_of
from tagger.formats.parsed import error_at, excerpt
from tagger.formats.passage import Tagged
from tagger.formats.records import TEXT_COLUMN, Record, RecordFormat, unused_name
from tagger.formats.table import SAMPLE_ROWS
from tagger.jit import Ints
from tagger.system.errors import TaggerError

LEAST_ALTERNATIVE = 0.001

# JSON allows the last three, but some readers end a line at them.
_ESCAPES = {
    character: json.dumps(character)[1:-1]
    for character in ("\\", '"', *map(chr, range(1, 32)), "\x85", "\u2028", "\u2029")
}
_DECODER = json.JSONDecoder(strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_NOT_CHARACTERS = re.compile("[\0\ud800-\udfff]")  # which JSON's escapes can spell


class Jsonl(RecordFormat):
    name = "jsonl"
    suffixes = (".jsonl", ".ndjson", ".json")
    needs_offsets = is_nested = True
    too_long = "a record of over {:,} characters; JSON Lines has one object on each line"

    def __init__(self, file: str, head: str = "", choice: Choice | None = None) -> None:
        super().__init__(file, head, choice)
        sample = islice(self._objects(head, 1), SAMPLE_ROWS)
        self.headings = list({key: None for _, _, fields in sample for key in fields})
        self._key = self.choice.text_column or TEXT_COLUMN
        if head.strip():
            self._key = self.headings[column_of(self._key, self.headings, file, 1, 0)]
        self.has_ids = "id" in self.headings

    def cut(self, text: str, limit: int, line: int) -> Cut:
        end = super().cut(text, limit, line).end
        return Cut(end, sum(map(bool, map(str.strip, split_lines(text[:end])))))

    def cut_early(self, text: str, start: int, line: int) -> Cut:
        return self.cut(text, len(text), line)

    def records(self, text: str, line: int) -> Iterator[Record]:
        for number, written, fields in self._objects(text, line):
            value = fields.get(self._key)
            if not isinstance(value, str) or "\\u" in written:
                if isinstance(value, list | dict):
                    problem = f"{self._key!r} is not a string; name one that is with --text-column"
                    raise error_at(self.file, number, problem)
                value = _as_text(value)
            yield Record(value, written, fields, _as_text(fields.get("id")))

    def as_row(self, fields: Sequence[object] | Mapping[str, object], number: int) -> list[str]:
        assert isinstance(fields, Mapping)
        if new := fields.keys() - self.headings:
            problem = f"record {number} has a key that the first ones lack, {min(new)!r}"
            raise TaggerError(f"{self.file}: {problem}; use --format jsonl")
        return [_as_text(fields.get(heading)) for heading in self.headings]

    def _objects(self, text: str, line: int) -> Iterator[tuple[int, str, dict[str, object]]]:
        for number, written in enumerate(map(str.strip, split_lines(text)), line):
            if written := written.removeprefix(BYTE_ORDER_MARK):
                try:
                    fields, end = _DECODER.raw_decode(written)
                except (ValueError, RecursionError):
                    fields, end = None, 0
                if end < len(written) or not isinstance(fields, dict):
                    problem = f"{excerpt(written)} is not a JSON object; put one on each line"
                    raise error_at(self.file, number, problem)
                yield number, written, fields

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        tagged = tagged.as_written()
        passage = tagged.passage
        sizes = passage.words_in_records() if passage.records else passage.lengths
        tokens = group(_tokens(tagged), sizes, trim=len(", "))
        named = {"file": style.file} if style.names_files else {}
        if not (passage.records and isinstance(source, RecordFormat)):
            opening = _opened(_dumps(named)) + '"tokens": ['
            spans = "" if tagged.spans is None else join(', "spans": ', _spans(tagged, sizes))
            return Written(to_bytes(opening, tokens, "]", spans, "}\n"))

        openings, span_keys = [], []
        for written, fields in zip(passage.records.written, passage.records.fields, strict=True):
            if not isinstance(fields, Mapping):
                fields = dict(zip(source.headings, fields, strict=True))
                written = _dumps(fields)
            if named:
                key = unused_name("file", fields, style.file)
                written = f'{_opened(written)}"{key}": {_dumps(style.file)}}}'
            openings.append(f'{_opened(written)}"{unused_name("tokens", fields, style.file)}": [')
            if tagged.spans is not None:
                span_keys.append(f', "{unused_name("spans", fields, style.file)}": ')
        spans = "" if tagged.spans is None else join(cells(span_keys), _spans(tagged, sizes))
        return Written(to_bytes(cells(openings), tokens, "]", spans, "}\n"))


def _tokens(tagged: Tagged) -> Cells:
    passage = tagged.passage
    starts, ends = passage.offsets()
    columns: list[Cells | str] = [
        '{"text": "', tagged.words(_escaped),
        tagged.tags(lambda tag: f'", "tag": {_dumps(tag)}, "start": '), numbers(starts),
        ', "end": ', numbers(ends),
    ]  # fmt: skip
    if records := passage.records:
        firsts = np.repeat(np.cumsum(records.sizes) - records.sizes, records.sizes)
        within = np.arange(1, len(firsts) + 1) - firsts
        columns += ', "sentence": ', numbers(within.repeat(passage.lengths))
    for name, values in tagged.fields.items():
        columns += f', "{name}": "', cells(values, _escaped), '"'
    if tagged.confidence is None:
        return join(*columns, "}, ")
    columns += ', "confidence": ', decimals(tagged.confidence)
    return join(*columns, ', "alternatives": [', _alternatives(tagged), "]}, ")


def _alternatives(tagged: Tagged) -> Cells:
    """Each token's other likely tags, likeliest first."""
    assert tagged.confidence is not None
    assert tagged.alternatives
    words, tag_ids, probabilities = tagged.alternatives
    is_open = tagged.confidence[words] <= 1 - LEAST_ALTERNATIVE
    is_other = is_open & (tag_ids != tagged.tag_ids[words]) & (probabilities >= LEAST_ALTERNATIVE)
    items = np.flatnonzero(is_other)
    items = items[np.lexsort((-probabilities[items], words[items]))]
    openings = cells([f'{{"tag": {_dumps(tag)}, "confidence": ' for tag in tagged.tag_names])
    objects = join(openings.take(tag_ids[items]), decimals(probabilities[items]), "}, ")
    return group(objects, np.bincount(words[items], minlength=len(tagged.tag_ids)), len(", "))


def _spans(tagged: Tagged, sizes: Ints) -> Cells:
    """For each object. `token_start` and `token_end` count its tokens."""
    words = list(tagged.passage.sentences.words)
    starts, ends = (offsets.tolist() for offsets in tagged.passage.offsets())
    firsts = [0, *np.cumsum(sizes).tolist()]
    found: list[list[dict[str, object]]] = [[] for _ in sizes]
    for kind, first, stop in tagged.spans or ():
        row = bisect_right(firsts, first) - 1
        rest = (" " * (starts[i] > ends[i - 1]) + words[i] for i in range(first + 1, stop))
        found[row].append({
            "type": kind, "text": words[first] + "".join(rest),
            "start": starts[first], "end": ends[stop - 1],
            "token_start": first - firsts[row], "token_end": stop - firsts[row],
        })  # fmt: skip
    return cells(list(map(_dumps, found)))


def _escaped(text: str) -> str:
    for character, escape in _ESCAPES.items():
        if character in text:
            text = text.replace(character, escape)
    return text


def _dumps(value: object) -> str:
    text = _ENCODER.encode(value)
    if not text.isascii():
        for character in "\x85\u2028\u2029":
            text = text.replace(character, _ESCAPES[character])
    return text


def _opened(written: str) -> str:
    """An object that is ready for one more key."""
    body = written[:-1].rstrip()
    return body if body == "{" else body + ", "


def _as_text(value: object) -> str:
    if type(value) is int:
        return str(value)
    if value is None or value != value:  # Python and pandas write NaN for a missing value.
        return ""
    return _NOT_CHARACTERS.sub("\ufffd", value if isinstance(value, str) else _dumps(value))
