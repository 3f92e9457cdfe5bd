"""What kind of token this is, as far as the end of a sentence is concerned."""

from collections.abc import Container, Mapping
from enum import IntEnum, auto

import numpy as np

from tagger.compiled import Bools
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE
from tagger.text.patterns import DOTTED, PIECE, STOP
from tagger.text.roles import LINKS, TITLES


class Shape(IntEnum):
    NOTHING = 0  # beyond the edge of the paragraph
    LOWER = auto()
    UNKNOWN_LOWER = auto()  # and short, so perhaps an abbreviation
    STARTER = auto()  # "The"
    CAPITALISED = auto()  # "Green", which is commoner in lower case
    NAME = auto()
    UNKNOWN_NAME = auto()
    CAPITALS = auto()
    CASELESS = auto()
    NUMBER = auto()
    ADDRESS = auto()
    EMOTICON = auto()
    INITIAL = auto()  # "J."
    ABBREVIATION = auto()  # "etc."
    DOTTED = auto()  # "U.S."
    TITLE = auto()  # "Dr.", "e.g.": it leads on to the next word
    FULL_STOP = auto()
    OTHER_STOP = auto()  # "?", "!!", "।"
    WIDE_STOP = auto()  # "。", which needs no space after it
    ELLIPSIS = auto()
    COMMA = auto()
    COLON = auto()
    DASH = auto()
    OPENER = auto()
    CLOSER = auto()
    LONE_QUOTE = auto()  # with a space on both sides, so it may open or close
    RULE = auto()  # "*****"
    SYMBOL = auto()


def any_of(*shapes: Shape) -> Bools:
    """A table to be indexed by shapes."""
    return np.isin(np.arange(len(Shape)), shapes)


IS_STOP = any_of(Shape.FULL_STOP, Shape.OTHER_STOP, Shape.WIDE_STOP)
IS_LOWER = any_of(Shape.LOWER, Shape.UNKNOWN_LOWER)

_TELLING_VOCABULARY = 2_000  # words; a smaller one lacks ordinary short words too
_MARKS = (
    {".": Shape.FULL_STOP, ":": Shape.COLON, QUOTE: Shape.LONE_QUOTE}
    | dict.fromkeys(",;、،", Shape.COMMA)
    | dict.fromkeys(["-", "--", "–"], Shape.DASH)
    | dict.fromkeys([*"([{<`¿¡「『《【«", OPENING_QUOTE], Shape.OPENER)
    | dict.fromkeys([*")]}'」』》】»", CLOSING_QUOTE], Shape.CLOSER)
)


def shape_of(word: str, key: str, vocabulary: Mapping[str, int], starters: Container[str]) -> Shape:
    if not key.isalpha():
        if key in _MARKS:
            return _MARKS[key]
        if STOP.fullmatch(key):
            if word[0] in "。！？｡":
                return Shape.WIDE_STOP
            return Shape.OTHER_STOP if key.strip(".") else Shape.ELLIPSIS
        if key[-1] == ".":
            stem = key[:-1].lower()
            if (stem in LINKS and key != "V.") or (stem in TITLES and key[0].isupper()):
                return Shape.TITLE
            if len(key) == 2 and key.isupper():
                return Shape.INITIAL
            return Shape.DOTTED if DOTTED.fullmatch(key) else Shape.ABBREVIATION
        if key.isdigit():
            return Shape.NUMBER
        kind = (match := PIECE.match(key)) and match.lastgroup
        if kind == "address":
            return Shape.ADDRESS
        if kind == "emoticon" or (not kind and key >= "☀"):
            return Shape.EMOTICON
        if not kind:
            return Shape.RULE if len(key) > 2 else Shape.SYMBOL
        if key.lower() == key.upper() and any(map(str.isdigit, key)):
            return Shape.NUMBER
    if not key[0].isupper():
        if key.lower() == key.upper():
            return Shape.CASELESS
        is_odd = len(key) <= 5 and key not in vocabulary and len(vocabulary) > _TELLING_VOCABULARY
        return Shape.UNKNOWN_LOWER if is_odd else Shape.LOWER
    if key in starters:
        return Shape.STARTER
    if len(key) > 1 and key.isupper():
        return Shape.CAPITALS
    if vocabulary.get(key.lower(), 0) > vocabulary.get(key, 0):
        return Shape.CAPITALISED
    return Shape.NAME if key in vocabulary else Shape.UNKNOWN_NAME
