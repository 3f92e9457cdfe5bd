"""What a model can tell of itself and of single words."""

from collections import Counter
from copy import deepcopy
from typing import Any

import numpy as np

from tagger.api.results import Evidence
from tagger.lattice.arrays import sum_by
from tagger.model.constraints import Allowed
from tagger.model.decode import Decoder
from tagger.model.parameters import Parameters
from tagger.model.result import ranked
from tagger.model.word_cache import OTHER_CASING
from tagger.text.keys import OPENING_QUOTE, QUOTE


def describe(parameters: Parameters) -> dict[str, Any]:
    lexicon, substates = parameters.lexicon, parameters.transitions.substate_counts
    gold = parameters.gold_frequencies
    facts = {
        "language": parameters.language,
        "licence": parameters.licence,
        "tagset": parameters.tagset,
        "tags": list(parameters.labels.tags),
        "members": substates.shape[1],
        "states": int(np.count_nonzero(substates[:-1, 0])),
        "words": int(np.count_nonzero(gold)),
        "silver_words": int(np.count_nonzero(lexicon.frequencies[gold == 0])),
        "unlabeled_words": int(np.sum(lexicon.frequencies == 0)),
        "spelling_features": len(parameters.guesser.hashes),
        "correction_weights": int(np.count_nonzero(parameters.correction.weights)),
    }
    return facts | {key: deepcopy(v) for key, v in parameters.history.items() if key not in facts}


def evidence(decoder: Decoder, key: str, listed: Allowed | None) -> Evidence:
    key = OPENING_QUOTE if key == QUOTE else key
    parameters = decoder.parameters
    [word] = decoder.decode([key], [1]).in_lexicon
    count = int(parameters.gold_frequencies[word]) if word >= 0 else 0
    if listed:
        source = "your lexicon"
    elif not count and word >= 0 and parameters.silver_frequencies[word]:
        source = "silver text"
    elif word >= 0:
        source = "counts" if count else "unlabelled text"
    elif parameters.smoothing.add_k is not None:
        source = "smoothing"
    else:
        source = "another casing" if word == OTHER_CASING else "spelling"
    _, states, weights = decoder.candidates([key], {key: listed} if listed else None)
    shares: Counter[str] = Counter()
    for state, share in zip(states, weights * decoder.state_prior[states], strict=True):
        shares[parameters.labels.state_tags[state]] += share.item()
    return Evidence(source, count, ranked(shares, shares.values()))


def commonest_tags(parameters: Parameters) -> tuple[dict[str, str], str]:
    """Of each labelled word, and of all words together."""
    lexicon, tags = parameters.lexicon, parameters.labels.tags
    tag_of = parameters.labels.tag_of[lexicon.states]
    cells, cell_of = np.unique(lexicon.word_of * len(tags) + tag_of, return_inverse=True)
    counts = sum_by(cell_of, lexicon.labeled)
    rising = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][::-1]
    pairs = map(divmod, cells[rising].tolist(), [len(tags)] * len(rising))
    words = list(lexicon.words)
    of_words = {words[word]: tags[tag] for word, tag in pairs}
    return of_words, tags[sum_by(tag_of, lexicon.labeled).argmax()]
