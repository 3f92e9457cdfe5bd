"""Choosing the sentences most worth correcting: active learning, in one pass over any text.

A token's doubt is the chance that its tag is wrong. Correcting it is worth more when its word is
in doubt all through the text, and worth little once a chosen sentence has that word. A sentence
is judged by its worth for each token that the user has to read.
"""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar
from zlib import crc32

import numpy as np

from tagger.api import Decoding, Tagger
from tagger.compiled import Floats, Ints
from tagger.errors import TaggerError

Item = TypeVar("Item")

SLOTS = 1 << 22  # Doubt is summed by the hash of the word, so memory is fixed for any vocabulary.
READING_COST = 4  # of starting on a sentence, in tokens
NEAR_DUPLICATE = 2 / 3  # two sentences that share so much of their words

_DIGITS = re.compile(r"\d+")


class Doubts(NamedTuple):
    """What the choice needs to know of a batch of sentences. Workers can send it."""

    keys: Sequence[str]
    lengths: Ints
    words: Ints  # for each token, a hash that ignores case and which number is written
    doubt: Floats


def doubts_of(keys: Sequence[str], lengths: Sequence[int], decoding: Decoding) -> Doubts:
    """`decoding` is that of these keys, with confidence."""
    assert decoding.confidence is not None
    hashes = {
        key: crc32(_DIGITS.sub("0", key).lower().encode(errors="replace")) for key in set(keys)
    }
    words = np.fromiter(map(hashes.__getitem__, keys), np.uint32, len(keys))
    doubt = np.clip(1 - decoding.confidence, 0, 1).astype(np.float32)
    return Doubts(keys, np.asarray(lengths, np.int64), words, doubt)


class _Candidate(NamedTuple, Generic[Item]):
    number: int  # in the input
    words: Ints
    doubt: Floats
    item: Item


class LeastSure(Generic[Item]):
    """Give it every batch in the input's order, then ask for those `chosen`."""

    def __init__(self, model: Tagger, n: int) -> None:
        if n < 1:
            raise TaggerError(f"cannot choose {n} sentences: ask for at least 1")
        self._model, self._n = model, n
        self._kept = max(4 * n, 2000)  # candidates that survive a pruning
        self._total_doubt = np.zeros(SLOTS, np.float32)
        self._candidates: list[_Candidate[Item]] = []
        self._sentences = 0

    def add(self, doubts: Doubts, items: Sequence[Item]) -> None:
        """`items[i]` stands for sentence i, and is kept only while that may yet be chosen."""
        keys, lengths, words, doubt = doubts
        np.add.at(self._total_doubt, words % SLOTS, doubt)
        ends = np.cumsum(lengths)
        for index in np.flatnonzero(lengths).tolist():
            tokens = slice(ends[index] - lengths[index], ends[index])
            if self._model.has_seen([list(keys[tokens])]).labeled:
                continue
            number = self._sentences + index
            self._candidates.append(
                _Candidate(number, words[tokens].copy(), doubt[tokens].copy(), items[index])
            )
        self._sentences += len(lengths)
        if len(self._candidates) > 2 * self._kept:
            self._candidates = self._best(self._kept)

    def chosen(self) -> list[Item]:
        """At most n items, in the input's order."""
        return [each.item for each in sorted(self._best(self._n), key=lambda each: each.number)]

    def _worth(self, words: Ints, doubt: Floats) -> Floats:
        elsewhere = np.maximum(self._total_doubt[words % SLOTS] - doubt, 0)
        worth: Floats = doubt * (1 + np.log1p(elsewhere))
        return worth

    def _best(self, n: int) -> list[_Candidate[Item]]:
        """Greedily. Worth only falls, so a score is redone only when it comes to the top."""
        worths = [
            dict(zip(c.words.tolist(), self._worth(c.words, c.doubt).tolist(), strict=True))
            for c in self._candidates
        ]
        having: defaultdict[int, list[set[int]]] = defaultdict(list)  # chosen sentences, by word

        def entry(index: int) -> tuple[float, int, int]:
            candidate = self._candidates[index]
            worth = sum(value / (1 + len(having[word])) for word, value in worths[index].items())
            return -worth / (len(candidate.words) + READING_COST), candidate.number, index

        queue = sorted(map(entry, range(len(worths))))
        best: list[_Candidate[Item]] = []
        while queue and len(best) < n:
            index = heapq.heappop(queue)[2]
            if (current := entry(index)) > min(queue[:1], default=current):
                heapq.heappush(queue, current)
            elif not _has_near_duplicate(words := set(worths[index]), having):
                best.append(self._candidates[index])
                for word in words:
                    having[word].append(words)
        return best


def _has_near_duplicate(words: set[int], having: defaultdict[int, list[set[int]]]) -> bool:
    # One that lacks at most k of these words has one of any k + 1, so look up only the rarest.
    may_lack = len(words) - math.ceil(NEAR_DUPLICATE * len(words))
    rarest = sorted((having[word] for word in words), key=len)[: may_lack + 1]
    return any(
        len(words & other) >= NEAR_DUPLICATE * max(len(words), len(other))
        for others in rarest
        for other in others
    )
