"""What a tag stands for, and the colour that it gets. The names are in tag_names.toml."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from zlib import crc32

_TAGSETS = tomllib.loads((files("tagger.pages") / "tag_names.toml").read_text("utf-8"))
_BASE_TAGS: dict[str, tuple[str, str]] = {
    tag: (word_class, meaning)
    for tagset in _TAGSETS.values()
    for word_class, tags in tagset.items()
    for tag, meaning in tags.items()
}
WORD_CLASSES: list[str] = list(_TAGSETS["common"])  # tokens.css has a colour for each

_BROWN_ENDINGS = {
    "-TL": "in a title",
    "-HL": "in a headline",
    "-NC": "cited as a word",
    "$": "possessive",
    "*": "negated",
}
_SPAN_PREFIXES = {"B": "begins", "I": "continues", "E": "ends", "S": "is the whole of"}
_LONGEST_TAG = 60  # characters; this bounds the recursion over a tag's parts


def meaning_of(tag: str) -> str | None:
    return _parse(tag)[1]


def word_class_of(tag: str) -> str | None:
    return _parse(tag)[0] or _parse(tag.upper())[0]


@lru_cache(maxsize=1 << 13)
def spelled_out(tag: str) -> str:
    meaning = meaning_of(tag)
    return f"{tag}: {meaning}" if meaning else tag


@lru_cache(maxsize=1 << 13)
def colour_of(tag: str) -> str:
    """The style class of a tag. In an unknown tagset, tags that start alike share one."""
    if word_class := word_class_of(tag):
        return word_class
    if tag == "O" or not tag[:1].isalnum():
        return "other"
    family = tag[2:] if tag[1:2] == "-" else tag[:2]  # B-NP goes with I-NP
    colours = [colour for colour in WORD_CLASSES if colour != "other"]
    return colours[crc32(family.encode(errors="replace")) % len(colours)]


def by_word_class(tags: Iterable[str]) -> list[str]:
    """A glossary's order. Tags of one class keep their order, and those of no class come last."""
    order = [*WORD_CLASSES, None]
    return sorted(tags, key=lambda tag: order.index(word_class_of(tag)))


def _parse(tag: str) -> tuple[str | None, str | None]:
    """The word class and the meaning. Brown builds its hundreds of tags from the base tags."""
    if tag in _BASE_TAGS:
        return _BASE_TAGS[tag]
    if len(tag) > _LONGEST_TAG:
        return None, None
    if span := re.fullmatch("([BIES])-(.+)", tag):
        return None, f"{_SPAN_PREFIXES[span[1]]} a span of type {span[2]}"
    if tag.startswith("FW-"):
        name = meaning_of(tag.removeprefix("FW-"))
        return "other", f"foreign word: {name}" if name else None
    for ending, meaning in _BROWN_ENDINGS.items():
        if tag.endswith(ending):
            word_class, name = _parse(tag.removesuffix(ending))
            return word_class, name and f"{name}, {meaning}"
    first, plus, rest = tag.partition("+")
    if plus:
        (word_class, name), second = _parse(first), meaning_of(rest)
        return word_class, name and second and f"{name}, joined to {second}"
    return None, None
