"""The first pass over unlabelled text: its words, and which of its sentences are new."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from tagger.api import Tagger
from tagger.files.shards import Shard
from tagger.files.workers import Workers
from tagger.jit import Bools, Ints
from tagger.model.seen import lowest_hashes, sentence_hashes
from tagger.text.abbreviations import before_stops, find_abbreviations
from tagger.text.keys import QUOTE, keys_of
from tagger.text.privacy import LONGEST_WORD, Sightings, looks_private, without_secrets
from tagger.training.refine.selection import Selection

MOST_NEW_WORDS = 60_000  # that one refinement adds to a model


class Census(NamedTuple):
    counts: dict[str, int]  # of the model's words, and of the commonest new ones that may be stored
    tokens: int
    sentence_hashes: Ints
    unseen: list[Selection]  # the sentences that the model was not trained on
    abbreviations: list[str]  # among the words of `counts`, with their stop


class _ShardCensus(NamedTuple):
    counts: dict[str, int]
    sightings: Sightings
    tokens: int
    sentence_hashes: Ints
    is_unseen: Bools
    before_stops: Counter[str]


def take_census(model: Tagger, shards: Sequence[Shard], workers: Workers) -> Census:
    old = set(model.parameters.lexicon.words)

    def commonest(most_new: int, allowed: Container[str]) -> Counter[str]:
        new = (word for word, _ in counts.most_common() if word not in old and word in allowed)
        kept = old.union(islice(new, most_new))
        return Counter({word: count for word, count in counts.items() if word in kept})

    counts: Counter[str] = Counter()
    stopped: Counter[str] = Counter()
    sightings, tokens, hashes, unseen = Sightings(), 0, sentence_hashes([]), []
    for part, shard in zip(workers.map(_count, model, shards), shards, strict=True):
        counts.update(part.counts)
        stopped.update(part.before_stops)
        sightings.update(part.sightings)
        if len(counts) > len(old) + 6 * MOST_NEW_WORDS:  # Forgetting rare words bounds the memory.
            counts = commonest(3 * MOST_NEW_WORDS, counts)
            sightings.forget_all_but(counts)
            stopped &= counts
        tokens, hashes = tokens + part.tokens, lowest_hashes(hashes, part.sentence_hashes)
        unseen.append(Selection(shard, part.is_unseen))
    counts = commonest(MOST_NEW_WORDS, sightings.storable())
    return Census(counts, tokens, hashes, unseen, find_abbreviations(stopped, counts))


def _count(model: Tagger, shard: Shard) -> _ShardCensus:
    counts: Counter[str] = Counter()
    sentences: list[list[str]] = []
    for text in Selection(shard).texts(model):
        keys = keys_of(text.keys.strings)
        counts.update(keys)
        tokens = iter(keys)
        sentences += [list(islice(tokens, length)) for length in text.lengths.tolist()]

    hashes, sightings = sentence_hashes(sentences).copy(), Sightings()
    for words, sentence_hash in zip(sentences, hashes.tolist(), strict=True):
        sightings.add(words, sentence_hash)
    is_unseen = ~np.isin(hashes, model.parameters.met.labeled)

    private = set(filter(looks_private, counts))
    has_private = np.array([not private.isdisjoint(words) for words in sentences], bool)
    hashes[has_private] = sentence_hashes(without_secrets(compress(sentences, has_private)))
    kept = {w: n for w, n in counts.items() if 0 < len(w) <= LONGEST_WORD and w != QUOTE}
    sightings.forget_all_but(kept)
    return _ShardCensus(kept, sightings, counts.total(), hashes, is_unseen, before_stops(sentences))
