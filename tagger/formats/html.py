"""Tagged text as HTML: the text as it was typed, coloured by word class, with its tags below.

Tokens are plain inline elements, and the style sheet draws their tags. A browser therefore orders,
copies and searches the text as if it were not tagged. There is no script.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from html import escape, unescape
from importlib.resources import files
from itertools import accumulate, chain, groupby, islice, pairwise, repeat
from typing import Any, NamedTuple
from unicodedata import bidirectional, category, east_asian_width
from zlib import crc32

from tagger.formats.tag_names import WORD_CLASSES, meaning_of, word_class_of
from tagger.text.sentences import Sentences

DOUBTFUL_BELOW = 0.9
NOTEBOOK_TOKENS = 2000  # a notebook keeps what it shows, and slows down on more
COLUMN_LABELS = {"lemma": "lemma", "upos": "UPOS", "xpos": "XPOS", "feats": "features"}

_TAG_JOINER = " + "  # between the tags of a multiword token
_LONGEST_UNBROKEN = 20  # characters; a longer token may wrap
_LONGEST_TAG = 16  # characters drawn under a word, as in tokens.css
_TAG_LETTER = 0.38  # the width of each, in ems of the text
# These are not drawn under a mark, which they would push away from its word.
_PUNCTUATION_TAGS = frozenset({"PUNCT", "PUNC", "HYPH", "-LRB-", "-RRB-"})
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl"}

_BLANK_LINE = re.compile(r"\r?\n[ \t]*\r?\n")
_DOUBTFUL_TOKEN = re.compile(rb'<span (class="doubtful .*?)</span>', re.DOTALL)
_TAGS_OF_TOKEN = re.compile(rb'<i data-tag="([^"]*)">')


class _Word(NamedTuple):
    text: str
    tag: str
    percent: int | None  # of confidence
    columns: tuple[tuple[str, str | None], ...]


def passage(
    sentences: Sentences,
    tags: Sequence[str],
    confidence: Iterable[float] | None,
    *,
    text: str | None = None,
    columns: Mapping[str, Sequence[str | None]] | None = None,
) -> str:
    """A stretch of a page. It may begin and end anywhere in a paragraph.

    `text` is what the offsets point into, white space at its ends included. Without it, words are
    joined by spaces and each sentence is a paragraph.
    """
    starts, ends = list(sentences.starts), list(sentences.ends)
    if text is None:
        text, starts, ends = _spaced(sentences.words, sentences.lengths)
    percents = repeat(None) if confidence is None else (int(100 * p) for p in confidence)
    named = [zip(repeat(name), values) for name, values in (columns or {}).items()]
    rows = zip(*named, strict=True) if named else repeat(())
    words = map(_Word, sentences.words, tags, percents, rows)

    has_rtl = any(_DIRECTIONS.get(bidirectional(character)) == "rtl" for character in set(text))
    pieces: list[str] = []
    position = 0
    # The words of a multiword token, such as "de" and "le" for "du", share its offsets.
    placed = zip(starts, ends, words, strict=True)
    for (start, end), group in groupby(placed, lambda each: each[:2]):
        touches = bool(text[start - 1 : start].strip()), bool(text[end : end + 1].strip())
        token = _token(text[start:end], tuple(word for _, _, word in group), touches, has_rtl)
        pieces += _gap(text[position:start]), token
        position = end
    return "".join(pieces) + _gap(text[position:])


class Page:
    """Puts passages together in order, numbering their doubtful words and counting their tags."""

    def __init__(self, title: str = "Tagged text") -> None:
        self._title = title
        self._doubtful = 0
        self._tags: Counter[bytes] = Counter()

    def start(self) -> bytes:
        head = page_head(self._title, "text")
        return _encoded(f'{head}<main class="hmm-tagger">\n<article class="text"><p>')

    def heading(self, name: str) -> bytes:
        return _encoded(f'</p>\n<h2 dir="auto">{escape(name)}</h2>\n<p>')

    def add(self, passages: bytes) -> bytes:
        self._tags.update(_TAGS_OF_TOKEN.findall(passages))
        return _DOUBTFUL_TOKEN.sub(self._linked, passages)

    def end(self) -> bytes:
        """The counts are known only now. The style sheet shows them at the top."""
        tags: Counter[str] = Counter()
        for joined, count in self._tags.items():
            for tag in unescape(joined.decode()).split(_TAG_JOINER):
                tags[tag] += count
        first = '<a href="#doubtful-1" tabindex="1">Go to the first</a>' if self._doubtful else ""
        return _encoded(
            f'</p></article>\n<header id="doubtful-{self._doubtful + 1}">\n'
            f'<h1 dir="auto">{escape(self._title)}</h1>\n'
            f'<p>Tokens: {self._tags.total():,}. <span class="chip doubtful">Under '
            f"{DOUBTFUL_BELOW:.0%} sure: {self._doubtful:,}</span> {first}</p>\n"
            '<p class="note hint">Tap a word, or reach it with Tab, for its details. '
            'The <a href="#glossary" tabindex="1">glossary</a> explains the tags.</p>\n'
            f"</header>\n{_glossary(tags)}</main>\n</body>\n</html>\n"
        )

    def _linked(self, token: re.Match[bytes]) -> bytes:
        self._doubtful += 1
        link = b'<a href="#doubtful-%d" aria-label="Next doubtful word"></a>' % (self._doubtful + 1)
        return b'<span id="doubtful-%d" %b%b</span>' % (self._doubtful, token[1], link)


def notebook_fragment(sentences: Sequence[Sequence[Any]], text: str | None) -> str:
    """The start of sentences of `Token`s, with styles that touch nothing else on the page."""
    tokens = list(islice(chain.from_iterable(sentences), NOTEBOOK_TOKENS))
    stops = sorted({min(end, len(tokens)) for end in accumulate(map(len, sentences), initial=0)})
    words = [token.text for token in tokens]
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    lengths = [stop - start for start, stop in pairwise(stops)]
    confidence = [token.confidence for token in tokens]
    if text and not (
        starts == sorted(starts) and all(text[t.start : t.end] == t.text for t in tokens)
    ):
        text = None  # The list has been changed since it was made from this text.
    shown = passage(
        Sentences(words, words, starts, ends, lengths),
        [token.tag for token in tokens],
        None if None in confidence else confidence,
        text=text and text[: max(ends, default=0)],
        columns={name: [getattr(token, name) for token in tokens] for name in COLUMN_LABELS},
    )
    more = sum(map(len, sentences)) - len(tokens)
    rest = f"<p>… and {more:,} more tokens</p>" if more else ""
    # Notebooks would otherwise typeset whatever stands between two dollar signs.
    classes = "hmm-tagger tex2jax_ignore mathjax_ignore"
    return (
        f'<div class="{classes}">{_style("tokens")}'
        f'<div class="text"><p>{shown}</p></div>{rest}</div>'
    )


def page_head(title: str, *styles: str) -> str:
    """The start of a page that can load nothing and run nothing, up to and including <body>."""
    return (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy"'
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{escape(title)}</title>\n{_style('page', 'tokens', *styles)}</head>\n<body>\n"
    )


@lru_cache(maxsize=1 << 13)
def colour_of(tag: str) -> str:
    """The style class of a tag. In other tagsets, tags that start alike share a colour."""
    if word_class := word_class_of(tag):
        return word_class
    if tag == "O" or not tag[:1].isalnum():
        return "other"
    family = tag[2:] if tag[1:2] == "-" else tag[:2]  # B-NP goes with I-NP
    colours = [colour for colour in WORD_CLASSES if colour != "other"]
    return colours[crc32(_encoded(family)) % len(colours)]


@lru_cache(maxsize=1 << 13)
def spelled_out(tag: str) -> str:
    meaning = meaning_of(tag)
    return f"{tag}: {meaning}" if meaning else tag


def _spaced(words: Sequence[str], lengths: Iterable[Any]) -> tuple[str, list[int], list[int]]:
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


def _gap(text: str) -> str:
    return text if text in (" ", "") else _BLANK_LINE.sub("</p>\n<p>", escape(text, quote=False))


@lru_cache(maxsize=1 << 14)
def _token(text: str, words: tuple[_Word, ...], touches: tuple[bool, bool], has_rtl: bool) -> str:
    """`touches` says whether other text comes right before it, and right after."""
    tags = _TAG_JOINER.join(word.tag for word in words)
    classes = colour_of(words[0].tag)
    if any(word.percent is not None and word.percent < 100 * DOUBTFUL_BELOW for word in words):
        classes = f"doubtful {classes}"
    if len(text) > _LONGEST_UNBROKEN or "\n" in text:
        classes += " long"
    # The tag takes up no room in the line, so a short word is padded to its width.
    room = _TAG_LETTER * min(len(tags), _LONGEST_TAG) - _least_width(text)
    if tags.upper() in _PUNCTUATION_TAGS and not any(map(str.isalnum, text)):
        classes, room = f"{classes} bare", 0
    parts = [escape(text, quote=False), f'<i data-tag="{escape(tags)}"></i>']
    # A browser orders the tag as it would a space, which can part it from its word where the
    # direction changes. A word's direction holds it there, and a number holds what precedes it.
    if has_rtl:
        if directions := [d for c in text if (d := _DIRECTIONS.get(bidirectional(c)))]:
            classes += f" {directions[-1]}"
        elif any(bidirectional(c) in ("EN", "AN", "ET") for c in text):
            parts.reverse()
    details = "\n".join(_details(word, is_part=len(words) > 1) for word in words)
    return (
        f'<span class="{classes}" tabindex="0" title="{escape(details)}"{_padding(room, touches)}>'
        f"{''.join(parts)}</span>"
    )


def _padding(room: float, touches: tuple[bool, bool]) -> str:
    """The room goes on the side that has a space, so that "Do" and "n't" stay together."""
    room = max(room, 0)
    if room < 0.1 and not any(touches):
        return ""
    before = room / 2 if touches[0] == touches[1] else 0 if touches[0] else room
    start, end = (0.08 if is_touched else 0.2 for is_touched in touches)
    return f' style="padding-inline:{start + before:.2f}em {end + room - before:.2f}em"'


def _details(word: _Word, is_part: bool) -> str:
    line = f"“{word.text}” " * is_part + spelled_out(word.tag)
    if word.percent is not None:
        line += f" ({word.percent}% sure)"
    values = [
        f"{COLUMN_LABELS[name]} {value.replace('|', ', ') if name == 'feats' else value}"
        for name, value in word.columns
        if value not in (None, "_")
    ]
    return f"{line}\n{' · '.join(values)}" if len(values) > 1 else line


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


def _glossary(tags: Counter[str]) -> str:
    """The tags that are used, by word class and then commonest first."""
    rows: dict[str | None, list[str]] = {name: [] for name in (*WORD_CLASSES, None)}
    for tag, count in tags.most_common():
        rows[word_class_of(tag)].append(
            f'<tr><th scope="row"><span class="chip {colour_of(tag)}">{escape(tag)}</span></th>'
            f"<td>{escape(meaning_of(tag) or '')}</td><td>{count:,}</td></tr>\n"
        )
    if rows[None]:
        note = '<tr><td colspan="3" class="note">These colours stand for no word class.</td></tr>\n'
        rows[None].insert(0, note)
    table = "".join(chain.from_iterable(rows.values()))
    return f'<aside id="glossary">\n<h2>Glossary</h2>\n<table>\n{table}</table>\n</aside>\n'


def _style(*names: str) -> str:
    sheets = (files("tagger.formats") / "styles" / f"{name}.css" for name in names)
    return f"<style>\n{''.join(sheet.read_text('utf-8') for sheet in sheets)}</style>\n"


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
