"""Everything that training produces and a model file holds: counts, not probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from tagger.compiled import Bools
from tagger.model.labels import Labels
from tagger.model.lexicon import Lexicon
from tagger.model.seen import Met
from tagger.model.settings import Smoothing
from tagger.model.transitions import TransitionCounts
from tagger.text.conventions import Conventions
from tagger.words.guesser import Guesser
from tagger.words.morphology import Morphology


@dataclass(frozen=True, eq=False)
class Parameters:
    labels: Labels
    tagset: str | None  # as `--tagset` named it, or None for a corpus's own tags
    lexicon: Lexicon
    guesser: Guesser
    transitions: TransitionCounts
    smoothing: Smoothing
    conventions: Conventions
    history: Mapping[str, Any]  # how it was made, for people to read
    met: Met = field(default_factory=Met)
    morphology: Morphology | None = None  # for the columns that the states do not give

    @cached_property
    def forbidden_steps(self) -> Bools:
        """State × next state. Where a corpus opens its spans with B-, no I- may open one."""
        strays, pairs, openers = self.labels.strays, self.transitions.pairs, self.labels.openers
        opened = pairs[:, list(set(openers[openers >= 0]))].sum()
        forbidden: Bools = strays & (opened > pairs[strays].sum())
        return forbidden

    def with_tag_column(self, name: str) -> "Parameters":
        """The same model, with the other column of its states as the tag."""
        return replace(self, labels=replace(self.labels, tag_column=name), tagset=name)
