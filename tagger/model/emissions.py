"""B for tags. By Bayes' rule b(w | t) ∝ P(t | w) / P(t), and P(t | w) exists for any word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.compiled import Floats, Ints, kernel
from tagger.lattice.arrays import Candidates, normalized, owners_of, take_ranges
from tagger.model.lexicon import Lexicon, TagCounts
from tagger.model.settings import Pruning, Smoothing
from tagger.words.features import features_of
from tagger.words.guesser import SpellingModel, softmax
from tagger.words.hashing import FOLDED, Spellings, find
from tagger.words.relatives import Relatives

_CELLS_AT_ONCE = 50_000  # of a word × tag table: it stays in the cache
_REFINED_GUESS = 0.02  # what is left of the guess once unlabelled text has spoken for a word


@dataclass(frozen=True, eq=False)
class TagEmissions:
    lexicon: Lexicon
    spelling: SpellingModel
    tag_counts: Floats
    smoothing: Smoothing

    @property
    def prior(self) -> Floats:
        """P(t)"""
        return normalized(self.tag_counts)

    @cached_property
    def relatives(self) -> Relatives:
        return Relatives.of(self.lexicon)

    @cached_property
    def companions(self) -> Floats:
        """Tag × tag: when a word known as t turns up with a new tag, which is it?

        Every tag that a word had just once was such a surprise, given its other uses.
        """
        lexicon = self.lexicon
        once = np.flatnonzero(lexicon.labeled == 1)
        offsets, others = take_ranges(lexicon.offsets, lexicon.word_of[once])
        once = once[owners_of(offsets)]
        once, others = once[once != others], others[once != others]
        shares = lexicon.labeled[others] / (lexicon.frequencies[lexicon.word_of[once]] - 1).clip(1)
        counts = np.eye(len(self.tag_counts), dtype=np.float32)
        np.add.at(counts, (lexicon.tags[others], lexicon.tags[once]), shares)
        return normalized(counts)

    @cached_property
    def _casing_share(self) -> float:
        """Higher where the corpus has too few words in two casings to teach the spelling model."""
        examples = np.count_nonzero(self.lexicon.frequencies) - len(self.lexicon.by_folded.totals)
        return float(1 - (1 - self.smoothing.casing_share) * examples / (examples + 30))

    def probabilities(self, spellings: Spellings) -> Floats:
        """P(t | w), word × tag."""
        if self.smoothing.add_k is not None:
            return self._add_k(spellings, self.smoothing.add_k)
        guess = softmax(self.spelling.scores(features_of(spellings, self.relatives)))
        return self._with_counts(spellings, guess, self.spelling.tags)

    def _with_counts(self, spellings: Spellings, guess: Floats, guessed_tags: Ints) -> Floats:
        """P(t | w) = (c(w,t) + α g(t | w)) / (c(w) + α)

        g mixes the spelling model's guess with the tags of the word's other casings, the
        companions of its own tags, and P(t). Counts expected in unlabelled text take g's place.
        """
        lexicon, smoothing = self.lexicon, self.smoothing
        result = np.empty((len(guess), len(self.tag_counts)), np.float32)
        _combine(
            guess,
            guessed_tags,
            self.prior.astype(np.float32),
            self.companions,
            lexicon.find(spellings),
            spellings.classes,
            lexicon.by_word,
            lexicon.by_folded,
            lexicon.expected,
            float(smoothing.guess),
            float(smoothing.any_tag_share if len(guessed_tags) else 1),
            self._casing_share,
            float(smoothing.companion_share),
            result,
        )
        return result

    def _add_k(self, spellings: Spellings, k: float) -> Floats:
        """From b(w | t) = (c(w,t) + k) / (c(t) + k (V + 1)); unknown words are one more word."""
        lexicon, places = self.lexicon, self.lexicon.find(spellings)
        known = np.flatnonzero(places >= 0)
        offsets, entries = take_ranges(lexicon.offsets, places[known])
        joint = np.full((len(places), len(self.tag_counts)), k)
        counts = lexicon.labeled[entries] + lexicon.expected[entries]
        joint[known[owners_of(offsets)], lexicon.tags[entries]] += counts
        joint *= self.prior / (self.tag_counts + k * (len(lexicon.words) + 1))
        return normalized(joint).astype(np.float32)

    def candidates(self, spellings: Spellings, words: Ints, pruning: Pruning) -> Candidates:
        """Of the words at these places in `spellings`."""
        step = _CELLS_AT_ONCE // len(self.tag_counts) + 1
        chunks = (spellings.take(words[at : at + step]) for at in range(0, len(words) or 1, step))
        return Candidates.join([self.select(self.probabilities(c), pruning) for c in chunks])

    def select(self, probabilities: Floats, pruning: Pruning) -> Candidates:
        """Each word's likely tags, weighted by P(t | w) / P(t). Tags at zero are never taken."""
        most = min(pruning.most, probabilities.shape[1])
        offsets = np.zeros(len(probabilities) + 1, np.int64)
        tags, shares = np.empty(len(offsets) * most, np.int64), np.empty(len(offsets) * most)
        least = np.float32(pruning.threshold) * probabilities.max(axis=1)
        _select(probabilities, least, most, offsets, tags, shares)
        tags = tags[: offsets[-1]]
        return Candidates(offsets, tags, shares[: len(tags)] / self.prior[tags])


