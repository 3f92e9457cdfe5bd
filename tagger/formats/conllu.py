"""Reading CoNLL-U: the words, one column of tags, and the running text."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tagger.formats.decoding import BYTE_ORDER_MARK
from tagger.formats.parsed import NO_TAG, ParsedSentence, error_at, excerpt
from tagger.text.sentences import WrittenSentence

FORM, MISC, COLUMNS = 1, 9, 10
TAG_COLUMN = {"upos": 3, "xpos": 4}
ANNOTATIONS = {"lemma": 2, **TAG_COLUMN, "feats": 5}

_RANGE_OR_EMPTY_NODE = re.compile(r"([0-9]{1,9})([-.])([0-9]{1,9})")
_ROW = re.compile(r"[0-9]+(?:[-.][0-9]+)?\t(?:[^\t]*\t){7}[^\t]+\t\S")
_TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)")
_ID_COMMENT = re.compile(r"#\s*sent_id\s*=(.*)")
_PARAGRAPH_COMMENT = re.compile(r"#\s*new(?:doc|par)\b")


class _Rows(NamedTuple):
    """The lines of one sentence."""

    comments: list[str]
    words: list[list[str]]
    lines: list[int]
    multiwords: dict[int, tuple[int, list[str]]]  # first word's index: (how many words, the row)


def looks_like_conllu(lines: Sequence[str]) -> bool:
    rows = [line for line in lines if not line.startswith("#")]
    return 2 * sum(bool(_ROW.match(row)) for row in rows) > len(rows)


def read_conllu(
    lines: Sequence[str], name: str, tagset: str, *, first_line: int = 1, with_text: bool = True
) -> Iterator[ParsedSentence]:
    """Only real words: no multiword ranges and no empty nodes."""
    marks_spacing = with_text and any("SpaceAfter=No" in line for line in lines)
    for index, rows in enumerate(_sentences(lines, name, first_line)):
        words = [sys.intern(row[FORM].strip()) for row in rows.words]
        columns = {name: _values(rows, index) for name, index in ANNOTATIONS.items()}
        ids = (match[1].strip() for match in map(_ID_COMMENT.match, rows.comments) if match)
        written = _written(rows, index == 0, marks_spacing) if with_text else None
        tags = list(columns[tagset])
        yield ParsedSentence(words, tags, rows.lines, written, columns, next(ids, None))


def _values(rows: _Rows, column: int) -> list[str | None]:
    cells = (row[column].strip() for row in rows.words)
    return [None if cell in (NO_TAG, "") else sys.intern(cell) for cell in cells]


def _sentences(lines: Sequence[str], name: str, first_line: int) -> Iterator[_Rows]:
    rows = _Rows([], [], [], {})
    for number, line in enumerate(lines, first_line):
        line = line.strip(" \r\n" + BYTE_ORDER_MARK)
        cells = line.split("\t")
        id_ = cells[0].strip()
        is_blank = not id_ and not line.strip()
        # Numbering that starts again marks a sentence whose blank line was lost.
        if rows.words and (is_blank or id_ == "1" or id_.startswith("1-")):
            yield rows
            rows = _Rows([], [], [], {})
        if is_blank:
            continue
        if id_.startswith("#"):
            rows.comments.append(line)
        elif len(cells) < COLUMNS or "".join(cells[COLUMNS:]).strip():
            problem = f"CoNLL-U has 10 columns, but {excerpt(line)} has {len(cells)}"
            raise error_at(name, number, f"{problem}; put one tab between columns")
        elif not cells[FORM].strip():
            raise error_at(name, number, "the word is missing; fill in the second column")
        elif id_.isdecimal():
            rows.words.append(cells)
            rows.lines.append(number)
        elif not (match := _RANGE_OR_EMPTY_NODE.fullmatch(id_)):
            problem = f"{excerpt(id_)} is not a word number, a range (1-2) or an empty node (2.1)"
            raise error_at(name, number, f"{problem}; mend the first column")
        elif match[2] == "-":
            rows.multiwords[len(rows.words)] = (int(match[3]) - int(match[1]) + 1, cells)
    if rows.words:
        yield rows


def _written(rows: _Rows, is_first: bool, marks_spacing: bool) -> WrittenSentence | None:
    """The sentence by its `# text` comment or, failing that, by SpaceAfter=No."""
    tokens: list[tuple[list[str], list[list[str]]]] = []  # a token's row and its words' rows
    index = 0
    while index < len(rows.words):
        count, row = rows.multiwords.get(index, (1, rows.words[index]))
        tokens.append((row, rows.words[index : index + max(count, 1)]))
        index += max(count, 1)

    starts_paragraph = is_first or any(map(_PARAGRAPH_COMMENT.match, rows.comments))
    texts = [match[1].strip() for match in map(_TEXT_COMMENT.match, rows.comments) if match]
    if texts and (spans := _spans(texts[0], tokens)):
        return WrittenSentence(texts[0], spans, starts_paragraph)
    if not marks_spacing:
        return None
    spaced = (row[FORM].strip() + " " * ("SpaceAfter=No" not in row[MISC]) for row, _ in tokens)
    text = "".join(spaced).rstrip()
    return WrittenSentence(text, _spans(text, tokens), starts_paragraph)


def _spans(text: str, tokens: list[tuple[list[str], list[list[str]]]]) -> list[tuple[int, int]]:
    """Where each word stands in `text`; empty if the tokens do not spell it."""
    spans: list[tuple[int, int]] = []
    end = 0
    for row, word_rows in tokens:
        token = row[FORM].strip()
        start = text.find(token, end)
        if start < 0 or text[end:start].strip():
            return []
        end = start + len(token)
        words = [word_row[FORM].strip() for word_row in word_rows]
        if "".join(words) == token:
            for word in words:
                spans.append((start, start := start + len(word)))
        else:
            spans += [(start, end)] * len(words)
    return spans if end == len(text) else []
