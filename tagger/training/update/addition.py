"""Adding sentences to a model's counts, and taking them out again, without its corpus."""

from dataclasses import replace

import numpy as np

from tagger.jit import Bools, Floats
from tagger.lattice.arrays import spans_of
from tagger.lattice.baum_welch import expected_counts
from tagger.model.labels import Labels
from tagger.model.parameters import Parameters
from tagger.model.pieces import cut_lengths
from tagger.model.substates import SubstateClasses
from tagger.model.transitions import TransitionCounts
from tagger.training.counts import Tokens, count_pairs, with_entries
from tagger.training.guesser import fit_guesser, refit_guesser

STEPS = 14  # of EM on the new sentences, with the old counts held still
_GRAIN = 2**-10  # Sub-state counts are multiples of this, so that float32 adds them exactly.
_QUICK_FIT, _SOME_GROWTH = 15_000, 1.02  # of the lexicon's words


def add_counts(parameters: Parameters, tokens: Tokens, tagged: Bools, weight: float) -> Parameters:
    """Each token has a state, and counts as `weight`. Those not `tagged` count only for A.

    The labels of `tokens` are the model's, perhaps with more states. A weight below 0 takes away.
    """
    tokens = replace(tokens, lengths=cut_lengths(tokens.lengths.tolist()))
    lexicon, entry_of = with_entries(parameters.lexicon, tokens.keys, tokens.words, tokens.states)
    uses = np.bincount(entry_of[tagged], minlength=len(lexicon.states))
    lexicon = replace(lexicon, labeled=(lexicon.labeled + weight * uses).clip(0))
    old = _with_states(parameters.transitions, tokens.labels)
    pairs = (old.pairs + weight * count_pairs(tokens)).clip(0)

    # Each token has a row of its own in the emissions, and the boundary the last.
    lattice = tokens.lattice(np.arange(len(entry_of)), len(entry_of))
    classes, ones = SubstateClasses(lexicon, parameters.smoothing), np.ones(len(lexicon.states))

    entries, transitions = lexicon.substates, _alive(replace(old, pairs=pairs))
    for _ in range(STEPS if weight > 0 else 1):
        A = transitions.estimate(parameters.smoothing)
        B = classes.leaving_one_out(entries, transitions.substate_prior, ones)
        counts = expected_counts(lattice, spans_of(tokens.lengths), A, B[np.append(entry_of, -1)])
        entries = lexicon.substates.copy()
        np.add.at(entries, entry_of[tagged], weight * _grained(counts.emissions[:-1][tagged]))
        blocks = (old.blocks + weight * _grained(counts.blocks)).clip(0)
        transitions = _alive(TransitionCounts(pairs, old.own_pairs, blocks))

    # Where a tag is withdrawn, so are the extra counts that `sticking.py` gave it.
    expected = np.where((uses > 0) & (lexicon.labeled == 0), 0, lexicon.expected)
    lexicon = replace(lexicon, expected=expected, substates=entries.clip(0))
    lexicon = lexicon.select(lexicon.labeled + expected > 0)
    return replace(parameters, labels=tokens.labels, lexicon=lexicon, transitions=transitions)


def with_guesser_refitted(parameters: Parameters, before: Parameters) -> Parameters:
    """If that is quick, or there is much for it to learn.

    One that was fitted to silver text has learnt from words that the model does not store.
    """
    lexicon, smoothing = parameters.lexicon, parameters.smoothing
    is_worth_it = not _QUICK_FIT <= len(lexicon.words) <= _SOME_GROWTH * len(before.lexicon.words)
    if smoothing.add_k is not None or parameters.silver.counts.any() or not is_worth_it:
        return parameters
    if parameters.history["refined"] and len(parameters.guesser.states):
        guesser = refit_guesser(parameters.guesser, lexicon, smoothing.rare)
    else:
        guesser = fit_guesser(lexicon, smoothing.rare, quickly=bool(parameters.correction))
    return replace(parameters, guesser=guesser)


def _grained(counts: Floats) -> Floats:
    grained: Floats = np.rint(counts / _GRAIN) * _GRAIN
    return grained


def _with_states(counts: TransitionCounts, labels: Labels) -> TransitionCounts:
    """New states go before the boundary, which stays the last."""
    boundary = len(counts.pairs) - 1
    added = [boundary] * (len(labels) - boundary)
    return TransitionCounts(
        np.insert(np.insert(counts.pairs, added, 0, axis=0), added, 0, axis=1),
        np.where(counts.own_pairs == boundary, len(labels), counts.own_pairs),
        np.insert(counts.blocks, added, 0, axis=0),
    )


def _alive(counts: TransitionCounts) -> TransitionCounts:
    """A state with no counts, whether new or withdrawn, gets a trace of one."""
    pairs, blocks = counts.pairs.copy(), counts.blocks.copy()
    unused = np.minimum(pairs.sum(axis=0), pairs.sum(axis=1)) == 0
    pairs[unused, -1] = pairs[-1, unused] = _GRAIN
    states, members = np.nonzero(counts.substate_counts.sum(axis=2) == 0)
    blocks[states, members, 0, 0] = _GRAIN
    return TransitionCounts(pairs, counts.own_pairs, blocks)
