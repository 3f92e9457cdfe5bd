"""Log-linear models over hashed features.

No feature is stored: its hash is an index into the weights, and features may share a weight. One
that scores bundles has a weight for each attribute (Case=Nom, an XPOS tag), side by side from that
index on. So a rare bundle is scored by what common ones have taught about its attributes.

A *template* is a kind of feature, such as "the last two letters". Saved weights depend on the
templates' numbers, so those never change.
"""

from typing import Any

import numpy as np

from tagger.jit import Floats, Ints, helper, stage, uint32
from tagger.jit.hashing import SEED, mix
from tagger.jit.vectors import LANES, load, splat, store
from tagger.morphology.forms import Struct, Structs, struct

STEP = 1 / 24  # the log-odds of a weight of 1
MOST_FEATURES = 128
MOST_ATTRIBUTES = 1024  # with weights of their own; any more share them
_HOPELESS = 8  # A bundle so many log-odds behind the best is not scored further.

FEATURES = struct(
    hashes=("i8", MOST_FEATURES),
    count="i8",
    whole="i8",  # how many of the first also have a weight for each bundle as a whole
    sums=("f4", MOST_ATTRIBUTES),  # room for a number for each attribute
)


@stage
def add(features: Struct, given: int, template: int, value: int) -> None:
    """Add a feature, which has separate weights for each value of `given`, such as a state."""
    if features.count < MOST_FEATURES:
        features.hashes[features.count] = mix(mix(given << 8, template), value)
        features.count += 1


@stage
def hash_pair(first: int, second: int) -> Any:
    return mix(mix(SEED, first), second)


@stage
def magnitude(count: int) -> int:
    """How many bits it has: 0, 1, 2, 2, 3, 3, 3, 3, 4 and so on. A negative count gives -1."""
    bits = 0
    while count >> bits > 0:
        bits += 1
    return bits if count >= 0 else -1


@helper
def index_of(weights: Any, key: Any) -> Any:
    return np.uint64(key & (len(weights) - 1))


@stage
def total_weight(weights: Any, features: Struct, outcome: int) -> float:
    """The features' log-odds for one outcome, such as an attribute."""
    total = 0
    for f in range(features.count):
        total += weights[index_of(weights, features.hashes[f] + outcome)]
    return total * STEP


@helper
def _sum_weights(weights: Any, features: Struct, first: int) -> None:
    """Fill in the `sums` of the 16 attributes from `first` on."""
    sums, total = features.sums[:], splat(0)
    for f in range(features.count):
        start = index_of(weights, features.hashes[f] + first)
        if start + LANES <= len(weights):
            total = total + load(weights, (start,))
        else:  # They go on at the start of the table.
            for lane in range(LANES):
                sums[first + lane] = weights[index_of(weights, features.hashes[f] + first + lane)]
            total = total + load(sums, (first,))
    store(sums, (first,), total * STEP)


@stage
def add_scores(
    weights: Any, bundles: Structs, ids: Ints, scores: Floats, count: int, features: Struct
) -> None:
    """Add the features' log-odds to the score of each of these bundles."""
    parts, first = np.uint64(0), 0
    for k in range(count):
        parts |= bundles[uint32(ids[k])].parts
    while parts:
        if parts & np.uint64(1):
            _sum_weights(weights, features, first)
        parts, first = parts >> np.uint64(1), first + LANES
    best = np.float32(-np.inf)
    for k in range(count):
        bundle = bundles[uint32(ids[k])]
        score = scores[k]
        for j in range(bundle.size):
            score += features.sums[bundle.attributes[j]]
        scores[k], best = score, score if score > best else best
    for k in range(count):
        if scores[k] > best - _HOPELESS:
            total = 0
            for f in range(features.whole):
                total += weights[index_of(weights, mix(features.hashes[f], ids[k]))]
            scores[k] += STEP * total
