"""Sentences as the tokeniser gives them, and as a corpus shows them written."""

from collections.abc import Sequence
from typing import NamedTuple


class Sentences(NamedTuple):
    """A batch of sentences laid end to end, with one entry per token in all but `lengths`."""

    words: Sequence[str]  # the user's own characters
    keys: Sequence[str]  # what to look up: the word, or the corpus's spelling of it in this place
    starts: Sequence[int]
    ends: Sequence[int]
    lengths: Sequence[int]  # tokens in each sentence; 0 keeps a blank line


class WrittenSentence(NamedTuple):
    """A corpus sentence as running text."""

    text: str
    # Where each word stands in `text`. The words of a multiword token that do not
    # spell it out (French "du" for "de le") all have the span of the whole token.
    spans: Sequence[tuple[int, int]]
    starts_paragraph: bool
