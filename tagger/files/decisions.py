"""The model's decisions on batches, in windows that bound the memory of the lattice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

import numpy as np

from tagger.api import Tagger
from tagger.files.batches import Batch
from tagger.formats.writers import Ranking

WINDOW_TOKENS = 28_000  # just above a batch of prose
OVERLAP_TOKENS = 200  # far more than it takes a Markov chain to forget where it was cut

_SAMPLED_TOKENS = 500  # of each window, to see how many words the model knows
_LEAST_ALTERNATIVE = 0.001


class Decisions(NamedTuple):
    tags: list[str]
    confidence: list[float] | None
    alternatives: list[Ranking]  # each token's other likely tags, if they were asked for


class _Window(NamedTuple):
    start: int
    lengths: list[int]
    kept: slice  # within the window; the rest is only context


def decide(
    model: Tagger,
    batches: Sequence[Batch],
    counts: Counter[str],
    *,
    keep_tags: bool,
    confidence: bool,
    alternatives: bool,
) -> Iterator[Decisions]:
    """`counts` gains how many words were looked at, and how many of them the model had met."""
    keys: list[str] = []
    lengths: list[int] = []
    given: list[str | None] = []
    for batch in batches:
        keys += batch.sentences.keys
        lengths += batch.sentences.lengths
        if keep_tags:
            given += batch.given or [None] * len(batch.sentences.keys)
    known = set(model.tags) if given else set()
    tags: list[str] = []
    sure: list[float] = []
    others: list[Ranking] = [()] * len(keys) if confidence and alternatives else []
    for start, window_lengths, kept in _windows(lengths):
        window = slice(start, start + sum(window_lengths))
        fixed = {index: tag for index, tag in enumerate(given[window]) if tag and tag in known}
        decoding = model.decode(keys[window], window_lengths, fixed=fixed, confidence=confidence)
        tags += decoding.tags[kept]
        if decoding.confidence is not None:
            sure += decoding.confidence[kept].tolist()
        if decoding.confidence is not None and alternatives:
            is_open = decoding.confidence[kept] <= 1 - _LEAST_ALTERNATIVE
            for index in (np.flatnonzero(is_open) + kept.start).tolist():
                others[start + index] = [
                    (tag, probability)
                    for tag, probability in decoding.alternatives(index)
                    if tag != decoding.tags[index] and probability >= _LEAST_ALTERNATIVE
                ]
        are_words = list(map(str.isalpha, keys[window][:_SAMPLED_TOKENS]))
        counts["words"] += sum(are_words)
        counts["familiar"] += sum(compress(decoding.familiar[:_SAMPLED_TOKENS].tolist(), are_words))

    for index, tag in enumerate(given):
        if tag and tag not in known:  # It is kept all the same, but cannot guide its neighbours.
            tags[index] = tag
            counts[f"foreign {tag}"] += 1
            if confidence:
                sure[index] = 1.0
            if others:
                others[index] = ()
    for start, stop in pairwise(accumulate((len(b.sentences.keys) for b in batches), initial=0)):
        yield Decisions(
            tags[start:stop], sure[start:stop] if confidence else None, others[start:stop]
        )


def _windows(lengths: Sequence[int]) -> Iterator[_Window]:
    """Runs of whole sentences, and overlapping parts of any that is longer than a window."""
    start, size = 0, 0
    run: list[int] = []
    for length in lengths:
        if size and size + length > WINDOW_TOKENS:
            yield _Window(start, run, slice(0, size))
            start, size, run = start + size, 0, []
        if length <= WINDOW_TOKENS:
            run.append(length)
            size += length
            continue
        for first in range(0, length, WINDOW_TOKENS):
            before = min(first, OVERLAP_TOKENS)
            rest = min(length - first, WINDOW_TOKENS + OVERLAP_TOKENS)
            kept = slice(before, before + WINDOW_TOKENS)
            yield _Window(start + first - before, [before + rest], kept)
        start += length
    if size:
        yield _Window(start, run, slice(0, size))
