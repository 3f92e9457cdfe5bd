"""What the spelling model sees of a word. Nothing here knows one language from another.

Model files store the hashes of these features: a template's number and meaning never change.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from tagger.compiled import Floats, Ints, kernel
from tagger.model.hashing import EXACT, FOLDED, SEED, SHAPE, Spellings, find, mix
from tagger.model.lexicon import Lexicon, TagCounts

_SHAPE, _LENGTH, _SUFFIX, _PREFIX, _CASED_SUFFIX, _CASING, _TAIL, _STEM, _STEM_SUFFIX = (
    SEED + (template << 32) for template in range(1, 10)
)
_HYPHEN = ord("-")
_LEAST_SHARE = 0.1  # of a related word's tags, so each gives at most ten features
_MOST_FEATURES = 160


class Features(NamedTuple):
    offsets: Ints  # word w has the features offsets[w]:offsets[w + 1]
    hashes: Ints
    values: Floats


def features_of(spellings: Spellings, lexicon: Lexicon) -> Features:
    count = len(spellings.classes)
    room = count * _MOST_FEATURES
    offsets, hashes = np.zeros(count + 1, np.int64), np.empty(room, np.int64)
    values = np.empty(room, np.float32)
    _describe(spellings, lexicon.by_word, lexicon.by_folded, offsets, hashes, values)
    return Features(offsets, hashes[: offsets[-1]], values[: offsets[-1]])


@register_jitable
def _hash(state: Any, characters: Ints, start: int, stop: int) -> Any:
    for i in range(start, stop):
        state = mix(state, characters[i])
    return state


@kernel
def _describe(
    spellings: Spellings,
    by_word: TagCounts,
    by_folded: TagCounts,
    offsets: Ints,
    hashes: Ints,
    values: Floats,
) -> None:
    bounds, folded, kinds, classes = spellings

    def add(n: int, feature: Any, value: float) -> int:
        hashes[n], values[n] = feature, value
        return n + 1

    def add_tags(n: int, template: Any, relative: int, own: int) -> int:
        """The tags of a related word in all its casings, less the counts of the word `own`."""
        rest = by_folded.totals[relative] - (by_word.totals[own] if own >= 0 else 0.0)
        for e in range(by_folded.offsets[relative], by_folded.offsets[relative + 1]):
            count = by_folded.counts[e]
            if own >= 0:
                for mine in range(by_word.offsets[own], by_word.offsets[own + 1]):
                    count -= by_word.counts[mine] * (by_word.tags[mine] == by_folded.tags[e])
            if count > _LEAST_SHARE * rest:
                n = add(n, mix(template, by_folded.tags[e]), count / rest)
        return n

    n = 0
    for w in range(len(classes)):
        start, stop = bounds[w], bounds[w + 1]
        length = stop - start
        initial = kinds[start] if length else 0
        n = add(n, mix(_SHAPE, classes[w, SHAPE]), 1.0)
        n = add(n, mix(_LENGTH, min(length, 12)), 1.0)

        suffix, prefix = _SUFFIX, _PREFIX
        n = add(n, mix(_CASED_SUFFIX, initial), 1.0)
        for k in range(1, min(length, 5) + 1):
            suffix, prefix = mix(suffix, folded[stop - k]), mix(prefix, folded[start + k - 1])
            n = add(n, suffix, 1.0)
            if k <= 4:
                n = add(n, prefix, 1.0)
            if k <= 3:
                n = add(n, mix(mix(_CASED_SUFFIX, initial), suffix), 1.0)
            if k <= 4 and length - k >= 2:
                stem = find(by_folded.table, _hash(SEED, folded, start, stop - k))
                if stem >= 0:
                    n = add_tags(n, mix(_STEM, k), stem, -1)
                    n = add_tags(n, mix(_STEM_SUFFIX, suffix), stem, -1)

        casings = find(by_folded.table, classes[w, FOLDED])
        if casings >= 0:
            n = add_tags(n, mix(_CASING, initial), casings, find(by_word.table, classes[w, EXACT]))

        cut = stop - 1
        while cut > start and folded[cut - 1] != _HYPHEN:
            cut -= 1
        if cut > start:
            tail = find(by_folded.table, _hash(SEED, folded, cut, stop))
            if tail >= 0:
                n = add_tags(n, _TAIL, tail, -1)
        offsets[w + 1] = n
