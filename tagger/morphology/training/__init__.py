"""Learning lemmas, features and the other tag column, from whichever of them a corpus has."""

from tagger.morphology.training.learning import learn_morphology, update_morphology

__all__ = ["learn_morphology", "update_morphology"]
