"""Fit the correction by gradient ascent on log P(states | words).

A model is nearly always right about the sentences that it has counted. So the text is cut into
folds, and each is decoded by a model from which that fold's counts have been taken back.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints, int64, kernel
from tagger.lattice.arrays import Lattice, add_boundaries, make_lattice, offsets_of
from tagger.lattice.forward_backward import Posteriors
from tagger.lattice.reweighting import reweight
from tagger.model.correction import (
    NOT_IN_DOUBT,
    UNIT,
    Correction,
    find_factors,
    stretch_around,
)
from tagger.model.decode import Decoder
from tagger.model.labels import Labels
from tagger.model.parameters import Parameters
from tagger.model.record import Detail
from tagger.training.baum_welch import SubstateLearner
from tagger.training.copies import with_copies
from tagger.training.counts import UNTAGGED, Tokens, batches_of, count_entries
from tagger.training.mixture import Mixture
from tagger.words.loglinear import adagrad_rate

LEAST_TOKENS = 80_000  # With fewer, the correction learns as many accidents as rules.
FOLDS = 6
MOST_GOLD_REPEATS = 3  # in one round, whatever the gold weight; more would be learnt by heart
RUNS_PER_FOLD = 5  # of neighbouring gold sentences, so that a fold has topics of its own
COPIED_SILVER = 0.3  # the share of its sentences that get a copy; all gold ones do
RATE_BY_TOKENS = (100_000, 200_000), (0.04, 0.07)  # of AdaGrad; less text is sooner overfitted
INITIAL_ACCUMULATOR = 3  # what its sums of squared gradients start from

_SLOT_BITS = 16, 22  # the least and the most
_BATCH_TOKENS = 10_000
_LEAST_GRADIENT = 0.003
# Brown has tags of their own for the forms of "be", "have" and "do", such as BEZ, HVD and DO*.
_VERB_TAG = re.compile(r"^(V|AUX|MD)|(^|\+)(BE|HV|DO)(DZ|[DGMNRZ])?(?![A-Z])", re.IGNORECASE)
_LEAST_LEFT = 0.05  # of any count in A, so that no fold's model loses a sub-state


class Stretches(NamedTuple):
    """The stretches of some sentences in which the HMM is in doubt, laid end to end."""

    lattice: Lattice
    steps: Floats
    slots: Ints  # token × feature
    states: Ints  # the right one of each token


class Ascent:
    """A correction while it is being fitted, from `start` on."""

    def __init__(self, start: Correction, rate: float) -> None:
        self._start, self._rate = start, rate
        self._weights = start.weights.astype(np.float32)
        self._accumulators = np.full_like(self._weights, INITIAL_ACCUMULATOR)

    def learn(self, batches: Sequence[Stretches], chance: np.random.Generator) -> None:
        """One pass over the batches, in random order."""
        for index in chance.permutation(len(batches)):
            lattice, steps, slots, states = batches[index]
            factors = np.empty(len(lattice.states))
            posteriors = Posteriors(np.empty_like(factors), np.empty(len(steps)))
            learner = self._start.ranks, self._weights, self._accumulators, self._rate
            _ascend(lattice, steps, slots, states, *learner, factors, posteriors)

    @property
    def correction(self) -> Correction:
        return replace(self._start, weights=self._weights.round().clip(-127, 127).astype(np.int8))


def fit_correction(
    parameters: Parameters,
    mixture: Mixture,
    learner: SubstateLearner,
    features: Sequence[str],
    seed: int,
    on_fold: Callable[[], object],
) -> Correction:
    """`parameters` are what `learner` made of the mixture, before any word was dropped."""
    tokens, size, chance = mixture.tokens, len(mixture.counted.words), np.random.default_rng(seed)
    parameters = replace(parameters, correction=blank_correction(parameters, size, features))
    ascent = Ascent(parameters.correction, float(np.interp(size, *RATE_BY_TOKENS)))

    is_gold = np.arange(len(tokens.lengths)) < mixture.gold_sentences
    gold_folds, repeats = folds_of(mixture.gold), min(mixture.gold_weight, MOST_GOLD_REPEATS)
    for _ in range(rounds_for(mixture)):
        folds = np.append(gold_folds, chance.integers(FOLDS, size=np.count_nonzero(~is_gold)))
        all_gold: list[Stretches] = []
        for fold in range(FOLDS):
            counted = np.flatnonzero((folds == fold).repeat(mixture.weights))
            decoder = _decoder_without(counted, parameters, mixture, learner)
            gold = tokens.take(np.flatnonzero((folds == fold) & is_gold))
            silver = tokens.take(np.flatnonzero((folds == fold) & ~is_gold))
            of_gold = list(examples_of(decoder, with_copies(gold, 1, chance)))
            of_silver = examples_of(decoder, with_copies(silver, COPIED_SILVER, chance))
            ascent.learn([*of_gold * repeats, *of_silver], chance)
            all_gold += of_gold
            on_fold()
    # The gold text has the last word, unless it is too little to overrule the silver.
    if len(mixture.gold.words) >= LEAST_TOKENS or not mixture.silver_tokens:
        ascent.learn(all_gold, chance)
    return ascent.correction


def rounds_for(mixture: Mixture) -> int:
    """Silver text is gone through twice, with other folds and copies."""
    return 2 if mixture.silver_tokens else 1


def blank_correction(parameters: Parameters, tokens: int, features: Sequence[str]) -> Correction:
    """With room for what so many tokens teach. If the model has one, with its shape."""
    old, counts = parameters.correction, parameters.transitions.state_counts
    size = len(old.weights) or 2 ** int(np.clip(tokens.bit_length() + 2, *_SLOT_BITS))
    later = np.argsort(-counts[len(old.ranks) :], kind="stable").argsort()
    ranks = np.append(old.ranks, len(old.ranks) + later)
    return Correction(
        old.features or features, np.zeros(size, np.int8), ranks, _verbs(parameters.labels)
    )


def folds_of(tokens: Tokens) -> Ints:
    """Of each sentence."""
    tagged_before = offsets_of(tokens.states != UNTAGGED)[offsets_of(tokens.lengths)[:-1]]
    folds: Ints = tagged_before * FOLDS * RUNS_PER_FOLD // (tagged_before[-1] + 1) % FOLDS
    return folds


def _verbs(labels: Labels) -> Bools:
    """By their tags' names in Universal Dependencies, Brown and most other tagsets."""
    tags = labels.columns.get("upos", labels.state_tags)
    return np.array([bool(_VERB_TAG.search(tag)) for tag in tags])


