"""Kernels do not check bounds, so every size and index of a model is checked on loading."""

from dataclasses import fields
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagger.jit.vectors import LANES, from_bfloat16
from tagger.model.correction import MOST_SLOTS, cells_of
from tagger.model.labels import MAX_STATES, TAG_COLUMNS
from tagger.model.parameters import Parameters
from tagger.model.settings import DecoderSettings, Pruning, Smoothing
from tagger.system.errors import TaggerError
from tagger.text.packed import pack

Arrays = dict[str, NDArray[Any]]

# The axes of each array of `Parameters`.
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
_SETTINGS = {  # the least and the most of each
    # Nearer to 1, rounding could leave a token without any state.
    **dict.fromkeys(["threshold", "beam", "doubt"], (0, 0.5)),
    **dict.fromkeys(["short_share", "headline_chance", "any_casing"], (0, 1)),
    **dict.fromkeys(["short_sentence", "margin", "well_known", "companion_counts"], (0, _LARGEST)),
    "most": (1, _LARGEST),
    "temperature": (0.1, 10),
}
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


def require_shape(name: str, values: NDArray[Any], axes: str, sizes: dict[str, int]) -> None:
    """Axes of one name have one size. `sizes` has those that are known, and gets the new ones."""
    shape = tuple(map(sizes.setdefault, axes.split(), values.shape))
    fits = values.ndim == len(axes.split()) and values.shape == shape
    require(fits, f"{name} has the wrong type or shape")


def require_indices(name: str, values: NDArray[Any], least: int, limit: Any) -> None:
    require(np.all((values >= least) & (values < limit)), f"{name}: index out of range")


def strings(value: Any, name: str) -> list[str]:
    require(isinstance(value, list) and set(map(type, value)) == {str}, f"bad list of {name}")
    return list(value)


def smoothing(value: Any) -> Smoothing:
    _require_fields(value, Smoothing, "smoothing constants")
    for name, number in value.items():
        if (name, number) != ("add_k", None):
            _require_range(name, number, _SMALLEST, 1 if name.endswith("_share") else _LARGEST)
    return Smoothing(**value)


def decoder_settings(value: Any) -> DecoderSettings:
    _require_fields(value, DecoderSettings, "decoder settings")
    _require_fields(value["pruning"], Pruning, "pruning settings")
    for name, (least, most) in _SETTINGS.items():
        _require_range(name, (value | value["pruning"])[name], least, most)
    pruning = Pruning(**value["pruning"])
    counts = pruning.most, pruning.short_sentence, pruning.margin
    require(set(map(type, counts)) == {int}, "bad pruning settings")
    return DecoderSettings(**value | {"pruning": pruning})


def _require_fields(value: Any, kind: Any, name: str) -> None:
    names = {field.name for field in fields(kind)}
    require(isinstance(value, dict) and value.keys() == names, f"bad {name}")


def _require_range(name: str, number: Any, least: float, most: float) -> None:
    require(isinstance(number, int | float) and least <= number <= most, f"{name} is out of range")


def check(parameters: Parameters) -> None:
    columns, words = parameters.labels.columns, parameters.lexicon.words
    require(columns.keys() <= set(TAG_COLUMNS), "bad columns")
    require(len(set(map(len, columns.values()))) == 1, "the columns differ in length")
    require(len(parameters.labels) <= MAX_STATES, f"more than {MAX_STATES} states")
    distinct = set(pack(words).data.tobytes()[:-1].split(b"\0"))  # quicker than making strings
    require(len(distinct) == len(words), "bad list of words")
    for name in ("tagset", "language", "licence"):
        require(isinstance(getattr(parameters, name), str | None), f"bad {name}")
    patterns = parameters.patterns
    require(isinstance(patterns, dict) and {*map(type, patterns.values())} <= {str}, "bad patterns")
    _check_features(parameters)
    _check_history(parameters.history)
    _check_shapes(parameters)
    _check_indices(parameters)
    _check_counts(parameters)


def _check_features(parameters: Parameters) -> None:
    features = parameters.correction.features
    require(bool(features) == bool(parameters.correction), "the correction lacks a part")
    require(len(features) <= MOST_SLOTS, "the correction has too many features")
    for feature in features:
        cells_of(feature)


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
        require_shape(name, values, axes, sizes)
        if name == "guesser.weights":  # As integers, the largest of each sign are these two.
            extremes = values.view(np.int16).max(initial=0), values.max(initial=0)
            values = from_bfloat16(np.array(extremes, np.uint16))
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
        require_indices(name, attrgetter(name)(parameters), least, limit)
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
