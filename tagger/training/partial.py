"""Partly tagged sentences: forward-backward fills in the open tokens, given the tagged ones."""

import numpy as np

from tagger.jit import Ints
from tagger.lattice.arrays import row_indices, spans_of
from tagger.lattice.baum_welch import expected_counts
from tagger.model.constraints import Allowed
from tagger.model.decode import Decoder
from tagger.model.parameters import Parameters
from tagger.model.pieces import cut_lengths
from tagger.model.record import Detail
from tagger.training.baum_welch import SubstateLearner
from tagger.training.counts import UNTAGGED, Tokens, build_lexicon, plain_transitions

STEPS = 4


def fill_in(tokens: Tokens, counted: Parameters) -> SubstateLearner:
    """`counted` is the model of the tagged tokens alone, without sub-states."""
    decoder, lengths = Decoder(counted), cut_lengths(tokens.lengths)
    record = decoder.decode(tokens.text, lengths, _fixed(tokens), detail=Detail.EMISSIONS).record
    assert record is not None
    lattice, spans = record.lattice(len(counted.labels)), spans_of(lengths)
    A = decoder.tables.first
    for _ in range(STEPS):
        counts = expected_counts(lattice, spans, A, record.emissions)
        A = plain_transitions(counts.pairs).estimate(counted.smoothing)

    token_of = row_indices(record.nodes)
    word_of, is_open = tokens.words[token_of], tokens.states[token_of] == UNTAGGED
    gamma = counts.emissions[:-1, 0, 0] * is_open
    # The model's own guesses count for little, however often a word is left open.
    trust = np.minimum(0.25, 4 / np.bincount(word_of, gamma).clip(1))
    lexicon, entry_of = build_lexicon(
        tokens.keys, word_of, record.states, 1.0 - is_open, gamma * trust[word_of]
    )
    weights = np.ones(len(lexicon.states))
    weights[entry_of[is_open]] = record.emissions[:-1, 0, 0][is_open]
    rows = np.append(entry_of, len(weights)).astype(np.uint32)[lattice.rows]
    lattice = lattice._replace(rows=rows)
    return SubstateLearner(lattice, spans, lexicon, weights, counts.pairs, counted.smoothing)


def best_states(tokens: Tokens, trained: Parameters) -> Ints:
    """Each token's own state or, where that is open, the model's choice."""
    return Decoder(trained).decode(tokens.text, tokens.lengths, _fixed(tokens)).states


def _fixed(tokens: Tokens) -> dict[int, Allowed]:
    return {i: (state,) for i, state in enumerate(tokens.states.tolist()) if state != UNTAGGED}