@kernel
def _combine(
    guess: Floats,
    guessed_tags: Ints,
    prior: Floats,
    companions: Floats,
    places: Ints,
    classes: Ints,
    by_word: TagCounts,
    by_folded: TagCounts,
    expected: Floats,
    guess_counts: float,
    any_tag: float,
    casing_share: float,
    companion_share: float,
    result: Floats,
) -> None:
    for w in range(len(result)):
        start = stop = 0
        labeled = refined = 0.0
        if places[w] >= 0:
            start, stop = by_word.offsets[places[w]], by_word.offsets[places[w] + 1]
            labeled = by_word.totals[places[w]]
        for e in range(start, stop):
            refined += expected[e]
        alpha = max(guess_counts - refined, _REFINED_GUESS)
        scale = 1 / (labeled + refined + alpha)

        per_use = companion_share * alpha * scale / labeled if labeled else 0.0
        alpha *= 1 - companion_share * (labeled > 0)

        # Other casings take a share of the guess that grows with their count.
        casings = find(by_folded.table, classes[w, FOLDED])
        others = by_folded.totals[casings] - labeled if casings >= 0 else 0.0
        per_casing = casing_share / (others + 1) if others > 0 else 0.0
        of_guess = alpha * scale * (1 - per_casing * others)
        per_casing *= alpha * scale

        of_prior, of_spelling = np.float32(of_guess * any_tag), of_guess * (1 - any_tag)
        for t in range(len(prior)):
            result[w, t] = of_prior * prior[t]
        for g in range(len(guessed_tags)):
            result[w, guessed_tags[g]] += of_spelling * guess[w, g]
        if others > 0:
            for e in range(by_folded.offsets[casings], by_folded.offsets[casings + 1]):
                result[w, by_folded.tags[e]] += per_casing * by_folded.counts[e]
        for e in range(start, stop):  # The word's own counts were among its casings'.
            own = by_word.counts[e] * (scale - per_casing) + expected[e] * scale
            result[w, by_word.tags[e]] += own
            weight = np.float32(per_use * by_word.counts[e])
            for t in range(len(prior)):
                result[w, t] += weight * companions[by_word.tags[e], t]


@kernel
def _select(
    probabilities: Floats, least: Floats, most: int, offsets: Ints, tags: Ints, shares: Floats
) -> None:
    for w in range(len(probabilities)):
        start = stop = offsets[w]
        for t in range(probabilities.shape[1]):
            p = probabilities[w, t]
            if p < least[w] or p <= 0:
                continue
            place = stop  # An insertion sort, likeliest first; the slot after the last is spare.
            while place > start and shares[place - 1] < p:
                tags[place], shares[place] = tags[place - 1], shares[place - 1]
                place -= 1
            tags[place], shares[place] = t, p
            stop = min(stop + 1, start + most)
        offsets[w + 1] = stop
