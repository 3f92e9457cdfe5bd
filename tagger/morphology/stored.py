"""What is learnt about lemmas and features, as a model file holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tagger.jit import Floats, Ints
from tagger.text.packed import Packed, pack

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
