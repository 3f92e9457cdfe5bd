"""Log-linear models over hashed features.

No feature is stored: its hash is an index into the weights, and features may share a weight. One
that scores bundles has a weight for each attribute (Case=Nom, an XPOS tag), side by side from that
index on. So a rare bundle is scored by what common ones have taught about its attributes.
"""

from typing import Any

import numpy as np

from tagger.jit import Floats, Ints, helper, stage
from tagger.morphology.forms import Record, Records
from tagger.words.hashing import SEED, mix

STEP = 1 / 24  # the log-odds of a weight of 1
_HOPELESS = 8  # log-odds behind the best bundle
MOST_FEATURES = 128
MOST_ATTRIBUTES = 1024  # with weights of their own; any more share them

FEATURES = np.dtype(
    [
        ("hashes", "i8", MOST_FEATURES),
        ("count", "i8"),
        ("whole", "i8"),  # how many of the first also have a weight for each bundle as a whole
        ("uses", "i4", MOST_ATTRIBUTES),  # scratch, by attribute
        ("sums", "f4", MOST_ATTRIBUTES),
        ("attributes", "i4", MOST_ATTRIBUTES),
    ],
    align=True,
)


@stage
def add(features: Record, given: int, template: int, value: int) -> None:
    """Add a feature, which has separate weights for each value of `given`."""
    if features.count < MOST_FEATURES:
        features.hashes[features.count] = mix(mix(given << 8, template), value)
        features.count += 1


@stage
def both(first: int, second: int) -> Any:
    """A hash of two numbers."""
    return mix(mix(SEED, first), second)


@helper
def index_of(weights: Any, key: Any) -> Any:
    return key & (len(weights) - 1)


@helper
def total_weight(weights: Any, features: Record, outcome: int) -> float:
    total = 0
    for f in range(features.count):
        total += weights[index_of(weights, features.hashes[f] + outcome)]
    return total * STEP


@stage
def list_attributes(bundles: Records, ids: Ints, count: int, features: Record) -> int:
    """Count the uses of each attribute in these bundles, and list those that have any."""
    listed = 0
    for k in range(count):
        bundle = bundles[ids[k]]
        for j in range(bundle.size):
            attribute = bundle.attributes[j]
            if not features.uses[attribute]:
                features.attributes[listed] = attribute
                listed += 1
            features.uses[attribute] += 1
    return listed


@stage
def add_scores(
    weights: Any, bundles: Records, ids: Ints, scores: Floats, count: int, features: Record
) -> None:
    """Add what the features say to the score of each of these bundles."""
    attributes, sums, deciding = features.attributes, features.sums, 0
    for j in range(list_attributes(bundles, ids, count, features)):
        attribute = attributes[deciding] = attributes[j]
        deciding += features.uses[attribute] < count  # One that all have decides nothing.
        sums[attribute] = features.uses[attribute] = 0
    if deciding < 16:
        for j in range(deciding):
            sums[attributes[j]] = total_weight(weights, features, attributes[j])
    else:  # the same sums, in an order that suits many
        for f in range(features.count):
            for j in range(deciding):
                weight = weights[index_of(weights, features.hashes[f] + attributes[j])]
                sums[attributes[j]] += np.float32(STEP) * weight
    best = -np.inf
    for k in range(count):
        bundle, score = bundles[ids[k]], np.float32(0)
        for j in range(bundle.size):
            score += sums[bundle.attributes[j]]
        scores[k] += score
        best = max(best, scores[k])
    for k in range(count):
        for f in range(features.whole if scores[k] > best - _HOPELESS else 0):
            scores[k] += STEP * weights[index_of(weights, mix(features.hashes[f], ids[k]))]


@stage
def softmax(scores: Floats, count: int) -> None:
    best, total = np.float32(-np.inf), np.float32(0)
    for k in range(count):
        best = max(best, scores[k])
    for k in range(count):
        scores[k] = np.exp(scores[k] - best) if scores[k] > best - 20 else 0
        total += scores[k]
    for k in range(count):
        scores[k] /= total
