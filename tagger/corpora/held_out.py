"""Keeping held-out sentences apart from those that a model learns its tags from."""

import logging
from collections.abc import Iterable
from itertools import chain

import numpy as np

from tagger.corpora.corpus import Corpus
from tagger.jit import Bools, Ints
from tagger.model.seen import sentence_hashes
from tagger.system.errors import TaggerError

logger = logging.getLogger(__name__)

MOST_SET_ASIDE = 3000  # sentences
_RUN = 10  # Neighbouring sentences share their rare words, so they are set aside together.


def occurs_in(corpus: Corpus, others: Iterable[Corpus]) -> Bools:
    """For each sentence, whether one of the other corpora has the same words."""
    return np.isin(_hashes([corpus]), _hashes(others))


def without_seen(dev: Corpus, is_seen: Bools) -> Corpus:
    """The sentences that were not trained on. A corpus that mostly was is refused."""
    name = ", ".join(dev.sources) or "dev"
    lengths = np.array([len(sentence.words) for sentence in dev])
    if 2 * lengths[is_seen].sum() > lengths.sum():
        raise TaggerError(
            f"{name}: {lengths[is_seen].sum() / lengths.sum():.0%} of it is in the model's "
            "training data, so it is not held out; give other sentences, or train on CORPUS:train "
            "and hold out CORPUS:dev"
        )
    if is_seen.any():
        logger.warning(
            f"{name}: left out {is_seen.sum():,} of its {len(dev):,} sentences, which the training "
            "data has too"
        )
    return dev.select(np.flatnonzero(~is_seen))


def set_aside(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """The sentences to train on, and about a tenth that are none of those and have tags."""
    indices = np.arange(len(corpus))
    every = max(10, len(corpus) // MOST_SET_ASIDE)
    is_aside = indices // min(_RUN, 1 + len(corpus) // 100) % every == every - 1
    hashes = _hashes([corpus])
    is_aside &= ~np.isin(hashes, hashes[~is_aside])
    is_aside &= [any(sentence.tags) for sentence in corpus]
    return corpus.select(indices[~is_aside]), corpus.select(indices[is_aside])


def _hashes(corpora: Iterable[Corpus]) -> Ints:
    return sentence_hashes(sentence.words for sentence in chain.from_iterable(corpora))
