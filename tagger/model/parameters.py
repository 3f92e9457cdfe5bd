"""Everything that training produces and a model file holds: counts, not probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tagger.compiled import Ints
from tagger.model.lexicon import Lexicon
from tagger.model.settings import Smoothing
from tagger.model.transitions import TransitionCounts
from tagger.text.conventions import Conventions
from tagger.words.guesser import SpellingModel


@dataclass(frozen=True, eq=False)
class Parameters:
    tags: tuple[str, ...]
    tagset: str | None
    lexicon: Lexicon
    spelling: SpellingModel
    transitions: TransitionCounts
    smoothing: Smoothing
    conventions: Conventions
    history: Mapping[str, Any]  # how it was made, for people to read
    labeled_sentences: Ints  # hashes, sorted
    unlabeled_sentences: Ints
