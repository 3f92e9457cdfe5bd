"""How good a model is, and why it chose its tags: as data, and then as reports."""

from tagger.evaluation.comparison import Comparison, compare
from tagger.evaluation.scores import Scores, cross_validate, evaluate

__all__ = ["Comparison", "Scores", "compare", "cross_validate", "evaluate"]
