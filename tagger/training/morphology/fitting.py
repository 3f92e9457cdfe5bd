"""Fit the weights: for lemmas and for bundles from the lexicon, then for the chain."""

import numpy as np

from tagger.compiled import Bools, Floats, Ints
from tagger.training.morphology.descent import (
    TRELLIS,
    Learner,
    analyse_entries,
    descend_bundles,
    descend_chain,
    descend_lemmas,
)
from tagger.words.morphology.bundles import TOKEN
from tagger.words.morphology.chain import MARGIN, WINDOW
from tagger.words.morphology.forms import Records
from tagger.words.morphology.lemmas import WORK
from tagger.words.morphology.stored import NO_BUNDLE, NO_LEMMA
from tagger.words.morphology.tables import Tables

H = dict(
    le=4,
    lr=0.2,
    ls=0.3,
    be=4,
    br=0.1,
    bs=0.3,
    ce=4,
    cr=0.05,
    cs=0.3,
    folds=4,
    cap=2,
    sil=1,
    size=64,
)
_MOST_WEIGHTS = 1 << 21


def _learner(examples: int, rate: float, start: float) -> Learner:
    size = min(1 << (H["size"] * examples).bit_length(), _MOST_WEIGHTS)
    return Learner(np.zeros(size, np.float32), np.full(size, start, np.float32), rate)


def _rounded(learner: Learner) -> Ints:
    return np.clip(np.rint(learner.weights), -127, 127).astype(np.int8)


def _scratch(tables: Tables) -> tuple[Records, Ints, Floats]:
    size = len(tables.bundles)
    return np.zeros(1, WORK), np.empty(size, np.int32), np.empty(size, np.float32)


def fit_lemmas(tables: Tables, are_initial: Bools, rng: np.random.Generator) -> Ints:
    entries = tables.entries
    chosen = np.flatnonzero(entries["lemma"] != NO_LEMMA)
    learner = _learner(len(chosen), H["lr"], H["ls"])
    for _ in range(H["le"]):
        descend_lemmas(tables, learner, rng.permutation(chosen), are_initial, np.zeros(1, WORK))
    return _rounded(learner)


def fit_bundles(tables: Tables, rng: np.random.Generator, among: Bools | None = None) -> Ints:
    """The guess matters for rare words, so a common word weighs little more than one of those."""
    entries = tables.entries
    _, words = np.unique(entries["folded"] + entries["state"], return_inverse=True)
    uses = np.bincount(words, entries["count"])[words]
    shares = (entries["count"] / uses * np.minimum(uses, H["cap"])).astype(np.float32)
    has_bundle = entries["bundle"] != NO_BUNDLE
    chosen = np.flatnonzero(has_bundle if among is None else has_bundle & among)
    learner = _learner(2 * len(chosen), H["br"], H["bs"])
    for _ in range(H["be"]):
        descend_bundles(tables, learner, rng.permutation(chosen), shares, *_scratch(tables))
    return _rounded(learner)


def analyses(tables: Tables, bundle_weights: Ints, entries: Ints, tokens: Records) -> None:
    analyse_entries(tables, bundle_weights.astype(np.float32), entries, *_scratch(tables), tokens)


def held_out_analyses(tables: Tables, rng: np.random.Generator) -> Records:
    """Each entry's, by weights that never met its word. Else the chain would overtrust them."""
    tokens = np.zeros(len(tables.entries), TOKEN)
    folds = (tables.entries["folded"] >> 32) % H["folds"]
    for fold in range(H["folds"]):
        weights = fit_bundles(tables, rng, folds != fold)
        analyses(tables, weights, np.flatnonzero(folds == fold), tokens)
    return tokens


def fit_chain(
    tables: Tables,
    analysed: Records,
    entries: Ints,
    lengths: Ints,
    gold: int,
    rng: np.random.Generator,
    old: Ints,
    old_tokens: int,
) -> Ints:
    """The first `gold` sentences are gold, and the rest silver. It goes on from `old` weights."""
    learner = _learner(2 * max(len(entries) + old_tokens, len(old) // 256), H["cr"], H["cs"])
    if len(old) > len(learner.weights):
        learner = Learner(np.zeros(len(old), "f4"), np.full(len(old), H["cs"], "f4"), H["cr"])
    # Indices are hashes cut to size, so a table repeated gives the same scores.
    learner.weights[:] = np.tile(old, len(learner.weights) // len(old))
    learner.squares[learner.weights != 0] += old_tokens / max(len(entries), 1)
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    scratch = np.zeros(WINDOW + 2 * MARGIN, TOKEN), np.zeros(WINDOW + 2 * MARGIN, TRELLIS)
    passes = H["ce"]
    shares = np.array_split(gold + rng.permutation(len(lengths) - gold), passes)
    for silver in shares:
        order = rng.permutation(np.concatenate([np.arange(gold), silver]))
        descend_chain(
            tables, learner, order, offsets, entries, analysed, *scratch, np.zeros(1, WORK)
        )
    return _rounded(learner)
