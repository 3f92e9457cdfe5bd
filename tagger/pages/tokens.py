"""Text as it was typed, with each token coloured by word class and its tag below it.

Tokens are plain inline elements, and the style sheet draws their tags. A browser therefore orders,
copies and searches the text as if it were not tagged. A book has a million tokens, so this markup
is made without a template.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from itertools import accumulate, islice, repeat
from typing import Any, NamedTuple
from unicodedata import bidirectional, category, east_asian_width, name, normalize

import regex

from tagger.pages.labels import COLUMN_LABELS, clipped
from tagger.pages.tag_names import colour_of, spelled_out
from tagger.text.sentences import Sentences

DOUBTFUL_BELOW = 0.9
TAG_JOINER = " + "  # between the tags of words that are drawn as one token

_LONGEST_UNBROKEN = 20  # characters; a longer token may wrap
_LONGEST_TAG = 16  # characters drawn under a word, as in tokens.css
_TAG_LETTER_WIDTH = 0.38  # in ems of the text
_SCRIPT_SHARE = 0.002  # A model knows a script if this share of its words begin in it.
# These are not drawn under a mark, which they would push away from its word.
_PUNCTUATION_TAGS = frozenset({"PUNCT", "PUNC", "HYPH", "-LRB-", "-RRB-", "$,", "$.", "$("})
# Style classes, by Unicode's bidirectional class. Numbers are ordered differently after Arabic.
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl arabic"}

_BLANK_LINE = regex.compile(r"\r?\n[ \t]*\r?\n")
_LINE = regex.compile(r".+")
_RIGHT_TO_LEFT = regex.compile(r"[\p{bc=R}\p{bc=AL}]")
# A place inside what Unicode's bidirectional algorithm may take for one number: 3-1, 50%, $5.
_DIGIT, _SEPARATOR = r"[\p{bc=EN}\p{bc=AN}]", r"[\p{bc=ES}\p{bc=CS}]"
_DIGIT_OR_UNIT = r"[\p{bc=EN}\p{bc=AN}\p{bc=ET}]"
_INSIDE_NUMBER = regex.compile(
    f"(?<={_DIGIT_OR_UNIT})(?={_DIGIT_OR_UNIT})"
    f"|(?<={_DIGIT})(?={_SEPARATOR}{_DIGIT})|(?<={_DIGIT}{_SEPARATOR})(?={_DIGIT})"
)


class _Word(NamedTuple):
    text: str
    tag: str
    percent: int | None  # its confidence
    columns: tuple[tuple[str, str | None], ...]


class _Setting(NamedTuple):
    """What the markup of a token depends on, besides its words and its neighbours."""

    language: str | None
    scripts: frozenset[str]  # that the model knows; empty if we were not told
    has_rtl: bool  # the passage has some text that runs from right to left


def passage(
    sentences: Sentences,
    tags: Sequence[str],
    confidence: Iterable[float] | None,
    *,
    text: str | None = None,
    columns: Mapping[str, Sequence[str | None]] | None = None,
    language: str | None = None,
    vocabulary: Collection[str] = (),
) -> str:
    """A stretch of a page. It may begin and end anywhere in a paragraph.

    `text` is what the offsets point into, white space at its ends included. Without it, words are
    joined by spaces and each sentence is a paragraph. `language` and `vocabulary` are the model's.
    """
    starts, ends = list(sentences.starts), list(sentences.ends)
    if text is None:
        text, starts, ends = _joined_by_spaces(sentences.words, sentences.lengths)
    percents = repeat(None) if confidence is None else (int(100 * p) for p in confidence)
    named = [zip(repeat(column), values) for column, values in (columns or {}).items()]
    rows = zip(*named, strict=True) if named else repeat(())
    words = list(map(_Word, sentences.words, tags, percents, rows))

    setting = _Setting(language, _scripts_of(vocabulary), bool(_RIGHT_TO_LEFT.search(text)))
    pieces: list[str] = []
    position = 0
    for first, stop in _drawn_together(text, starts, ends):
        start, end = starts[first], ends[stop - 1]
        touches = bool(text[start - 1 : start].strip()), bool(text[end : end + 1].strip())
        token = _token(text[start:end], tuple(words[first:stop]), touches, setting)
        pieces += _gap(text[position:start]), token
        position = end
    return "".join(pieces) + _gap(text[position:])


def _joined_by_spaces(
    words: Sequence[str], lengths: Iterable[Any]
) -> tuple[str, list[int], list[int]]:
    """Words as a text with a paragraph for each sentence, and their offsets in it."""
    remaining = iter(words)
    lines, starts, position = [], [], 0
    for length in lengths:
        sentence = list(islice(remaining, length))
        starts += list(accumulate((len(word) + 1 for word in sentence), initial=position))[:-1]
        lines.append(" ".join(sentence) + "\n\n")
        position += len(lines[-1])
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    return "".join(lines), starts, ends


def _drawn_together(
    text: str, starts: Sequence[int], ends: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """The first word of each token to draw, and one past its last.

    The words of a contraction, such as "de" and "le" for "du", share their offsets. The words of a
    number are drawn together in a line that has right-to-left text: a browser would take a tag
    between them for the end of the number, and show 3-1 as 1-3.
    """
    lines = (line.span() for line in _LINE.finditer(text) if _RIGHT_TO_LEFT.search(line[0]))
    in_numbers = {m.start() for line in lines for m in _INSIDE_NUMBER.finditer(text, *line)}
    first = 0
    for i in range(1, len(starts) + 1):
        goes_on = i < len(starts) and (
            starts[i] < ends[i - 1] or (starts[i] == ends[i - 1] and starts[i] in in_numbers)
        )
        if not goes_on:
            yield first, i
            first = i


def _gap(text: str) -> str:
    return text if text in (" ", "") else _BLANK_LINE.sub("</p>\n<p>", escape(text, quote=False))


@lru_cache(maxsize=1 << 14)
def _token(
    text: str, words: tuple[_Word, ...], touches: tuple[bool, bool], setting: _Setting
) -> str:
    """`touches` says whether other text comes right before the token, and right after."""
    tags = TAG_JOINER.join(word.tag for word in words)
    classes = colour_of(words[0].tag)
    is_foreign = _is_foreign(text, setting.scripts)
    percents = [word.percent for word in words if word.percent is not None]
    if percents and (is_foreign or min(percents) < 100 * DOUBTFUL_BELOW):
        classes = f"doubtful {classes}"
    if len(text) > _LONGEST_UNBROKEN or "\n" in text:
        classes += " long"
    if east_asian_width(text[:1] or " ") in "WF":  # Chinese has no spaces to set its words apart.
        classes, touches = f"{classes} unspaced", (False, False)
    # The tag takes up no room in the line, so a short word is padded to the tag's width.
    room = _TAG_LETTER_WIDTH * min(len(tags), _LONGEST_TAG) - _least_width(text)
    if tags.upper() in _PUNCTUATION_TAGS and not any(map(str.isalnum, text)):
        classes, room = f"{classes} bare", 0

    content = [escape(text, quote=False), f'<i data-tag="{escape(tags)}"></i>']
    # A browser orders the tag as it would a space, so where the direction changes it could land
    # away from its word. After a word, the style sheet gives it that word's direction. A number
    # has none, but a space before a number stays with it, so there the tag goes first.
    if setting.has_rtl:
        if directions := [d for c in text if (d := _DIRECTIONS.get(bidirectional(c)))]:
            classes += f" {directions[-1]}"
        elif any(bidirectional(c) in ("EN", "AN", "ET") for c in text):
            content.reverse()

    details = "\n".join(_details(word, is_foreign) for word in words)
    if len(words) > 1:
        details = f"“{clipped(text)}” is {len(words)} words:\n{details}"
    lang = f' lang="{escape(setting.language)}"' if setting.language and not is_foreign else ""
    return (
        f'<span class="{classes}"{lang} tabindex="0" title="{escape(details)}"'
        f"{_padding(room, touches)}>{''.join(content)}</span>"
    )


def _details(word: _Word, is_foreign: bool) -> str:
    line = f"“{clipped(word.text)}” {spelled_out(word.tag)}"
    if is_foreign:  # Its confidence comes from the neighbours alone, and means nothing.
        line += " (a guess: the model does not know this script)"
    elif word.percent is not None:
        line += f" ({word.percent}% sure)"
    values = [
        f"{COLUMN_LABELS[column]} {value.replace('|', ', ') if column == 'feats' else value}"
        for column, value in word.columns
        if value not in (None, "_")
    ]
    return f"{line}\n{' · '.join(values)}" if len(values) > 1 else line


def _script_of(letter: str) -> str:
    """The first word of its name in Unicode: LATIN, ARABIC, CJK."""
    return name(normalize("NFKC", letter)[0], "").partition(" ")[0]


def _scripts_of(vocabulary: Collection[str]) -> frozenset[str]:
    words: Counter[str] = Counter()
    for initial, count in Counter(word[:1] for word in vocabulary).items():
        if initial.isalpha():
            words[_script_of(initial)] += count
    return frozenset(script for script in words if words[script] >= _SCRIPT_SHARE * words.total())


def _is_foreign(text: str, scripts: frozenset[str]) -> bool:
    """It has letters, and none is in one of these scripts."""
    own = {_script_of(letter) for letter in set(text) if letter.isalpha()}
    return bool(own and scripts) and own.isdisjoint(scripts)


def _padding(room: float, touches: tuple[bool, bool]) -> str:
    """The room goes on the side that has a space, so that "Do" and "n't" stay together."""
    room = max(room, 0)
    if room < 0.1 and not any(touches):
        return ""
    before = room / 2 if touches[0] == touches[1] else 0 if touches[0] else room
    start, end = (0.08 if is_touched else 0.2 for is_touched in touches)
    return f' style="padding-inline:{start + before:.2f}em {end + room - before:.2f}em"'


def _least_width(text: str) -> float:
    """About the least that the text takes in any ordinary font, in ems."""

    def width(character: str) -> float:
        if category(character) in ("Mn", "Me", "Cf"):
            return 0
        if east_asian_width(character) in "WF":
            return 1
        has_full_width = character.isdigit() or character.lower() != character.upper()
        return 0.5 if has_full_width and character not in "fijlrtIıİ" else 0.25

    return sum(map(width, text[: 4 * _LONGEST_TAG]))
