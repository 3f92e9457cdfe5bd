"""Everything that training produces and a model file holds: counts, not probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from tagger.jit import Bools, Floats
from tagger.lattice.arrays import sum_by
from tagger.model.correction import NO_CORRECTION, Correction
from tagger.model.labels import Labels
from tagger.model.lexicon import Lexicon
from tagger.model.seen import SentenceHashes
from tagger.model.settings import DecoderSettings, Smoothing
from tagger.model.silver import Silver
from tagger.model.transitions import TransitionCounts
from tagger.morphology import Morphology
from tagger.text.conventions import Conventions
from tagger.words.guesser import Guesser


@dataclass(frozen=True, eq=False)
class Parameters:
    labels: Labels
    tagset: str | None  # as `--tagset` named it, or None for a corpus's own tags
    lexicon: Lexicon
    guesser: Guesser
    transitions: TransitionCounts
    smoothing: Smoothing
    settings: DecoderSettings
    conventions: Conventions
    history: Mapping[str, Any]  # how it was made, for people to read
    met: SentenceHashes = field(default_factory=SentenceHashes)
    morphology: Morphology | None = None  # for the columns that the states do not give
    correction: Correction = NO_CORRECTION
    silver: Silver = field(default_factory=Silver)
    segmenter: "Parameters | None" = None  # a tagger of characters, for a script without spaces
    language: str | None = None  # a code such as "de". It is for people and tools; no code asks it.
    licence: str | None = None  # which models made from this one inherit
    patterns: Mapping[str, str] = field(default_factory=dict)  # for `find`, such as "noun_phrase"

    @cached_property
    def gold_frequencies(self) -> Floats:
        """How often each word of the lexicon was in the gold corpus. Only those are *known*."""
        if not self.silver.counts.any():
            return self.lexicon.frequencies
        return (self.lexicon.frequencies - self.silver_frequencies) / self.silver.gold_weight

    @cached_property
    def silver_frequencies(self) -> Floats:
        """The same for the silver text."""
        _, words, counts = self.silver
        if words is self.lexicon.words:  # as in a model that was just read
            return counts
        found = self.lexicon.find(words)
        return sum_by(found[found >= 0], counts[found >= 0], len(self.lexicon.words))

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
