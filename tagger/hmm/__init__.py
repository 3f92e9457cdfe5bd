"""The textbook hidden Markov model: discrete, dense, exact, for any states and symbols.

Read `forward_backward`, `viterbi` and `baum_welch` first: they solve the three classic problems
on arrays. `model` puts the user's own names for states and symbols in front of them.
"""

from tagger.hmm.checks import ImpossibleSequenceError
from tagger.hmm.filtering import Belief
from tagger.hmm.model import HMM, BestPath, Fit, Sample
from tagger.hmm.parameters import Parameters
from tagger.hmm.ranking import rank_models

__all__ = [
    "HMM",
    "Belief",
    "BestPath",
    "Fit",
    "ImpossibleSequenceError",
    "Parameters",
    "Sample",
    "rank_models",
]
