"""Learning from labelled sequences: count, add a constant, and divide."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from tagger.hmm.alphabet import as_sequence, as_sequences
from tagger.hmm.histories import Histories
from tagger.hmm.parameters import Parameters, normalize
from tagger.system.errors import TaggerError

Labeled = Iterable[tuple[Iterable[Hashable], Iterable[Hashable]]]


def unzip(pairs: Labeled, what: str) -> tuple[list[Any], list[Any]]:
    """(observed, states) pairs, as the observed sequences and their paths."""
    sequences, paths, listed = [], [], as_sequence(pairs, what)
    for s, pair in enumerate(listed):
        parts = as_sequences(pair, f"{what}[{s}]") if not isinstance(pair, str) else ()
        if len(parts) != 2:
            raise TaggerError(
                f"{what}[{s}] is not a pair of sequences; pass (observed, states), which for a"
                " list of (symbol, state) is tuple(zip(*that_list))"
            )
        observed, path = parts
        if len(observed) != len(path):
            raise TaggerError(
                f"{what}[{s}] has {len(observed)} symbols but {len(path)} states;"
                " give one state for each symbol"
            )
        sequences.append(observed)
        paths.append(path)

    # Steps written as (symbol, state) can have the shape of pairs by chance.
    if len(listed) > 1 and all(map(is_letter, sequences + paths)):
        raise TaggerError(
            f"{what} looks like the (symbol, state) steps of one sequence; pass"
            f" [tuple(zip(*{what}))], or write each sequence of one step as a list"
        )
    if listed and all(map(_could_be_two_steps, listed)):
        raise TaggerError(
            f"{what}[0] could be two (symbol, state) steps; if so pass tuple(zip(*that_list)) for"
            " each sequence, and if not write each (observed, states) as a tuple"
        )
    return sequences, paths


def is_letter(sequence: object) -> bool:
    return isinstance(sequence, str) and len(sequence) == 1


def _could_be_two_steps(pair: object) -> bool:
    return isinstance(pair, list) and all(type(part) is tuple and len(part) == 2 for part in pair)


def count(histories: Histories, sequences: list[Any], paths: list[Any], what: str) -> Parameters:
    """How often each start, transition and emission occurs."""
    symbols = histories.symbols.encode_many(sequences, what).codes
    batch = histories.states.encode_many(paths, what)
    states = batch.codes
    first = np.isin(np.arange(len(states)), batch.bounds)
    later = np.flatnonzero(~first)

    counts = Parameters(*map(np.zeros, histories.shapes))
    np.add.at(counts.start, states[first], 1)
    np.add.at(counts.transitions, (histories.along(batch)[later - 1], states[later]), 1)
    np.add.at(counts.emissions, (states, symbols), 1)
    return counts


def estimate(counts: Parameters, smoothing: float) -> Parameters:
    """Additive smoothing. Without it, a row with no counts is uniform, as in the limit k → 0."""
    # P(j | i) = (count(i, j) + k) / Σⱼ (count(i, j) + k)
    return Parameters(*(normalize(table + smoothing, 1 / table.shape[-1]) for table in counts))
