"""Scores, posteriors and counts by the quickest exact route: scaled where that is safe, or logs."""

import numpy as np

from tagger.hmm import forward_backward as in_logs
from tagger.hmm import scaled
from tagger.hmm.alphabet import Sequences
from tagger.hmm.checks import ImpossibleSequenceError
from tagger.hmm.parameters import Parameters, PreparedModel
from tagger.hmm.products import log_product, padded_vector
from tagger.jit import Floats, Ints

_STEPS_AT_ONCE = 4096


def log_likelihoods(model: PreparedModel, batch: Sequences) -> Floats:
    """log P(O) of each sequence, which is −∞ for an impossible one."""
    scores = scaled.log_likelihoods(model, batch.codes, batch.bounds)
    for s in np.flatnonzero(np.isnan(scores)).tolist():
        scores[s] = in_logs.likelihood_from_alpha(last_alpha(model, batch.sequence(s)))
    return scores


def last_alpha(model: PreparedModel, observed: Ints) -> Floats:
    """The last rows of log α, in memory that does not grow with the sequence."""
    log_alpha = in_logs.forward(model, observed[:_STEPS_AT_ONCE])
    for first in range(_STEPS_AT_ONCE, len(observed), _STEPS_AT_ONCE):
        arriving = padded_vector(len(model.start))
        log_product(log_alpha[-1], model.ahead, arriving)
        piece = observed[first : first + _STEPS_AT_ONCE]
        log_alpha = in_logs.forward(model._replace(log_start=arriving), piece)
    return log_alpha


def posteriors(model: PreparedModel, batch: Sequences, s: int) -> Floats:
    """γ of sequence s."""
    observed = batch.sequence(s)
    alpha, scales = np.empty((len(observed), len(model.start))), np.empty(len(observed))
    if not np.isfinite(scaled.forward(model, observed, alpha, scales)):
        log_alpha = possible_alpha(model, batch, s)
        return in_logs.posteriors(log_alpha, in_logs.backward(model, observed))
    beta = np.empty_like(alpha)
    scaled.backward(model, observed, alpha, scales, beta)
    alpha *= beta
    alpha /= alpha.sum(axis=1, keepdims=True)  # Rounding must not leave a probability above one.
    return alpha


def expected_counts(model: PreparedModel, batch: Sequences) -> tuple[Parameters, float]:
    """The E-step: expected counts over all sequences, and the sum of their log-likelihoods."""
    emissions = np.zeros(model.emitting.shape).T
    counts = Parameters(np.zeros_like(model.start), np.zeros_like(model.transitions), emissions)
    alpha, beta = np.empty((2, batch.longest, len(model.start)))
    scores = scaled.add_expected_counts(model, batch.codes, batch.bounds, alpha, beta, counts)
    del alpha, beta
    for s in np.flatnonzero(~np.isfinite(scores)).tolist():
        observed = batch.sequence(s)
        log_alpha, log_beta = possible_alpha(model, batch, s), in_logs.backward(model, observed)
        gamma = in_logs.posteriors(log_alpha, log_beta)
        in_logs.add_expected_counts(model, observed, log_beta, gamma, counts)
        scores[s] = in_logs.likelihood_from_alpha(log_alpha)
    return counts, float(scores.sum())


def possible_alpha(model: PreparedModel, batch: Sequences, s: int) -> Floats:
    """log α of sequence s, or an error that says where it becomes impossible."""
    log_alpha = in_logs.forward(model, batch.sequence(s))
    if len(log_alpha) and log_alpha[-1].max() == -np.inf:
        t = int(np.argmax(log_alpha.max(axis=1) == -np.inf))
        raise ImpossibleSequenceError(
            f"{batch.describe(s)} is impossible under this model: no path can emit"
            f" {batch.name_at(s, t)} at index {t}; check the model's zeros, or smooth it"
        )
    return log_alpha


def require_possible(model: PreparedModel, batch: Sequences, scores: Floats) -> None:
    for s in np.flatnonzero(scores == -np.inf).tolist():
        possible_alpha(model, batch, s)
