"""Making models: from tagged sentences, and better ones from unlabelled text."""

from tagger.training.supervised import train

__all__ = ["train"]
