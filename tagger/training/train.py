"""Training on tagged sentences: counts, the guesser, then each member's sub-states."""

import os
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np
from tqdm import tqdm

from tagger.api import Tagger
from tagger.compiled import Floats
from tagger.corpora.corpus import as_corpus
from tagger.errors import TaggerError
from tagger.lattice.arrays import add_boundaries, make_lattice, spans_of
from tagger.model.parameters import Parameters
from tagger.model.seen import Met, sentence_hashes
from tagger.model.settings import VANISHING_K, Smoothing
from tagger.model.transitions import TransitionCounts
from tagger.text.learning import learn_conventions
from tagger.training.baum_welch import STEPS, SubstateLearner
from tagger.training.counts import (
    UNTAGGED,
    Tokens,
    compact,
    count_pairs,
    count_words,
    plain_transitions,
)
from tagger.training.guesser import fit_guesser
from tagger.training.morphology import learn_morphology
from tagger.training.partial import best_states, fill_in
from tagger.words.guesser import NO_GUESSER

MEMBERS = {"counts": 0, "fast": 1, "accurate": 8}  # with sub-states
TOGETHER = 2  # members in one loop, so that the processor has work while it waits for one
SMOOTHINGS = ("spelling", "add-k", "none")


def train(
    sentences: Iterable[Any],
    *,
    preset: str = "accurate",
    seed: int = 0,
    smoothing: str = "spelling",
    k: float = 1.0,
    progress: bool = False,
) -> Tagger:
    """A tagger from (words, tags) pairs or lists of (word, tag). A tag of None is left open.

    The smoothings "add-k" and "none" give the textbook's model, which has no sub-states.
    """
    check_options(preset, seed, smoothing, k)
    constants = Smoothing(add_k={"add-k": float(k), "none": VANISHING_K}.get(smoothing))
    preset = preset if smoothing == "spelling" else "counts"
    corpus = as_corpus(sentences)
    tokens = Tokens.of(corpus)
    words = [sentence.words for sentence in corpus]
    members = MEMBERS[preset]
    hidden = None if progress else True  # None shows the bar on a terminal
    with tqdm(total=2 + members * sum(STEPS), desc="training", disable=hidden, leave=False) as bar:
        lexicon, entry_of = count_words(tokens)
        guesser = fit_guesser(lexicon, constants.rare) if smoothing == "spelling" else NO_GUESSER
        bar.update()
        parameters = Parameters(
            tokens.labels,
            corpus.tagset,
            lexicon,
            guesser,
            plain_transitions(count_pairs(tokens)),
            constants,
            learn_conventions(words, corpus.written),
            {
                "preset": preset,
                "smoothing": f"add-k, k = {k:g}" if smoothing == "add-k" else smoothing,
                "seed": int(seed),
                "trained_on": list(corpus.sources),
                "sentences": len(tokens.lengths),
                "tokens": len(tokens.states),
                "refined": [],
            },
            Met(np.unique(sentence_hashes(words))),
        )
        bar.update()

        if UNTAGGED in tokens.states:
            learner = fill_in(tokens, parameters)
            transitions = plain_transitions(learner.pairs)
            parameters = replace(parameters, lexicon=learner.lexicon, transitions=transitions)
        else:
            states = add_boundaries(tokens.states, tokens.lengths, len(tokens.labels))
            rows = add_boundaries(entry_of, tokens.lengths, len(lexicon.states))
            lattice = make_lattice(np.arange(len(states) + 1), states, rows)
            weights, pairs = np.ones(len(lexicon.states)), parameters.transitions.pairs
            spans = spans_of(tokens.lengths)
            learner = SubstateLearner(lattice, spans, lexicon, weights, pairs, constants)
        if members:
            seeds = np.random.SeedSequence(seed).spawn(members)
            parameters = _with_members(parameters, learner, seeds, bar)
    parameters = compact(parameters)
    states = best_states(tokens, parameters) if UNTAGGED in tokens.states else None
    morphology = learn_morphology(corpus, tokens.labels.columns, states=states, seed=seed)
    return Tagger(replace(parameters, morphology=morphology))


def check_options(preset: str, seed: int, smoothing: str, k: float) -> None:
    if preset not in MEMBERS:
        raise TaggerError(f"unknown preset {preset!r}; choose from {', '.join(MEMBERS)}")
    if smoothing not in SMOOTHINGS:
        raise TaggerError(f"unknown smoothing {smoothing!r}; choose from {', '.join(SMOOTHINGS)}")
    if not (isinstance(k, Real) and VANISHING_K <= k <= 1 / VANISHING_K):
        raise TaggerError(f"k is {k}; give a value from 1e-9 to 1e9, or the smoothing `none` for 0")
    if not isinstance(seed, Integral) or seed < 0:
        raise TaggerError(f"the seed is {seed!r}; give a whole number from 0 up")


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
