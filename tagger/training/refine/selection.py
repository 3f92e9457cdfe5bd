"""Which sentences of unlabelled text a model can safely learn from, and reading just those."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.api import Tagger
from tagger.files.shards import Shard
from tagger.jit import Bools, Ints
from tagger.lattice.arrays import offsets_of, row_indices
from tagger.model.pieces import cut_lengths
from tagger.model.record import Detail, LatticeRecord
from tagger.model.result import Decoding
from tagger.text.keys import MARKUP
from tagger.text.packed import Packed, encoded, pack
from tagger.training.counts import batches_of

_BATCH = 25_000  # tokens; the E-step holds the emissions of all their candidate states
_STRETCH = 400  # tokens that are judged together
_LEAST_KNOWN = 0.6  # of the share of known words that the model expects


class JoinedText(NamedTuple):
    """Sentences laid end to end, none of them empty."""

    keys: Packed
    lengths: Ints


class Selection(NamedTuple):
    """Some of a shard's sentences. What one pass rules out, the next need not decode."""

    shard: Shard
    chosen: Bools | None = None  # for each sentence; None chooses all

    def narrowed(self, kept: Bools) -> "Selection":
        """`kept` says which of the chosen sentences stay."""
        if self.chosen is None:
            return Selection(self.shard, kept)
        chosen = self.chosen.copy()
        chosen[self.chosen] = kept
        return Selection(self.shard, chosen)

    def texts(self, model: Tagger) -> Iterator[JoinedText]:
        """Without markup, and in batches and sentences of a bounded length."""
        done = 0
        for sentences in self.shard.sentences(model.tokenizer):
            keys, lengths = _without_markup(pack(sentences.keys), np.asarray(sentences.lengths))
            lengths = cut_lengths(lengths.tolist())
            if self.chosen is not None:
                chosen, done = self.chosen[done : done + len(lengths)], done + len(lengths)
                keys, lengths = keys.take(np.flatnonzero(chosen.repeat(lengths))), lengths[chosen]
            for some, tokens in batches_of(lengths, _BATCH):
                yield JoinedText(keys[tokens], lengths[some])


def best_paths(model: Tagger, text: JoinedText) -> tuple[Decoding, LatticeRecord]:
    """The best states, and the lattice with its posteriors γ and its emissions."""
    decoding = model.decoder.decode(*text, None, model.user_lexicon, Detail.EMISSIONS)
    assert decoding.record is not None
    return decoding, decoding.record


def fit_to_learn_from(model: Tagger, decoding: Decoding, record: LatticeRecord) -> Bools:
    """For each sentence of a batch."""
    return _is_like_training_text(model, decoding, record) & _has_new_pattern(decoding, record)


def _is_like_training_text(model: Tagger, decoding: Decoding, record: LatticeRecord) -> Bools:
    """Another language or all capitals shows in few known words, shuffled text in its likelihood.

    One sentence is too short to tell, so a whole stretch passes or fails.
    """
    frequencies, starts = model.parameters.gold_frequencies, offsets_of(record.lengths)
    # Good-Turing: a new word is as likely as the share of tokens whose word was seen just once.
    expected_known = 1 - np.count_nonzero(frequencies == 1) / frequencies.sum()
    sentence_of = row_indices(starts)
    is_headline = np.isin(np.arange(len(record.lengths)), decoding.capitalised)
    is_known = decoding.known & ~is_headline[sentence_of]

    stretch_of = starts[:-1] * max(1, len(sentence_of) // _STRETCH) // len(sentence_of)
    surplus = np.bincount(stretch_of[sentence_of], is_known - _LEAST_KNOWN * expected_known)
    # Above zero, the model explains the words better in their order than in no order.
    log_likelihood = np.bincount(stretch_of, record.log_likelihoods)
    is_like: Bools = ((surplus >= 0) & (log_likelihood > 0))[stretch_of] & ~is_headline
    return is_like


def _has_new_pattern(decoding: Decoding, record: LatticeRecord) -> Bools:
    """Of sentences with the same tags only the first counts, or boilerplate would swamp A."""
    bounds = pairwise(offsets_of(record.lengths).tolist())
    patterns = [decoding.states[a:b].tobytes() for a, b in bounds]
    first_use: dict[bytes, int] = {}
    return np.array([first_use.setdefault(each, k) == k for k, each in enumerate(patterns)])


def _without_markup(keys: Packed, lengths: Ints) -> JoinedText:
    if encoded(MARKUP) not in keys.data.tobytes():
        return JoinedText(keys, lengths)
    are_words = np.array([key != MARKUP for key in keys])
    lengths = np.diff(offsets_of(are_words)[offsets_of(lengths)])
    return JoinedText(keys.take(np.flatnonzero(are_words)), lengths)
