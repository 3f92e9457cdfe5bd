"""Reading a user's lexicon: words with their allowed tags, a dictionary's table, or jieba's."""

import logging
import os
import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from tagger.corpora.dictionary import is_dictionary, parse_dictionary, refuse_unknown_tags
from tagger.formats.delimited import split_cells
from tagger.formats.encodings import read_text, split_lines
from tagger.formats.layout import is_header
from tagger.formats.parsed import error_at, excerpt
from tagger.model.parameters import Parameters
from tagger.morphology.stored import states_by_label

logger = logging.getLogger(__name__)

# A line of jieba's: a word, then a frequency, a tag, both or neither.
_JIEBA_LINE = re.compile(r"(?P<word>.+?)(?: (?P<frequency>[0-9]+))?(?: (?P<tag>[A-Za-z]+))?")
# A file may be jieba's if a line has a Chinese character or a frequency.
_SIGN_OF_JIEBA = re.compile(r"[\u3400-\u9fff]|\S\s[0-9]+(\s[a-z]+)?\s*$")


class UserLexicon(NamedTuple):
    """The arguments of `Tagger.with_lexicon`."""

    tags: dict[str, list[str] | None]  # None leaves the word's tag open
    lemmas: dict[str, dict[str, str]]  # by word, and then by tag


def read_user_lexicon(
    path: str | os.PathLike[str], parameters: Parameters, encoding: str = "utf-8"
) -> UserLexicon:
    lines = split_lines(read_text(Path(path), encoding))
    if is_dictionary(lines):
        return _from_dictionary(lines, str(path), parameters)
    return UserLexicon(_from_list(lines, str(path), parameters.labels.tags), {})


def _from_dictionary(lines: Sequence[str], name: str, parameters: Parameters) -> UserLexicon:
    """A row with no tag gives the word its lemma whatever its tag, and leaves that open."""
    rows, labels = list(parse_dictionary(lines, name)), parameters.labels
    if not rows:
        return UserLexicon({}, {})
    column = labels.tag_column if rows[0].column == "tag" else rows[0].column
    states = states_by_label(labels.columns, parameters.morphology, column)
    refuse_unknown_tags(rows, states, "the model")
    tags_of = {label: sorted({labels.state_tags[s] for s in states[label]}) for label in states}
    lemmas: dict[str, dict[str, str]] = {}
    for row in sorted(rows, key=lambda row: bool(row.tag)):  # A row with a tag has the last word.
        tags = tags_of[row.tag] if row.tag else labels.tags
        lemmas.setdefault(row.word, {}).update(dict.fromkeys(tags, row.lemma))
    open_words = {row.word for row in rows if not row.tag}
    allowed = {word: None if word in open_words else list(lemmas[word]) for word in lemmas}
    return UserLexicon(allowed, lemmas)


def _from_list(
    lines: Sequence[str], name: str, tags: Collection[str]
) -> dict[str, list[str] | None]:
    """Tabs, spaces or commas separate the cells. A word with a space in it needs a tab."""
    entries: dict[str, list[str]] = {}
    may_be_jieba, jieba_tags = any(map(_SIGN_OF_JIEBA.search, lines)), set()
    for number, line in enumerate(lines, 1):
        if not (cells := _cells(line, tags)):
            continue
        word, allowed = cells[0], _listed(cells[1:], tags)
        unknown = [tag for tag in allowed if tag not in tags]
        if (unknown or not allowed) and (word == "#" or (not entries and is_header(cells))):
            continue
        if not word:
            raise error_at(name, number, f"{excerpt(line)} has no word; put one first")
        if unknown:
            jieba = _JIEBA_LINE.fullmatch(" ".join(line.split())) if may_be_jieba else None
            if not jieba or not (jieba["frequency"] or (jieba["tag"] or "").islower()):
                close = get_close_matches(unknown[0].upper(), tags, 1)
                cure = f"did you mean {close[0]}?" if close else "`tagger info` lists its tags"
                raise error_at(name, number, f"the model has no tag {excerpt(unknown[0])}; {cure}")
            if jieba["frequency"] == "0":  # which tells jieba that this is not a word
                continue
            word, allowed = jieba["word"], [jieba["tag"]] if jieba["tag"] in tags else []
            if jieba["tag"] and not allowed:
                jieba_tags.add(jieba["tag"])
        entries[word] = list(dict.fromkeys([*entries.get(word, ()), *allowed]))
    if jieba_tags:
        logger.warning(
            f"{name}: the model has none of the tags {', '.join(sorted(jieba_tags))}, "
            "so it keeps those words whole and chooses their tags itself"
        )
    return {word: allowed or None for word, allowed in entries.items()}


def _cells(line: str, tags: Collection[str]) -> list[str]:
    if "\t" in line.strip():
        return split_cells(line, "\t")

    def is_sound(cells: list[str]) -> bool:
        listed = _listed(cells[1:], tags)
        return bool(listed) and (all(tag in tags for tag in listed) or is_header(cells))

    readings = [split_cells(line, separator) for separator in " ,;"]
    # In "can, MD" the comma is not part of the word.
    sound = sorted(filter(is_sound, readings), key=lambda c: (not c[0], len(c[0])))
    return next((cells for cells in [*sound, *readings] if cells[1:]), readings[0])


def _listed(cells: list[str], tags: Collection[str]) -> list[str]:
    """People also put commas or bars between tags, though these can be tags themselves."""
    listed = []
    for piece in " ".join(cells).split():
        parts = [] if piece in tags else list(filter(None, re.split("[,;|]", piece)))
        listed += parts or [piece]
    return listed
