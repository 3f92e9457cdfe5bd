"""Which column of a table holds what.

The user's options decide, or else a header, or else one of the two common layouts: word and tag,
or number, word and tag. A table that plainly has neither is refused, and never guessed at.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from tagger.formats.format import ColumnChoice
from tagger.formats.parsed import NO_TAG, error_at, excerpt
from tagger.formats.tagsets import FAMILIAR_TAGS
from tagger.system.errors import TaggerError, listed

SampleRows = Mapping[int, list[str]]  # the first rows that are not blank, by line number

_WORD_HEADINGS = ("(word|token|form|wordform)s?", "text")
_TAG_HEADINGS = ("(gold|c)?(pos|postag|partofspeech|wordclass)s?", "(gold)?tags?")
_HEADINGS = {
    "lemma": "lemmas?",
    "upos": "upos(tag)?s?",
    "xpos": "xpos(tag)?s?",
    "feats": "feats|features",
    "confidence": "confidence",
    "sentence": "sent(ence)?(id|no|nr|num|number|idx|index)?",
}
_PHRASE = re.compile(r"[^\W\d][.,!?]? +\w|[\u3040-\u9fff]{8}")
_STOPS = frozenset(".!?。")
_NAME_THEM = "name them with --word-column and --tag-column"


class Layout(NamedTuple):
    word: int = 0
    tag: int | None = 1  # None, or one past the others, if the table has no tags yet
    others: Mapping[str, int] = {}  # by the keys of _HEADINGS
    width: int = 1
    headings: Sequence[str] = ()
    header_line: int = 0
    notice: str = ""


def find_layout(
    rows: SampleRows, file: str, choice: ColumnChoice, *, has_blank_rows: bool
) -> Layout:
    if not rows:
        return Layout()
    line, first = next(iter(rows.items()))
    named = [c for c in (choice.word_column, choice.tag_column) if c and not c.isdecimal()]
    if not _is_likely_header(first, named):
        for number, row in islice(rows.items(), 1, 10):
            if _is_likely_header(row, named) if named else is_header(row):
                raise above_header(file, line, number)
    has_header = bool(named) or _is_likely_header(first, named)
    body = list(rows.values())[1 if has_header else 0 :]
    width = max(map(len, rows.values()))
    # One more than there are, so that a table of words alone has an empty column of tags.
    columns = [[row[i] if i < len(row) else "" for row in body] for i in range(width + 1)]

    layout = _by_headings(first, choice) if has_header else _common_layout(columns)
    layout = layout._replace(width=width, header_line=line if has_header else 0)
    if choice.word_column:
        layout = layout._replace(word=column_of(choice.word_column, first, file, line, width))
        if not has_header:
            layout = layout._replace(tag=layout.word + 1, others={})
    if choice.tag_column:  # For tagging, it may be a new column.
        most = width if choice.needs_tags else width + 1
        layout = layout._replace(tag=column_of(choice.tag_column, first, file, line, most))
        if not has_header and layout.tag != layout.word + 1:
            layout = layout._replace(others={})
    if layout.word == layout.tag or layout.word < 0:
        problem = "it is not clear which columns hold the words and the tags"
        raise error_at(file, line, f"{problem}; {_NAME_THEM}")
    if not choice.word_column and _holds_texts(columns, layout, has_blank_rows):
        raise not_tokens(file, line, first)
    if has_header and choice.needs_tags and layout.tag is None:
        problem = f"no column of {choice.tagset or 'tags'} among {_listed(first)}"
        raise error_at(file, line, f"{problem}; name one with --tag-column")
    if has_header and len(first) == 1:
        layout = layout._replace(notice=f"{file}, line {line}: read {first[0]!r} as a header")
    if has_header or choice.tag_column:
        return layout
    return _checked(layout, columns, file, line, choice)


def column_of(column: str, headings: Sequence[str], file: str, line: int, width: int) -> int:
    """The index for a heading or a number from 1, as the user gave it."""
    folded = [heading.strip().casefold() for heading in headings]
    if column.isdecimal() and 0 < int(column) <= width:
        return int(column) - 1
    if column in headings:
        return headings.index(column)
    if column.strip().casefold() in folded:
        return folded.index(column.strip().casefold())
    raise error_at(
        file, line, f"no column {column!r} among {_listed(headings)}; choose one of them"
    )


def is_header(row: Sequence[str]) -> bool:
    """Whether this names a column of words and one of tags."""
    layout = _by_headings(row, ColumnChoice())
    return layout.word >= 0 and layout.tag is not None


def above_header(file: str, line: int, header_line: int) -> TaggerError:
    return error_at(
        file, line, f"this stands above the header row on line {header_line}; remove it"
    )


def not_tokens(file: str, line: int, first: Sequence[str]) -> TaggerError:
    return error_at(
        file,
        line,
        f"this is not a token a line; to tag a column of texts, name it with --text-column, by "
        f"heading or number ({_listed(first)}); for tokens, give --word-column",
    )


def misreading(words: Sequence[str], tags: Sequence[str]) -> str | None:
    """Why these cannot be words and their tags, if they cannot."""
    word_types, tag_types = len(set(words)), len(set(tags))
    capitals = in_capitals(words) and not in_capitals(tags)
    if share_of_tags(words) > max(0.3, 2 * share_of_tags(tags)) or (
        tag_types > word_types and (capitals or tag_types > 20) and share_of_tags(tags) < 0.3
    ):
        return f"words and tags seem to be swapped; put each word before its tag, or {_NAME_THEM}"
    if _repeats(words, tags):
        return "the tags repeat the words, as lemmas do; name their column with --tag-column"
    return None


def share_of_tags(cells: Sequence[str]) -> float:
    return sum(cell in FAMILIAR_TAGS for cell in cells) / max(len(cells), 1)


def are_like_tags(cells: Sequence[str]) -> bool:
    """They repeat, or are all in capitals, or some are well-known tags."""
    repeat = 2 * len(set(cells)) <= len(cells)
    return repeat or all(cell == cell.upper() for cell in cells) or share_of_tags(cells) > 0


def in_capitals(column: Sequence[str]) -> bool:
    """As tags mostly are. Punctuation has no case, so it may pass for either."""
    capitals = sum(cell.isupper() and " " not in cell for cell in column)
    return capitals > 2 * sum(cell != cell.upper() for cell in column)


def _holds_texts(columns: Sequence[Sequence[str]], layout: Layout, has_blank_rows: bool) -> bool:
    """Whether the rows are records, each with a whole text."""
    word, cells = layout.word, columns[layout.word]
    has_sentences = has_blank_rows or "sentence" in layout.others or not _STOPS.isdisjoint(cells)
    if has_sentences or (layout.tag and share_of_tags(columns[layout.tag]) > 0.3):
        # Words may have a few spaces too, as in Vietnamese.
        return sum(cell.count(" ") for cell in cells) > 3 * len(cells)
    phrases = [sum(bool(_PHRASE.search(cell)) for cell in column) for column in columns[word:]]
    has_only_ids_beside = word > 0 and not any(map(any, columns[word + 1 :]))
    return 2 * max(phrases) > len(cells) or (has_only_ids_beside and phrases[0] > 0)


def _is_likely_header(row: Sequence[str], named: Sequence[str]) -> bool:
    if named:
        return {name.casefold() for name in named} <= {cell.casefold() for cell in row}
    if is_header(row):
        return True
    # Without a heading for tags, "Word" may well be the first word of the text.
    layout = _by_headings(row, ColumnChoice())
    is_sure = layout.others or row[0].lower() == "id" or row[0] in ("word", "token")
    return layout.word >= 0 and bool(is_sure) and not FAMILIAR_TAGS.intersection(row[1:])


def _by_headings(row: Sequence[str], choice: ColumnChoice) -> Layout:
    headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]

    def find(*patterns: str) -> int | None:
        found = (i for p in patterns for i, each in enumerate(headings) if re.fullmatch(p, each))
        return next(found, None)

    others = {name: i for name, pattern in _HEADINGS.items() if (i := find(pattern)) is not None}
    if choice.tagset in ("upos", "xpos"):  # The other of the two is never taken for it.
        wanted = [_HEADINGS[choice.tagset], *_TAG_HEADINGS]
    else:
        wanted = [*_TAG_HEADINGS, _HEADINGS["upos"], _HEADINGS["xpos"]]
    word, tag = find(*_WORD_HEADINGS), find(*wanted)
    return Layout(-1 if word is None else word, tag, others, headings=row)


def _common_layout(columns: Sequence[Sequence[str]]) -> Layout:
    """After the tag, TreeTagger and many others put a lemma, and we put the confidence."""
    word = int(len(columns) > 2 and _are_numbers(columns[0]) and share_of_tags(columns[1]) <= 0.3)
    others = {}
    if len(columns) > word + 3:  # The last of the columns is always empty.
        if _repeats(columns[word], columns[word + 2]):
            others["lemma"] = word + 2
        elif all(re.fullmatch(r"[01]\.[0-9]{3}", cell) for cell in columns[word + 2]):
            others["confidence"] = word + 2
    return Layout(word, word + 1, others)


def _checked(
    layout: Layout, columns: Sequence[Sequence[str]], file: str, line: int, choice: ColumnChoice
) -> Layout:
    """Nobody has said that the tags follow the words, so refuse if they plainly do not."""
    words, tags = columns[layout.word : layout.word + 2]
    if problem := any(tags) and misreading(words, tags):
        raise error_at(file, line, problem)
    rest = columns[layout.word + 2 : -1]
    are_elsewhere = any(share_of_tags(each) > 0.3 + 2 * share_of_tags(tags) for each in rest)
    if are_elsewhere or (_are_numbers(tags) and (rest or not choice.needs_tags)):
        problem = f"columns {layout.word + 1} and {layout.word + 2} are not words and their tags"
        raise error_at(file, line, f"{problem}; {_NAME_THEM}")
    if len(words) > 10 and not tags[0] and all(tags[3:-1]):
        problem = "has no tag, unlike the rows below; remove a title, or put a tab and _ after it"
        raise error_at(file, line, f"{excerpt(words[0])} {problem}")
    # Tagging overwrites the column of tags, so make sure that it is not the texts of records.
    filled = [tag for tag in tags if tag not in ("", NO_TAG)]
    if not (choice.needs_tags or are_like_tags(filled)):
        raise not_tokens(file, line, [column[0] for column in columns[:-1]])
    if len(rest) <= len(layout.others):
        return layout
    choice_made = f"of {layout.width} columns with no header, took number {layout.word + 2}"
    return layout._replace(notice=f"{file}: {choice_made} for the tags; --tag-column names another")


def _are_numbers(column: Sequence[str]) -> bool:
    """Whole numbers and ranges."""
    return all(re.fullmatch(r"[0-9]+(-[0-9]+)?", cell) for cell in column)


def _repeats(words: Sequence[str], column: Sequence[str]) -> bool:
    pairs = zip(words, column, strict=True)
    return 4 * sum(a != a.upper() and b in (a, a.lower()) for a, b in pairs) > len(words)


def _listed(headings: Sequence[str]) -> str:
    return listed([excerpt(heading) for heading in headings])
