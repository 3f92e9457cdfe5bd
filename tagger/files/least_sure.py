"""Choosing the sentences most worth correcting: active learning, in one pass over any text.

A token's doubt is the chance that its tag is wrong. Correcting it is worth more when its word is
in doubt all through the text, and worth nothing once a chosen sentence has that word. A sentence
is judged by its worth for each token that the user has to read.
"""

import heapq
import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar
from zlib import crc32

import numpy as np

from tagger.api import Decoding, Tagger
from tagger.jit import Floats, Ints
from tagger.system.errors import TaggerError

Item = TypeVar("Item")

SLOTS = 1 << 22  # Doubt is summed by the hash of the word, so memory is fixed for any vocabulary.
SHORTLIST = 1000  # the fewest candidates that are kept
READING_COST = 4  # Starting on a sentence costs the user as much as reading this many tokens.
NEAR_DUPLICATE = 2 / 3  # the share of their distinct words that near-duplicates have in common

_DIGITS = re.compile(r"\d+")


class BatchUncertainty(NamedTuple):
    """What the choice needs to know of a batch of sentences. Workers can send it."""

    keys: Sequence[str]
    lengths: Ints
    words: Ints  # for each token, a hash of it in lower case, with all numbers alike
    doubt: Floats


def doubts_of(keys: Sequence[str], lengths: Sequence[int], decoding: Decoding) -> BatchUncertainty:
    """`decoding` is that of these keys, with confidence."""
    assert decoding.confidence is not None
    hashes = {
        key: crc32(_DIGITS.sub("0", key).lower().encode(errors="replace")) for key in set(keys)
    }
    words = np.fromiter(map(hashes.__getitem__, keys), np.uint32, len(keys))
    doubt = np.clip(1 - decoding.confidence, 0, 1).astype(np.float32)
    return BatchUncertainty(keys, np.asarray(lengths, np.int64), words, doubt)


class _Candidate(NamedTuple, Generic[Item]):
    number: int  # the sentence's place in the input
    words: Ints
    doubt: Floats
    item: Item


class LeastSure(Generic[Item]):
    """Give it every batch in the input's order, then ask for those `chosen`.

    It keeps a shortlist a few times longer than n. Sentences that the model has learnt from, and
    near-duplicates of better ones, are never chosen.
    """

    def __init__(self, model: Tagger, n: int) -> None:
        if n < 1:
            raise TaggerError(f"cannot choose {n} sentences: ask for at least 1")
        self._model, self._n = model, n
        self._size = max(4 * n, SHORTLIST)
        self._shortlist: list[_Candidate[Item]] = []
        self._least_score = 0.0  # that it takes to get on the shortlist
        self._total_doubt = np.zeros(SLOTS, np.float32)
        self._sentences = 0

    def add(self, doubts: BatchUncertainty, items: Sequence[Item]) -> None:
        """`items[i]` stands for sentence i, and is kept only while that may yet be chosen."""
        keys, lengths, words, doubt = doubts
        np.add.at(self._total_doubt, words % SLOTS, doubt)
        sentence_of = np.repeat(np.arange(len(lengths)), lengths)
        worth = np.bincount(sentence_of, self._worth(words, doubt), len(lengths))
        hopeful = np.flatnonzero((lengths > 0) & (_score(worth, lengths) >= self._least_score))
        ends = np.cumsum(lengths)[hopeful]
        slices = list(map(slice, (ends - lengths[hopeful]).tolist(), ends.tolist()))
        strings = list(keys)
        learnt = self._model.has_seen(strings[tokens] for tokens in slices).labeled
        self._shortlist += (
            _Candidate(self._sentences + i, words[tokens].copy(), doubt[tokens].copy(), items[i])
            for i, tokens, is_learnt in zip(hopeful.tolist(), slices, learnt, strict=True)
            if not is_learnt
        )
        self._sentences += len(lengths)
        if len(self._shortlist) > 2 * self._size:
            best = list(islice(self._best_first(), self._size))
            self._shortlist = [candidate for _, candidate in best]
            self._least_score = best[-1][0] if len(best) == self._size else 0.0

    def chosen(self) -> list[Item]:
        """At most n items, in the input's order."""
        best = (candidate for _, candidate in islice(self._best_first(), self._n))
        return [candidate.item for candidate in sorted(best, key=attrgetter("number"))]

    def _worth(self, words: Ints, doubt: Floats) -> Floats:
        elsewhere = np.maximum(self._total_doubt[words % SLOTS] - doubt, 0)
        worth: Floats = doubt * (1 + np.log1p(elsewhere))
        return worth

    def _best_first(self) -> Iterator[tuple[float, _Candidate[Item]]]:
        """The shortlist from best to worst. A score leaves out the words of better sentences.

        This is lazy greedy selection: a score can only fall as other sentences are chosen, so it
        is worked out again only when it reaches the top of the queue.
        """
        worths = [
            dict(
                zip(each.words.tolist(), self._worth(each.words, each.doubt).tolist(), strict=True)
            )
            for each in self._shortlist
        ]
        chosen_with: dict[int, list[set[int]]] = {}  # for each word, the chosen sentences' words

        def entry(index: int) -> tuple[float, int, int]:
            candidate = self._shortlist[index]
            worth = sum(value for word, value in worths[index].items() if word not in chosen_with)
            return -_score(worth, len(candidate.words)), candidate.number, index

        queue = sorted(map(entry, range(len(worths))))
        while queue:
            index = heapq.heappop(queue)[2]
            current = entry(index)
            if queue and current > queue[0]:
                heapq.heappush(queue, current)
            elif not _is_near_duplicate(words := set(worths[index]), chosen_with):
                for word in words:
                    chosen_with.setdefault(word, []).append(words)
                yield -current[0], self._shortlist[index]


def _score(worth: Any, tokens: Any) -> Any:
    return worth / (tokens + READING_COST)


def _is_near_duplicate(words: set[int], chosen_with: dict[int, list[set[int]]]) -> bool:
    # A near-duplicate lacks at most k of these words, so it has one of any k + 1 of them. It is
    # enough to compare with the sentences that have one of the k + 1 rarest.
    may_lack = len(words) - math.ceil(NEAR_DUPLICATE * len(words))
    rarest = sorted((chosen_with.get(word, []) for word in words), key=len)[: may_lack + 1]
    return any(
        len(words & other) >= NEAR_DUPLICATE * max(len(words), len(other))
        for others in rarest
        for other in others
    )
