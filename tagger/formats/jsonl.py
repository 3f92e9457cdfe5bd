"""JSON Lines: an object for each sentence, or for each record."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from tagger.formats.cells import (
    Cells,
    cells,
    decimals,
    escaped,
    group,
    join,
    numbers,
    scatter,
    to_bytes,
)
from tagger.formats.encodings import BYTE_ORDER_MARK, split_lines
from tagger.formats.format import ColumnChoice, Cut, Format, Style, Written
from tagger.formats.layout import column_of
from tagger.formats.parsed import error_at, excerpt
from tagger.formats.passage import Records, Tagged
from tagger.formats.records import TEXT_COLUMN, Record, RecordFormat, unused_name
from tagger.formats.table import SAMPLE_ROWS
from tagger.jit import Ints
from tagger.system.errors import TaggerError
from tagger.text.packed import pack
from tagger.text.sentences import Numbers

LEAST_ALTERNATIVE = 0.001

# JSON allows these in a string, but some readers end a line at them.
_LINE_BREAKS = {each: json.dumps(each)[1:-1] for each in "\x85\u2028\u2029"}
_ESCAPES = {each: json.dumps(each)[1:-1] for each in ("\\", '"', *map(chr, range(1, 32)))}
_ESCAPES |= _LINE_BREAKS
# A number stays the text that it was written as, so that 1.10 does not become 1.1. Python and
# pandas write NaN for a missing value.
_DECODER = json.JSONDecoder(
    strict=False,
    parse_int=str,
    parse_float=str,
    parse_constant=lambda name: None if name == "NaN" else name,
)
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_NOT_CHARACTERS = re.compile("[\0\ud800-\udfff]")  # which JSON's escapes can spell
_BEFORE_KEY_OR_VALUE = re.compile(r"\s*[{,:]\s*")


class Jsonl(RecordFormat):
    name = "jsonl"
    suffixes = (".jsonl", ".ndjson", ".json")
    needs_offsets = is_nested = True
    too_long = "a record of over {:,} characters; JSON Lines has one object on each line"

    def __init__(self, file: str, head: str = "", choice: ColumnChoice | None = None) -> None:
        super().__init__(file, head, choice)
        sample = islice(self._objects(head, 1), SAMPLE_ROWS)
        self._keys = list({key: None for _, _, fields in sample for key in fields})
        self.headings = list(map(_as_field, self._keys))
        self._key = self.choice.text_column or TEXT_COLUMN
        if head.strip():
            self._key = self._keys[column_of(self._key, self._keys, file, 1, 0)]
        self.has_ids = "id" in self._keys

    def cut(self, text: str, limit: int, line: int) -> Cut:
        end = super().cut(text, limit, line).end
        return Cut(end, sum(map(bool, map(str.strip, split_lines(text[:end])))))

    def records(self, text: str, line: int) -> Iterator[Record]:
        for number, written, fields in self._objects(text, line):
            value = fields.get(self._key)
            if isinstance(value, list | dict):
                problem = f"{self._key!r} is not a string; name one that is with --text-column"
                raise error_at(self.file, number, problem)
            if not isinstance(value, str):
                value = _as_field(value)
            elif "\\u" in written:
                value = _NOT_CHARACTERS.sub("\ufffd", value)
            yield Record(value, written, fields, _as_field(fields.get("id")))

    def rows(self, records: Records) -> Iterator[Sequence[str]]:
        for number, written, fields in zip(
            records.numbers, records.written, records.fields, strict=True
        ):
            assert isinstance(fields, dict)
            if new := fields.keys() - self._keys:
                problem = f"record {number} has a key that the first ones lack, {min(new)!r}"
                raise TaggerError(f"{self.file}: {problem}; use --format jsonl")
            if any(isinstance(value, list | dict) for value in fields.values()):
                fields = dict(_flat_members(written))
            yield [_as_field(fields.get(key)) for key in self._keys]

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
        by_word, tagged = tagged, tagged.as_written()
        records, sizes = tagged.passage.records, tagged.passage.words_in_rows()
        added: dict[str, Cells | str] = {}
        if style.names_files:
            added["file"] = _dumps(style.file)
        if tagged.language is not None:
            added["language"] = cells([f'"{c}"' if c else "null" for c in tagged.languages()])
        added["tokens"] = group(_tokens(tagged, by_word), sizes, trim=len(", "))
        if tagged.spans is not None:
            added["spans"] = _spans(tagged, sizes)

        columns: list[Cells | str] = ["{"]
        keys: dict[str, Cells | str] = {name: name for name in added}
        if records and isinstance(source, RecordFormat):
            objects, written = records.fields, records.written
            if not isinstance(source, Jsonl):
                objects = [dict(zip(source.headings, row, strict=True)) for row in objects]
                written = list(map(_dumps, objects))
            columns = [cells(list(map(_opened, written)))]
            for name in added:
                if any(name in own for own in objects):
                    keys[name] = cells([unused_name(name, own, style.file) for own in objects])
        for name, values in added.items():
            value = ("[", values, "]") if name == "tokens" else (values,)
            columns += '"', keys[name], '": ', *value, ", "
        return Written(to_bytes(*columns[:-1], "}\n"))


def _tokens(tagged: Tagged, by_word: Tagged) -> Cells:
    """An object for each token, and a comma. In `by_word`, a contraction is still its words."""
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
    if tagged.confidence is not None:
        columns += ', "confidence": ', decimals(tagged.confidence)
        columns += ', "alternatives": [', _alternatives(tagged), "]"
    if by_word.passage.sentences.contractions:
        columns.append(_contracted_words(by_word, passage.sentences.starts))
    return join(*columns, "}, ")


def _contracted_words(tagged: Tagged, token_starts: Numbers) -> Cells:
    """For each token, the key "words" if it is a contraction, and otherwise nothing."""
    word_starts = tagged.passage.sentences.starts  # All words of a contraction start where it does.
    counts = np.diff(np.searchsorted(word_starts, token_starts), append=len(word_starts))
    tokens, words = np.flatnonzero(counts > 1), np.flatnonzero(np.repeat(counts > 1, counts))
    columns: list[Cells | str] = [
        '{"text": "', cells(pack(tagged.passage.sentences.words).take(words), _escaped),
        '", "tag": ', tagged.tags(_dumps).take(words),
    ]  # fmt: skip
    for name, values in tagged.fields.items():
        columns += f', "{name}": "', cells(pack(values).take(words), _escaped), '"'
    if tagged.confidence is not None:
        columns += ', "confidence": ', decimals(tagged.confidence[words])
    lists = group(join(*columns, "}, "), counts[tokens], trim=len(", "))
    return scatter(join(', "words": [', lists, "]"), tokens, len(counts))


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
        rest = (
            f" {words[i]}" if starts[i] > ends[i - 1] else words[i] for i in range(first + 1, stop)
        )
        found[row].append({
            "type": kind, "text": words[first] + "".join(rest),
            "start": starts[first], "end": ends[stop - 1],
            "token_start": first - firsts[row], "token_end": stop - firsts[row],
        })  # fmt: skip
    return cells(list(map(_dumps, found)))


def _escaped(text: str) -> str:
    return escaped(text, _ESCAPES)


def _dumps(value: object) -> str:
    return escaped(_ENCODER.encode(value), _LINE_BREAKS)


def _opened(written: str) -> str:
    """An object that is ready for one more key."""
    body = written[:-1].rstrip()
    return body if body == "{" else body + ", "


def _flat_members(written: str) -> Iterator[tuple[str, object]]:
    """The keys and values of a valid object, with a list or an object as the JSON that it was."""
    end = 0
    while before_key := _BEFORE_KEY_OR_VALUE.match(written, end):
        key, end = _DECODER.raw_decode(written, before_key.end())
        colon = _BEFORE_KEY_OR_VALUE.match(written, end)
        assert colon
        value, end = _DECODER.raw_decode(written, colon.end())
        yield key, written[colon.end() : end] if isinstance(value, list | dict) else value


def _as_field(value: object) -> str:
    """As text for another format. What UTF-8 text cannot hold keeps its JSON escape."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else _dumps(value)
    return _NOT_CHARACTERS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
