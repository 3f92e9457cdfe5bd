"""A and π from counts. The last tag is the sentence boundary."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.compiled import Floats, Ints
from tagger.lattice.arrays import Transitions, normalized, sum_by
from tagger.lattice.vector import LANES, aligned_empty
from tagger.model.settings import Smoothing


@dataclass(frozen=True, eq=False)
class TransitionCounts:
    """A pair of tags has a block of its own if it is in `own_pairs`.

    The other pairs that start with tag t share block t, which says only how likely each
    sub-state of t is to go on to any of them.
    """

    pairs: Floats  # tag × tag
    own_pairs: Ints  # pair × 2; their blocks follow the shared ones
    blocks: Floats  # block × member × sub-state × sub-state

    @cached_property
    def block_of(self) -> Ints:
        size = len(self.pairs)
        block_of = np.repeat(np.arange(size, dtype=np.uint32), size).reshape(size, size)
        block_of[tuple(self.own_pairs.T)] = size + np.arange(len(self.own_pairs))
        return block_of

    @cached_property
    def sources(self) -> Ints:
        """The first tag of each block."""
        return np.concatenate([np.arange(len(self.pairs)), self.own_pairs[:, 0]])

    @cached_property
    def states(self) -> Floats:
        """How often each state was left: tag × member × sub-state."""
        states = np.zeros((len(self.pairs), *self.blocks.shape[1:3]), np.float32)
        np.add.at(states, self.sources, self.blocks @ np.ones(LANES, np.float32))
        return states

    @cached_property
    def substate_prior(self) -> Floats:
        """P(s | t): tag × member × sub-state. Unused sub-states are at zero."""
        return normalized(self.states)

    def between_tags(self, smoothing: Smoothing) -> Floats:
        """P(u | t)"""
        if smoothing.add_k is None:
            prior = normalized(self.pairs.sum(axis=0))
            smoothed = self.pairs + smoothing.tag_row * prior
        else:
            smoothed = self.pairs + smoothing.add_k
            smoothed[-1, -1] = np.finfo(np.float32).eps  # No sentence of a corpus is empty.
        return normalized(smoothed).astype(np.float32)

    def estimate(self, smoothing: Smoothing) -> Transitions:
        """Each sub-state's row is its counts, pulled towards the pooled row of its tag:

        a(t,s → u,r) = (1 − ε) (c(t,s,u,r) + κ pooled(u,r)) / (c(t,s) + κ) + ε pooled(u,r)
        pooled(u,r)  = P(u | t) P(r | t,u)

        Blocks hold that divided by P(u | t) P(r | u).
        """
        size, between = len(self.pairs), self.between_tags(smoothing)
        kappa, epsilon = smoothing.substate_row, smoothing.pooled_share
        of_counts = ((1 - epsilon) / (self.states + kappa))[self.sources]
        of_pooled = (kappa * of_counts + epsilon)[..., None]
        block_share = sum_by(self.block_of.ravel(), between.ravel(), len(self.blocks))
        of_counts = (of_counts * _inverse(block_share)[:, None, None])[..., None]

        blocks = aligned_empty(*self.blocks.shape)
        shared, own = self.blocks[:size], self.blocks[size:]
        blocks[:size] = of_counts[:size] * shared.sum(axis=3, keepdims=True) + of_pooled[:size]
        prior = self.substate_prior[self.own_pairs[:, 1], :, None, :]
        entering = normalized(np.ones((1, LANES), np.float32) @ own + smoothing.entry * prior)
        np.multiply(of_counts[size:], own, out=blocks[size:])
        blocks[size:] += of_pooled[size:] * entering
        blocks[size:] *= _inverse(prior)
        return Transitions(between, self.block_of, blocks)


def _inverse(values: Floats) -> Floats:
    """1 / x, and 0 where x is 0: nothing goes there."""
    return np.divide(1, values, out=np.zeros(values.shape, np.float32), where=values > 0)
