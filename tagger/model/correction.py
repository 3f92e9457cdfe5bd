"""The correction: where the HMM is in doubt, a factor for each state from the wider sentence.

An HMM is fitted to explain its words. These factors are fitted to get the tags right, and they
can weigh evidence that a chain cannot carry, such as a question mark six words on.

    P(path | words) ∝ √P_HMM(path | words) · Π φ(token, state)
    log φ(token, state) = Σ weight(feature, state), over the token's features
"""

import math
from dataclasses import dataclass
from hashlib import shake_128
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, helper, int64, stage
from tagger.jit.memory import hot_copy, prefetch
from tagger.lattice.arrays import Lattice
from tagger.lattice.forward_backward import Posteriors
from tagger.lattice.reweighting import reweight
from tagger.model import traits as t
from tagger.model.traits import REACH, TRAITS

UNIT = 1 / 40  # of a stored weight

# A feature is up to four traits, each with its token's distance. Model files hold weights by a
# feature's index here, so this list is part of their format.
# fmt: off
FEATURES: tuple[tuple[tuple[int, int], ...], ...] = (
    # the word, and its neighbours
    (),
    *(((trait, 0),) for trait in (t.CASED_WORD, t.WORD_SHAPE, t.SHAPE_AND_ENDING)),
    *(((t.WORD, at),) for at in range(-3, 4)),
    *(((t.SUFFIX, at),) for at in (-1, 0, 1)),
    *(((t.WORD, at), (t.WORD, at + 1)) for at in (-2, -1, 0, 1)),
    *(((t.WORD, at), (t.WORD, at + 2)) for at in (-2, -1, 0)),
    *(((t.USUAL_STATES, 0), (t.USUAL_STATES, at)) for at in (-1, 1)),
    # what the HMM made of them
    ((t.STATE, 0), (t.SECOND_STATE, 0)),
    ((t.STATE, 0), (t.FREQUENCY, 0), (t.WORD_SHAPE, 0)),
    ((t.STATE, -1), (t.STATE, 1)),
    ((t.STATE, -1), (t.STATE, 1), (t.WORD, 0)),
    *(feature for side in (-1, 1) for feature in (
        ((t.STATE, side), (t.STATE, 2 * side)),
        ((t.STATE, side), (t.STATE, 2 * side), (t.WORD, 0)),
        ((t.STATE, side), (t.STATE, 2 * side), (t.STATE, 3 * side)),
        ((t.STATE, side), (t.WORD, 0)),
        ((t.STATE, side), (t.WORD, 2 * side)),
        ((t.STATE, side), (t.SHAPE_AND_ENDING, 0)),
        ((t.WORD, side), (t.STATE, 2 * side)),
    )),
    # capitals
    ((t.CASING, 0), (t.WORD, 0)),
    ((t.CASING, 0), (t.WORD_SHAPE, 0), (t.LOWER_SHARE, 0)),
    ((t.CASING, 0), (t.INITIAL, 0), (t.LOWER_SHARE, 0), (t.RAISED, 0)),
    ((t.CASING, 0), (t.INITIAL, 0), (t.USUAL_STATE, 0)),
    ((t.WORD_SHAPE, -1), (t.WORD_SHAPE, 0), (t.WORD_SHAPE, 1)),
    ((t.INITIAL, -1), (t.INITIAL, 0), (t.INITIAL, 1), (t.LOWER_SHARE, 0)),
    ((t.LOWER_SHARE, -1), (t.LOWER_SHARE, 0), (t.LOWER_SHARE, 1), (t.INITIAL, 0)),
    ((t.POSITION, 0), (t.INITIAL, 0), (t.LOWER_SHARE, 0), (t.FREQUENCY, 0)),
    # the sentence's ends, and its verbs
    ((t.FIRST_WORD, 0), (t.LAST_MARK, 0)),
    ((t.FIRST_WORD, 0), (t.STATE, -1)),
    ((t.FIRST_STATE, 0), (t.LAST_MARK, 0), (t.POSITION, 0)),
    ((t.OTHER_VERBS, 0), (t.LAST_MARK, 0), (t.STATE, 0)),
    ((t.OTHER_VERBS, 0), (t.POSITION, 0), (t.CASING, 0)),
    ((t.VERB_BEFORE, 0), (t.WORD, 0)),
    ((t.VERB_BEFORE, 0), (t.STATE, -1)),
    ((t.VERB_BEFORE, 0), (t.VERB_STATE_AFTER, 0)),
    ((t.VERB_STATE_BEFORE, 0), (t.VERB_STATE_AFTER, 0)),
    *(((verb, 0), other) for verb, side in ((t.VERB_STATE_BEFORE, -1), (t.VERB_STATE_AFTER, 1))
      for other in ((t.STATE, side), (t.WORD, 0))),
)
# fmt: on
FEATURE_COUNT = len(FEATURES)
NOT_IN_DOUBT = 2**32 - 1  # in place of a token's first slot

# Where each trait of each feature lies in a sentence's table, counted from REACH rows up.
_CELLS = np.array(
    [
        [(REACH + at) * TRAITS + trait for trait, at in (*feature, *[(t.NOTHING, 0)] * 4)[:4]]
        for feature in FEATURES
    ],
    np.uint64,
)
_FACTORS = np.frombuffer(shake_128(b"correction").digest(40 * FEATURE_COUNT), "<u8").reshape(-1, 5)


