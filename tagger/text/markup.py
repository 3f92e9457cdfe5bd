"""What stands between a text and its words: tags, entities, emphasis and words broken at a line.

`tags` and `broken_words` find those that may have whitespace inside. `read` takes them all out of
a chunk.
"""

import html
import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

import regex

from tagger.text.patterns import ADDRESS, HANDLE, INNER_SPACE, UNSPACED

# No tag holds a blank line, so a paragraph can always be cut by itself.
_BREAK = r"(?:\r\n?+|\n)"
_SPACE = rf"(?:[ \t]{{0,80}}+{_BREAK}[ \t]{{0,80}}+|[ \t]{{1,80}}+)"
_NAME = r"[A-Za-z][A-Za-z0-9_-]{0,40}+(?::[A-Za-z][A-Za-z0-9_-]{0,40}+)?+"
_VALUE = r"""(?:"[^"<\r\n]{0,50000}+"|'[^'<\r\n]{0,50000}+'|[^\s"'<>]{1,50000}+)"""
# Some attribute has a value, unlike in "a <b and c> d" or "<Ann Vole>".
_ATTRIBUTES = rf"(?=[^<>]{{0,200}}=)(?:{_SPACE}{_NAME}(?: ?= ?{_VALUE})?+){{1,40}}+"
_TAG = (
    rf"<(?<!<<)(?:/?{_NAME}(?:{_ATTRIBUTES})?{_SPACE}?/?>"
    rf"|(?:!--|!(?i:doctype)|\?[a-z])(?:[^<>\s]|{_SPACE}(?!\s)){{0,50000}}+>)"
)
_LINE_END = rf"[ \t]{{0,80}}+{_BREAK}[ \t]{{0,80}}+"
_SOFT_HYPHENS = "\u00ad\x1f"  # The second is Word's.
_HYPHENS = "-\u2010" + _SOFT_HYPHENS
_WORDS_OWN = {"\x1f": "", "\x1e": "-"}  # Word's soft and no-break hyphens, which count as spaces

# `re` skips to a literal first character many times faster than it can try a choice of them.
_TAGS = re.compile(_TAG)
_BROKEN = {
    hyphen: re.compile(rf"{hyphen}(?={_LINE_END}[^\W\d_])(?<=[^\W\d_].)\s++") for hyphen in _HYPHENS
}

_WORDS_HYPHEN = re.compile(r"[\x1e\x1f](?<=\w.)(?=\w)")

_OPENERS = r"""[("'“‘\[]{0,2}+"""
_OUTSIDE_WORDS = regex.compile(
    rf"""(?P<tag>{_TAG})"""
    rf"""|(?P<entity>&(?:\#[0-9]{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[A-Za-z][A-Za-z0-9]{{1,31}});)"""
    rf"""|(?P<hyphen>[{_HYPHENS}]{_LINE_END})"""
    rf"""|(?P<wrap>(?<={UNSPACED.pattern}){_BREAK}(?={UNSPACED.pattern}))"""
    r"""|(?P<inner_space>[\s\x1c-\x1f]++)"""
    r"""|(?P<space>(?<=[^\u200b])\u200b++(?=.))"""
    rf"""|(?P<opening>(?<![\w*/.])[_*]{{1,3}}+(?={_OPENERS}[\p{{L}}\p{{N}}@\#]))"""
    r"""|(?P<closing>(?<=[\p{L}\p{M}\p{N}][^\w\s*]{0,3})[_*]{1,3}+(?![\w*]))"""
)
_HAS_UNDERSCORES = regex.compile(f"{ADDRESS} | {HANDLE}", regex.VERBOSE)
MAY_HAVE_MARKUP = re.compile(r"[<&_*\s\u200b]")

