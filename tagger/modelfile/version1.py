"""Format version 1, of hmm-tagger 0.1. Its states are its tags. These names never change."""

from typing import Any

from tagger.jit.vectors import from_bfloat16
from tagger.model.labels import Labels, conllu_tagset
from tagger.model.lexicon import Lexicon
from tagger.model.parameters import Parameters
from tagger.model.seen import SentenceHashes
from tagger.model.transitions import TransitionCounts
from tagger.modelfile.checks import (
    Arrays,
    array,
    check,
    decoder_settings,
    require,
    smoothing,
    strings,
)
from tagger.text.conventions import Conventions
from tagger.words.guesser import Guesser

# That release had these in its code.
_PRUNING = {
    "threshold": 0.001,
    "most": 16,
    "beam": 0.005,
    "short_sentence": 12,
    "short_share": 1,
    "doubt": 0.1,
    "margin": 2,
}
_TEXTBOOK_PRUNING = _PRUNING | {"threshold": 1e-6, "most": 64, "beam": 0.001}
_SETTINGS = {
    "temperature": 1.25,
    "headline_chance": 1,
    "any_casing": 0,
    "well_known": 10**9,
    "companion_counts": 0,
}


def settings(metadata: dict[str, Any]) -> dict[str, Any]:
    """The decoder's settings, as later versions store them."""
    is_textbook = smoothing(metadata.get("smoothing")).add_k is not None
    return _SETTINGS | {"pruning": _TEXTBOOK_PRUNING if is_textbook else _PRUNING}


def read(metadata: dict[str, Any], arrays: Arrays) -> Parameters:
    tags, tagset = strings(metadata.get("tags"), "tags"), metadata.get("tagset")
    require(len(set(tags)) == len(tags), "bad list of tags")
    column = conllu_tagset(tagset, tags)
    parameters = Parameters(
        labels=Labels({column: tags}, column),
        tagset=tagset,
        lexicon=Lexicon(
            words=strings(metadata.get("words"), "words"),
            offsets=array(arrays, "lexicon.offsets", "<i8"),
            states=array(arrays, "lexicon.tags", "<i8"),
            labeled=array(arrays, "lexicon.labeled", "<f8"),
            expected=array(arrays, "lexicon.expected", "<f8"),
            substates=from_bfloat16(array(arrays, "lexicon.substates", "<u2")),
        ),
        guesser=Guesser(
            states=array(arrays, "spelling.tags", "<i8"),
            hashes=array(arrays, "spelling.hashes", "<i8"),
            weights=array(arrays, "spelling.weights", "<u2"),
            bias=array(arrays, "spelling.bias", "<f4"),
        ),
        transitions=TransitionCounts(
            pairs=array(arrays, "transitions.pairs", "<f8"),
            own_pairs=array(arrays, "transitions.own_pairs", "<i8"),
            blocks=from_bfloat16(array(arrays, "transitions.blocks", "<u2")),
        ),
        smoothing=smoothing(metadata.get("smoothing")),
        settings=decoder_settings(settings(metadata)),
        conventions=Conventions.from_json(metadata.get("conventions")),
        history=metadata.get("history", {}),
        met=SentenceHashes(
            labeled=array(arrays, "labeled_sentences", "<i8"),
            unlabeled=array(arrays, "unlabeled_sentences", "<i8"),
        ),
    )
    check(parameters)
    return parameters
