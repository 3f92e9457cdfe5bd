"""The correction: where the HMM is in doubt, a factor for each state from the wider sentence.

An HMM is fitted to explain its words. These factors are fitted to get the tags right, and they
can weigh evidence that a chain cannot carry, such as a question mark six words on.

    P(path | words) ∝ √P_HMM(path | words) · Π φ(token, state)
    log φ(token, state) = Σ weight(feature, state), over the token's features
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import shake_128
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, helper, int64, stage, uint32
from tagger.jit.instructions import prefetch
from tagger.jit.vectors import aligned_copy
from tagger.lattice.arrays import Lattice
from tagger.lattice.forward_backward import Posteriors
from tagger.lattice.reweighting import reweight
from tagger.model import traits as t
from tagger.model.traits import REACH, TRAITS
from tagger.system.errors import TaggerError

UNIT = 1 / 40  # of a stored weight

MOST_SLOTS = 96  # of a token, which has one for each of the correction's features
NOT_IN_DOUBT = 2**32 - 1  # in place of a token's first slot

_TRAITS_PER_FEATURE = 4  # at most
_TRAIT = re.compile(rf"({'|'.join(t.NAMED)})(?:\[([+-][1-{REACH}])\])?")


@dataclass(frozen=True, eq=False)
class Correction:
    """A *feature* names up to four traits: "state[-1] word" is the state before, with this word.

    The traits' values are hashed to a *slot*, and the weight for state t is
    weights[slot ^ ranks[t]]. So the weights for the 64 commonest states lie in one line of the
    processor's cache. The values are not stored, and those whose slots overlap share weights.
    """

    features: Sequence[str]
    weights: Ints  # in UNITs; a power of two of them, or none at all
    ranks: Ints  # by frequency, of each state that it was fitted for; any later one gets no factor
    verbs: Bools  # of those states

    def __bool__(self) -> bool:
        return len(self.weights) > 0

    def tables(self, states: int) -> "CorrectionTables":
        count = len(self.features)
        random = shake_128(b"correction").digest(8 * (_TRAITS_PER_FEATURE + 1) * count)
        return CorrectionTables(
            np.array([*map(cells_of, self.features)], np.uint64).reshape(-1, _TRAITS_PER_FEATURE),
            np.frombuffer(random, "<u8").reshape(-1, _TRAITS_PER_FEATURE + 1).copy(),
            aligned_copy(self.weights),
            self.ranks.astype(np.uint32),
            np.append(self.verbs, np.zeros(states - len(self.verbs), bool)),
        )


NO_CORRECTION = Correction((), np.empty(0, np.int8), np.empty(0, np.int64), np.empty(0, bool))


def cells_of(feature: str) -> list[int]:
    """Where a feature's traits lie in a sentence's table, from the row REACH above its token's."""
    cells = [REACH * TRAITS + t.NOTHING] * _TRAITS_PER_FEATURE
    for i, name in enumerate(feature.split()):
        if i == len(cells) or not (match := _TRAIT.fullmatch(name)):
            raise TaggerError(f"this release does not know the feature {feature!r}")
        cells[i] = (REACH + int(match[2] or 0)) * TRAITS + t.NAMED[match[1]]
    return cells


class CorrectionTables(NamedTuple):
    cells: Ints  # feature × 4, from `cells_of`
    multipliers: Ints  # feature × 5: random numbers, one for each trait and one to add
    weights: Ints
    ranks: Ints
    verbs: Bools  # of every state


class CorrectionRoom(NamedTuple):
    """Room to work on one sentence."""

    traits: Ints  # row × trait
    cells: Ints  # the same, flat
    slots: Ints  # token × feature
    ranked: Ints  # token × 2: its two likeliest nodes
    factors: Floats  # of each node

    @staticmethod
    def empty(tokens: int, nodes: int) -> "CorrectionRoom":
        traits = np.empty((tokens + 2 * REACH, TRAITS), np.uint32)
        slots = np.empty((tokens, MOST_SLOTS), np.uint32)
        ranked = np.empty((tokens, 2), np.uint32)
        return CorrectionRoom(traits, traits.ravel(), slots, ranked, np.empty(nodes))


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
    is_all_sure = True
    for i in range(last + 1):
        room.ranked[i, 0], room.ranked[i, 1] = best, second = _two_likeliest(nodes, i, gamma)
        is_sure = (best == second) | (not gamma[best] <= 1 - 2 * beam)
        slots[i, 0] = NOT_IN_DOUBT if is_sure else 0
        is_all_sure &= is_sure
    if is_all_sure:
        return

    states, ranked = lattice.states, room.ranked
    t.describe_sentence(states, ranked, last, words, word_traits, tables.verbs, room.traits)
    for i in range(1, last):
        if slots[i, 0] != NOT_IN_DOUBT:
            _find_slots(room.cells, i, tables, slots)

    cells, _, weights, ranks, _ = tables
    stop = int64(0)
    for i in range(1, last):
        if slots[i, 0] != NOT_IN_DOUBT and i > stop:
            first, stop = stretch_around(nodes, i)
            find_factors(lattice, first, stop, slots, len(cells), weights, ranks, room.factors)
            # The features hold the HMM's evidence again, so the HMM gets only half a say.
            for edge in range(edges[first], edges[stop]):
                steps[edge] = math.sqrt(steps[edge])
            reweight(lattice, first, stop, room.factors, posteriors)


@helper
def _two_likeliest(nodes: Ints, token: int, gamma: Floats) -> tuple[int, int]:
    """Of the token's nodes. If it has only one, that is both."""
    best = second = nodes[token]
    for node in range(uint32(best + 1), nodes[token + 1]):
        loser = best if gamma[node] > gamma[best] else node
        second = loser if (second == best) | (gamma[node] > gamma[second]) else second
        best = node if gamma[node] > gamma[best] else best
    return best, second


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
def _find_slots(values: Ints, token: int, tables: CorrectionTables, slots: Ints) -> None:
    """By multiply-shift hashing: the high bits of a sum of traits times random numbers."""
    cells, multipliers, weights, _, _ = tables
    at = np.uint64(token * TRAITS)
    for f in range(len(cells)):
        key = multipliers[f, 4] + (
            values[at + cells[f, 0]] * multipliers[f, 0]
            + values[at + cells[f, 1]] * multipliers[f, 1]
            + values[at + cells[f, 2]] * multipliers[f, 2]
            + values[at + cells[f, 3]] * multipliers[f, 3]
        )
        slots[token, f] = key >> np.uint64(32) & np.uint64(len(weights) - 1)
        prefetch(weights, slots[token, f])


@helper
def find_factors(
    lattice: Lattice,
    first: int,
    last: int,
    slots: Ints,
    features: int,
    weights: Any,
    ranks: Ints,
    factors: Floats,
) -> None:
    """φ for each node from token `first` up to token `last`, if its state has a rank."""
    for i in range(first, last):
        for node in range(lattice.nodes[i], lattice.nodes[i + 1]):
            factors[node], state = 1, lattice.states[node]
            if slots[i, 0] != NOT_IN_DOUBT and state < len(ranks):
                score = 0
                for feature in range(features):
                    score += weights[slots[i, feature] ^ ranks[state]]
                factors[node] = math.exp(UNIT * score)
