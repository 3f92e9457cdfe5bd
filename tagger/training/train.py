"""Training on tagged sentences: counts, the guesser, sub-states, then the correction."""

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
from tagger.corpora.corpus import as_corpus
from tagger.jit import Floats, Ints
from tagger.lattice.arrays import add_boundaries, make_lattice, spans_of
from tagger.model.parameters import Parameters
from tagger.model.seen import Met, lowest_hashes, sentence_hashes
from tagger.model.settings import (
    CORRECTED,
    LARGE,
    TEXTBOOK,
    VANISHING_K,
    DecoderSettings,
    Smoothing,
)
from tagger.model.transitions import TransitionCounts
from tagger.system.errors import TaggerError
from tagger.text.learning import learn_conventions
from tagger.training.baum_welch import STEPS, SubstateLearner
from tagger.training.correction import FOLDS, LEAST_TOKENS, fit_correction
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
from tagger.training.silver import Mixture
from tagger.words.guesser import NO_GUESSER

MEMBERS = {"counts": 0, "fast": 1, "accurate": 8}  # with sub-states
# With silver text, members × tokens stays under this. Past it, a member adds little but its cost.
MEMBER_TOKENS = 6_000_000
MANY_TOKENS = 2_000_000  # from which the decoder takes short cuts
TOGETHER = 2  # members in one loop, so that the processor has work while it waits for one
SMOOTHINGS = ("spelling", "add-k", "none")


def train(
    sentences: Iterable[Any],
    *,
    silver: Iterable[Any] | None = None,
    preset: str = "accurate",
    seed: int = 0,
    smoothing: str = "spelling",
    k: float = 1.0,
    progress: bool = False,
) -> Tagger:
    """A tagger from (words, tags) pairs or lists of (word, tag). A tag of None is left open.

    `silver` is more of the same, tagged by another model. It weighs less, and has no say in the
    tagset, the tokeniser, the lemmas or which words are known.

    The smoothings "add-k" and "none" give the textbook's model, which has no sub-states.
    """
    check_options(preset, seed, smoothing, k)
    constants = Smoothing(add_k={"add-k": float(k), "none": VANISHING_K}.get(smoothing))
    preset = preset if smoothing == "spelling" else "counts"
    corpus, silver = as_corpus(sentences), None if silver is None else as_corpus(silver)
    mixture = Mixture.of(corpus, silver)
    history = {
        "preset": preset,
        "smoothing": f"add-k, k = {k:g}" if smoothing == "add-k" else smoothing,
        "seed": int(seed),
        "trained_on": list(corpus.sources),
        "sentences": mixture.gold_sentences,
        "tokens": mixture.gold_tokens,
        "refined": [],
    }
    words, members = [sentence.words for sentence in corpus], MEMBERS[preset]
    met = Met(np.unique(sentence_hashes(words)))
    if silver:
        history |= {"silver": list(silver.sources), "silver_tokens": mixture.silver_tokens}
        members = min(members, max(1, MEMBER_TOKENS // len(mixture.tokens.words)))
        # No person labelled these, so `update` may still correct them.
        met = met._replace(unlabeled=lowest_hashes(sentence_hashes(each.words for each in silver)))
    tagged = int(np.count_nonzero(mixture.tokens.states != UNTAGGED))
    is_corrected = preset == "accurate" and tagged >= LEAST_TOKENS
    mixture = mixture.in_short_sentences() if is_corrected else mixture
    tokens = mixture.tokens

    steps = 2 + members * sum(STEPS) + FOLDS * is_corrected
    hidden = None if progress else True  # None shows the bar on a terminal
    with tqdm(total=steps, desc="training", disable=hidden, leave=False) as bar:
        lexicon, entry_of = count_words(tokens)
        if smoothing != "spelling":
            guesser = NO_GUESSER
        elif silver or is_corrected:
            guesser = mixture.guesser(lexicon, constants)
        else:
            guesser = fit_guesser(lexicon, constants.rare)
        bar.update()
        parameters = Parameters(
            tokens.labels,
            corpus.tagset,
            lexicon,
            guesser,
            plain_transitions(count_pairs(tokens)),
            constants,
            _settings_for(smoothing, is_corrected, len(tokens.words)),
            learn_conventions(words, corpus.written),
            history,
            met,
        )
        bar.update()

        parameters, learner = _ready_to_split(parameters, tokens, entry_of)
        if members:
            seeds = np.random.SeedSequence(seed).spawn(members)
            parameters = _with_members(parameters, learner, seeds, bar)
        if is_corrected:
            correction = fit_correction(parameters, mixture, learner, int(seed), bar.update)
            parameters = replace(parameters, correction=correction)

    lexicon = mixture.storable(parameters.lexicon)
    parameters = compact(replace(parameters, lexicon=lexicon, silver=mixture.silver(lexicon)))
    gold = tokens.take(np.arange(mixture.gold_sentences))
    del mixture, tokens, entry_of, learner  # With much silver text, the next stage needs the room.
    states = best_states(gold, parameters) if UNTAGGED in gold.states else None
    morphology = learn_morphology(corpus, gold.labels.columns, silver, states=states, seed=seed)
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


def _settings_for(smoothing: str, is_corrected: bool, tokens: int) -> DecoderSettings:
    if is_corrected:
        return LARGE if tokens >= MANY_TOKENS else CORRECTED
    return DecoderSettings() if smoothing == "spelling" else TEXTBOOK


def _ready_to_split(
    counted: Parameters, tokens: Tokens, entry_of: Ints
) -> tuple[Parameters, SubstateLearner]:
    """The model without sub-states, with any open tags filled in, and what learns sub-states."""
    if UNTAGGED in tokens.states:
        learner = fill_in(tokens, counted)
        transitions = plain_transitions(learner.pairs)
        return replace(counted, lexicon=learner.lexicon, transitions=transitions), learner
    lexicon, pairs = counted.lexicon, counted.transitions.pairs
    states = add_boundaries(tokens.states, tokens.lengths, len(tokens.labels))
    rows = add_boundaries(entry_of, tokens.lengths, len(lexicon.states))
    lattice = make_lattice(np.arange(len(states) + 1), states, rows)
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
