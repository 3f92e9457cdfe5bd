"""Models and sequences that several test files share."""

import json
from pathlib import Path

import numpy as np

from tagger import HMM

TEXTBOOK = json.loads(Path(__file__).with_name("textbook_cases.json").read_text(encoding="utf-8"))
CASES = {case["name"]: case for case in TEXTBOOK["cases"]}

XY = HMM([1, 0], [[0.5, 0.5], [0.5, 0.5]], [[1, 0], [0, 1]], "AB", "xy")


def textbook(name):
    fields = ("start", "transitions", "emissions", "states", "symbols")
    return HMM(*(CASES[name][field] for field in fields))


def arrays(hmm):
    return hmm.start, hmm.transitions, hmm.emissions


def random_rows(random, shape, zeros=0.0, tiny=0.0):
    """Distributions with about these shares of zeros, and of entries from 1e-20 to 1e-300."""
    table = random.exponential(size=shape)
    table *= np.where(random.random(shape) < tiny, 10.0 ** -random.uniform(20, 300, shape), 1)
    table *= random.random(shape) >= zeros
    np.put_along_axis(table, random.integers(shape[-1], size=(*shape[:-1], 1)), 1.0, axis=-1)
    return table / table.sum(axis=-1, keepdims=True)


def random_model(random, n, m, **kinds):
    return HMM(*(random_rows(random, shape, **kinds) for shape in ((n,), (n, n), (n, m))))


def small_case(seed):
    """A model and any sequence, possible or not, that are small enough to enumerate."""
    random = np.random.default_rng(seed)
    n, m, length = random.integers(1, [4, 4, 6])
    hmm = random_model(random, n, m, zeros=0.4 * (seed % 2), tiny=0.6 * (seed % 4 > 1))
    return hmm, random.integers(m, size=length).tolist()


def assert_close(actual, expected, rtol=1e-10, atol=1e-300):
    """Relative even for tiny values, and strict about shapes and NaN."""
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=rtol, atol=atol, equal_nan=False)


def assert_logs_close(actual, expected):
    assert_close(actual, expected, rtol=1e-12, atol=1e-11)
