"""Format version 2, of hmm-tagger 0.2: version 3, less what that release kept in its code."""

from typing import Any

from tagger.model.parameters import Parameters
from tagger.modelfile import version1, version3
from tagger.modelfile.checks import Arrays, array
from tagger.modelfile.morphology import arrays_of, has_morphology
from tagger.morphology.stored import BASIC_FEATURES, empty_morphology
from tagger.words.features import TEMPLATE_NAMES

# fmt: off
_CORRECTION_FEATURES = [
    "", "cased_word", "shape", "shape_and_ending", "word[-3]", "word[-2]", "word[-1]", "word",
    "word[+1]", "word[+2]", "word[+3]", "suffix[-1]", "suffix", "suffix[+1]", "word[-2] word[-1]",
    "word[-1] word", "word word[+1]", "word[+1] word[+2]", "word[-2] word", "word[-1] word[+1]",
    "word word[+2]", "usual_states usual_states[-1]", "usual_states usual_states[+1]",
    "state second_state", "state frequency shape", "state[-1] state[+1]",
    "state[-1] state[+1] word", "state[-1] state[-2]", "state[-1] state[-2] word",
    "state[-1] state[-2] state[-3]", "state[-1] word", "state[-1] word[-2]",
    "state[-1] shape_and_ending", "word[-1] state[-2]", "state[+1] state[+2]",
    "state[+1] state[+2] word", "state[+1] state[+2] state[+3]", "state[+1] word",
    "state[+1] word[+2]", "state[+1] shape_and_ending", "word[+1] state[+2]", "casing word",
    "casing shape lower_share", "casing initial lower_share raised", "casing initial usual_state",
    "shape[-1] shape shape[+1]", "initial[-1] initial initial[+1] lower_share",
    "lower_share[-1] lower_share lower_share[+1] initial", "position initial lower_share frequency",
    "first_word last_mark", "first_word state[-1]", "first_state last_mark position",
    "other_verbs last_mark state", "other_verbs position casing", "verb_before word",
    "verb_before state[-1]", "verb_before verb_state_after", "verb_state_before verb_state_after",
    "verb_state_before state[-1]", "verb_state_before word", "verb_state_after state[+1]",
    "verb_state_after word",
]
# fmt: on
_GUESSER_FEATURES = 20
_ADDED_TO_MORPHOLOGY = (
    "feature_sets", "dictionary_words", "dictionary_rewrites", "dictionary_tags", "rewrites",
)  # fmt: skip

_CORRECTED = {"headline_chance": 0.003, "any_casing": 0.02}
_LARGE_FROM = 2_000_000  # counted tokens
_LARGE = {"well_known": 2, "companion_counts": 2.5}
_LARGE_PRUNING = {
    "threshold": 0.004,
    "most": 5,
    "beam": 0.02,
    "short_share": 0.05,
    "doubt": 0.25,
    "margin": 1,
}


def read(metadata: dict[str, Any], arrays: Arrays) -> Parameters:
    settings, features = version1.settings(metadata), []
    if array(arrays, "correction.weights", "i1").size:
        settings, features = settings | _CORRECTED, _CORRECTION_FEATURES
        if array(arrays, "transitions.pairs", "<f8").sum() >= _LARGE_FROM:
            settings |= _LARGE | {"pruning": settings["pruning"] | _LARGE_PRUNING}
    added = {
        "settings": settings,
        "guesser_features": list(TEMPLATE_NAMES[:_GUESSER_FEATURES]),
        "correction_features": features,
        "patterns": {},
    }
    if has_morphology(arrays):
        states = array(arrays, "morphology.groups", "u1").size
        empty = arrays_of(empty_morphology(states, BASIC_FEATURES))
        names = [f"morphology.{name}" for name in _ADDED_TO_MORPHOLOGY]
        arrays = arrays | {name: empty[name] for name in names}
    return version3.read(metadata | added, arrays)
