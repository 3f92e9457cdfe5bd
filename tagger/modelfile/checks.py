"""Kernels do not check bounds, so every size and index of a model is checked on loading."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagger.jit.vectors import LANES
from tagger.model.labels import MAX_STATES, TAG_COLUMNS
from tagger.model.parameters import Parameters
from tagger.system.errors import TaggerError

Arrays = dict[str, NDArray[Any]]

# The axes of each array of `Parameters`. Axes of one name have one size.
_AXES = {
    "lexicon.offsets": "words+1",
    "lexicon.states": "entries",
    "lexicon.labeled": "entries",
    "lexicon.expected": "entries",
    "lexicon.substates": "entries members substates",
    "guesser.states": "guessed",
    "guesser.hashes": "features",
    "guesser.weights": "features guessed",
    "guesser.bias": "guessed",
    "transitions.pairs": "states+1 states+1",
    "transitions.own_pairs": "own two",
    "transitions.blocks": "blocks members substates substates",
    "correction.weights": "weights",
    "correction.ranks": "corrected",
    "correction.verbs": "corrected",
    "met.labeled": "labeled",
    "met.unlabeled": "unlabeled",
    "met.updated": "updated",
    "met.update_lengths": "updated",
    "met.update_states": "updated_tokens",
}
# Of any count or constant but 0, so that their sums and ratios stay finite.
_SMALLEST, _LARGEST = 1e-9, 1e12
_STEP_KINDS = {
    "refined": {"text": list, "tokens": int, "method": str, "steps": int},
    "updated": {"corpus": list, "sentences": int, "tokens": int, "replaced": int},
}


def require(condition: Any, fault: str) -> None:
    if not condition:
        raise TaggerError(fault)


def array(arrays: Arrays, name: str, *dtypes: str) -> NDArray[Any]:
    require(name in arrays, f"{name} is missing")
    require(arrays[name].dtype in dtypes, f"{name} has the wrong type or shape")
    return arrays[name]


def strings(value: Any, name: str) -> list[str]:
    require(isinstance(value, list) and set(map(type, value)) == {str}, f"bad list of {name}")
    return list(value)


def constants(value: Any, names: Iterable[str]) -> dict[str, Any]:
    """The smoothing constants, which must be exactly these."""
    require(isinstance(value, dict) and value.keys() == set(names), "bad smoothing constants")
    for name, number in value.items():
        largest = 1 if name.endswith("_share") else _LARGEST
        in_range = isinstance(number, int | float) and _SMALLEST <= number <= largest
        require(in_range or (name, number) == ("add_k", None), f"{name} is out of range")
    return dict(value)


def check(parameters: Parameters) -> None:
    columns, words = parameters.labels.columns, parameters.lexicon.words
    require(columns.keys() <= set(TAG_COLUMNS), "bad columns")
    require(len(set(map(len, columns.values()))) == 1, "the columns differ in length")
    require(len(parameters.labels) <= MAX_STATES, f"more than {MAX_STATES} states")
    require(len(set(words)) == len(words), "bad list of words")
    require(isinstance(parameters.tagset, str | None), "bad tagset")
    _check_history(parameters.history)
    _check_shapes(parameters)
    _check_indices(parameters)
    _check_counts(parameters)


def _check_history(history: Any) -> None:
    require(isinstance(history, dict) and "refined" in history, "bad history")
    for name, kinds in _STEP_KINDS.items():
        require(isinstance(steps := history.get(name, []), list), "bad history")
        for step in steps:
            require(isinstance(step, dict), "bad history")
            require(all(type(step.get(key)) is kind for key, kind in kinds.items()), "bad history")


def _check_shapes(parameters: Parameters) -> None:
    states, words = len(parameters.labels), len(parameters.lexicon.words)
    sizes = {"states+1": states + 1, "words+1": words + 1, "substates": LANES, "two": 2}
    for name, axes in _AXES.items():
        values = attrgetter(name)(parameters)
        shape = tuple(map(sizes.setdefault, axes.split(), values.shape))
        fits = values.ndim == len(axes.split()) and values.shape == shape
        require(fits, f"{name} has the wrong type or shape")
        if values.dtype.kind == "f" and values.size:
            least = -_LARGEST if name.startswith("guesser") else 0
            require(least <= values.min() and values.max() <= _LARGEST, f"{name} has a bad value")
    require(0 < sizes["members"] <= 64, "wrong number of members")
    require(sizes["blocks"] == states + 1 + sizes["own"], "wrong number of blocks")
    require(sizes["weights"].bit_count() <= 1, "wrong number of correction weights")
    require(sizes["corrected"] <= states, "correction.verbs has the wrong type or shape")


def _check_indices(parameters: Parameters) -> None:
    states, lexicon, met = len(parameters.labels), parameters.lexicon, parameters.met
    ranges = {
        "lexicon.states": (0, states),
        "guesser.states": (0, states),
        "transitions.own_pairs": (0, states + 1),
        "correction.ranks": (0, len(parameters.correction.weights)),
        "met.update_states": (-states, states),
        "met.update_lengths": (1, len(met.update_states) + 1),
    }
    for name, (least, limit) in ranges.items():
        values = attrgetter(name)(parameters)
        require(np.all((values >= least) & (values < limit)), f"{name}: index out of range")
    require(met.update_lengths.sum() == len(met.update_states), "bad record of updates")
    offsets = lexicon.offsets
    spans_all = offsets[0] == 0 and offsets[-1] == len(lexicon.states)
    require(spans_all and np.all(offsets[1:] > offsets[:-1]), "lexicon.offsets: index out of range")
    is_in_order = np.all(np.diff(lexicon.word_of * states + lexicon.states) > 0)
    require(is_in_order, "lexicon.states is out of order")


def _check_counts(parameters: Parameters) -> None:
    transitions = parameters.transitions
    pairs, blocks = transitions.pairs, transitions.blocks
    require(parameters.lexicon.labeled.any(), "no labelled words")
    weight = parameters.silver.gold_weight
    require(type(weight) is int and 0 < weight < _LARGEST, "gold_weight is out of range")
    require(parameters.gold_frequencies.min() >= 0, "lexicon.silver has a bad value")
    uses = np.minimum(pairs.sum(axis=0), pairs.sum(axis=1))
    require(uses.min() >= _SMALLEST, "a state has no transitions")
    require(not np.any((blocks > 0) & (blocks < _SMALLEST)), "transitions.blocks has a bad value")
    require(transitions.substate_counts.sum(axis=2).all(), "a state has no sub-states")
