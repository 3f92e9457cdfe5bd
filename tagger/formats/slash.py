"""Reading word/tag text, as in Brown and the Penn Treebank's .pos files."""

import sys
from collections.abc import Iterator, Sequence

from tagger.formats.parsed import NO_TAG, TRACE, ParsedSentence, error_at, excerpt


def looks_like_slash(lines: Sequence[str]) -> bool:
    tokens = [token for line in lines for token in line.split() if not _is_layout(token)]
    tagged = sum("/" in token[1:-1] and "://" not in token for token in tokens)
    return 2 * tagged > len(tokens)


def read_slash(lines: Sequence[str], name: str) -> Iterator[ParsedSentence]:
    """A sentence a line. Files with [ chunk/NN ] brackets end theirs at the tag `.` instead."""
    chunked = any(line.startswith("[ ") for line in lines)
    words: list[str] = []
    tags: list[str | None] = []
    numbers: list[int] = []
    for number, line in enumerate(lines, 1):
        for token in line.split():
            word, _, tag = token.rpartition("/")
            if not (word and tag):
                if chunked and _is_layout(token):
                    continue
                raise error_at(
                    name, number, f"{excerpt(token)} is not word/tag; give it a tag, or _ for none"
                )
            if tag != TRACE:
                words.append(sys.intern(unescape(word)))
                tags.append(None if tag == NO_TAG else sys.intern(tag))
                numbers.append(number)
        if words and (not chunked or "." in tags[-2:] or line.startswith("==")):
            yield ParsedSentence(words, tags, numbers)
            words, tags, numbers = [], [], []
    if words:
        yield ParsedSentence(words, tags, numbers)


def unescape(word: str) -> str:
    """The Penn Treebank writes a slash in a word with a backslash before it."""
    return word.replace("\\/", "/")


def _is_layout(token: str) -> bool:
    return token in ("[", "]") or not token.strip("=")
