"""Making models: from tagged sentences, and better ones from unlabelled text."""

from tagger.training.refinement import refine
from tagger.training.supervised import train

__all__ = ["refine", "train"]
