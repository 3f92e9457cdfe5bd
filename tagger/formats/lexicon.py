"""Reading a user's lexicon: a word and its allowed tags on each line."""

import os
import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from tagger.formats.decoding import read_lines
from tagger.formats.parsed import error_at, excerpt
from tagger.formats.table import is_header, split_cells


def read_lexicon(
    path: str | os.PathLike[str], tags: Collection[str], encoding: str = "utf-8"
) -> dict[str, list[str]]:
    """Tabs, spaces or commas separate the cells. A word with a space in it needs a tab."""
    entries: dict[str, list[str]] = {}
    for number, line in enumerate(read_lines(Path(path), encoding), 1):
        if not (cells := _cells(line, tags)):
            continue
        word, *rest = cells
        allowed = [tag for piece in " ".join(rest).split() for tag in _tags_in(piece, tags)]
        unknown = [tag for tag in allowed if tag not in tags]
        is_entry = bool(allowed) and not unknown
        if not is_entry and (word == "#" or (not entries and is_header(cells))):
            continue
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
        return list(filter(None, split_cells(line, "\t")))
    readings = [list(filter(None, split_cells(line, separator))) for separator in " ,;"]
    sound = (c for c in readings if c[1:] and (all(t in tags for t in c[1:]) or is_header(c)))
    return next(sound, next((cells for cells in readings if cells[1:]), readings[0]))


def _tags_in(piece: str, tags: Collection[str]) -> list[str]:
    """People also put commas or bars between tags, though these can be tags themselves."""
    return [piece] if piece in tags else list(filter(None, re.split("[,;|]", piece))) or [piece]
