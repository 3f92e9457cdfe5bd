"""From tagged tokens to an HMM: counts, the guesser, sub-states, then the correction."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from tagger.jit import Floats, Ints
from tagger.lattice.arrays import spans_of
from tagger.model.parameters import Parameters
from tagger.model.settings import DecoderSettings, Smoothing
from tagger.model.transitions import TransitionCounts
from tagger.text.conventions import Conventions
from tagger.training.baum_welch import STEPS, SubstateLearner
from tagger.training.correction import FOLDS, fit_correction, rounds_for
from tagger.training.counts import (
    UNTAGGED,
    Tokens,
    compact,
    count_pairs,
    count_words,
    plain_transitions,
)
from tagger.training.guesser import fit_guesser
from tagger.training.mixture import Mixture
from tagger.training.partial import fill_in
from tagger.words.guesser import NO_GUESSER

TOGETHER = 2  # members in one loop, so that the processor has work while it waits for one


class Plan(NamedTuple):
    """Which HMM to estimate."""

    smoothing: Smoothing
    settings: DecoderSettings
    members: int  # with sub-states; 0 for plain counts
    features: Sequence[str]  # of the correction, if there is to be one


def estimate(mixture: Mixture, plan: Plan, seed: int, progress: bool) -> Parameters:
    """The HMM alone, with no tokeniser, morphology or history."""
    mixture = mixture.in_short_sentences() if plan.features else mixture
    tokens, folds = mixture.counted, FOLDS * rounds_for(mixture) if plan.features else 0
    steps = 1 + plan.members * sum(STEPS) + folds
    hidden = None if progress else True  # None shows the bar on a terminal
    with tqdm(total=steps, desc="training", disable=hidden, leave=False) as bar:
        lexicon, entry_of = count_words(tokens)
        if plan.smoothing.add_k is not None:
            guesser = NO_GUESSER
        elif mixture.silver_tokens or plan.features:
            guesser = mixture.guesser(lexicon, plan.smoothing)
        else:
            guesser = fit_guesser(lexicon, plan.smoothing.rare)
        parameters = Parameters(
            labels=tokens.labels,
            tagset=None,
            lexicon=lexicon,
            guesser=guesser,
            transitions=plain_transitions(count_pairs(tokens)),
            smoothing=plan.smoothing,
            settings=plan.settings,
            conventions=Conventions(),
            history={"refined": []},
        )
        bar.update()

        parameters, learner = _ready_to_split(parameters, tokens, entry_of)
        if plan.members:
            seeds = np.random.SeedSequence(seed).spawn(plan.members)
            parameters = _with_members(parameters, learner, seeds, bar)
        if plan.features:
            fitted = fit_correction(parameters, mixture, learner, plan.features, seed, bar.update)
            parameters = replace(parameters, correction=fitted)

    lexicon = mixture.storable(parameters.lexicon)
    return compact(replace(parameters, lexicon=lexicon, silver=mixture.silver(lexicon)))


def _ready_to_split(
    counted: Parameters, tokens: Tokens, entry_of: Ints
) -> tuple[Parameters, SubstateLearner]:
    """The model without sub-states, with any open tags filled in, and what learns sub-states."""
    if UNTAGGED in tokens.states:
        learner = fill_in(tokens, counted)
        transitions = plain_transitions(learner.pairs)
        return replace(counted, lexicon=learner.lexicon, transitions=transitions), learner
    lexicon, pairs = counted.lexicon, counted.transitions.pairs
    lattice = tokens.lattice(entry_of, len(lexicon.states))
    spans, weights = spans_of(tokens.lengths), np.ones(len(lexicon.states))
    return counted, SubstateLearner(lattice, spans, lexicon, weights, pairs, counted.smoothing)


def _with_members(
    parameters: Parameters, learner: SubstateLearner, seeds: list[np.random.SeedSequence], bar: Any
) -> Parameters:
    # Kernels release the GIL, and members share nothing that changes.
    groups = [seeds[start : start + TOGETHER] for start in range(0, len(seeds), TOGETHER)]
    abandoned = threading.Event()

    def learn(group: list[np.random.SeedSequence]) -> tuple[Floats, TransitionCounts]:
        def on_step() -> None:
            if abandoned.is_set():  # Otherwise Ctrl-C would wait for the members to finish.
                raise CancelledError
            bar.update(len(group))

        return learner.learn(group, on_step)

    with ThreadPoolExecutor(min(len(groups), os.cpu_count() or 1)) as pool:
        try:
            entries, transitions = zip(*pool.map(learn, groups), strict=True)
        finally:
            abandoned.set()
    blocks = np.concatenate([group.blocks for group in transitions], axis=1)
    return replace(
        parameters,
        lexicon=replace(parameters.lexicon, substates=np.concatenate(entries, axis=1)),
        transitions=replace(transitions[0], blocks=blocks),
    )
