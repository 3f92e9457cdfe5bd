"""Format version 3, which is the one that is written.

A large table of float32 has few distinct numbers, since training rounds them. It is stored as
NAME.values, which lists those, and NAME.codes, which has each cell's index in that list.
"""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from tagger.jit import Floats
from tagger.jit.vectors import aligned_empty, from_bfloat16, to_bfloat16
from tagger.model.correction import Correction
from tagger.model.labels import Labels
from tagger.model.lexicon import Lexicon
from tagger.model.parameters import Parameters
from tagger.model.seen import SentenceHashes
from tagger.model.silver import Silver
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
from tagger.modelfile.morphology import arrays_of, has_morphology, read_morphology
from tagger.morphology.stored import COLUMNS
from tagger.system.errors import TaggerError
from tagger.text.conventions import Conventions
from tagger.text.packed import Packed, pack
from tagger.words.features import TEMPLATE_NAMES
from tagger.words.guesser import Guesser

_SEGMENTER = "segmenter."  # before the names of its arrays
_TABLES = ("lexicon.substates", "guesser.weights", "transitions.blocks")
_CELLS_AT_ONCE = 2**16  # NumPy widens the codes to look them up, and so few stay in the cache.


def contents(parameters: Parameters) -> tuple[dict[str, Any], Arrays]:
    lexicon, guesser = parameters.lexicon, parameters.guesser
    transitions, met = parameters.transitions, parameters.met
    metadata: dict[str, Any] = {
        "language": parameters.language,
        "licence": parameters.licence,
        "patterns": dict(parameters.patterns),
        "columns": {name: list(values) for name, values in parameters.labels.columns.items()},
        "all_columns": _all_columns(parameters),  # for a list of models, which reads no arrays
        "tag_column": parameters.labels.tag_column,
        "tagset": parameters.tagset,
        "smoothing": asdict(parameters.smoothing),
        "settings": asdict(parameters.settings),
        "correction_features": list(parameters.correction.features),
        "guesser_features": list(TEMPLATE_NAMES),
        "history": parameters.history,
        "gold_weight": parameters.silver.gold_weight,
        "conventions": parameters.conventions.to_json(),
    }
    typed = {
        "lexicon.words": (pack(lexicon.words).data, "u1"),
        "lexicon.sizes": (np.diff(lexicon.offsets), "<u2"),
        "lexicon.states": (lexicon.states, "<u2"),
        "lexicon.labeled": (lexicon.labeled, "<f8"),
        "lexicon.expected": (lexicon.expected, "<f8"),
        "lexicon.silver": (parameters.silver_frequencies, "<u4"),
        "lexicon.substates": (lexicon.substates, "<f4"),
        "guesser.states": (guesser.states, "<i8"),
        "guesser.hashes": (guesser.hashes, "<i8"),
        "guesser.weights": (from_bfloat16(guesser.weights), "<f4"),
        "guesser.bias": (guesser.bias, "<f4"),
        "transitions.pairs": (transitions.pairs, "<f8"),
        "transitions.own_pairs": (transitions.own_pairs, "<i8"),
        "transitions.blocks": (transitions.blocks, "<f4"),
        "correction.weights": (parameters.correction.weights, "i1"),
        "correction.ranks": (parameters.correction.ranks, "<i8"),
        "correction.verbs": (parameters.correction.verbs, "?"),
        "met.labeled": (met.labeled, "<i8"),
        "met.unlabeled": (met.unlabeled, "<i8"),
        "met.updated": (met.updated, "<i8"),
        "met.update_lengths": (met.update_lengths, "<i8"),
        "met.update_states": (met.update_states, "<i8"),
    }
    arrays = {name: np.ascontiguousarray(*each) for name, each in typed.items()}
    if parameters.morphology:
        arrays |= arrays_of(parameters.morphology)
    if parameters.segmenter:
        metadata["segmenter"], its_arrays = contents(parameters.segmenter)
        arrays |= {_SEGMENTER + name: values for name, values in its_arrays.items()}
    return metadata, arrays


def _all_columns(parameters: Parameters) -> list[str]:
    added = parameters.morphology.columns if parameters.morphology else ()
    return [name for name in COLUMNS if name in parameters.labels.columns or name in added]


def with_codes(arrays: Arrays) -> Arrays:
    """With the large tables as values and codes."""
    arrays = dict(arrays)
    for name in [name for name in arrays if name.endswith(_TABLES)]:
        table = arrays.pop(name)
        arrays[f"{name}.values"] = values = np.unique(table)
        codes = np.searchsorted(values, table)
        arrays[f"{name}.codes"] = codes.astype(np.min_scalar_type(len(values)))
    return arrays


