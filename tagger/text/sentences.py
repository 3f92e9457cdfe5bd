"""Sentences as the tokeniser gives them, and as a corpus shows them written."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Sentences(NamedTuple):
    """A batch of sentences laid end to end, with one entry per token in all but `lengths`."""

    words: Sequence[str]  # the user's own characters
    keys: Sequence[str]  # what to look up: the word, or the corpus's spelling of it in this place
    starts: Sequence[int]
    ends: Sequence[int]
    lengths: Sequence[int]  # tokens in each sentence; 0 keeps a blank line
    # Multiword tokens, as (first word, how many words). Words that spell theirs out ("do", "n't")
    # have their own spans. Others ("de", "le" for "du") all have the span of the whole token.
    multiwords: Sequence[tuple[int, int]] = ()


class WrittenSentence(NamedTuple):
    """A corpus sentence as running text."""

    text: str
    # Where each word stands in `text`. The words of a multiword token that do not
    # spell it out (French "du" for "de le") all have the span of the whole token.
    spans: Sequence[tuple[int, int]]
    starts_paragraph: bool


def running_text(sentences: Iterable[WrittenSentence]) -> tuple[str, list[int]]:
    """The text, with a blank line between paragraphs, and where each sentence starts in it."""
    pieces: list[str] = []
    starts, offset = [], 0
    for sentence in sentences:
        gap = "" if not pieces else "\n\n" if sentence.starts_paragraph else " "
        pieces += gap, sentence.text
        starts.append(offset + len(gap))
        offset += len(gap) + len(sentence.text)
    return "".join(pieces) + "\n", starts
