"""Train the segmenter: a tagger of characters, labelled by where the corpus's words end."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tagger.corpora.corpus import Corpus
from tagger.lattice.arrays import offsets_of
from tagger.model.labels import Labels
from tagger.model.parameters import Parameters
from tagger.model.segmenter import TAGS, Characters
from tagger.model.settings import DecoderSettings, Pruning, Smoothing
from tagger.training.counts import Tokens
from tagger.training.estimation import Plan, estimate
from tagger.training.features import OF_CHARACTERS
from tagger.training.mixture import Mixture
from tagger.training.sources import Source

LEAST_CORRECTED = 5000  # characters; without its correction, the HMM sees only one at a time
MOST_WEIGHT = 2  # Few characters are rare, so gold text needs less help to be heard.

PLAN = Plan(Smoothing(), DecoderSettings(Pruning(beam=0.0005)), 1, OF_CHARACTERS)


def learn_segmenter(sources: Sequence[Source], seed: int, progress: bool) -> Parameters:
    """The first source is the gold one."""
    parts = [_tagged_characters(source.corpus) for source in sources]
    # A tiny corpus may have no word of three characters, and a state cannot go without counts.
    used = np.unique(np.concatenate([part.states for part in parts]))
    labels = Labels({"xpos": [TAGS[state] for state in used]}, "xpos")
    parts = [part.with_labels(labels) for part in parts]
    mixture = Mixture.of_tokens(parts, [min(each.weight, MOST_WEIGHT) for each in sources])
    plan = PLAN if len(mixture.tokens.words) >= LEAST_CORRECTED else PLAN._replace(features=())
    return replace(estimate(mixture, plan, seed, progress), tagset="xpos")


def _tagged_characters(corpus: Corpus) -> Tokens:
    words = list(chain.from_iterable([*sentence.words, "\n\n"] for sentence in corpus))
    characters = Characters.of("".join(words))
    word_of = offsets_of(np.fromiter(map(len, words), int)).searchsorted(characters.starts, "right")
    begins, ends = np.diff(word_of, prepend=-1) != 0, np.diff(word_of, append=-1) != 0
    states = np.select([begins & ends, begins, ends], list(map(TAGS.index, "SBE")), TAGS.index("M"))
    codes, numbers = np.unique(characters.codes, return_inverse=True)
    labels = Labels({"xpos": TAGS}, "xpos")
    return Tokens(list(map(chr, codes.tolist())), labels, numbers, states, characters.lengths)
