"""The textbook hidden Markov model: discrete, dense, exact, for any states and symbols."""

from tagger.hmm.model import HMM

__all__ = ["HMM"]
