"""Fit the weights: for lemmas and for bundles from the lexicon, then for the chain."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints
from tagger.morphology.bundles import TOKEN
from tagger.morphology.candidates import WORK
from tagger.morphology.chain import MARGIN, WINDOW
from tagger.morphology.forms import Records
from tagger.morphology.stored import NO_BUNDLE, NO_LEMMA
from tagger.morphology.tables import Tables
from tagger.training.morphology.descent import (
    TRELLIS,
    Learner,
    analyse_entries,
    descend_bundles,
    descend_chain,
    descend_lemmas,
)


class Schedule(NamedTuple):
    passes: int
    rate: float
    caution: float  # AdaGrad's first sum of squares, which keeps rare features' weights small
    decay: float  # of the weights, before each pass


LEMMAS = Schedule(8, 0.15, 0.3, 0.8)
BUNDLES = Schedule(4, 0.09, 0.3, 0.9)
CHAIN = Schedule(4, 0.05, 0.3, 1.0)
FOLDS = 3
MOST_USES = 2  # The guess is for rare words, so a common one weighs little more than those.
_WEIGHTS_PER_EXAMPLE = 128
_MOST_WEIGHTS = 1 << 21


def fit_lemmas(tables: Tables, are_initial: Bools, rng: np.random.Generator) -> Ints:
    chosen, work = np.flatnonzero(tables.entries["lemma"] != NO_LEMMA), np.zeros(1, WORK)
    weights = _descend(
        lambda learner, order: descend_lemmas(tables, learner, order, are_initial, work),
        _learner(LEMMAS, len(chosen) // 2),
        (rng.permutation(chosen) for _ in range(LEMMAS.passes)),
        LEMMAS.decay,
    )
    return _rounded(weights)


def fit_bundles(tables: Tables, rng: np.random.Generator) -> tuple[Ints, Records]:
    """The weights, and each entry's analyses by weights that never met its word.

    The chain learns from those, or it would trust the guess too much.
    """
    entries, scratch = tables.entries, _scratch(tables)
    _, words = np.unique(entries["folded"] + entries["state"], return_inverse=True)
    uses = np.bincount(words, entries["count"])[words]
    shares = (entries["count"] / uses * np.minimum(uses, MOST_USES)).astype(np.float32)
    folds = (entries["folded"] >> 32) % FOLDS
    analysed = np.zeros(len(entries), TOKEN)
    for fold in range(FOLDS + 1):  # The last leaves nothing out.
        chosen = np.flatnonzero((entries["bundle"] != NO_BUNDLE) & (folds != fold))
        weights = _descend(
            lambda learner, order: descend_bundles(tables, learner, order, shares, *scratch),
            _learner(BUNDLES, len(entries)),
            [rng.permutation(chosen) for _ in range(BUNDLES.passes)],
            BUNDLES.decay,
        )
        analyse_entries(tables, weights, np.flatnonzero(folds == fold), *scratch, analysed)
    return _rounded(weights), analysed


def analyse(tables: Tables, bundle_weights: Ints, entries: Ints) -> Records:
    """The analyses of these entries, at their indices."""
    analysed, weights = np.zeros(len(tables.entries), TOKEN), bundle_weights.astype(np.float32)
    analyse_entries(tables, weights, entries.astype(np.int64), *_scratch(tables), analysed)
    return analysed


def fit_chain(
    tables: Tables,
    analysed: Records,
    entries: Ints,
    lengths: Ints,
    gold_sentences: int,
    rng: np.random.Generator,
    old: Ints,
    old_tokens: int,
) -> Ints:
    """Go on from `old` weights. Each pass has the gold sentences and a part of those after them."""
    learner = _learner(CHAIN, len(entries) + old_tokens, len(old))
    # An index is a hash cut to size, so the old table repeated gives the same scores.
    learner.weights[:] = np.tile(old, len(learner.weights) // len(old))
    learner.squares[learner.weights != 0] += old_tokens / max(len(entries), 1)
    corpus = np.concatenate([[0], np.cumsum(lengths)]), entries, analysed
    size = WINDOW + 2 * MARGIN
    scratch = np.zeros(size, TOKEN), np.zeros(size, TRELLIS), np.zeros(1, WORK)
    gold, silver = np.split(np.arange(len(lengths)), [gold_sentences])
    parts = np.array_split(rng.permutation(silver), CHAIN.passes)
    weights = _descend(
        lambda learner, order: descend_chain(tables, learner, order, *corpus, *scratch),
        learner,
        (rng.permutation(np.concatenate([gold, part])) for part in parts),
        CHAIN.decay,
    )
    return _rounded(weights)


def _learner(schedule: Schedule, examples: int, least: int = 1) -> Learner:
    size = max(least, min(1 << (_WEIGHTS_PER_EXAMPLE * examples).bit_length(), _MOST_WEIGHTS))
    return Learner(np.zeros(size, "f4"), np.full(size, schedule.caution, "f4"), schedule.rate)


def _descend(
    one_pass: Callable[[Learner, Ints], None],
    learner: Learner,
    orders: Iterable[Ints],
    decay: float,
) -> Floats:
    """The mean of the weights after each pass, in which later ones count for more."""
    mean = np.zeros_like(learner.weights)
    for number, order in enumerate(orders, 1):
        learner.weights[:] *= decay
        one_pass(learner, order)
        mean += (learner.weights - mean) * np.float32(2 / (number + 1))
    return mean


def _rounded(weights: Floats) -> Ints:
    return np.clip(np.rint(weights), -127, 127).astype(np.int8)


def _scratch(tables: Tables) -> tuple[Records, Ints, Floats]:
    size = len(tables.bundles)
    return np.zeros(1, WORK), np.empty(size, np.int32), np.empty(size, np.float32)
