"""Spans, such as phrases and names, from B-, I- and O tags.

`B-X` begins a span of type X, `I-X` continues it, and `O` is outside any span. An `I-X` with no
X span to continue begins one, as in CoNLL's scorer, so corpora in the older IOB1 style read right.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tagger.api.results import TaggedText, Token
from tagger.system.errors import TaggerError

OUTSIDE = "O"
PREFIXES = ("B-", "I-")


class Span(NamedTuple):
    """`start` and `end` count characters, and `token_start` and `token_end` its sentence's tokens.

    In `text`, whatever white space stood between two tokens is one space.
    """

    type: str
    text: str
    start: int
    end: int
    token_start: int
    token_end: int


def spans(tokens: Iterable[Token] | Iterable[tuple[str, str]] | TaggedText) -> list[Span]:
    """The spans of a sentence of `Token`s or (word, tag) pairs, or of all that `tag_text` gave.

    The offsets of pairs count as if the words were joined by spaces.
    """
    if isinstance(tokens, TaggedText):
        return [span for sentence in tokens for span in spans(sentence)]
    sentence = _with_offsets(tokens)
    found = []
    for kind, first, stop in find_spans([token.tag for token in sentence]):
        inside = sentence[first:stop]
        text = inside[0].text
        for before, token in pairwise(inside):
            text += f" {token.text}" if token.start > before.end else token.text
        found.append(Span(kind, text, inside[0].start, inside[-1].end, first, stop))
    return found


def find_spans(tags: Iterable[str]) -> list[tuple[str, int, int]]:
    """Each span in one sentence's tags: its type, its first token, and one past its last."""
    found: list[tuple[str, int, int]] = []
    open_type = None
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:
            open_type = None
        elif not tag.startswith(PREFIXES):
            raise TaggerError(
                f"the tag {tag!r} marks no span; spans need a model trained on B-, I- and O tags"
            )
        elif tag[0] == "I" and tag[2:] == open_type:
            found[-1] = (tag[2:], found[-1][1], index + 1)
        else:
            open_type = tag[2:]
            found.append((open_type, index, index + 1))
    return found


def marks_spans(tags: Collection[str]) -> bool:
    """Whether this is a tagset of B-, I- and O tags."""
    marks = [tag for tag in tags if tag != OUTSIDE]
    return bool(marks) and all(tag.startswith(PREFIXES) for tag in marks)


def _with_offsets(tokens: Iterable[Token] | Iterable[tuple[str, str]]) -> Sequence[Token]:
    sentence: list[Token] = []
    for token in tokens:
        match token:
            case Token():
                sentence.append(token)
            case (str(word), str(tag)):
                start = sentence[-1].end + 1 if sentence else 0
                sentence.append(Token(word, tag, start, start + len(word)))
            case _:
                raise TypeError(
                    "spans takes one sentence of Tokens or of (word, tag) pairs, "
                    "or the result of tag_text"
                )
    return sentence
