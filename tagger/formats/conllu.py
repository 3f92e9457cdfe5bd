"""CoNLL-U, and CoNLL-U Plus with its own list of columns."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from tagger.formats.cells import (
    Cells,
    cells,
    decimals,
    group,
    join,
    numbers,
    packed,
    scatter,
    to_bytes,
    where,
)
from tagger.formats.decoding import BYTE_ORDER_MARK, split_lines
from tagger.formats.format import (
    SENTENCE_NUMBER,
    Choice,
    Format,
    Joiner,
    Style,
    Written,
    on_one_line,
    retagged_text,
)
from tagger.formats.layout import column_of
from tagger.formats.parsed import ANNOTATIONS, NO_TAG, ParsedSentence, error_at, excerpt
from tagger.formats.passage import Passage, Tagged
from tagger.jit import Bools, Ints
from tagger.text.sentences import WrittenSentence

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")

_RANGE_OR_EMPTY_NODE = re.compile(r"([0-9]{1,9})([-.])([0-9]{1,9})")
_ROW = re.compile(r"[0-9]+(?:[-.][0-9]+)?\t(?:[^\t]*\t){7}[^\t]+(?<![ \r\n])\t[^\t]+\s*")
_COLUMNS_COMMENT = re.compile(r"\s*#\s*global\.columns\s*=([^\r\n]*)\r?\n?")
_TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)")
_ID_COMMENT = re.compile(r"#\s*sent_id\s*=(.*)")
_PARAGRAPH_COMMENT = re.compile(r"#\s*new(?:doc|par)\b")


class _Rows(NamedTuple):
    """The lines of one sentence."""

    comments: list[str]
    words: list[list[str]]
    lines: list[int]
    multiwords: dict[int, tuple[int, list[str]]]  # first word's index: (how many words, the row)


class _Values(dict[str, str | None]):
    """Each cell's value, worked out and stored once."""

    def __missing__(self, cell: str) -> str | None:
        self[cell] = value = None if cell.strip() in (NO_TAG, "") else sys.intern(cell.strip())
        return value


class _Documents(Joiner):
    def heading(self, style: Style, first: Written) -> bytes:
        name = on_one_line(style.file)
        if first.replaced is not None:
            return f"# source_file = {name}\n".encode() * style.names_files
        is_named = (style.names_files or style.id_prefix) and not first.body.startswith(b"# newdoc")
        return f"# newdoc id = {name}\n".encode() * bool(is_named)


