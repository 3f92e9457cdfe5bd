"""Viterbi on sequences of any length, a window at a time, so that δ is never stored whole.

Each window reads a little way into the next, and backtracks from the best state there. That is a
guess at the state in which the true path enters the next window. Paths soon merge, so it is nearly
always right, and where it proves wrong the window is done again. The result is exactly Viterbi's.
"""

from typing import NamedTuple

import numpy as np

from tagger.hmm.alphabet import Sequences
from tagger.hmm.parameters import PreparedModel
from tagger.hmm.products import max_product, padded_vector
from tagger.hmm.viterbi import backtrack, best_path, fill_delta
from tagger.jit import Floats, Ints, allocating_kernel, helper

WINDOW_CELLS = 1 << 17  # so many of δ stay in the processor's cache
SHORTEST_WINDOW = 1024


class _Room(NamedTuple):
    window: int  # in steps
    arriving: Floats
    log_delta: Floats  # for a window and the steps that it reads ahead
    checkpoints: Floats  # `arriving` as it was at the start of each window
    guesses: Ints  # each window's first state, as the window before it guessed


def best_paths(model: PreparedModel, batch: Sequences) -> tuple[Ints, Floats]:
    """The best paths, end to end, and log P(path, O) of each, which is −∞ if there is none."""
    n, longest = len(model.start), batch.longest
    window = max(WINDOW_CELLS // n, SHORTEST_WINDOW)
    steps, windows = min(window + window // 32 + 1, longest), longest // window + 1
    room = _Room(
        window,
        padded_vector(n),
        np.empty((steps, n)),
        np.empty((windows, n)),
        np.empty(windows, int),
    )
    paths, scores = np.empty_like(batch.codes), np.empty(len(batch.bounds) - 1)
    _decode_each(model, batch.codes, batch.bounds, room, paths, scores)
    return paths, scores


@allocating_kernel
def _decode_each(
    model: PreparedModel, symbols: Ints, bounds: Ints, room: _Room, paths: Ints, scores: Floats
) -> None:
    for s in range(len(scores)):
        observed, path = symbols[bounds[s] : bounds[s + 1]], paths[bounds[s] : bounds[s + 1]]
        scores[s] = _guess_path(model, observed, room, path)
        if scores[s] > -np.inf:
            _redo_wrong_guesses(model, observed, room, path)


@helper
def _guess_path(model: PreparedModel, observed: Ints, room: _Room, path: Ints) -> float:
    """The score is exact, and so is the path's last window."""
    window, arriving, log_delta, checkpoints, guesses = room
    score = 0.0
    for w, first in enumerate(range(0, len(observed), window)):
        if w == 0:
            _copy(model.log_start, arriving)
        else:
            max_product(log_delta[window - 1], model.ahead, arriving)
            guesses[w] = path[first]
        _copy(arriving, checkpoints[w])
        steps = slice(first, first + len(log_delta))
        score = best_path(model, observed[steps], arriving, log_delta, path[steps])
    return score


@helper
def _redo_wrong_guesses(model: PreparedModel, observed: Ints, room: _Room, path: Ints) -> None:
    window, arriving, log_delta, checkpoints, guesses = room
    for w in range((len(observed) - 1) // window, 0, -1):
        if path[w * window] != guesses[w]:
            steps = slice((w - 1) * window, w * window + 1)
            _copy(checkpoints[w - 1], arriving)
            fill_delta(model, observed[steps], arriving, log_delta)
            backtrack(model.log_transitions, log_delta, path[steps])


@helper
def _copy(source: Floats, target: Floats) -> None:
    for j in range(len(source)):  # Assigning to a slice takes seconds to compile.
        target[j] = source[j]
