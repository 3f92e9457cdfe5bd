"""The oracle: every quantity from its definition, by listing all paths in exact fractions.

`model` is (start, transitions, emissions) as arrays, and `observed` is a list of column numbers.
"""

import itertools
import math
from fractions import Fraction

import numpy as np


def log(fraction):
    """Right even where the fraction is too small for a float."""
    return math.log(fraction.numerator) - math.log(fraction.denominator) if fraction else -math.inf


def all_paths(model, observed):
    """{path: P(path, observed)}"""
    start, transitions, emissions = model
    joint = {}
    for path in itertools.product(range(len(start)), repeat=len(observed)):
        factors = [start[i] for i in path[:1]]
        factors += [transitions[i][j] for i, j in itertools.pairwise(path)]
        factors += [emissions[i][k] for i, k in zip(path, observed, strict=True)]
        joint[path] = math.prod(map(Fraction, factors), start=Fraction(1))
    return joint


def likelihood(model, observed):
    return sum(all_paths(model, observed).values())


def best_paths(model, observed):
    """[(path, log P(path, observed))] for the possible paths, best first."""
    ranked = sorted(all_paths(model, observed).items(), key=lambda item: -item[1])
    return [(list(path), log(joint)) for path, joint in ranked if joint]


def _by_last_state(model, observed, combine):
    table = np.empty((len(observed), len(model[0])))
    for t in range(len(observed)):
        paths = all_paths(model, observed[: t + 1])
        for i in range(len(model[0])):
            table[t, i] = log(combine(joint for path, joint in paths.items() if path[-1] == i))
    return table


def log_alpha(model, observed):
    return _by_last_state(model, observed, sum)


def log_delta(model, observed):
    return _by_last_state(model, observed, max)


def log_beta(model, observed):
    _, transitions, emissions = model
    futures = (observed[t + 1 :] for t in range(len(observed)))
    return np.array(
        [
            [log(likelihood((row, transitions, emissions), future)) for row in transitions]
            for future in futures
        ]
    )


def _window_posteriors(model, observed, width):
    paths = all_paths(model, observed)
    table = np.full((len(observed) - width + 1, *[len(model[0])] * width), Fraction(0))
    for path, joint in paths.items():
        for t in range(len(table)):
            table[t, *path[t : t + width]] += joint
    return (table / sum(paths.values())).astype(float)


def gamma(model, observed):
    return _window_posteriors(model, observed, 1)


def xi(model, observed):
    return _window_posteriors(model, observed, 2)


def expected_counts(model, observed):
    """(start, transitions, emissions)"""
    posteriors = gamma(model, observed)
    emitted = np.eye(len(model[2][0]))[observed]
    return posteriors[0], xi(model, observed).sum(axis=0), posteriors.T @ emitted
