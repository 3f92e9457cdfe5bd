"""Fit the weights: for lemmas and for bundles from the lexicon, then for the chain."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints
from tagger.jit.hashing import empty_table
from tagger.lattice.arrays import offsets_of
from tagger.morphology.bundles import TOKEN
from tagger.morphology.forms import Structs
from tagger.morphology.stored import NO_BUNDLE, NO_LEMMA
from tagger.morphology.tables import Tables, pinned
from tagger.morphology.training.descent import (
    Learner,
    Scratch,
    analyse_entries,
    descend_bundles,
    descend_chain,
    descend_lemmas,
)


class Schedule(NamedTuple):
    passes: int
    rate: float
    decay: float  # of the weights, before each pass


LEMMAS = Schedule(8, 0.15, 0.8)
BUNDLES = Schedule(4, 0.09, 0.9)
CHAIN = Schedule(4, 0.09, 1.0)
FOLDS = 3
MOST_USES = 2  # The guess is for rare words, so a common one weighs little more than those.
_INITIAL_ACCUMULATOR = 0.3  # It keeps the weights of rare features small.
_WEIGHTS_PER_EXAMPLE = 128
_MOST_WEIGHTS = 1 << 21


def fit_lemmas(tables: Tables, are_initial: Bools, rng: np.random.Generator) -> Ints:
    """The weights that rank a new word's lemmas.

    A dictionary may have nearly all of the corpus's words, which would leave the edits nothing to
    learn from. So each pass is first made without it.
    """
    without_dictionary = pinned(tables._replace(dictionary_table=empty_table(0)))

    def one_pass(with_dictionary: Any, *arguments: Any) -> None:
        if len(tables.dictionary_rows):
            descend_lemmas(without_dictionary, *arguments)
        descend_lemmas(with_dictionary, *arguments)

    chosen = np.flatnonzero(tables.entries["lemma"] != NO_LEMMA)
    orders = (rng.permutation(chosen) for _ in range(LEMMAS.passes))
    learner = _learner(LEMMAS, len(chosen) // 2)
    return _rounded(_descend(one_pass, tables, learner, LEMMAS, orders, are_initial))


def fit_bundles(tables: Tables, rng: np.random.Generator) -> tuple[Ints, Structs]:
    """The weights, and each entry's analyses by weights that never met its word.

    The chain learns from those, or it would trust the guess too much.
    """
    entries = tables.entries
    _, words = np.unique(entries["folded"] + entries["state"], return_inverse=True)
    uses = np.bincount(words, entries["count"])[words]
    shares = (entries["count"] / uses * np.minimum(uses, MOST_USES)).astype(np.float32)
    folds = (entries["folded"] >> 32) % FOLDS
    analysed = np.zeros(len(entries), TOKEN)
    for fold in range(FOLDS + 1):  # The last leaves nothing out.
        chosen = np.flatnonzero((entries["bundle"] != NO_BUNDLE) & (folds != fold))
        orders = (rng.permutation(chosen) for _ in range(BUNDLES.passes))
        learner = _learner(BUNDLES, len(entries))
        weights = _descend(descend_bundles, tables, learner, BUNDLES, orders, shares)
        held_out = np.flatnonzero(folds == fold)
        analyse_entries(pinned(tables), weights, _scratch(tables), held_out, analysed)
    return _rounded(weights), analysed


def analyse(tables: Tables, bundle_weights: Ints, entries: Ints) -> Structs:
    """The analyses of these entries, at their indices."""
    analysed, weights = np.zeros(len(tables.entries), TOKEN), bundle_weights.astype(np.float32)
    analyse_entries(pinned(tables), weights, _scratch(tables), entries.astype(np.int64), analysed)
    return analysed


def fit_chain(
    tables: Tables,
    analysed: Structs,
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
    learner.accumulators[learner.weights != 0] += old_tokens / max(len(entries), 1)
    gold, silver = np.split(np.arange(len(lengths)), [gold_sentences])
    parts = np.array_split(rng.permutation(silver), CHAIN.passes)
    orders = (rng.permutation(np.concatenate([gold, part])) for part in parts)
    corpus = offsets_of(lengths), entries, analysed
    return _rounded(_descend(descend_chain, tables, learner, CHAIN, orders, *corpus))


def _learner(schedule: Schedule, examples: int, least: int = 1) -> Learner:
    size = max(least, min(1 << (_WEIGHTS_PER_EXAMPLE * examples).bit_length(), _MOST_WEIGHTS))
    return Learner(np.zeros(size, "f4"), np.full(size, _INITIAL_ACCUMULATOR, "f4"), schedule.rate)


def _descend(
    one_pass: Callable[..., None],
    tables: Tables,
    learner: Learner,
    schedule: Schedule,
    orders: Iterable[Ints],
    *examples: Any,
) -> Floats:
    """The mean of the weights after each pass, in which later ones count for more."""
    mean = np.zeros_like(learner.weights)
    fixed = pinned(tables), pinned(learner), _scratch(tables)
    for number, order in enumerate(orders, 1):
        learner.weights[:] *= schedule.decay
        one_pass(*fixed, order, *examples)
        mean += (learner.weights - mean) * np.float32(2 / (number + 1))
    return mean


def _rounded(weights: Floats) -> Ints:
    return np.clip(np.rint(weights), -127, 127).astype(np.int8)


def _scratch(tables: Tables) -> Any:
    return pinned(Scratch.empty(len(tables.bundles)))