# HTML's tags that may stand inside a word or before its comma. Any other is read as a space.
_INLINE = regex.compile(
    r"(?i)</?(?:a|abbr|b|cite|code|del|em|font|i|ins|kbd|mark|q|small|span|strong|su[bp]|tt|u)\b"
)
_ENDS_SOMETHING = regex.compile(r"(?is)</|<br\b|.*/>")
_LAST_LETTERS = regex.compile(r"(?r)\p{L}{1,40}$")
_FIRST_LETTERS = regex.compile(r"\p{L}{1,40}")


def tags(text: str, *, across_lines: bool) -> Iterator[tuple[int, int]]:
    """The spans of tags such as `<a href="x">`."""
    if "<" in text:
        for tag in _TAGS.finditer(text):
            if across_lines or not ("\n" in tag[0] or "\r" in tag[0]):
                yield tag.span()


def broken_words(text: str) -> Iterator[tuple[int, int]]:
    """The span of each hyphen that ends a line inside a word, with the whitespace after it."""
    if "\n" in text or "\r" in text:
        for hyphen, pattern in _BROKEN.items():
            if hyphen in text:
                yield from (match.span() for match in pattern.finditer(text))


def words_hyphens(text: str) -> Iterator[tuple[int, int]]:
    if any(hyphen in text for hyphen in _WORDS_OWN):
        yield from (match.span() for match in _WORDS_HYPHEN.finditer(text))


class Markup(NamedTuple):
    start: int
    end: int
    is_closing: bool  # so it stays with the sentence before it


class Reading(NamedTuple):
    """A chunk as its reader sees it."""

    text: str
    starts: list[int]  # where each character of `text` was written in the chunk
    ends: list[int]
    markup: list[Markup]


def read(chunk: str, count: Callable[[str], int], conjunctions: Container[str]) -> Reading:
    """`count` says how often the corpus has a word."""
    characters: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    markup: list[Markup] = []
    protected = {i for match in _HAS_UNDERSCORES.finditer(chunk) for i in range(*match.span())}
    done = 0

    def keep(end: int) -> None:
        characters.extend(chunk[done:end])
        starts.extend(range(done, end))
        ends.extend(range(done + 1, end + 1))

    for match in _OUTSIDE_WORDS.finditer(chunk):
        kind, (start, end) = match.lastgroup, match.span()
        if kind == "entity":
            seen = html.unescape(match[0]).replace(INNER_SPACE, " ")
        elif kind == "hyphen":
            seen = _broken_word(chunk, start, end, count, conjunctions)
        elif kind == "wrap":
            seen = ""
        elif kind == "inner_space":
            seen = _WORDS_OWN.get(match[0], INNER_SPACE)
        elif kind == "space":
            seen = " "
        elif kind == "tag":
            seen = "" if _INLINE.match(match[0]) else " "
            markup.append(Markup(start, end, bool(_ENDS_SOMETHING.match(match[0]))))
        elif start in protected:
            continue
        else:
            seen = ""
            markup.append(Markup(start, end, kind == "closing"))
        if len(seen) <= 1:
            keep(start)
            done = end
            if seen:
                characters.append(seen)
                starts.append(start)
                ends.append(start + 1 if kind == "hyphen" else end)
    keep(len(chunk))
    return Reading("".join(characters), starts, ends, markup)


def _broken_word(
    chunk: str, start: int, end: int, count: Callable[[str], int], conjunctions: Container[str]
) -> str:
    """What a hyphen and the line break after it stand for: nothing, a hyphen, or both."""
    before = _LAST_LETTERS.search(chunk, max(start - 40, 0), start)
    after = _FIRST_LETTERS.match(chunk, end)
    if chunk[start] in _SOFT_HYPHENS or not (before and after):
        return ""
    left, right = before[0], after[0]
    if count(left + right) > count(f"{left}-{right}"):
        return ""
    if right in conjunctions and not chunk.startswith("-", after.end()):
        return "- "  # "pre- and post-war"
    is_compound = count(f"{left}-{right}") or (count(left) and count(right)) or right.istitle()
    return "-" if is_compound else ""
