"""The sentences that an HMM is counted from: the gold ones, and silver ones at a lower weight."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from tagger.corpora.corpus import Corpus
from tagger.corpora.other_tagset import Reference, refuse_another_tagset
from tagger.jit import Ints
from tagger.lattice.arrays import are_in, offsets_of
from tagger.model.labels import TAG_COLUMNS
from tagger.model.lexicon import Lexicon
from tagger.model.pieces import cut_lengths
from tagger.model.settings import Smoothing
from tagger.model.silver import Silver
from tagger.system.errors import TaggerError
from tagger.text.privacy import storable_words
from tagger.training.counts import UNTAGGED, Tokens
from tagger.training.guesser import fit_guesser
from tagger.training.sources import Source
from tagger.words.guesser import Guesser

logger = logging.getLogger(__name__)

# Silver text has far more rare words, and not always of the same kinds. So to the guesser a gold
# word is worth its weight this many times over.
GOLD_FACTOR_IN_GUESSER = 3
MOST_FOREIGN = 0.05  # of the silver tokens may have a pair of tags that the gold corpus lacks
MOST_PAIRS = 200  # of UPOS and XPOS that are worth a state each


@dataclass(frozen=True, eq=False)
class Mixture:
    """The sentences of several sources, the gold ones first."""

    tokens: Tokens
    weights: Ints  # of each sentence
    gold_sentences: int

    @staticmethod
    def of(sources: Sequence[Source]) -> "Mixture":
        gold, *silver = (source.corpus for source in sources)
        if not gold:
            raise TaggerError("there is nothing to train on: the corpus has no tagged word")
        for corpus in silver:
            _check_tags(gold, corpus)
        first, *others = _with_shared_states(gold, silver)
        parts = [first, *map(_wholly_tagged, others)]
        return Mixture.of_tokens(parts, [source.weight for source in sources])

    @staticmethod
    def of_tokens(parts: Sequence[Tokens], weights: Sequence[int]) -> "Mixture":
        sizes = [len(part.lengths) for part in parts]
        return Mixture(Tokens.join(parts), np.repeat(weights, sizes), sizes[0])

    def in_short_sentences(self) -> "Mixture":
        """With any sentence cut up that is too long to be decoded in one piece."""
        old, new = self.tokens.lengths, cut_lengths(self.tokens.lengths.tolist())
        origins = np.searchsorted(old.cumsum(), new.cumsum())
        gold = int(np.count_nonzero(origins < self.gold_sentences))
        return Mixture(replace(self.tokens, lengths=new), self.weights[origins], gold)

    @cached_property
    def counted(self) -> Tokens:
        """Each sentence as many times as its weight."""
        return self.tokens.take(np.arange(len(self.weights)).repeat(self.weights))

    @cached_property
    def gold(self) -> Tokens:
        return self.tokens.take(np.arange(self.gold_sentences))

    @property
    def gold_weight(self) -> int:
        return int(self.weights[0])

    @property
    def tagged_tokens(self) -> int:
        """How many of the `counted` tokens have a tag."""
        return int(self.weights.repeat(self.tokens.lengths)[self.tokens.states != UNTAGGED].sum())

    @property
    def silver_tokens(self) -> int:
        return len(self.tokens.words) - len(self.gold.words)

    def silver(self, lexicon: Lexicon) -> Silver:
        """How much of this lexicon's counts is silver."""
        words = self.counted.words[self.gold_weight * len(self.gold.words) :]
        found = lexicon.find(self.tokens.keys)[words]
        counts = np.bincount(found[found >= 0], minlength=len(lexicon.words))
        return Silver(self.gold_weight, lexicon.words, counts.astype(np.float64))

    def guesser(self, lexicon: Lexicon, smoothing: Smoothing) -> Guesser:
        weights, rare = None, smoothing.rare * self.gold_weight
        if self.silver_tokens:
            of_gold = GOLD_FACTOR_IN_GUESSER * self.gold_weight
            weights = np.where(are_in(lexicon.words, self._gold_words), of_gold, 1)
        return fit_guesser(lexicon, rare, word_weights=weights, quickly=True)

    def storable(self, lexicon: Lexicon) -> Lexicon:
        """With only the words that the privacy rule lets a model keep."""
        is_kept = are_in(lexicon.words, self._storable_words)
        if self.silver_tokens:  # A lexicon that lacks a fold has more words of one silver use.
            is_kept &= lexicon.frequencies != 1
        return lexicon.select(is_kept[lexicon.word_of])

    @cached_property
    def _gold_words(self) -> set[str]:
        """Those that a person has tagged."""
        words = np.unique(self.gold.words[self.gold.states != UNTAGGED])
        return set(map(self.tokens.keys.__getitem__, words.tolist()))

    @cached_property
    def _storable_words(self) -> set[str]:
        words = np.array(self.tokens.keys, object)[self.tokens.words].tolist()
        bounds = pairwise(offsets_of(self.tokens.lengths).tolist())
        return storable_words((words[start:stop] for start, stop in bounds), self._gold_words)


def _check_tags(gold: Corpus, silver: Corpus) -> None:
    name = ", ".join(silver.sources) or "the silver text"
    if not any(any(sentence.tags) for sentence in silver):
        raise TaggerError(f"{name} has no tags; learn from unlabelled text with `refine`")
    cure = "silver text must be in its tagset, and --tagset chooses a column of CoNLL-U"
    refuse_another_tagset(name, silver, Reference.of("the gold corpus", gold), cure=cure)


def _with_shared_states(gold: Corpus, silver: Sequence[Corpus]) -> list[Tokens]:
    """Given so much text, UPOS × XPOS makes better states than either, where all have both."""
    if silver and all(corpus.column(name) for corpus in (gold, *silver) for name in TAG_COLUMNS):
        first = Tokens.of(gold, paired=True)
        if len(first.labels) <= MOST_PAIRS and UNTAGGED not in first.states:
            others = [Tokens.of(each, paired=True).with_labels(first.labels) for each in silver]
            if all(np.mean(each.states == UNTAGGED) <= MOST_FOREIGN for each in others):
                return [first, *others]
    first = Tokens.of(gold)
    renamed = (replace(each, tagset=first.labels.tag_column) for each in silver)
    return [first, *(Tokens.of(each).with_labels(first.labels) for each in renamed)]


def _wholly_tagged(silver: Tokens) -> Tokens:
    is_whole = np.minimum.reduceat(silver.states, offsets_of(silver.lengths)[:-1]) != UNTAGGED
    if not is_whole.any():
        raise TaggerError("no silver sentence has one of the gold corpus's tags on every word")
    if not is_whole.all():
        logger.warning(
            f"{np.count_nonzero(~is_whole):,} of {len(is_whole):,} silver sentences are left "
            "out: each has a word with no tag, or with one that the gold corpus lacks"
        )
    return silver.take(np.flatnonzero(is_whole))
