"""What is learnt about lemmas and features, as a model file holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagger.jit import Floats, Ints
from tagger.system.errors import TaggerError
from tagger.text.packed import Packed, pack

Arrays = dict[str, NDArray[Any]]

COLUMNS = ("lemma", "upos", "xpos", "feats")
# A state's group is the index of its UPOS tag here. The last is for a corpus that has none.
GROUPS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X", "_",
)  # fmt: skip
WORD, STATE, BUNDLE, LEMMA = range(4)  # the rows of `entries`
NO_BUNDLE = 0  # all blank: that of an entry whose columns were not given
NO_LEMMA = 0  # the index of the empty string
# What an edit replaces: an ending, any longer one that starts so, an ending with the second of a
# doubled letter before it, a beginning, or letters near the end of the stem (sang, Häuser).
ENDING, OPEN_ENDING, DOUBLED_ENDING, BEGINNING, INFIX = range(5)

# A model names the sets of features that its weights are for, and gets no others. What a name
# stands for never changes: a new feature, or a new way to choose candidates, gets a new name.
BASIC_FEATURES = ("edits", "relatives", "spelling", "context", "pairs")  # all that format 2 has
# "real_words" prefers lemmas that the dictionary or the text has, suits a lemma to its bundle and
# leaves marks as they are written. "phrases" looks further for what governs a word's case.
FEATURE_SETS = (*BASIC_FEATURES, "real_words", "phrases")

_STRAY_SHARE = 0.05  # A state and a label that share fewer of their uses meet only by a slip.

# Each array's type and axes. Axes of one name have one size.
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
_SINCE_FORMAT_3 = (
    "feature_sets", "dictionary_words", "dictionary_rewrites", "dictionary_tags", "rewrites",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Morphology:
    """Text is held as indices into `strings`. Each table has a row for each of its fields.

    The dictionary holds no lemmas. Each of its words has the number of a *rewrite*, which makes
    the lemma from the word, and thousands of words share one.
    """

    columns: tuple[str, ...]  # those that it adds to the state's own
    feature_sets: Packed
    strings: Packed
    groups: Ints  # of each state
    bundles: Ints  # state, upos, xpos, feats; updates only append to them
    entries: Ints  # word, state, bundle, lemma: the lexicon
    counts: Floats  # of each entry
    edits: Ints  # group, what it replaces, letters cut, letters added, how many lemmas took it
    dictionary_words: Packed
    dictionary_rewrites: Ints  # of each of those words
    dictionary_tags: Ints  # the dictionary's tag × state: 1 where the tag fits the state
    rewrites: Ints  # the dictionary's tag, how many letters to cut from the end, letters to add
    lemma_weights: Ints  # of hashed features, in steps of `weights.STEP`
    bundle_weights: Ints
    chain_weights: Ints
    fitted: Ints  # how many entries the first two have learnt from, and how many tokens the third

    @property
    def dictionary_size(self) -> int:
        return len(self.dictionary_rewrites)

    def to_arrays(self) -> Arrays:
        values = vars(self) | {name: getattr(self, name).data for name in _TEXTS}
        values["columns"] = [name in self.columns for name in COLUMNS]
        return {name: np.ascontiguousarray(values[name], _ARRAYS[name][0]) for name in _ARRAYS}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], states: int) -> "Morphology":
        """Kernels check no bounds, so this checks every size and index."""
        if not any(name in arrays for name in _SINCE_FORMAT_3):
            defaults = empty_morphology(states, BASIC_FEATURES).to_arrays()
            arrays = {name: defaults[name] for name in _SINCE_FORMAT_3} | dict(arrays)
        _check_shapes(arrays, states)
        values: dict[str, Any] = {
            name: np.require(arrays[name], None, ["C", "A", "W"]) for name in _ARRAYS
        }
        values["columns"] = tuple(compress(COLUMNS, arrays["columns"]))
        values |= {name: _checked_text(values[name], name) for name in _TEXTS}
        morphology = cls(**values)
        _check_values(morphology)
        return morphology


def empty_morphology(states: int, feature_sets: Sequence[str] = FEATURE_SETS) -> Morphology:
    no_weights = np.zeros(1, np.int8)
    return Morphology(
        columns=(),
        feature_sets=pack(feature_sets),
        strings=pack([""]),
        groups=np.zeros(states, np.uint8),
        bundles=np.zeros((4, 1), np.int32),
        entries=np.zeros((4, 0), np.int32),
        counts=np.zeros(0, np.float32),
        edits=np.zeros((5, 0), np.int32),
        dictionary_words=pack([]),
        dictionary_rewrites=np.zeros(0, np.int32),
        dictionary_tags=np.zeros((0, states), np.uint8),
        rewrites=np.zeros((3, 0), np.int32),
        lemma_weights=no_weights,
        bundle_weights=no_weights,
        chain_weights=no_weights,
        fitted=np.zeros(2, np.int64),
    )


def states_by_label(
    state_columns: Mapping[str, Sequence[str]], morphology: Morphology | None, column: str
) -> dict[str, list[int]]:
    """For each value of the column "upos" or "xpos", the states in which words have it."""
    pairs = list(enumerate(state_columns.get(column, ())))
    if not pairs and morphology and column in morphology.columns:
        states, labels = morphology.bundles[[0, COLUMNS.index(column)]]
        uses = np.bincount(morphology.entries[BUNDLE], morphology.counts, len(states))
        uses[NO_BUNDLE] = 0
        values, labels = np.unique(labels, return_inverse=True)
        table = np.zeros((len(morphology.groups), len(values)))
        np.add.at(table, (states, labels), uses)
        least = _STRAY_SHARE * np.minimum(table.sum(0), table.sum(1, keepdims=True))
        pairs = [(s, morphology.strings[values[v]]) for s, v in np.argwhere(table > least).tolist()]
    found: dict[str, list[int]] = {}
    for state, label in pairs:
        found.setdefault(label, []).append(state)
    return found


def _require(condition: Any, name: str, fault: str) -> None:
    if not condition:
        raise TaggerError(f"morphology.{name} {fault}")


def _check_shapes(arrays: Mapping[str, NDArray[Any]], states: int) -> None:
    sizes = {"two": 2, "three": 3, "four": 4, "five": 5, "states": states}
    for name, (dtype, axes) in _ARRAYS.items():
        _require(name in arrays, name, "is missing")
        array = arrays[name]
        shape = tuple(map(sizes.setdefault, axes.split(), array.shape))
        fits = array.ndim == len(axes.split()) and array.shape == shape and array.dtype == dtype
        _require(fits, name, "has the wrong type or shape")
        if name.endswith("weights"):
            _require(len(array).bit_count() == 1, name, "has the wrong size")
    _require(sizes["bundles"] > 0, "bundles", "is empty")


def _checked_text(data: Ints, name: str) -> Packed:
    _require(Packed(data).is_valid(), name, "is not text")
    return Packed(data)


def _check_values(morphology: Morphology) -> None:
    names = set(morphology.feature_sets)
    unknown = ", ".join(sorted(names.difference(FEATURE_SETS)))
    _require(not unknown, "feature_sets", f"has {unknown}, which needs a later hmm-tagger")
    _require(names.issuperset(BASIC_FEATURES), "feature_sets", "is cut short")
    _require(morphology.strings.data[:1].tolist() == [0], "strings", "is cut short")
    strings, words = (
        len(text.data) - np.count_nonzero(text.data)
        for text in (morphology.strings, morphology.dictionary_words)
    )
    _require(words == morphology.dictionary_size, "dictionary_words", "has the wrong size")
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
        array = getattr(morphology, name)
        _require(np.all((array >= 0) & (array < limit)), name, "has an index out of range")
    counts = morphology.counts
    _require(np.all((counts >= 1) & (counts <= 1e12)), "counts", "has a bad value")
