"""A and π from counts. The last state is the sentence boundary, so π is the last row of A."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.jit import Bools, Floats, Ints
from tagger.jit.vectors import LANES, aligned_empty
from tagger.lattice.arrays import Transitions, normalized, sum_by
from tagger.model.settings import Smoothing

_FORBIDDEN = 1e-25  # not 0, so that a user's own tags can force any step


@dataclass(frozen=True, eq=False)
class TransitionCounts:
    """A pair of states has a block of its own if it is in `own_pairs`.

    The other pairs that start with state t share block t, which says only how likely each
    sub-state of t is to go on to any of them.
    """

    pairs: Floats  # state × state
    own_pairs: Ints  # pair × 2; their blocks follow the shared ones
    blocks: Floats  # block × member × sub-state × sub-state

    @property
    def state_counts(self) -> Floats:
        """c(t), for all but the boundary."""
        counts: Floats = self.pairs.sum(axis=1)[:-1]
        return counts

    @cached_property
    def block_of(self) -> Ints:
        size = len(self.pairs)
        block_of = np.repeat(np.arange(size, dtype=np.uint32), size).reshape(size, size)
        block_of[tuple(self.own_pairs.T)] = size + np.arange(len(self.own_pairs))
        return block_of

    @cached_property
    def sources(self) -> Ints:
        """The first state of each block."""
        return np.concatenate([np.arange(len(self.pairs)), self.own_pairs[:, 0]])

    @cached_property
    def substate_counts(self) -> Floats:
        """c(t,s): state × member × sub-state."""
        sums = np.zeros((len(self.pairs), *self.blocks.shape[1:3]), np.float32)
        np.add.at(sums, self.sources, self.blocks @ np.ones(LANES, np.float32))
        return sums

    @cached_property
    def substate_prior(self) -> Floats:
        """P(s | t): state × member × sub-state. Unused sub-states are at zero."""
        return normalized(self.substate_counts)

    @cached_property
    def has_substates(self) -> bool:
        return bool(self.substate_counts[:, 0, 1:].any())

    def estimate(
        self, smoothing: Smoothing, forbidden: Bools | None = None, members: slice = slice(None)
    ) -> Transitions:
        """Each sub-state's row is its counts, pulled towards the pooled row of its state:

        a(t,s → u,r) = (1 − ε) (c(t,s,u,r) + κ pooled(u,r)) / (c(t,s) + κ) + ε pooled(u,r)
        pooled(u,r)  = P(u | t) P(r | t,u)

        Blocks hold that divided by P(u | t) P(r | u).
        """
        size, counts = len(self.pairs), self.blocks[:, members]
        kappa, epsilon = smoothing.substate_row, smoothing.pooled_share
        of_counts = ((1 - epsilon) / (self.substate_counts[:, members] + kappa))[self.sources]
        of_pooled = (kappa * of_counts + epsilon)[..., None]
        between = between_states(self.pairs, smoothing)
        block_share = sum_by(self.block_of.ravel(), between.ravel(), len(counts))
        of_counts = (of_counts * _inverse(block_share)[:, None, None])[..., None]

        blocks = aligned_empty(*counts.shape)
        shared, own = counts[:size], counts[size:]
        blocks[:size] = of_counts[:size] * shared.sum(axis=3, keepdims=True) + of_pooled[:size]
        prior = self.substate_prior[self.own_pairs[:, 1], members, None, :]
        entering = normalized(np.ones((1, LANES), np.float32) @ own + smoothing.entry * prior)
        np.multiply(of_counts[size:], own, out=blocks[size:])
        blocks[size:] += of_pooled[size:] * entering
        blocks[size:] *= _inverse(prior)
        between = between_states(self.pairs, smoothing, forbidden).astype(np.float32)
        return Transitions(between, self.block_of, blocks)


def between_states(pairs: Floats, smoothing: Smoothing, forbidden: Bools | None = None) -> Floats:
    """P(u | t), from the counts of pairs: add-k, or backed off to P(u)."""
    if smoothing.add_k is None:
        smoothed = pairs + smoothing.tag_row * normalized(pairs.sum(axis=0))
    else:
        smoothed = pairs + smoothing.add_k
        smoothed[-1, -1] = np.finfo(np.float32).eps  # No sentence of a corpus is empty.
    if forbidden is None:
        return normalized(smoothed)
    return normalized(smoothed * ~forbidden) + _FORBIDDEN * forbidden


def _inverse(values: Floats) -> Floats:
    """1 / x, or 0 where x is 0, as it is for a sub-state that is not in use."""
    return np.divide(1, values, out=np.zeros(values.shape, np.float32), where=values > 0)
