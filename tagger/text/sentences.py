"""Sentences as the tokeniser gives them, and as a corpus shows them written."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tagger.jit import Ints
from tagger.text.packed import pack

Numbers = Sequence[int] | Ints


class Sentences(NamedTuple):
    """Sentences laid end to end, with an entry for each word in the first four fields."""

    words: Sequence[str]  # the user's own characters, except in a contraction
    keys: Sequence[str]  # what to look up: the word, or the corpus's spelling of it in this place
    starts: Numbers
    ends: Numbers
    lengths: Numbers  # words in each sentence; 0 keeps a blank line
    # Multiword tokens, as (first word, how many words). Words that spell theirs out ("do", "n't")
    # have their own spans. Those of a contraction ("de", "le") all have the span of the whole.
    multiwords: Sequence[tuple[int, int]] | Ints = ()
    contractions: Sequence[str] = ()  # each as it was written: "du"

    def as_written(self) -> "tuple[Sentences, Ints | None]":
        """The same with each contraction as one token, so that `text[start:end]` is every token.

        Also gives the index of each token's first word, or None if there was no contraction.
        """
        if not self.contractions:
            return self, None
        starts, multiwords = np.asarray(self.starts), np.asarray(self.multiwords)
        is_contraction = starts[multiwords[:, 0]] == starts[multiwords[:, 0] + 1]
        firsts, counts = multiwords[is_contraction].T
        is_kept = np.ones(len(starts), bool)
        for place in range(1, counts.max()):
            is_kept[firsts[counts > place] + place] = False
        kept = np.flatnonzero(is_kept)
        multiwords = np.column_stack([kept.searchsorted(multiwords[:, 0]), multiwords[:, 1]])
        tokens = Sentences(
            pack(self.words).spliced(kept, multiwords[is_contraction, 0], pack(self.contractions)),
            pack(self.keys).take(kept),
            starts[kept],
            np.asarray(self.ends)[kept],
            np.diff(kept.searchsorted(np.cumsum(self.lengths)), prepend=0),
            multiwords[~is_contraction],
        )
        return tokens, kept


class WrittenSentence(NamedTuple):
    """A corpus sentence as running text."""

    text: str
    # Where each word stands in `text`. The words of a contraction (French "du" for "de le")
    # all have the span of the whole token.
    spans: Sequence[tuple[int, int]]
    starts_paragraph: bool
    multiwords: Sequence[tuple[int, int]] = ()  # (first word, how many words)
    has_spacing: bool = True  # False if the corpus does not say, and `text` spaces every token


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
