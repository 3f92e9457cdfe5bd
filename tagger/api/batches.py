"""Sentences in batches, laid end to end, which is how the decoder takes them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

BATCH_TOKENS = 30_000  # enough to hide the cost of a call, and few enough to stay in the cache


class Batch(NamedTuple):
    words: list[str]
    lengths: list[int]  # of its sentences


def in_batches(sentences: Iterable[Iterable[str]]) -> Iterator[Batch]:
    """Whole sentences in their order, empty ones included. It reads only one batch ahead."""
    words, lengths = batch = Batch([], [])
    for sentence in map(as_sentence, sentences):
        words += sentence
        lengths.append(len(sentence))
        if len(words) >= BATCH_TOKENS:
            yield batch
            words, lengths = batch = Batch([], [])
    if lengths:
        yield batch


def as_sentence(words: Iterable[str]) -> list[str]:
    if type(words) is list:
        return words
    if isinstance(words, str | bytes):
        raise TypeError("a sentence is a list of words; for a string use tag_text")
    return list(words)
