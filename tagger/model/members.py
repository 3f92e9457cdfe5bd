"""Some of a model's members, with their counts turned into probabilities."""

from dataclasses import replace

import numpy as np

from tagger.compiled import Floats
from tagger.model.parameters import Parameters
from tagger.model.substates import Backoff, SubstateClasses


class Members:
    def __init__(self, parameters: Parameters, classes: SubstateClasses, chosen: slice) -> None:
        lexicon, counts = parameters.lexicon, parameters.transitions
        counts = replace(counts, blocks=np.ascontiguousarray(counts.blocks[:, chosen]))
        self.transitions = counts.estimate(parameters.smoothing)
        self._classes, self._prior = classes, counts.substate_prior
        self._class_counts = classes.add_up(lexicon.substates, chosen)

    def emissions(self, pairs: Backoff, weights: Floats) -> Floats:
        """Row × member × sub-state, for these (word, tag) pairs and then the boundary."""
        return self._classes.emissions(pairs, weights, self._class_counts, self._prior)