def _decoder_without(
    sentences: Ints, parameters: Parameters, mixture: Mixture, learner: SubstateLearner
) -> Decoder:
    """Of the model as it would be had it never counted these sentences."""
    lexicon, transitions = parameters.lexicon, parameters.transitions
    counts = learner.count(sentences, lexicon.substates, transitions)
    lexicon = replace(
        lexicon,
        labeled=lexicon.labeled - count_entries(lexicon, mixture.counted.take(sentences)),
        substates=np.maximum(lexicon.substates - counts.emissions[:-1], 0),
    )
    is_met = lexicon.frequencies[lexicon.word_of] > 0
    lexicon = lexicon.select(is_met & (lexicon.labeled + lexicon.expected > 0))
    blocks = np.maximum(transitions.blocks - counts.blocks, _LEAST_LEFT * transitions.blocks)
    held_out = replace(
        parameters,
        lexicon=mixture.storable(lexicon),
        guesser=mixture.guesser(lexicon, parameters.smoothing),
        transitions=replace(transitions, blocks=blocks),
    )
    return Decoder(held_out)


def examples_of(decoder: Decoder, tokens: Tokens) -> Iterator[Stretches]:
    """The decoder's correction must be blank."""
    keys, boundary = np.array(tokens.keys, object), len(tokens.labels)
    for sentences, batch in batches_of(tokens.lengths, _BATCH_TOKENS):
        words, lengths = keys[tokens.words[batch]].tolist(), tokens.lengths[sentences]
        record = decoder.decode(words, lengths, detail=Detail.FEATURES).record
        assert record is not None
        lattice = record.lattice(boundary)
        rows = add_boundaries(np.arange(len(words)), lengths, 0)
        in_doubt = add_boundaries(record.slots[:, 0] != NOT_IN_DOUBT, lengths, False)

        # A stretch ends at a token with one node, so any of them can follow any other.
        widths = np.diff(lattice.nodes)
        stretch = offsets_of(widths == 1)[:-1]
        kept = (np.bincount(stretch, in_doubt) > 0)[stretch]
        kept[0] = True
        slots = record.slots[rows[kept], : len(decoder.parameters.correction.features)]
        slots[~in_doubt[kept], 0] = NOT_IN_DOUBT
        states = lattice.states[kept.repeat(widths)]
        yield Stretches(
            make_lattice(offsets_of(widths[kept]), states, states),
            record.steps[kept[1:].repeat(np.diff(lattice.edges))],
            slots,
            add_boundaries(tokens.states[batch], lengths, UNTAGGED)[kept],
        )


@kernel
def _ascend(
    lattice: Lattice,
    steps: Floats,
    slots: Ints,
    right_states: Ints,
    ranks: Ints,
    weights: Floats,
    accumulators: Floats,
    rate: float,
    factors: Floats,
    posteriors: Posteriors,
) -> None:
    """A step of AdaGrad for each stretch."""
    nodes, edges, states, _, _, _ = lattice
    last = int64(0)
    while last < len(slots) - 1:
        first, last = stretch_around(nodes, last + 1)
        find_factors(lattice, first, last, slots, slots.shape[1], weights, ranks, factors)
        for edge in range(edges[first], edges[last]):
            posteriors.steps[edge] = steps[edge]
        reweight(lattice, first, last, factors, posteriors)

        # ∂ log P / ∂ weight(feature, t) = [t is right] − γ(t)
        for i in range(first + 1, last):
            is_possible = False
            for node in range(nodes[i], nodes[i + 1]):
                is_possible |= states[node] == right_states[i]
            if not is_possible or slots[i, 0] == NOT_IN_DOUBT:
                continue
            for node in range(nodes[i], nodes[i + 1]):
                gradient = (states[node] == right_states[i]) - posteriors.gamma[node]
                if abs(gradient) > _LEAST_GRADIENT:
                    for feature in range(slots.shape[1]):
                        at = slots[i, feature] ^ ranks[states[node]]
                        weights[at] += gradient * adagrad_rate(
                            accumulators, at, gradient**2, rate / UNIT
                        )