def read(metadata: dict[str, Any], arrays: Arrays) -> Parameters:
    columns = metadata.get("columns")
    if not isinstance(columns, dict):
        raise TaggerError("bad columns")
    sizes = array(arrays, "lexicon.sizes", "<u2")
    columns = {name: strings(values, "tags") for name, values in columns.items()}
    require(metadata.get("tag_column") in tuple(columns), "bad tag column")
    labels = Labels(columns, metadata["tag_column"])
    words, silver = _words(arrays), array(arrays, "lexicon.silver", "<u4")
    require(silver.shape == (len(words),), "lexicon.silver has the wrong type or shape")
    # Weights are found by their features' hashes, so a feature added later leaves this model be.
    for name in strings(metadata.get("guesser_features"), "features"):
        require(name in TEMPLATE_NAMES, f"this release does not know the feature {name!r}")
    features = metadata.get("correction_features")
    parameters = Parameters(
        labels=labels,
        tagset=metadata.get("tagset"),
        lexicon=Lexicon(
            words=words,
            offsets=np.append(0, np.cumsum(sizes, dtype=np.int64)),
            states=array(arrays, "lexicon.states", "<u2").astype(np.int64),
            labeled=array(arrays, "lexicon.labeled", "<f8"),
            expected=array(arrays, "lexicon.expected", "<f8"),
            substates=_table(arrays, "lexicon.substates"),
        ),
        guesser=Guesser(
            states=array(arrays, "guesser.states", "<i8"),
            hashes=array(arrays, "guesser.hashes", "<i8"),
            weights=_table(arrays, "guesser.weights", to_bfloat16),
            bias=array(arrays, "guesser.bias", "<f4"),
        ),
        transitions=TransitionCounts(
            pairs=array(arrays, "transitions.pairs", "<f8"),
            own_pairs=array(arrays, "transitions.own_pairs", "<i8"),
            blocks=_table(arrays, "transitions.blocks"),
        ),
        smoothing=smoothing(metadata.get("smoothing")),
        settings=decoder_settings(metadata.get("settings")),
        conventions=Conventions.from_json(metadata.get("conventions")),
        history=metadata.get("history", {}),
        correction=Correction(
            features=() if features == [] else strings(features, "features"),
            weights=array(arrays, "correction.weights", "i1"),
            ranks=array(arrays, "correction.ranks", "<i8"),
            verbs=array(arrays, "correction.verbs", "?"),
        ),
        silver=Silver(metadata.get("gold_weight", 0), words, silver.astype(np.float64)),
        met=SentenceHashes(
            labeled=array(arrays, "met.labeled", "<i8"),
            unlabeled=array(arrays, "met.unlabeled", "<i8"),
            updated=array(arrays, "met.updated", "<i8"),
            update_lengths=array(arrays, "met.update_lengths", "<i8"),
            update_states=array(arrays, "met.update_states", "<i8"),
        ),
        morphology=read_morphology(arrays, len(labels)) if has_morphology(arrays) else None,
        segmenter=_segmenter(metadata.get("segmenter"), arrays),
        language=metadata.get("language"),
        licence=metadata.get("licence"),
        patterns=metadata.get("patterns"),  # type: ignore[arg-type]
    )
    check(parameters)
    return parameters


def _segmenter(metadata: Any, arrays: Arrays) -> Parameters | None:
    if metadata is None:
        return None
    require(isinstance(metadata, dict) and "segmenter" not in metadata, "bad segmenter")
    names = [name for name in arrays if name.startswith(_SEGMENTER)]
    return read(metadata, {name.removeprefix(_SEGMENTER): arrays[name] for name in names})


def _words(arrays: Arrays) -> Packed:
    """They stay packed, since most jobs never need most of them as strings."""
    words = Packed(array(arrays, "lexicon.words", "u1").ravel())
    require(words.is_valid(), "bad list of words")
    return words


def _table(arrays: Arrays, name: str, convert: Callable[[Floats], Any] = np.asarray) -> Any:
    values = convert(array(arrays, f"{name}.values", "<f4").ravel())
    codes = array(arrays, f"{name}.codes", "u1", "<u2", "<u4")
    require(not codes.size or codes.max() < len(values), f"{name}: index out of range")
    table = aligned_empty(*codes.shape, dtype=values.dtype)
    for start in range(0, codes.size, _CELLS_AT_ONCE):
        cells = slice(start, start + _CELLS_AT_ONCE)
        values.take(codes.ravel()[cells], out=table.ravel()[cells], mode="clip")
    return table
