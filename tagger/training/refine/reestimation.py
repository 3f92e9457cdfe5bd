"""Baum-Welch on unlabelled text: the E-step by shard, and two kinds of M-step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagger.api import Tagger
from tagger.files.workers import Workers
from tagger.jit import Floats, Ints
from tagger.lattice.arrays import row_indices, spans_of
from tagger.lattice.baum_welch import expected_counts
from tagger.model.parameters import Parameters
from tagger.model.substates import add_rows
from tagger.training.refine.selection import Selection, best_paths

# The anchor: what the text is worth, in labelled tokens.
TOKEN_WEIGHT = 0.35  # one token, at most
TAG_COUNTS = 4  # all tokens of a word together, for its tags
SUBSTATE_COUNTS = 30  # and for its sub-states
GUESS_COUNTS = 2  # the guess from spelling and context, when set against them
TRANSITION_RATIO = 1  # the whole text, for A, as a multiple of the labelled one
DISCOUNT = 0.5  # off each expected count of a word's state, since small ones are mostly noise

_LEAST_POSTERIOR = 0.01  # of the token's best
_OVERWHELMING = 1e10  # counts, beside which the labelled ones and all smoothing vanish


class Statistics(NamedTuple):
    """Expected counts. Those of separate shards add up."""

    entries: Ints  # the lexicon's entry for each row of `substates`, or -1
    substates: Floats  # row × member × sub-state: Σ γ
    pairs: Floats  # state × state: Σ ξ
    blocks: Floats  # the same for sub-states

    @property
    def tokens(self) -> float:
        """With boundaries, and at least 1."""
        return max(float(self.pairs.sum()), 1)


def e_step(
    model: Tagger, selections: Sequence[Selection], workers: Workers, *, prune: bool
) -> Statistics:
    """The result has a row for every entry of the lexicon, in order."""
    return _add_up(model.parameters, workers.map(_e_step_in, (model, prune), selections))


def _add_up(parameters: Parameters, parts: Iterator[Statistics]) -> Statistics:
    lexicon, transitions = parameters.lexicon, parameters.transitions
    substates = np.zeros(lexicon.substates.shape, np.float32)
    pairs, blocks = np.zeros(transitions.pairs.shape), np.zeros(transitions.blocks.shape)
    for part in parts:
        rows = np.flatnonzero(part.entries >= 0)
        add_rows(part.substates, rows, part.entries[rows], substates)
        pairs += part.pairs
        blocks += part.blocks
    return Statistics(np.arange(len(substates)), substates, pairs, blocks)


def _e_step_in(shared: tuple[Tagger, bool], selection: Selection) -> Statistics:
    """Only the rows with counts are sent back."""
    model, prune = shared
    _, substates, pairs, blocks = _add_up(model.parameters, _by_batch(model, selection, prune))
    used = np.flatnonzero(substates[:, 0].any(axis=1))
    return Statistics(used, substates[used], pairs, blocks.astype(np.float32))


def _by_batch(model: Tagger, selection: Selection, prune: bool) -> Iterator[Statistics]:
    parameters = model.parameters
    A = parameters.transitions.estimate(parameters.smoothing, parameters.forbidden_steps)
    for text in selection.texts(model):
        _, record = best_paths(model, text)
        likely = None
        if prune:  # Each member learns its sub-states from the states that all think likely.
            best = np.maximum.reduceat(record.gamma, record.nodes[:-1])[row_indices(record.nodes)]
            likely = ~(record.gamma < _LEAST_POSTERIOR * best)
        lattice = record.lattice(len(parameters.labels), likely)
        counts = expected_counts(lattice, spans_of(text.lengths), A, record.emissions)
        yield Statistics(record.entries, counts.emissions[:-1], counts.pairs, counts.blocks)


def anchored_m_step(parameters: Parameters, statistics: Statistics) -> Parameters:
    """Add the expected counts to the labelled ones, with weights that keep those in charge."""
    lexicon, transitions = parameters.lexicon, parameters.transitions
    counts = statistics.substates.sum(axis=2).mean(axis=1)
    uses = np.bincount(lexicon.word_of, counts).clip(1)[lexicon.word_of]
    labeled = lexicon.frequencies[lexicon.word_of]
    # In P(t | w) the guess weighs only `smoothing.guess`, which the text would swamp at once.
    # Scaling the text down gives the same mixture as if the guess weighed GUESS_COUNTS.
    scale = (labeled + parameters.smoothing.guess) / (labeled + GUESS_COUNTS)
    discounted = (counts - DISCOUNT).clip(0)
    expected = lexicon.expected + discounted * np.minimum(TOKEN_WEIGHT, TAG_COUNTS / uses) * scale
    weights = np.minimum(TOKEN_WEIGHT, SUBSTATE_COUNTS / uses).astype(np.float32)
    substates = weights[:, None, None] * statistics.substates
    substates += lexicon.substates
    lexicon = replace(lexicon, expected=expected, substates=substates)
    # Add-k divides B by the totals of A's counts, so there A must stay as it is.
    if parameters.smoothing.add_k is None:
        most = TRANSITION_RATIO * float(lexicon.labeled.sum())
        share = min(TOKEN_WEIGHT, most / statistics.tokens)
        transitions = replace(
            transitions,
            pairs=transitions.pairs + share * statistics.pairs,
            blocks=(transitions.blocks + share * statistics.blocks).astype(np.float32),
        )
    return replace(parameters, lexicon=lexicon, transitions=transitions)


def textbook_m_step(parameters: Parameters, statistics: Statistics) -> Parameters:
    """A, B and π become the expected counts, normalised. Only what the text lacks is kept."""
    lexicon, transitions = parameters.lexicon, parameters.transitions
    weight = np.float32(_OVERWHELMING / statistics.tokens)
    substates = weight * statistics.substates
    return replace(
        parameters,
        lexicon=replace(
            lexicon,
            expected=lexicon.expected + substates.sum(axis=2).mean(axis=1),
            substates=lexicon.substates + substates,
        ),
        transitions=replace(
            transitions,
            pairs=transitions.pairs + weight * statistics.pairs,
            blocks=(transitions.blocks + weight * statistics.blocks).astype(np.float32),
        ),
    )
