"""B for states. By Bayes' rule b(w | t) ∝ P(t | w) / P(t), and P(t | w) exists for any word."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, helper, stage
from tagger.lattice.arrays import Candidates, normalized, row_indices, take_ranges
from tagger.model.lexicon import Lexicon
from tagger.model.parameters import Parameters
from tagger.words.relatives import StateCounts

_REFINED_GUESS = 0.02  # what is left of the guess once unlabelled text has spoken for a word
_FEW_EXAMPLES = 30  # words with two casings, from which the guesser learns half of what it can
_HALF_SURE = 8  # uses of a state, at which its companions get half of `companion_counts`


class Emissions(NamedTuple):
    """What P(t | w) is made from. `Smoothing` and `DecoderSettings` explain the constants."""

    prior: Floats  # P(t)
    by_word: StateCounts
    by_folded: StateCounts
    lower_shares: Floats  # see `Lexicon`
    expected: Floats  # of each entry of `by_word`; empty if all are 0
    companions: Floats  # state × state
    guessed_states: Ints
    guess: float
    any_tag_share: float
    casing_share: float
    companion_share: float
    any_casing: float
    companion_counts: float
    well_known: float
    add_k: float  # or 0, for the estimate that uses the guesser
    add_k_totals: Floats  # c(t) + k (V + 1)

    @staticmethod
    def of(parameters: Parameters) -> "Emissions":
        lexicon, smoothing, guessed = parameters.lexicon, parameters.smoothing, parameters.guesser
        counts, k = parameters.transitions.state_counts, smoothing.add_k or 0
        settings = parameters.settings
        # Casings count for more where too few words have two of them to teach the guesser.
        examples = np.count_nonzero(lexicon.frequencies) - len(lexicon.by_folded.totals)
        return Emissions(
            normalized(counts),
            lexicon.by_word,
            lexicon.by_folded,
            lexicon.lower_shares,
            lexicon.expected if lexicon.expected.any() else lexicon.expected[:0],
            _companions(lexicon, len(counts)),
            guessed.states,
            float(smoothing.guess),
            float(smoothing.any_tag_share if len(guessed.states) else 1),
            float(1 - (1 - smoothing.casing_share) * examples / (examples + _FEW_EXAMPLES)),
            float(smoothing.companion_share),
            float(settings.any_casing),
            float(settings.companion_counts),
            float(settings.well_known),
            float(k),
            counts + k * (len(lexicon.words) + 1),
        )


def _companions(lexicon: Lexicon, size: int) -> Floats:
    """State × state: if a word that is known as t turns up with a new state, which is it?

    A state that a word had just once was new in this way, given the word's other uses.
    """
    once = np.flatnonzero(lexicon.labeled == 1)
    offsets, others = take_ranges(lexicon.offsets, lexicon.word_of[once])
    once = once[row_indices(offsets)]
    once, others = once[once != others], others[once != others]
    shares = lexicon.labeled[others] / (lexicon.frequencies[lexicon.word_of[once]] - 1).clip(1)
    counts = np.eye(size, dtype=np.float32)
    np.add.at(counts, (lexicon.states[others], lexicon.states[once]), shares)
    return normalized(counts)


@helper
def _expected(B: Emissions, entry: int) -> float:
    return B.expected[entry] if len(B.expected) else 0.0


@stage
def add_k(B: Emissions, word: int, result: Floats) -> None:
    """P(t | w) from the textbook's b(w | t) = (c(w,t) + k) / (c(t) + k (V + 1)).

    `word` is an index in the lexicon, or -1. All unknown words are one more word.
    """
    for t in range(len(result)):
        result[t] = B.add_k
    if word >= 0:
        for e in range(B.by_word.offsets[word], B.by_word.offsets[word + 1]):
            result[B.by_word.states[e]] += B.by_word.counts[e] + _expected(B, e)
    for t in range(len(result)):
        result[t] *= B.prior[t] / B.add_k_totals[t]


@stage
def smooth(
    B: Emissions, word: int, casings: int, guessed: Floats, has_guess: bool, result: Floats
) -> None:
    """P(t | w) = (c(w,t) + α g(t | w)) / (c(w) + α)

    g mixes what the guesser `guessed`, if it was asked, with the states of the word's other
    casings, the companions of its own states, and P(t). Counts that are expected in unlabelled
    text are added to c, and α shrinks by as much.
    `word` and `casings` are groups of `by_word` and `by_folded`, or -1.
    """
    by_word, by_folded = B.by_word, B.by_folded
    start = stop = 0
    labeled = refined = 0.0
    if word >= 0:
        start, stop = by_word.offsets[word], by_word.offsets[word + 1]
        labeled = by_word.totals[word]
    for e in range(start, stop):
        refined += _expected(B, e)
    alpha = B.guess - refined if B.guess - refined > _REFINED_GUESS else _REFINED_GUESS
    scale = 1 / (labeled + refined + alpha)

    # The companions of a known word's states take a fixed share of the guess.
    per_use = 0.0
    if labeled > 0:
        per_use = B.companion_share * alpha * scale / labeled
        alpha *= 1 - B.companion_share

    # Other casings take a share of the guess that grows with their count.
    others = by_folded.totals[casings] - labeled if casings >= 0 else 0.0
    per_casing = B.casing_share / (others + 1) if others > 0 else 0.0
    of_guess = alpha * scale * (1 - per_casing * others)
    per_casing *= alpha * scale

    for t in range(len(result)):
        result[t] = of_guess * B.any_tag_share * B.prior[t]
    if has_guess:
        for g in range(len(B.guessed_states)):
            result[B.guessed_states[g]] += of_guess * (1 - B.any_tag_share) * guessed[g]
    if others > 0:
        per_count = per_casing + B.any_casing / by_folded.totals[casings]
        for e in range(by_folded.offsets[casings], by_folded.offsets[casings + 1]):
            result[by_folded.states[e]] += per_count * by_folded.counts[e]
    for e in range(start, stop):  # The loop above counted the word as one of its own casings.
        state, count = by_word.states[e], by_word.counts[e]
        result[state] += count * (scale - per_casing) + _expected(B, e) * scale
        weight = count * (per_use + B.companion_counts * scale / (count + _HALF_SURE))
        for t in range(len(result)):
            result[t] += weight * B.companions[state, t]


@stage
def select(
    probabilities: Floats,
    prior: Floats,
    threshold: float,
    most: int,
    openers: Ints,
    candidates: Candidates,
    word: int,
) -> None:
    """Make a word's likeliest states its candidates, weighted by P(t | w) / P(t)."""
    offsets, states, weights = candidates
    best = mass = 0.0
    for t in range(len(probabilities)):
        best = probabilities[t] if probabilities[t] > best else best
        mass += probabilities[t]
    start = stop = np.int64(offsets[word])
    for t in range(len(probabilities)):
        p = probabilities[t]
        if not (p <= 0 or p < threshold * best):  # `not`, so that NaN too leaves a candidate
            at = stop  # An insertion sort, likeliest first; the slot after the last is spare.
            while at > start and probabilities[states[at - 1]] < p:
                states[at] = states[at - 1]
                at -= 1
            states[at] = t
            if stop - start < most:
                stop += 1

    # In chunking, a word that may be I-X also gets B-X, so that it can follow any tag.
    for c in range(start, stop):
        opener = openers[states[c]]
        if opener >= 0 and probabilities[opener] > 0:
            is_listed = False
            for other in range(start, stop):
                is_listed |= states[other] == opener
            if not is_listed:
                states[stop] = opener
                stop += 1
    for c in range(start, stop):
        weights[c] = probabilities[states[c]] / mass / prior[states[c]]
    offsets[word + 1] = stop