@dataclass(frozen=True, eq=False)
class Correction:
    """A feature is hashed to a *slot*, and its weight for state t is weights[slot ^ ranks[t]].

    So its weights for the 64 commonest states lie in one line of the processor's cache.
    Features are not stored, and those whose slots overlap share weights.
    """

    weights: Ints  # in UNITs; a power of two of them, or none at all
    ranks: Ints  # by frequency, of each state that it was fitted for; any later one gets no factor
    verbs: Bools  # of those states

    def __bool__(self) -> bool:
        return len(self.weights) > 0

    def tables(self, states: int) -> "CorrectionTables":
        verbs = np.append(self.verbs, np.zeros(states - len(self.verbs), bool))
        return CorrectionTables(hot_copy(self.weights), self.ranks.astype(np.uint32), verbs)


NO_CORRECTION = Correction(np.empty(0, np.int8), np.empty(0, np.int64), np.empty(0, bool))


class CorrectionTables(NamedTuple):
    weights: Ints
    ranks: Ints
    verbs: Bools  # of every state


class CorrectionRoom(NamedTuple):
    """Room to work on one sentence."""

    traits: Ints  # row × trait
    cells: Ints  # the same, flat
    slots: Ints  # token × feature
    factors: Floats  # of each node

    @staticmethod
    def empty(tokens: int, nodes: int) -> "CorrectionRoom":
        traits = np.empty((tokens + 2 * REACH, TRAITS), np.uint32)
        slots = np.empty((tokens, FEATURE_COUNT), np.uint32)
        return CorrectionRoom(traits, traits.ravel(), slots, np.empty(nodes))


@stage
def correct(
    lattice: Lattice,
    last: int,
    beam: float,
    words: Ints,
    word_traits: Ints,
    tables: CorrectionTables,
    room: CorrectionRoom,
    posteriors: Posteriors,
) -> None:
    """Turn one sentence's posteriors into the corrected ones.

    A token is in doubt if its best state leaves the others twice as much as pruning's `beam`.
    """
    nodes, edges, (gamma, steps), slots = lattice.nodes, lattice.edges, posteriors, room.slots
    doubts = 0
    for i in range(last + 1):
        is_sure = nodes[i + 1] - nodes[i] == 1
        for node in range(nodes[i], nodes[i + 1]):
            is_sure |= not gamma[node] <= 1 - 2 * beam
        slots[i, 0] = NOT_IN_DOUBT * is_sure
        doubts += not is_sure
    if doubts:
        t.describe_sentence(lattice, last, gamma, words, word_traits, tables.verbs, room.traits)

    for i in range(1, last if doubts else 0):
        if slots[i, 0] != NOT_IN_DOUBT:
            _find_slots(room.cells, i, tables.weights, slots)

    stop = int64(0)
    for i in range(1, last if doubts else 0):
        if slots[i, 0] != NOT_IN_DOUBT and i > stop:
            first, stop = stretch_around(nodes, i)
            find_factors(lattice, first, stop, slots, tables.weights, tables.ranks, room.factors)
            for edge in range(edges[first], edges[stop]):  # The features repeat its evidence.
                steps[edge] = math.sqrt(steps[edge])
            reweight(lattice, first, stop, room.factors, posteriors)


@helper
def stretch_around(nodes: Ints, token: int) -> tuple[int, int]:
    """The nearest tokens either side that have one node. No factor reaches past them."""
    first, last = token - 1, token + 1
    while nodes[first + 1] - nodes[first] > 1:
        first -= 1
    while nodes[last + 1] - nodes[last] > 1:
        last += 1
    return first, last


@helper
def _find_slots(cells: Ints, token: int, weights: Ints, slots: Ints) -> None:
    """By multiply-shift hashing: the high bits of a sum of traits times random numbers."""
    at = np.uint64(token * TRAITS)
    for f in range(FEATURE_COUNT):
        key = _FACTORS[f, 4] + (
            cells[at + _CELLS[f, 0]] * _FACTORS[f, 0]
            + cells[at + _CELLS[f, 1]] * _FACTORS[f, 1]
            + cells[at + _CELLS[f, 2]] * _FACTORS[f, 2]
            + cells[at + _CELLS[f, 3]] * _FACTORS[f, 3]
        )
        slots[token, f] = key >> np.uint64(32) & np.uint64(len(weights) - 1)
        prefetch(weights, slots[token, f])


@helper
def find_factors(
    lattice: Lattice, first: int, last: int, slots: Ints, weights: Any, ranks: Ints, out: Floats
) -> None:
    """φ for each node from token `first` up to token `last`, if its state has a rank."""
    for i in range(first, last):
        for node in range(lattice.nodes[i], lattice.nodes[i + 1]):
            out[node], state = 1, lattice.states[node]
            if slots[i, 0] != NOT_IN_DOUBT and state < len(ranks):
                score = 0
                for feature in range(FEATURE_COUNT):
                    score += weights[slots[i, feature] ^ ranks[state]]
                out[node] = math.exp(UNIT * score)
