"""An update with enough text goes on fitting the correction, or starts one."""

from dataclasses import replace

import numpy as np

from tagger.jit import Bools
from tagger.model.decode import Decoder
from tagger.model.parameters import Parameters
from tagger.model.pieces import cut_lengths
from tagger.model.settings import CORRECTED
from tagger.training.copies import with_copies
from tagger.training.correction import (
    LEAST_TOKENS,
    Ascent,
    Stretches,
    blank_correction,
    examples_of,
    folds_of,
)
from tagger.training.counts import UNTAGGED, Tokens
from tagger.training.features import OF_WORDS
from tagger.training.update.addition import add_counts, with_guesser_refitted

RATE = 0.04  # of AdaGrad; a higher one would forget the old corpus


def with_correction_fitted(
    parameters: Parameters, before: Parameters, tokens: Tokens, tagged: Bools
) -> Parameters:
    """`parameters` are those `before`, with the counts of these tokens added."""
    old, is_accurate = before.correction, before.transitions.blocks.shape[1] > 1
    if tagged.sum() < LEAST_TOKENS or not (old or is_accurate):
        return parameters
    tokens = replace(tokens, lengths=cut_lengths(tokens.lengths.tolist()))
    gold = replace(tokens, states=np.where(tagged, tokens.states, UNTAGGED))
    blank = blank_correction(parameters, int(parameters.transitions.state_counts.sum()), OF_WORDS)
    if not old:
        parameters = replace(parameters, settings=CORRECTED)
    uncorrected = replace(parameters, correction=blank, guesser=before.guesser)

    examples: list[Stretches] = []
    folds, chance = folds_of(gold), np.random.default_rng(0)
    for fold in np.unique(folds):
        some_gold, counted = (each.take(np.flatnonzero(folds == fold)) for each in (gold, tokens))
        weight = -parameters.silver.gold_weight
        held_out = add_counts(uncorrected, counted, some_gold.states != UNTAGGED, weight)
        decoder = Decoder(with_guesser_refitted(held_out, before))
        examples += examples_of(decoder, with_copies(some_gold, 1, chance))

    ascent = Ascent(replace(blank, weights=old.weights) if old else blank, RATE)
    for _ in range(1 if old else 2):
        ascent.learn(examples, chance)
    return replace(parameters, correction=ascent.correction)
