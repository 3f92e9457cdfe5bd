"""Learning from silver text, which a slower tagger has labelled, beside the gold corpus."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from tagger.corpora.checks import count_tags
from tagger.corpora.corpus import Corpus
from tagger.jit import Bools, Ints
from tagger.lattice.arrays import offsets_of
from tagger.model.labels import TAG_COLUMNS
from tagger.model.lexicon import Lexicon
from tagger.model.pieces import cut_lengths
from tagger.model.settings import Smoothing
from tagger.model.silver import Silver
from tagger.system.errors import TaggerError
from tagger.text.privacy import storable_words
from tagger.training.counts import UNTAGGED, Tokens
from tagger.training.guesser import fit_guesser
from tagger.words.guesser import Guesser

logger = logging.getLogger(__name__)

GOLD_WEIGHT = 4  # A gold sentence counts as so many silver ones.
GOLD_WEIGHT_IN_GUESSER = 8  # Silver text has far more rare words, and not always of the same kinds.
MOST_FOREIGN = 0.05  # of the silver tokens may have tags that the gold corpus lacks
MOST_PAIRS = 200  # of UPOS and XPOS that are worth a state each


@dataclass(frozen=True, eq=False)
class Mixture:
    """All that is counted: the gold sentences `gold_weight` times over, and then the silver."""

    tokens: Tokens
    gold_sentences: int
    gold_weight: int = 1

    @staticmethod
    def of(gold: Corpus, silver: Corpus | None) -> "Mixture":
        if silver is None:
            tokens = Tokens.of(gold)
            return Mixture(tokens, len(tokens.lengths))
        _refuse_another_tagset(gold, silver)
        first, second = _with_shared_states(gold, silver)
        starts = offsets_of(second.lengths)[:-1]
        is_whole = np.minimum.reduceat(second.states, starts) != UNTAGGED
        if not is_whole.any():
            raise TaggerError("no silver sentence has one of the gold corpus's tags on every word")
        if not is_whole.all():
            logger.warning(
                f"{np.count_nonzero(~is_whole):,} of {len(is_whole):,} silver sentences are left "
                "out: each has a word with no tag, or with one that the gold corpus lacks"
            )
        second = second.take(np.flatnonzero(is_whole))

        numbers = {key: index for index, key in enumerate(first.keys)}
        renumbered = np.array([numbers.setdefault(key, len(numbers)) for key in second.keys])
        tokens = Tokens(
            list(numbers),
            first.labels,
            np.concatenate([first.words] * GOLD_WEIGHT + [renumbered[second.words]]),
            np.concatenate([first.states] * GOLD_WEIGHT + [second.states]),
            np.concatenate([first.lengths] * GOLD_WEIGHT + [second.lengths]),
        )
        return Mixture(tokens, len(first.lengths), GOLD_WEIGHT)

    def in_short_sentences(self) -> "Mixture":
        """With any sentence cut up that is too long to be decoded in one piece."""
        lengths, gold = self.tokens.lengths, self.gold_sentences
        tokens = replace(self.tokens, lengths=cut_lengths(lengths.tolist()))
        return replace(self, tokens=tokens, gold_sentences=len(cut_lengths(lengths[:gold])))

    @property
    def silver_sentences(self) -> Ints:
        return np.arange(self.gold_sentences * self.gold_weight, len(self.tokens.lengths))

    @property
    def gold_tokens(self) -> int:
        return int(self.tokens.lengths[: self.gold_sentences].sum())

    @property
    def silver_tokens(self) -> int:
        return len(self.tokens.words) - self.gold_weight * self.gold_tokens

    def silver(self, lexicon: Lexicon) -> Silver:
        """How much of this lexicon's counts is silver."""
        if not self.silver_tokens:
            return Silver()
        keys, words = self.tokens.keys, self.tokens.words[self.gold_weight * self.gold_tokens :]
        counts = dict(zip(keys, np.bincount(words, minlength=len(keys)).tolist(), strict=True))
        return Silver(self.gold_weight, {w: counts[w] for w in lexicon.words if counts[w]})

    def guesser(self, lexicon: Lexicon, smoothing: Smoothing) -> Guesser:
        weights, rare = None, smoothing.rare * self.gold_weight
        if self.silver_tokens:
            weights = np.where(_among(lexicon, self._gold_words), GOLD_WEIGHT_IN_GUESSER, 1)
        return fit_guesser(lexicon, rare, word_weights=weights, quickly=True)

    def storable(self, lexicon: Lexicon) -> Lexicon:
        """Without the silver words that are met only once or look private."""
        if not self.silver_tokens:
            return lexicon
        is_kept = _among(lexicon, self._storable_words) & (lexicon.frequencies != 1)
        return lexicon.select(is_kept[lexicon.word_of])

    @cached_property
    def _gold_words(self) -> set[str]:
        words = np.unique(self.tokens.words[: self.gold_tokens])
        return set(map(self.tokens.keys.__getitem__, words.tolist()))

    @cached_property
    def _storable_words(self) -> set[str]:
        silver = self.tokens.take(self.silver_sentences)
        words = np.array(silver.keys, object)[silver.words].tolist()
        bounds = pairwise(offsets_of(silver.lengths).tolist())
        return self._gold_words | storable_words(words[start:stop] for start, stop in bounds)


def _among(lexicon: Lexicon, words: set[str]) -> Bools:
    return np.fromiter(map(words.__contains__, lexicon.words), bool)


def _refuse_another_tagset(gold: Corpus, silver: Corpus) -> None:
    name = ", ".join(silver.sources) or "the silver text"
    known, tags = (count_tags(each.tags for each in corpus) for corpus in (gold, silver))
    if not tags:
        raise TaggerError(f"{name} has no tags; learn from unlabelled text with `refine`")
    foreign = [tag for tag, _ in tags.most_common() if tag not in known]
    share = sum(tags[tag] for tag in foreign) / tags.total()
    if known and share > MOST_FOREIGN:
        raise TaggerError(
            f"{name}: {share:.0%} of its tags ({', '.join(foreign[:5])}) are not in the gold "
            "corpus; silver text must be in its tagset, and --tagset chooses a column of CoNLL-U"
        )


def _with_shared_states(gold: Corpus, silver: Corpus) -> tuple[Tokens, Tokens]:
    """Given so much text, UPOS × XPOS makes better states than either, where both have both."""
    if all(corpus.column(name) for corpus in (gold, silver) for name in TAG_COLUMNS):
        first = Tokens.of(gold, paired=True)
        if len(first.labels) <= MOST_PAIRS and UNTAGGED not in first.states:
            second = Tokens.of(silver, paired=True).with_labels(first.labels)
            if np.mean(second.states == UNTAGGED) <= MOST_FOREIGN:
                return first, second
    first = Tokens.of(gold)
    return first, Tokens.of(replace(silver, tagset=first.labels.tag_column)).with_labels(
        first.labels
    )
