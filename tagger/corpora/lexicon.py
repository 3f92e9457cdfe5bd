"""Reading a user's lexicon: a word and its allowed tags on each line."""

import os
import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from tagger.formats.decoding import read_text, split_lines
from tagger.formats.delimited import split_cells
from tagger.formats.layout import is_header
from tagger.formats.parsed import error_at, excerpt


def read_lexicon(
    path: str | os.PathLike[str], tags: Collection[str], encoding: str = "utf-8"
) -> dict[str, list[str]]:
    """Tabs, spaces or commas separate the cells. A word with a space in it needs a tab."""
    entries: dict[str, list[str]] = {}
    for number, line in enumerate(split_lines(read_text(Path(path), encoding)), 1):
        if not (cells := _cells(line, tags)):
            continue
        word, *rest = cells
        allowed = _listed(rest, tags)
        unknown = [tag for tag in allowed if tag not in tags]
        is_entry = bool(allowed) and not unknown
        if not is_entry and (word == "#" or (not entries and is_header(cells))):
            continue
        if not word:
            raise error_at(str(path), number, f"{excerpt(line)} has no word; put one first")
        if not allowed:
            problem = f"{excerpt(word)} has no tag; put a tab or a space and its tags after it"
            raise error_at(str(path), number, problem)
        if unknown:
            close = get_close_matches(unknown[0].upper(), tags, 1)
            cure = f"did you mean {close[0]}?" if close else "`tagger info` lists its tags"
            raise error_at(str(path), number, f"the model has no tag {excerpt(unknown[0])}; {cure}")
        entries[word] = list(dict.fromkeys([*entries.get(word, ()), *allowed]))
    return entries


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