class Conllu(Format):
    name = "conllu"
    suffixes = (".conllu", ".conllup", ".conll")
    joiner = _Documents

    def __init__(self, file: str, head: str = "", choice: Choice | None = None) -> None:
        super().__init__(file, head, choice)
        self.columns = list(COLUMNS)
        if match := _COLUMNS_COMMENT.match(head):
            self.header, self.columns = match[0], match[1].lower().split()
        tags = self.choice.tag_column or ("xpos" if self.choice.tagset == "xpos" else "upos")
        self._word, self.tag = self._column(self.choice.word_column or "form"), self._column(tags)
        self._id = self.columns.index("id") if "id" in self.columns else None

    @staticmethod
    def looks_like(lines: Sequence[str]) -> bool:
        rows = [line for line in lines if not line.startswith("#")]
        has_header = bool(lines and _COLUMNS_COMMENT.match(lines[0]))
        return has_header or 2 * sum(bool(_ROW.fullmatch(row)) for row in rows) > len(rows)

    def parse(self, text: str, line: int = 1) -> Iterator[ParsedSentence]:
        """Only real words: no multiword ranges and no empty nodes."""
        marks_spacing, value = "SpaceAfter=No" in text, _Values().__getitem__
        annotations = {name: i for i, name in enumerate(self.columns) if name in ANNOTATIONS}
        for index, rows in enumerate(self._sentences(text, line)):
            table = list(zip(*rows.words, strict=False))
            words = list(map(sys.intern, map(str.strip, table[self._word])))
            if "" in words:
                problem = f"the word is missing; fill in column {self._word + 1}"
                raise error_at(self.file, rows.lines[words.index("")], problem)
            tags = list(map(value, table[self.tag]))
            if not self.choice.needs_tags:
                yield ParsedSentence(words, tags, rows.lines)
                continue
            # A corpus stays in memory, so it keeps no empty column and no list of line numbers.
            columns = {name: tuple(map(value, table[i])) for name, i in annotations.items()}
            columns = {name: values for name, values in columns.items() if any(values)}
            span = range(rows.lines[0], rows.lines[-1] + 1)
            ids = (match[1].strip() for match in map(_ID_COMMENT.match, rows.comments) if match)
            written = self._written(rows, index == 0, marks_spacing)
            lines = span if len(span) == len(words) else rows.lines
            yield ParsedSentence(words, tags, lines, written, columns, next(ids, None))

    def locate(self, word: str, line: str, start: int) -> tuple[int, int]:
        return super().locate(word, line, len(line) - len(line.split("\t", self._word)[-1]))

    @classmethod
    def fields(cls, asked: Sequence[str], available: Sequence[str], source: Format) -> list[str]:
        return list(asked if isinstance(source, Conllu) else available)

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        if isinstance(source, Conllu):
            return source.retag(tagged, style)
        passage, lengths = tagged.passage, tagged.passage.filled_lengths()
        size = len(tagged.tag_ids)
        ids = np.arange(1, size + 1) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        words = tagged.words(on_one_line)
        tokens = _tokens(passage)
        is_joined = tokens.is_joined & ~tokens.is_in_range

        range_ids = numbers(ids[tokens.firsts]), "-", numbers(ids[tokens.lasts])
        range_misc = cells([NO_TAG, "SpaceAfter=No"]).take(tokens.is_joined[tokens.lasts] * 1)
        ranges = join(*range_ids, "\t", tokens.forms, "\t_" * 7 + "\t", range_misc, "\n")
        columns: list[Cells | str] = [
            scatter(ranges, tokens.firsts, size),
            numbers(ids),
            "\t",
            words,
        ]
        for name in ANNOTATIONS:
            if name == tagged.tag_column:
                columns.append(tagged.tags(lambda tag: f"\t{tag}"))
            else:
                values = tagged.fields.get(name)
                columns += ["\t_"] if values is None else ["\t", cells(values, on_one_line)]
        if tagged.confidence is None:
            misc = ["\t_\t_\t_\t_\n", "\t_\t_\t_\tSpaceAfter=No\n"]
        else:
            columns += "\t_\t_\t_\tConfidence=", decimals(tagged.confidence)
            misc = ["\n", "|SpaceAfter=No\n"]
        rows = group(join(*columns, cells(misc).take(is_joined * 1)), lengths)

        is_spaced = ~tokens.is_joined & tokens.is_end
        is_spaced[np.cumsum(lengths) - 1] = False
        surface = scatter(tokens.forms, tokens.firsts, size), where(~tokens.is_in_range, words)
        text = group(join(*surface, where(is_spaced, " ")), lengths)
        # An id may hold neither a space nor a slash.
        prefix = re.sub(r"[\s%]", lambda m: quote(m[0]), style.id_prefix).replace("/", ":")
        sent_id = f"# sent_id = {prefix}{SENTENCE_NUMBER}\n# text = "
        body = to_bytes(*_comments(passage, style), sent_id, text, "\n", rows, "\n")
        return Written(body, sentences=len(lengths), numbered=np.arange(len(lengths)))

    def retag(self, tagged: Tagged, style: Style) -> Written:
        """Put the tags into their column, and touch nothing else."""
        block = tagged.passage.block
        values: dict[int, Sequence[str]] = {
            self._column(name): [on_one_line(value) for value in column]
            for name, column in tagged.fields.items()
        }
        values[self.tag] = tagged.tag_list()
        lines, replaced = split_lines(block.text), Counter[str]()
        rows = [lines[number - block.line].split("\t") for number in tagged.passage.lines]
        for column, new_values in values.items():
            for row, new in zip(rows, new_values, strict=True):
                old = row[column].strip()
                is_given = old not in (NO_TAG, "")
                if old != new and not (is_given and style.keep_tags):
                    replaced[self.columns[column]] += is_given
                    row[column] = new + row[column][len(row[column].rstrip()) :]
        if tagged.confidence is not None:
            column = self._column("misc")
            for row, sure in zip(rows, packed(decimals(tagged.confidence)), strict=True):
                misc = row[column].rstrip()
                kept = [f for f in misc.split("|") if not re.match(r"_?$|Confidence=", f)]
                row[column] = "|".join([f"Confidence={sure}", *kept]) + row[column][len(misc) :]
        for number, row in zip(tagged.passage.lines, rows, strict=True):
            lines[number - block.line] = "\t".join(row)
        text = retagged_text(lines, block, style)
        header = self.mark * (not style.names_files) + self.header
        return Written(text.encode(), header, self.columns * bool(self.header), replaced=replaced)

    def _column(self, name: str) -> int:
        return column_of(name, self.columns, self.file, 1, len(self.columns))

    def _sentences(self, text: str, first_line: int) -> Iterator[_Rows]:
        width, rows = len(self.columns), _Rows([], [], [], {})
        for number, line in enumerate(split_lines(text), first_line):
            row = line.split("\t")
            id_ = "0" if self._id is None else row[self._id] if self._id < len(row) else ""
            if len(row) != width or id_ == "1" or not id_.isdecimal() or line[0] == "#":
                line, id_ = line.strip(" \r\n" + BYTE_ORDER_MARK), id_.strip(" \r\n\ufeff")
                is_blank = not line.strip()
                # Numbering that starts again marks a sentence whose blank line was lost.
                if rows.words and (is_blank or id_ == "1" or id_.startswith("1-")):
                    yield rows
                    rows = _Rows([], [], [], {})
                if line.startswith("#") and (self._id == 0 or len(row) != width):
                    rows.comments.append(line)
                    continue
                if is_blank or not self._is_word(row, id_, rows, number):
                    continue
            rows.words.append(row)
            rows.lines.append(number)
        if rows.words:
            yield rows

    def _is_word(self, row: list[str], id_: str, rows: _Rows, number: int) -> bool:
        """Check a row that is out of the ordinary, and take note of it if it is a range."""
        width = len(self.columns)
        if len(row) < width or "".join(row[width:]).strip():
            problem = f"CoNLL-U has {width} columns, but {excerpt(' '.join(row))} has {len(row)}"
            cure = "put one tab between columns, or list them first in `# global.columns =`"
            raise error_at(self.file, number, f"{problem}; {cure}")
        if id_.isdecimal():
            return True
        if not (match := _RANGE_OR_EMPTY_NODE.fullmatch(id_)):
            problem = f"{excerpt(id_)} is not a word number, a range (1-2) or an empty node (2.1)"
            raise error_at(self.file, number, f"{problem}; mend the column of ids")
        if match[2] == "-":
            rows.multiwords[len(rows.words)] = (max(int(match[3]) - int(match[1]) + 1, 1), row)
        return False

    def _written(self, rows: _Rows, is_first: bool, marks_spacing: bool) -> WrittenSentence | None:
        """The sentence by its `# text` comment or, failing that, by SpaceAfter=No."""
        texts = [match[1].strip() for match in map(_TEXT_COMMENT.match, rows.comments) if match]
        if not (texts or marks_spacing):
            return None
        words = [row[self._word].strip() for row in rows.words]
        tokens, spaced, multiwords = [], [], []
        index = 0
        while index < len(words):
            count, row = rows.multiwords.get(index, (1, rows.words[index]))
            form, parts = row[self._word].strip(), words[index : index + count]
            tokens.append((form, parts))
            spaced.append(form if "SpaceAfter=No" in "".join(row[self._word + 1 :]) else form + " ")
            multiwords += [(index, len(parts))] * (len(parts) > 1)
            index += count
        starts_paragraph = is_first or any(map(_PARAGRAPH_COMMENT.match, rows.comments))
        for text in [*texts[:1], *["".join(spaced).rstrip()] * marks_spacing]:
            if spans := _spans(text, tokens):
                return WrittenSentence(text, spans, starts_paragraph, multiwords or ())
        return None


