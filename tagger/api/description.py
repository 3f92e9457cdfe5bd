"""What a model can tell of itself and of single words."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from tagger.api.results import Evidence, ranked
from tagger.model.decoder import Allowed, Decoder
from tagger.model.parameters import Parameters
from tagger.model.words import Words
from tagger.text.keys import OPENING_QUOTE, QUOTE
from tagger.words.hashing import FOLDED, find_all, spell_out


def describe(parameters: Parameters) -> dict[str, Any]:
    lexicon, states = parameters.lexicon, parameters.transitions.states
    return {
        "tagset": parameters.tagset,
        "tags": list(parameters.tags),
        "members": states.shape[1],
        "states": int(np.count_nonzero(states[:-1, 0])),
        "words": int(np.count_nonzero(lexicon.frequencies)),
        "unlabeled_words": int(np.sum(lexicon.frequencies == 0)),
        "spelling_features": len(parameters.spelling.hashes),
        **deepcopy(dict(parameters.history)),
    }


def evidence(
    parameters: Parameters, decoder: Decoder, key: str, listed: Allowed | None
) -> Evidence:
    key = OPENING_QUOTE if key == QUOTE else key
    lexicon, spellings = parameters.lexicon, spell_out([key])
    place = lexicon.find(spellings)[0]
    count = int(lexicon.frequencies[place]) if place >= 0 else 0
    if listed:
        source = "your lexicon"
    elif place >= 0:
        source = "counts" if count else "unlabelled text"
    elif parameters.smoothing.add_k is not None:
        source = "smoothing"
    elif find_all(lexicon.by_folded.table, spellings.classes[:, FOLDED])[0] >= 0:
        source = "another casing"
    else:
        source = "spelling"
    emissions, pruning = decoder.tag_emissions, decoder.pruning
    if listed:
        _, tags, weights = decoder.constrained([key], [listed])
    else:
        _, tags, weights = emissions.select(emissions.probabilities(spellings), pruning)
    names = [parameters.tags[tag] for tag in tags]
    return Evidence(source, count, ranked(names, (weights * emissions.prior[tags]).tolist()))


def most_frequent_tags(parameters: Parameters, tokens: Sequence[str]) -> list[str]:
    lexicon, words = parameters.lexicon, Words(tokens, np.array([len(tokens)]))
    by_count = np.lexsort((-lexicon.labeled, lexicon.word_of))
    places = lexicon.find(words.spellings)
    best = np.where(
        (places >= 0) & (lexicon.frequencies[places] > 0),
        lexicon.tags[by_count[lexicon.offsets[:-1]]][places],
        np.bincount(lexicon.tags, lexicon.labeled).argmax(),
    )
    return [parameters.tags[tag] for tag in best[words.ids].tolist()]
