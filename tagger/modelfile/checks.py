"""Kernels do not check bounds, so every size and index of a model file is checked on loading."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagger.corpora.corpus import MAX_TAGS
from tagger.errors import TaggerError
from tagger.lattice.arrays import owners_of
from tagger.lattice.vector import LANES
from tagger.model.settings import Smoothing

# Each array's type and axes. Axes of one name have one size.
ARRAYS: dict[str, tuple[str, str]] = {
    "lexicon.offsets": ("<i8", "words+1"),
    "lexicon.tags": ("<i8", "entries"),
    "lexicon.labeled": ("<f8", "entries"),
    "lexicon.expected": ("<f8", "entries"),
    "lexicon.substates": ("<f4", "entries members substates"),
    "spelling.tags": ("<i8", "guessed"),
    "spelling.hashes": ("<i8", "features"),
    "spelling.weights": ("<f4", "features guessed"),
    "spelling.bias": ("<f4", "guessed"),
    "transitions.pairs": ("<f8", "tags+1 tags+1"),
    "transitions.own_pairs": ("<i8", "own two"),
    "transitions.blocks": ("<f4", "blocks members substates substates"),
    "labeled_sentences": ("<i8", "labeled"),
    "unlabeled_sentences": ("<i8", "unlabeled"),
}
# Of any count or constant but 0, so that their sums and ratios stay finite.
_SMALLEST, _LARGEST = 1e-9, 1e12


def _require(condition: Any, fault: str) -> None:
    if not condition:
        raise TaggerError(fault)


def check_metadata(metadata: dict[str, Any]) -> None:
    for name in ("tags", "words"):
        items = metadata.get(name)
        is_text = isinstance(items, list) and set(map(type, items)) == {str}
        _require(is_text and len(set(metadata[name])) == len(metadata[name]), f"bad list of {name}")
    _require(len(metadata["tags"]) <= MAX_TAGS, f"more than {MAX_TAGS} tags")
    _require(isinstance(metadata.get("tagset"), str | None), "bad tagset")
    history = metadata.get("history")
    _require(isinstance(history, dict) and isinstance(history.get("refined"), list), "bad history")
    smoothing: Any = metadata.get("smoothing")
    names = {constant.name for constant in fields(Smoothing)}
    _require(isinstance(smoothing, dict) and smoothing.keys() == names, "bad smoothing constants")
    for name, value in smoothing.items():
        largest = 1 if name.endswith("_share") else _LARGEST
        in_range = isinstance(value, int | float) and _SMALLEST <= value <= largest
        _require(in_range or (name, value) == ("add_k", None), f"{name} is out of range")


def check_arrays(arrays: Mapping[str, NDArray[Any]], tags: int, words: int) -> None:
    sizes = {"tags+1": tags + 1, "words+1": words + 1, "substates": LANES, "two": 2}
    for name, (dtype, axes) in ARRAYS.items():
        _require(name in arrays, f"{name} is missing")
        array = arrays[name]
        shape = tuple(map(sizes.setdefault, axes.split(), array.shape))
        fits = array.ndim == len(axes.split()) and array.shape == shape
        _require(fits and array.dtype == dtype, f"{name} has the wrong type or shape")
        if array.dtype.kind == "f" and array.size:
            least = -_LARGEST if name.startswith("spelling") else 0
            _require(least <= array.min() and array.max() <= _LARGEST, f"{name} has a bad value")
    _require(sizes["members"] > 0, "no members")
    _require(sizes["blocks"] == tags + 1 + sizes["own"], "wrong number of blocks")

    limits = {"lexicon.tags": tags, "spelling.tags": tags, "transitions.own_pairs": tags + 1}
    for name, limit in limits.items():
        _require(
            np.all((arrays[name] >= 0) & (arrays[name] < limit)), f"{name}: index out of range"
        )
    offsets = arrays["lexicon.offsets"]
    spans_all = offsets[0] == 0 and offsets[-1] == sizes["entries"]
    _require(
        spans_all and np.all(offsets[1:] > offsets[:-1]), "lexicon.offsets: index out of range"
    )
    entries = owners_of(offsets) * tags + arrays["lexicon.tags"]
    _require(np.all(np.diff(entries) > 0), "lexicon.tags is out of order")

    _require(arrays["lexicon.labeled"].any(), "no labelled words")
    pairs = arrays["transitions.pairs"]
    uses = np.minimum(pairs.sum(axis=0), pairs.sum(axis=1))
    _require(uses.min() >= _SMALLEST, "a tag has no transitions")
    blocks = arrays["transitions.blocks"]
    _require(not np.any((blocks > 0) & (blocks < _SMALLEST)), "transitions.blocks has a bad value")
    states = np.zeros((tags + 1, sizes["members"]))
    sources = np.concatenate([np.arange(tags + 1), arrays["transitions.own_pairs"][:, 0]])
    np.add.at(states, sources, blocks.sum(axis=(2, 3)))
    _require(states.all(), "a tag has no sub-states")
