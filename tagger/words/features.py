"""What the guesser sees of a word. Nothing here knows one language from another.

Model files store the hashes of these features: a template's number and meaning never change.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, helper, inlined, kernel, stage, uint32
from tagger.jit.hashing import SEED, find, mix, prefetch_slot
from tagger.words.relatives import (
    ENDING_MASK,
    LONGEST_ENDING,
    LONGEST_STEM,
    SHORTEST_STEM,
    Relatives,
    StateCounts,
    find_group,
    prefetch_entries,
)
from tagger.words.spellings import EXACT, SHAPE, Spellings

# A feature is the hash of a template with some values.
TEMPLATE_NAMES = (
    "shape", "length", "suffix", "prefix", "cased suffix", "inside",
    "casing", "casing states", "casing count", "stem", "stem and suffix", "sibling",
    "first word", "after first word", "last word",
    "family", "family and rest", "family and suffix", "family sizes", "rest",
)  # fmt: skip
_TEMPLATES = [SEED + (number << 32) for number, _ in enumerate(TEMPLATE_NAMES, 1)]
_SHAPE, _LENGTH, _SUFFIX, _PREFIX, _CASED_SUFFIX, _INSIDE = _TEMPLATES[:6]
_CASING, _CASING_STATES, _CASING_COUNT, _STEM, _STEM_SUFFIX, _SIBLING = _TEMPLATES[6:12]
_FIRST_WORD, _AFTER_WORD, _LAST_WORD = _TEMPLATES[12:15]
_FAMILY, _FAMILY_REST, _FAMILY_SUFFIX, _FAMILY_SIZES, _REST = _TEMPLATES[15:]

# Sizes in characters. Anything longer is left out, or counts as being of this size.
_LONGEST_WORD, _LONGEST_SUFFIX, _LONGEST_PREFIX, _LONGEST_CASED_SUFFIX = 12, 5, 4, 3
_LONGEST_INSIDE, _LONGEST_REST, _LONGEST_SHARED = 4, 4, 6

# A feature's value is 1 or a share, but for these. A smaller value makes a weight cost more.
_PREFIX_VALUE, _INSIDE_VALUE, _SIBLING_VALUE, _CASING_VALUE = 0.6, 0.4, 0.5, 1.5

_HYPHEN = ord("-")
_REACH = 24  # characters from either end of a word; no feature looks further
_MOST_SIBLINGS = 12
_MOST_DOUBLINGS = 5  # of a count, beyond which counts are not told apart
_LEAST_SHARE = 0.1  # of related words' states, so each relation gives at most ten features
_MOST_FEATURES = 320

# The columns of `groups`, which has a row for each character. The first three are the groups of the
# word's beginning up to there, in `by_folded`, `by_beginning` and `endings`. The last is the group
# in `by_folded` of the word's rest, from there on.
GROUP_COLUMNS = 4
_AS_WORD, _AS_BEGINNING, _AS_STEM, _REST_AS_WORD = range(GROUP_COLUMNS)


class Features(NamedTuple):
    offsets: Ints  # word w has the features offsets[w]:offsets[w + 1]
    hashes: Ints
    values: Floats

    @staticmethod
    def empty(words: int) -> "Features":
        room = words * _MOST_FEATURES
        return Features(
            np.zeros(words + 1, np.int64), np.empty(room, np.int64), np.empty(room, "f4")
        )


def features_of(spellings: Spellings, relatives: Relatives) -> Features:
    count = len(spellings.classes)
    out, groups = Features.empty(count), np.empty((len(spellings.folded), GROUP_COLUMNS), np.int64)
    _describe_all(out, np.ones(count, bool), spellings, relatives, groups)
    return Features(out.offsets, out.hashes[: out.offsets[-1]], out.values[: out.offsets[-1]])


@kernel
def _describe_all(
    out: Features, is_wanted: Bools, spellings: Spellings, relatives: Relatives, groups: Ints
) -> None:
    describe(out, len(is_wanted), is_wanted, spellings, relatives, groups)


@inlined
def describe(
    out: Features,
    count: int,
    is_wanted: Bools,
    spellings: Spellings,
    relatives: Relatives,
    groups: Ints,
) -> None:
    """Give features to the wanted ones among the first `count` words. `groups` is room."""
    _find_relatives(count, is_wanted, spellings, relatives, groups)
    for w in range(count):
        out.offsets[w + 1] = out.offsets[w]
        if is_wanted[w] and spellings.offsets[w + 1] > spellings.offsets[w]:
            _letters(out, w, spellings)
            _other_casings(out, w, spellings, relatives, groups)
            _stems(out, w, spellings, relatives, groups)
            _words_inside(out, w, spellings, relatives, groups)
            _family(out, w, spellings, relatives, groups)


@stage
def _find_relatives(
    count: int, is_wanted: Bools, spellings: Spellings, relatives: Relatives, groups: Ints
) -> None:
    """Fill in `groups`. Each loop starts to load what the next will read, for all the words."""
    by_folded, families, endings = relatives.by_folded, relatives.by_beginning, relatives.endings
    offsets, folded, _, beginnings, _, _ = spellings
    for w in range(count):
        stop = offsets[w + 1]
        for i in range(offsets[w], stop if is_wanted[w] else 0):
            rest = SEED
            for j in range(uint32(i), uint32(stop if stop - i <= _REACH else i)):
                rest = mix(rest, folded[j])
            groups[i, _REST_AS_WORD] = rest
            prefetch_slot(by_folded.table, rest)
            prefetch_slot(by_folded.table, beginnings[i])
            prefetch_slot(families.table, beginnings[i])
            prefetch_slot(endings.table, beginnings[i])
    for w in range(count):
        for i in range(offsets[w], offsets[w + 1] if is_wanted[w] else 0):
            is_stem = offsets[w + 1] - 1 - i <= LONGEST_ENDING
            groups[i, _AS_WORD] = find_group(by_folded, beginnings[i])
            groups[i, _AS_BEGINNING] = find_group(families, beginnings[i])
            groups[i, _AS_STEM] = find_group(endings, beginnings[i]) if is_stem else -1
            groups[i, _REST_AS_WORD] = find_group(by_folded, groups[i, _REST_AS_WORD])
    for w in range(count):
        for i in range(offsets[w], offsets[w + 1] if is_wanted[w] else 0):
            prefetch_entries(by_folded, groups[i, _AS_WORD])
            prefetch_entries(families, groups[i, _AS_BEGINNING])
            prefetch_entries(endings, groups[i, _AS_STEM])
            prefetch_entries(by_folded, groups[i, _REST_AS_WORD])


@helper
def _add(out: Features, w: int, feature: Any, value: float) -> None:
    index = uint32(out.offsets[uint32(w + 1)])
    out.hashes[index], out.values[index], out.offsets[uint32(w + 1)] = feature, value, index + 1


@helper
def _add_states(out: Features, w: int, template: Any, counts: StateCounts, group: int) -> None:
    """The share of each state in a group of related words."""
    for e in range(counts.offsets[group], counts.offsets[group + 1]):
        share = counts.counts[e] / counts.totals[group]
        if share > _LEAST_SHARE:
            _add(out, w, mix(template, counts.states[e]), share)


@helper
def _count(counts: StateCounts, group: int, state: int) -> float:
    """How often a group has a state. The group -1 has none."""
    if group >= 0:
        for e in range(counts.offsets[group], counts.offsets[group + 1]):
            if counts.states[e] == state:
                return float(counts.counts[e])
    return 0.0


@stage
def _letters(out: Features, w: int, spellings: Spellings) -> None:
    """The shape, the length, and the letters at each end and inside."""
    start, stop = spellings.offsets[w], spellings.offsets[w + 1]
    cased = mix(_CASED_SUFFIX, spellings.kinds[start])
    _add(out, w, mix(_SHAPE, spellings.classes[w, SHAPE]), 1.0)
    _add(out, w, mix(_LENGTH, min(stop - start, _LONGEST_WORD)), 1.0)
    _add(out, w, cased, 1.0)
    for size in range(1, min(stop - start, _LONGEST_SUFFIX) + 1):
        _add(out, w, mix(_SUFFIX, spellings.endings[stop - size]), 1.0)
        if size <= _LONGEST_PREFIX:
            _add(out, w, mix(_PREFIX, spellings.beginnings[start + size - 1]), _PREFIX_VALUE)
        if size <= _LONGEST_CASED_SUFFIX:
            _add(out, w, mix(cased, spellings.endings[stop - size]), 1.0)
    for first in range(max(start + 1, stop - _REACH), stop - 2):
        run = mix(_INSIDE, spellings.folded[first])
        for last in range(first + 1, min(first + _LONGEST_INSIDE, stop - 1)):
            run = mix(run, spellings.folded[last])
            _add(out, w, run, _INSIDE_VALUE)


@stage
def _other_casings(
    out: Features, w: int, spellings: Spellings, relatives: Relatives, groups: Ints
) -> None:
    """The states of `apple` and `APPLE`, for `Apple`."""
    by_word, by_folded = relatives.by_word, relatives.by_folded
    initial = spellings.kinds[spellings.offsets[w]]
    own = find(by_word.table, spellings.classes[w, EXACT])
    casings = groups[spellings.offsets[w + 1] - 1, _AS_WORD]
    others = 0.0
    if casings >= 0:
        others = by_folded.totals[casings] - (by_word.totals[own] if own >= 0 else 0.0)
        for e in range(by_folded.offsets[casings], by_folded.offsets[casings + 1]):
            state = by_folded.states[e]
            count = by_folded.counts[e] - _count(by_word, own, state)
            if count > _LEAST_SHARE * others + 1e-6:  # The subtraction may round to over 0.
                share = count / (others + 0.5)  # lower, where there are few uses to go by
                _add(out, w, mix(mix(_CASING, initial), state), _CASING_VALUE * share)
                _add(out, w, mix(_CASING_STATES, state), count / others)
    magnitude = int(min(math.log2(max(others, 0.0) + 1), _MOST_DOUBLINGS))
    _add(out, w, mix(mix(_CASING_COUNT, initial), magnitude), 1.0)


@stage
def _stems(out: Features, w: int, spellings: Spellings, relatives: Relatives, groups: Ints) -> None:
    """The states of `walk`, and that `walking` exists, for `walked`."""
    by_folded, endings = relatives.by_folded, relatives.endings
    start, stop = spellings.offsets[w], spellings.offsets[w + 1]
    for size in range(min(stop - start - 2, _LONGEST_REST) + 1):
        ending = spellings.endings[stop - size] if size else 0
        group = groups[stop - size - 1, _AS_WORD] if size else -1
        if group >= 0:
            _add_states(out, w, mix(_STEM, size), by_folded, group)
            _add_states(out, w, mix(_STEM_SUFFIX, ending), by_folded, group)
        group = groups[stop - size - 1, _AS_STEM]
        if group >= 0:
            first = endings.offsets[group]
            for e in range(first, min(first + _MOST_SIBLINGS, endings.offsets[group + 1])):
                if endings.states[e] != ending & ENDING_MASK:
                    _add(out, w, mix(mix(_SIBLING, ending), endings.states[e]), _SIBLING_VALUE)


@stage
def _words_inside(
    out: Features, w: int, spellings: Spellings, relatives: Relatives, groups: Ints
) -> None:
    """The states of `sun` and of `flower`, for `sunflower`: the longest known word at each end."""
    by_folded, folded = relatives.by_folded, spellings.folded
    start, stop = spellings.offsets[w], spellings.offsets[w + 1]
    initial = spellings.kinds[start]
    for cut in range(min(stop - 1, start + _REACH), start + SHORTEST_STEM - 1, -1):
        group = groups[cut - 1, _AS_WORD]
        if group >= 0:
            _add_states(out, w, mix(_FIRST_WORD, initial), by_folded, group)
            following = folded[cut + 1] if cut + 1 < stop else 0
            _add(out, w, mix(mix(_AFTER_WORD, folded[cut]), following), 1.0)
            break
    for cut in range(max(start + 1, stop - _REACH), stop):
        is_hyphenated, group = folded[cut - 1] == _HYPHEN, groups[cut, _REST_AS_WORD]
        if group >= 0 and (is_hyphenated or stop - cut > SHORTEST_STEM):
            template = mix(_LAST_WORD, _HYPHEN if is_hyphenated else initial)
            _add_states(out, w, template, by_folded, group)
            break


@stage
def _family(
    out: Features, w: int, spellings: Spellings, relatives: Relatives, groups: Ints
) -> None:
    """The states of the other words that share the longest beginning with this one."""
    by_folded, families = relatives.by_folded, relatives.by_beginning
    start, stop = spellings.offsets[w], spellings.offsets[w + 1]
    own = groups[stop - 1, _AS_WORD]
    # A known word is one of its own family, and is taken out.
    own_weight, own_total = (1.0, by_folded.totals[own]) if own >= 0 else (0.0, 1.0)
    for cut in range(min(stop, start + LONGEST_STEM), start + SHORTEST_STEM - 1, -1):
        family = groups[cut - 1, _AS_BEGINNING]
        others = families.totals[family] - own_weight if family >= 0 else 0.0
        if others < 0.5:
            continue
        shared, rest = cut - start, min(stop - cut, _LONGEST_REST)
        for e in range(families.offsets[family], families.offsets[family + 1]):
            state = families.states[e]
            share = (families.counts[e] - _count(by_folded, own, state) / own_total) / others
            if share > _LEAST_SHARE:
                _add(out, w, mix(mix(_FAMILY, min(shared, _LONGEST_SHARED)), state), share)
                _add(out, w, mix(mix(_FAMILY_REST, rest), state), share)
                _add(out, w, mix(mix(_FAMILY_SUFFIX, spellings.endings[stop - 2]), state), share)
        sizes = mix(mix(_FAMILY_SIZES, min(shared, _LONGEST_SHARED + 1)), rest)
        _add(out, w, mix(sizes, spellings.kinds[start]), 1.0)
        _add(out, w, mix(_REST, spellings.endings[cut] if cut < stop else 0), 1.0)
        return
