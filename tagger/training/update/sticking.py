"""Context can outweigh a word's single use, but one who corrects a word expects to be heeded."""

from dataclasses import replace

import numpy as np

from tagger.jit import Bools
from tagger.model.decode import Decoder
from tagger.model.parameters import Parameters
from tagger.model.record import Detail
from tagger.training.counts import Tokens

_STEPS, _GROWTH = 5, 5
_SURE = 0.7  # A tag that only just wins here would lose in the next sentence.


def made_to_stick(
    parameters: Parameters, before: Parameters, tokens: Tokens, tagged: Bools
) -> Parameters:
    """Where a word that was new or rare `before` misses its tag, add counts until it gets it."""
    if parameters.smoothing.add_k is not None:  # The textbook's estimates stay what they are.
        return parameters
    labels, lexicon = tokens.labels, parameters.lexicon
    found, tags = before.lexicon.find(tokens.keys), labels.tag_of[tokens.states]
    uses = np.where(found >= 0, before.lexicon.frequencies[found], 0)
    is_rare = uses <= parameters.smoothing.rare * parameters.silver.gold_weight
    pairs = np.unique(np.column_stack([tokens.words, tags])[tagged], axis=0)
    has_one_tag = np.bincount(pairs[:, 0], minlength=len(tokens.keys)) == 1
    heeded = tagged & (is_rare & has_one_tag)[tokens.words]

    cells = lexicon.find(tokens.keys)[tokens.words] * len(labels) + tokens.states
    entry_of = np.searchsorted(lexicon.word_of * len(labels) + lexicon.states, cells)
    for _ in range(_STEPS if heeded.any() else 0):
        decoder = Decoder(parameters)
        decoding = decoder.decode(tokens.text, tokens.lengths, detail=Detail.POSTERIORS)
        is_weak = (decoding.tag_ids != tags) | (np.asarray(decoding.confidence) < _SURE)
        entries = np.unique(entry_of[heeded & is_weak])
        if not len(entries):
            break
        expected = parameters.lexicon.expected.copy()
        expected[entries] *= _GROWTH
        expected[entries] += 2 * lexicon.frequencies[lexicon.word_of[entries]]
        parameters = replace(parameters, lexicon=replace(lexicon, expected=expected))
    return parameters
