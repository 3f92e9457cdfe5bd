"""From a model's counts to its probabilities, in the form that compiled code reads."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Ints
from tagger.lattice.arrays import Transitions
from tagger.model.correction import CorrectionTables
from tagger.model.emissions import Emissions
from tagger.model.headlines import Casings
from tagger.model.parameters import Parameters
from tagger.model.settings import Pruning
from tagger.model.substates import SubstateClasses, Substates
from tagger.model.word_cache import WordTables
from tagger.words.guesser import GuesserTables
from tagger.words.relatives import Relatives
from tagger.words.spellings import alphabet


class Derived(NamedTuple):
    """What takes time to work out. It holds for any pruning."""

    relatives: Relatives
    guesser: GuesserTables
    emissions: Emissions
    substates: Substates
    first: Transitions
    others: Transitions
    correction: CorrectionTables
    casings: Casings


def derive(parameters: Parameters) -> Derived:
    lexicon, smoothing = parameters.lexicon, parameters.smoothing
    counts, forbidden = parameters.transitions, parameters.forbidden_steps
    emissions = Emissions.of(parameters)
    return Derived(
        lexicon.relatives,
        parameters.guesser.tables(),
        emissions,
        SubstateClasses(lexicon, smoothing).counted(lexicon.substates, counts.substate_prior),
        counts.estimate(smoothing, forbidden, slice(1)),
        counts.estimate(smoothing, forbidden, slice(1, None)),
        parameters.correction.tables(len(parameters.labels)),
        Casings(lexicon, emissions.lower_shares),
    )


class DecoderTables(NamedTuple):
    words: WordTables  # B for states
    substates: Substates  # B for sub-states
    first: Transitions  # A of the first member
    others: Transitions
    correction: CorrectionTables
    tag_of: Ints  # of each state; empty if no two states have one tag
    width: int  # the most candidates that a word can have
    # `Pruning` explains the rest.
    beam: float
    short_beam: float
    short_sentence: int
    doubt: float
    margin: int


def decoder_tables(
    parameters: Parameters, derived: Derived, pruning: Pruning | None
) -> DecoderTables:
    labels, pruning = parameters.labels, pruning or parameters.settings.pruning
    has_forbidden_steps = parameters.forbidden_steps.any()
    words = WordTables(
        alphabet(),
        derived.relatives,
        derived.guesser,
        derived.emissions,
        np.where(has_forbidden_steps, labels.openers, -1),
        float(pruning.threshold),
        pruning.most,
    )
    return DecoderTables(
        words,
        derived.substates,
        derived.first,
        derived.others,
        derived.correction,
        labels.tag_of if len(labels.tags) < len(labels) else labels.tag_of[:0],
        min(len(labels), pruning.most * (2 if has_forbidden_steps else 1)),
        float(pruning.beam),
        float(pruning.beam * pruning.short_share),
        pruning.short_sentence,
        float(pruning.doubt),
        pruning.margin,
    )
