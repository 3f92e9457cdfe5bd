"""The arrays that hold a model's lemmas and features. Their names start with "morphology."."""

from itertools import compress
from typing import Any

import numpy as np

from tagger.modelfile.checks import Arrays, array, require, require_indices, require_shape
from tagger.morphology.stored import (
    BASIC_FEATURES,
    COLUMNS,
    FEATURE_SETS,
    GROUPS,
    INFIX,
    Morphology,
)
from tagger.text.packed import Packed

# Each array's type and axes.
_ARRAYS = {
    "columns": ("u1", "four"),
    "feature_sets": ("u1", "names"),
    "strings": ("u1", "bytes"),
    "groups": ("u1", "states"),
    "bundles": ("<i4", "four bundles"),
    "entries": ("<i4", "four entries"),
    "counts": ("<f4", "entries"),
    "edits": ("<i4", "five edits"),
    "dictionary_words": ("u1", "dictionary_bytes"),
    "dictionary_rewrites": ("<i4", "dictionary_rows"),
    "dictionary_tags": ("u1", "tags states"),
    "rewrites": ("<i4", "three rewrites"),
    "lemma_weights": ("i1", "lemma_weights"),
    "bundle_weights": ("i1", "bundle_weights"),
    "chain_weights": ("i1", "chain_weights"),
    "fitted": ("<i8", "two"),
}
_TEXTS = ("feature_sets", "strings", "dictionary_words")


def arrays_of(morphology: Morphology) -> Arrays:
    values = vars(morphology) | {name: getattr(morphology, name).data for name in _TEXTS}
    values["columns"] = [name in morphology.columns for name in COLUMNS]
    return {
        f"morphology.{name}": np.ascontiguousarray(values[name], dtype)
        for name, (dtype, _) in _ARRAYS.items()
    }


def has_morphology(arrays: Arrays) -> bool:
    return any(name.startswith("morphology.") for name in arrays)


def read_morphology(arrays: Arrays, states: int) -> Morphology:
    sizes = {"two": 2, "three": 3, "four": 4, "five": 5, "states": states}
    values: dict[str, Any] = {}
    for name, (dtype, axes) in _ARRAYS.items():
        stored = array(arrays, full_name := f"morphology.{name}", dtype)
        require_shape(full_name, stored, axes, sizes)
        values[name] = np.require(stored, None, ["C", "A", "W"])
        if name.endswith("weights"):
            require(len(stored).bit_count() == 1, f"{full_name} has the wrong size")
        if name in _TEXTS:
            values[name] = Packed(values[name])
            require(values[name].is_valid(), f"{full_name} is not text")
    require(sizes["bundles"] > 0, "morphology.bundles is empty")
    values["columns"] = tuple(compress(COLUMNS, values["columns"]))
    morphology = Morphology(**values)
    _check_values(morphology)
    return morphology


def _check_values(morphology: Morphology) -> None:
    names = set(morphology.feature_sets)
    unknown = ", ".join(sorted(names.difference(FEATURE_SETS)))
    require(not unknown, f"morphology.feature_sets has {unknown}, which needs a later hmm-tagger")
    require(names.issuperset(BASIC_FEATURES), "morphology.feature_sets is cut short")
    require(morphology.strings.data[:1].tolist() == [0], "morphology.strings is cut short")
    strings, words = (
        len(text.data) - np.count_nonzero(text.data)
        for text in (morphology.strings, morphology.dictionary_words)
    )
    require(words == morphology.dictionary_size, "morphology.dictionary_words has the wrong size")
    states, bundles = len(morphology.groups), morphology.bundles.shape[1]
    limits = {
        "groups": len(GROUPS),
        "bundles": [[states], [strings], [strings], [strings]],
        "entries": [[strings], [states], [bundles], [strings]],
        "edits": [[len(GROUPS)], [INFIX + 1], [strings], [strings], [2**31]],
        "dictionary_rewrites": morphology.rewrites.shape[1],
        "dictionary_tags": 2,
        "rewrites": [[len(morphology.dictionary_tags)], [2**31], [strings]],
        "fitted": 2**48,
    }
    for name, limit in limits.items():
        require_indices(f"morphology.{name}", getattr(morphology, name), 0, limit)
    counts = morphology.counts
    require(np.all((counts >= 1) & (counts <= 1e12)), "morphology.counts has a bad value")
