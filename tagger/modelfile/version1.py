"""Format version 1, of hmm-tagger 0.1. Its states are its tags. These names never change."""

from typing import Any

import numpy as np

from tagger.jit import Floats
from tagger.model.labels import Labels, conllu_tagset
from tagger.model.lexicon import Lexicon
from tagger.model.parameters import Parameters
from tagger.model.seen import Met
from tagger.model.settings import Smoothing
from tagger.model.transitions import TransitionCounts
from tagger.modelfile.checks import Arrays, array, constants, require, strings
from tagger.text.conventions import Conventions
from tagger.words.guesser import Guesser

SMOOTHING = (
    "add_k", "rare", "guess", "casing_share", "companion_share", "any_tag_share",
    "by_shape", "by_ending", "by_casing", "by_word", "casing_weight",
    "tag_row", "entry", "substate_row", "pooled_share",
)  # fmt: skip


def read(metadata: dict[str, Any], arrays: Arrays) -> Parameters:
    tags, tagset = strings(metadata.get("tags"), "tags"), metadata.get("tagset")
    require(len(set(tags)) == len(tags), "bad list of tags")
    column = conllu_tagset(tagset, tags)
    return Parameters(
        labels=Labels({column: tags}, column),
        tagset=tagset,
        lexicon=Lexicon(
            words=strings(metadata.get("words"), "words"),
            offsets=array(arrays, "lexicon.offsets", "<i8"),
            states=array(arrays, "lexicon.tags", "<i8"),
            labeled=array(arrays, "lexicon.labeled", "<f8"),
            expected=array(arrays, "lexicon.expected", "<f8"),
            substates=_floats(arrays, "lexicon.substates"),
        ),
        guesser=Guesser(
            states=array(arrays, "spelling.tags", "<i8"),
            hashes=array(arrays, "spelling.hashes", "<i8"),
            weights=_floats(arrays, "spelling.weights"),
            bias=array(arrays, "spelling.bias", "<f4"),
        ),
        transitions=TransitionCounts(
            pairs=array(arrays, "transitions.pairs", "<f8"),
            own_pairs=array(arrays, "transitions.own_pairs", "<i8"),
            blocks=_floats(arrays, "transitions.blocks"),
        ),
        smoothing=Smoothing(**constants(metadata.get("smoothing"), SMOOTHING)),
        conventions=Conventions.from_json(metadata.get("conventions")),
        history=metadata.get("history", {}),
        met=Met(
            labeled=array(arrays, "labeled_sentences", "<i8"),
            unlabeled=array(arrays, "unlabeled_sentences", "<i8"),
        ),
    )


def _floats(arrays: Arrays, name: str) -> Floats:
    """The file has only the upper half of each float32."""
    halves = array(arrays, name, "<u2")
    return np.asarray(np.left_shift(halves, 16, dtype="<u4")).view("<f4")
