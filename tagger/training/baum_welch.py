"""Hidden sub-states, learnt by Baum-Welch with each token held to its state.

After Huang, Eidelman and Harper (2009): split every state in two, nudge the halves apart, let
EM find what to tell apart, and repeat. The schedule and the smoothing are our own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tagger.jit import Bools, Floats, Ints
from tagger.lattice.arrays import Lattice
from tagger.lattice.baum_welch import ExpectedCounts, expected_counts
from tagger.model.lexicon import Lexicon
from tagger.model.settings import Smoothing
from tagger.model.substates import SubstateClasses
from tagger.model.transitions import TransitionCounts
from tagger.training.counts import plain_transitions

STEPS = (10, 12, 12, 14)  # of EM after each split
# How far the halves are nudged apart. A gentle nudge keeps EM from overfitting a small corpus,
# and a large one needs a firm one to get anywhere in so few steps.
NOISE_BY_TOKENS = (100_000, 1_000_000), (0.1, 0.4)
TOKENS_PER_SUBSTATE = 50
MOST_OWN_BLOCKS = 3000

Nudges = Callable[[tuple[int, ...]], Floats]  # random factors, with an axis of members second


@dataclass(frozen=True, eq=False)
class SubstateLearner:
    """`lattice` has a row for each entry of `lexicon`, then one for the boundary."""

    lattice: Lattice
    spans: Ints  # of the sentences
    lexicon: Lexicon
    weights: Floats  # b(w | t) of each entry; it matters only where a token's tag is open
    pairs: Floats
    smoothing: Smoothing

    def learn(
        self, seeds: Sequence[np.random.SeedSequence], on_step: Callable[[], object]
    ) -> tuple[Floats, TransitionCounts]:
        """A member for each seed: the counts of the lexicon's entries, and of transitions."""
        noise = np.interp(self.pairs.sum(), *NOISE_BY_TOKENS)
        generators = list(map(np.random.default_rng, seeds))

        def nudges(shape: tuple[int, ...]) -> Floats:
            return np.stack([each.uniform(1 - noise, 1 + noise, shape) for each in generators], 1)

        transitions = plain_transitions(self.pairs, self._commonest_pairs())
        transitions = replace(transitions, blocks=transitions.blocks.repeat(len(seeds), axis=1))
        entries = self.lexicon.substates.repeat(len(seeds), axis=1)

        tokens = self.pairs.sum(axis=1)
        tokens[-1] = 0  # The boundary keeps its one state.
        for split, steps in enumerate(STEPS):
            half = 2**split
            splits = tokens >= 2 * half * TOKENS_PER_SUBSTATE
            if not splits.any():
                break
            entries = _split(entries, splits[self.lexicon.states], half, nudges)
            transitions = _split_blocks(transitions, splits, half, nudges)
            for _ in range(steps):
                counts = self.count(slice(None), entries, transitions)
                entries = counts.emissions[:-1]
                transitions = replace(transitions, blocks=counts.blocks)
                on_step()
        return entries, transitions

    def count(
        self, sentences: Ints | slice, entries: Floats, transitions: TransitionCounts
    ) -> ExpectedCounts:
        """One step of Baum-Welch: from counts, the counts expected in these sentences."""
        # M-step: A and B from the counts.
        A = transitions.estimate(self.smoothing)
        B = self._classes.leaving_one_out(entries, transitions.substate_prior, self.weights)
        # E-step: new counts from A and B.
        return expected_counts(self.lattice, self.spans[sentences], A, B)

    @cached_property
    def _classes(self) -> SubstateClasses:
        return SubstateClasses(self.lexicon, self.smoothing)

    def _commonest_pairs(self) -> Ints:
        order = np.argsort(-self.pairs.ravel(), kind="stable")[:MOST_OWN_BLOCKS]
        order = order[self.pairs.ravel()[order] >= 1]
        return np.column_stack(np.divmod(order, len(self.pairs)))


def _split(counts: Floats, chosen: Bools, half: int, nudges: Nudges) -> Floats:
    """Along the last axis, share each count of the chosen rows between a state and a new one."""
    counts = counts.copy()
    old = counts[chosen, ..., :half]
    new = old * nudges(old[:, 0].shape) / 2
    counts[chosen, ..., :half], counts[chosen, ..., half : 2 * half] = old - new, new
    return counts


def _split_blocks(
    counts: TransitionCounts, splits: Bools, half: int, nudges: Nudges
) -> TransitionCounts:
    targets = np.concatenate([np.zeros(len(splits), bool), splits[counts.own_pairs[:, 1]]])
    blocks = _split(counts.blocks, targets, half, nudges).swapaxes(2, 3)
    blocks = _split(blocks, splits[counts.sources], half, nudges).swapaxes(2, 3)
    return replace(counts, blocks=np.ascontiguousarray(blocks))