class _Tokens(NamedTuple):
    """How the words were written. A multiword token is a range of words."""

    firsts: Ints  # of each range
    lasts: Ints
    forms: Cells
    is_in_range: Bools  # for each word
    is_end: Bools  # of a token
    is_joined: Bools  # to what follows


def _tokens(passage: Passage) -> _Tokens:
    sentences, size = passage.sentences, len(passage.sentences.words)
    firsts, counts = np.asarray(sentences.multiwords, np.int64).reshape(-1, 2).T
    lasts = firsts + counts - 1
    forms, is_joined = [], np.zeros(size, bool)
    if (text := passage.text) and size:
        starts, ends = np.asarray(sentences.starts), np.asarray(sentences.ends)
        spans = zip(starts[firsts].tolist(), ends[lasts].tolist(), strict=True)
        forms = [text[start:end] for start, end in spans]
        is_joined[:-1] = starts[1:] == ends[:-1]
        # UD allows no space in a range, so a word that was broken at a line end gets none.
        kept = [i for i, form in enumerate(forms) if len(form.split()) == 1]
        firsts, lasts, forms = firsts[kept], lasts[kept], [forms[i] for i in kept]
    edges = np.zeros(size + 1, np.int64)
    edges[firsts] += 1
    edges[lasts] -= 1
    is_end = np.cumsum(edges)[:-1] == 0
    is_in_range = ~is_end
    is_in_range[lasts] = True
    return _Tokens(firsts, lasts, cells(forms, on_one_line), is_in_range, is_end, is_joined)


def _comments(passage: Passage, style: Style) -> list[Cells]:
    """Those that say where each sentence stands."""
    comments = [where(passage.opens_paragraph(), "# newpar\n")]
    if records := passage.records:
        of_sentences = records.of_sentences()
        number = numbers(records.numbers).take(of_sentences)
        document = join(f"# newdoc id = {on_one_line(style.file)}:", number, "\n")
        comments.insert(0, where(np.diff(of_sentences, prepend=-1) > 0, document))
        comments.append(join("# record = ", number, "\n"))
        if records.ids is not None:
            ids = cells(records.ids, on_one_line).take(of_sentences)
            comments.append(where(ids.ends > ids.starts, join("# record_id = ", ids, "\n")))
    return comments


def _spans(text: str, tokens: list[tuple[str, list[str]]]) -> list[tuple[int, int]]:
    """Where each word stands in `text`; empty if the tokens do not spell it."""
    spans: list[tuple[int, int]] = []
    end = 0
    for token, words in tokens:
        start = text.find(token, end)
        if start < 0 or text[end:start].strip():
            return []
        end = start + len(token)
        if "".join(words) == token:
            for word in words:
                spans.append(_span(start, start := start + len(word)))
        else:
            spans += [_span(start, end)] * len(words)
    return spans if end == len(text) else []


@lru_cache(maxsize=1 << 14)
def _span(start: int, end: int) -> tuple[int, int]:
    """Equal spans share a tuple, which in a large corpus saves more than all the words take."""
    return start, end
