"""Reading unlabelled text: its words, and the part of it that a model can safely learn from."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from tagger.api import Tagger
from tagger.compiled import Bools, Ints
from tagger.files.shards import Shard
from tagger.files.workers import Workers
from tagger.lattice.arrays import offsets_of, row_indices
from tagger.model.decoding import Decoding
from tagger.model.pieces import cut_lengths
from tagger.model.record import Detail, Record
from tagger.model.seen import lowest_hashes, sentence_hashes
from tagger.privacy import LONGEST_WORD, Sightings
from tagger.text.keys import MARKUP, QUOTE, keys_of

MOST_NEW_WORDS = 60_000  # that one refinement adds to a model

_BATCH = 25_000  # tokens; the E-step holds the emissions of all their nodes
_STRETCH = 400  # tokens that are judged together
_LEAST_KNOWN = 0.6  # of the share of known words that the model expects
_SAMPLED_SHARDS = 4


class Text(NamedTuple):
    """Sentences laid end to end, none of them empty."""

    keys: Sequence[str]
    lengths: Ints


class Census(NamedTuple):
    counts: dict[str, int]  # of the model's words, and of the commonest new ones that may be stored
    tokens: int
    sentence_hashes: Ints


class Reading(NamedTuple):
    decoding: Decoding
    record: Record
    usable: Bools  # of each sentence


def take_census(model: Tagger, shards: Sequence[Shard], workers: Workers) -> Census:
    old = set(model.parameters.lexicon.words)

    def commonest(most_new: int, allowed: Container[str]) -> Counter[str]:
        new = (word for word, _ in counts.most_common() if word not in old and word in allowed)
        kept = old.union(islice(new, most_new))
        return Counter({word: count for word, count in counts.items() if word in kept})

    counts: Counter[str] = Counter()
    sightings, tokens, hashes = Sightings(), 0, sentence_hashes([])
    for part, more_sightings in workers.map(_count, model, shards):
        counts.update(part.counts)
        sightings.update(more_sightings)
        if len(counts) > len(old) + 6 * MOST_NEW_WORDS:
            counts = commonest(3 * MOST_NEW_WORDS, counts)  # Only rare words can suffer.
            sightings.forget_all_but(counts)
        tokens, hashes = tokens + part.tokens, lowest_hashes(hashes, part.sentence_hashes)
    return Census(commonest(MOST_NEW_WORDS, sightings.storable()), tokens, hashes)


def _count(model: Tagger, shard: Shard) -> tuple[Census, Sightings]:
    counts: Counter[str] = Counter()
    sightings, hashes = Sightings(), [sentence_hashes([])]
    for batch in shard.sentences(model.tokenizer):
        keys = keys_of(list(batch.keys))
        counts.update(keys)
        tokens = iter(keys)
        sentences = [list(islice(tokens, length)) for length in batch.lengths if length]
        hashes.append(sentence_hashes(sentences))
        for words, sentence_hash in zip(sentences, hashes[-1].tolist(), strict=True):
            sightings.add(words, sentence_hash)
    kept = {w: n for w, n in counts.items() if 0 < len(w) <= LONGEST_WORD and w != QUOTE}
    sightings.forget_all_but(kept)
    return Census(kept, counts.total(), lowest_hashes(*hashes)), sightings


def texts_of(model: Tagger, shard: Shard) -> Iterator[Text]:
    """Without markup, and in batches and sentences of a bounded length."""
    for sentences in shard.sentences(model.tokenizer):
        keys, lengths = list(sentences.keys), np.asarray(sentences.lengths, np.int64)
        if MARKUP in keys:
            are_words = np.array([key != MARKUP for key in keys])
            lengths = np.diff(offsets_of(are_words)[offsets_of(lengths)])
            keys = [key for key in keys if key != MARKUP]
        lengths = cut_lengths(lengths.tolist())
        starts = offsets_of(lengths)
        firsts = np.flatnonzero(np.diff(starts[:-1] // _BATCH, prepend=-1))
        for first, last in pairwise([*firsts, len(lengths)]):
            yield Text(keys[starts[first] : starts[last]], lengths[first:last])


def sample_of(model: Tagger, shards: Sequence[Shard]) -> list[Text]:
    """A batch from each of a few shards, spread over the text."""
    chosen = shards[:: max(1, -(-len(shards) // _SAMPLED_SHARDS))]
    return list(chain.from_iterable(islice(texts_of(model, shard), 1) for shard in chosen))


def read(model: Tagger, text: Text) -> tuple[Decoding, Record]:
    decoding = model.decoder.decode(*text, None, model.user_lexicon, Detail.EMISSIONS)
    assert decoding.record is not None
    return decoding, decoding.record


def readings(model: Tagger, shard: Shard, *, selective: bool = True) -> Iterator[Reading]:
    """Forward-backward on each batch. Unless `selective`, every sentence counts as usable."""
    for text in texts_of(model, shard):
        decoding, record = read(model, text)
        usable = np.ones(len(text.lengths), bool)
        if selective:
            usable = _is_like_training_text(model, decoding, record) & _is_fresh(decoding, record)
            bounds = pairwise(offsets_of(text.lengths).tolist())
            usable &= ~model.has_seen(text.keys[a:b] for a, b in bounds).labeled
        yield Reading(decoding, record, usable)


def _is_like_training_text(model: Tagger, decoding: Decoding, record: Record) -> Bools:
    """Not another language or all capitals, by its known words; not shuffled, by its likelihood."""
    frequencies, starts = model.parameters.lexicon.frequencies, offsets_of(record.lengths)
    # Good-Turing: a new word is as likely as the share of tokens whose word was seen just once.
    expected = 1 - np.count_nonzero(frequencies == 1) / frequencies.sum()
    sentence_of = row_indices(starts)
    is_headline = np.isin(np.arange(len(record.lengths)), decoding.headlines)
    is_known = decoding.known & ~is_headline[sentence_of]
    surplus = np.bincount(sentence_of, is_known - _LEAST_KNOWN * expected)

    # Above zero, the model explains the words better in their order than in no order.
    likelihood = record.log_likelihoods

    stretch = starts[:-1] * max(1, len(sentence_of) // _STRETCH) // len(sentence_of)
    is_good = (np.bincount(stretch, surplus) >= 0) & (np.bincount(stretch, likelihood) > 0)
    usable: Bools = is_good[stretch] & ~is_headline
    return usable


def _is_fresh(decoding: Decoding, record: Record) -> Bools:
    """Of a batch's sentences with the same tags only the first counts: the rest are form text."""
    bounds = pairwise(offsets_of(record.lengths).tolist())
    patterns = [decoding.states[a:b].tobytes() for a, b in bounds]
    first_use: dict[bytes, int] = {}
    return np.array([first_use.setdefault(each, k) == k for k, each in enumerate(patterns)])
