"""What kind of token this is, as far as the end of a sentence is concerned."""

from collections.abc import Container, Mapping
from enum import IntEnum

from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE
from tagger.text.lists import WordLists
from tagger.text.patterns import DOTTED, PIECE, STOP


class Shape(IntEnum):
    """Model files hold hashes of these numbers, so none may ever change or be added to."""

    NOTHING = 0  # beyond the edge of the paragraph
    LOWER = 1
    UNKNOWN_LOWER = 2  # and short, so perhaps an abbreviation
    STARTER = 3  # "The"
    CAPITALISED = 4  # "Green", which is commoner in lower case
    NAME = 5
    UNKNOWN_NAME = 6
    CAPITALS = 7
    CASELESS = 8
    NUMBER = 9
    ADDRESS = 10
    EMOTICON = 11
    INITIAL = 12  # "J."
    ABBREVIATION = 13  # "etc."
    DOTTED = 14  # "U.S."
    TITLE = 15  # "Dr.", "e.g.": it leads on to the next word
    FULL_STOP = 16
    OTHER_STOP = 17  # "?", "!!", "।"
    WIDE_STOP = 18  # "。", which needs no space after it
    ELLIPSIS = 19
    COMMA = 20
    COLON = 21
    DASH = 22
    OPENER = 23
    CLOSER = 24
    LONE_QUOTE = 25  # with a space on both sides, so it may open or close
    RULE = 26  # "*****"
    SYMBOL = 27


def any_of(*shapes: Shape) -> int:
    """A set of shapes, a bit for each, which kernels test with `&`."""
    return sum(1 << shape for shape in shapes)


STOPS = any_of(Shape.FULL_STOP, Shape.OTHER_STOP, Shape.WIDE_STOP)
LOWER_CASE = any_of(Shape.LOWER, Shape.UNKNOWN_LOWER)
NOTHING = any_of(Shape.NOTHING)
NUMBER = any_of(Shape.NUMBER)
FULL_STOP = any_of(Shape.FULL_STOP)

_TELLING_VOCABULARY = 2_000  # words; a smaller one lacks ordinary short words too
_MARKS = (
    {".": Shape.FULL_STOP, ":": Shape.COLON, QUOTE: Shape.LONE_QUOTE}
    | dict.fromkeys(",;、،", Shape.COMMA)
    | dict.fromkeys(["-", "--", "–"], Shape.DASH)
    | dict.fromkeys([*"([{<`¿¡「『《【«", OPENING_QUOTE], Shape.OPENER)
    | dict.fromkeys([*")]}'」』》】»", CLOSING_QUOTE], Shape.CLOSER)
)


def shape_of(
    word: str, key: str, vocabulary: Mapping[str, int], starters: Container[str], lists: WordLists
) -> Shape:
    if not key.isalpha():
        if key in _MARKS:
            return _MARKS[key]
        if key[0] == "'" and key in lists.unsplit:
            return Shape.OPENER  # A sentence has its capital after it, as in Dutch "'s Avonds".
        if STOP.fullmatch(key):
            if word[0] in "。！？｡":
                return Shape.WIDE_STOP
            return Shape.OTHER_STOP if key.strip(".") else Shape.ELLIPSIS
        if key[-1] == ".":
            stem = key[:-1].lower()
            if (stem in lists.links and key != "V.") or (stem in lists.titles and key[0].isupper()):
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
    return shape_of_word(key, vocabulary, starters)


def shape_of_word(key: str, vocabulary: Mapping[str, int], starters: Container[str]) -> Shape:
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
