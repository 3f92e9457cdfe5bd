"""Which sentences a model has met, kept as hashes so that no text is stored."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Ints
from tagger.lattice.arrays import are_in_sorted
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE, keys_of
from tagger.text.privacy import without_secrets

MOST_HASHES = 500_000

_NONE = np.empty(0, np.int64)


class SeenFlags(NamedTuple):
    """For each sentence, whether the model met it."""

    labeled: Bools
    unlabeled: Bools
    # Of a very long text only the lowest hashes are kept, a fair sample. These are in its range.
    checked: Bools


class SentenceHashes(NamedTuple):
    labeled: Ints = _NONE  # hashes, sorted
    unlabeled: Ints = _NONE

    # What `update` counted for each of its sentences, so that a later one can take that back.
    updated: Ints = _NONE  # hashes that tell tokenisations apart
    update_lengths: Ints = _NONE
    update_states: Ints = _NONE  # of each token; ~state where the tag was left open

    def among(self, sentences: Iterable[Sequence[str]]) -> SeenFlags:
        sentences, unlabeled = list(sentences), self.unlabeled
        hashes = public = sentence_hashes(sentences)
        if len(unlabeled):
            public = sentence_hashes(without_secrets(sentences))
        highest = unlabeled[-1] if len(unlabeled) == MOST_HASHES else np.iinfo(np.int64).max
        # Older releases hashed some sentences with their private words.
        is_met = are_in_sorted(public, unlabeled) | are_in_sorted(hashes, unlabeled)
        return SeenFlags(are_in_sorted(hashes, self.labeled), is_met, public <= highest)


def sentence_hashes(sentences: Iterable[Sequence[str]], between: str = "") -> Ints:
    """The same however quotes are spelt and, with nothing `between` them, tokens are cut."""
    digests = b"".join(
        blake2b(
            between.join(keys_of(list(words)))
            .replace(OPENING_QUOTE, QUOTE)
            .replace(CLOSING_QUOTE, QUOTE)
            .encode("utf-8", "surrogatepass"),
            digest_size=8,
        ).digest()
        for words in sentences
    )
    return np.frombuffer(digests, "<i8")


def lowest_hashes(*hashes: Ints) -> Ints:
    return np.unique(np.concatenate(hashes))[:MOST_HASHES]
