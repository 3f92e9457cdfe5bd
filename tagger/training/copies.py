"""Copies of sentences as people also type them, from which the correction learns not to mind."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tagger.lattice.arrays import offsets_of
from tagger.training.counts import Tokens

_STOPS = frozenset(".!?。")
_LONGEST_SMALL_WORD = 3


def _as_in_headline(word: str) -> str:
    return word if len(word) <= _LONGEST_SMALL_WORD else word[0].upper() + word[1:]


# Each casing, the share of the copies that get it, and the share of those that lose a final stop.
_CASINGS: tuple[tuple[Callable[[str], str], float, float], ...] = (
    (str, 0.22, 1.0),
    (str.lower, 0.26, 0.3),
    (str.upper, 0.17, 0.3),
    (str.capitalize, 0.2, 0.3),
    (_as_in_headline, 0.15, 0.5),
)


def with_copies(tokens: Tokens, share: float, chance: np.random.Generator) -> Tokens:
    """The sentences, and a copy of this share of them, all shuffled."""
    count = len(tokens.lengths)
    casings, shares, stopless = zip(*_CASINGS, strict=True)
    copied = chance.permutation(count)[: round(share * count)]
    kinds = np.append(np.zeros(count, int), chance.choice(len(casings), len(copied), p=shares))
    loses_stop = chance.random(len(kinds)) < np.take(stopless, kinds)
    loses_stop[:count] = False
    order = chance.permutation(len(kinds))
    kinds, loses_stop = kinds[order], loses_stop[order]
    tokens = tokens.take(np.append(np.arange(count), copied)[order])

    lasts = offsets_of(tokens.lengths)[1:] - 1
    is_stop = np.array([key in _STOPS for key in tokens.keys])
    loses_stop &= is_stop[tokens.words[lasts]] & (tokens.lengths > 1)
    size = len(tokens.keys)
    pairs, words = np.unique(
        kinds.repeat(tokens.lengths) * size + tokens.words, return_inverse=True
    )
    return replace(
        tokens,
        keys=[casings[pair // size](tokens.keys[pair % size]) for pair in pairs.tolist()],
        words=np.delete(words, lasts[loses_stop]),
        states=np.delete(tokens.states, lasts[loses_stop]),
        lengths=tokens.lengths - loses_stop,
    )
