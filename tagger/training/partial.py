"""Partly tagged sentences: forward-backward fills in the open tokens, given the tagged ones."""

import numpy as np

from tagger.lattice.arrays import owners_of
from tagger.lattice.forward_backward import posteriors
from tagger.model.decoder import Decoder
from tagger.model.parameters import Parameters
from tagger.model.settings import Pruning
from tagger.training.baum_welch import SubstateLearner
from tagger.training.counts import UNTAGGED, Tokens, build_lexicon, one_state_transitions

STEPS = 4
_PRUNING = Pruning(beam=0.01)


def fill_in(tokens: Tokens, counted: Parameters) -> SubstateLearner:
    """`counted` is the one-state model of the tagged tokens alone."""
    fixed = {i: (tag,) for i, tag in enumerate(tokens.tags.tolist()) if tag != UNTAGGED}
    words = [tokens.keys[word] for word in tokens.words.tolist()]
    decoder = Decoder(counted, _PRUNING)
    batch = decoder.prepare(words, tokens.lengths, fixed)
    lattice, transitions = batch.lattice, decoder.first.transitions
    emissions = decoder.first.emissions(batch.rows, batch.row_weights)
    edge_tags = lattice.tags[lattice.sources], lattice.tags[lattice.targets]
    for _ in range(STEPS):
        gamma, steps = posteriors(lattice, transitions, emissions)
        pairs = np.zeros(transitions.between.shape)
        np.add.at(pairs, edge_tags, gamma[lattice.sources] * steps)  # Σ ξ
        transitions = one_state_transitions(pairs).estimate(counted.smoothing)

    inner = lattice.tags < len(counted.tags)
    token_of = (owners_of(lattice.nodes) - np.cumsum(~inner))[inner]
    word_of, is_open = batch.words.written[token_of], tokens.tags[token_of] == UNTAGGED
    gamma = gamma[inner] * is_open
    # The model's own guesses count for little, however often a word is left open.
    trust = np.minimum(0.25, 4 / np.bincount(word_of, gamma).clip(1))
    lexicon, entry_of = build_lexicon(
        batch.words.keys, word_of, lattice.tags[inner], 1.0 - is_open, gamma * trust[word_of]
    )
    weights = np.ones(len(lexicon.tags))
    weights[entry_of[is_open]] = emissions[lattice.rows[inner][is_open], 0, 0]
    rows = np.full(len(inner), len(lexicon.tags), np.uint32)
    rows[inner] = entry_of
    return SubstateLearner(lattice._replace(rows=rows), lexicon, weights, pairs, counted.smoothing)
