"""Training with unlabelled text, when no sentences are held out to judge it by."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tagger.api import Tagger
from tagger.corpora.corpus import Corpus
from tagger.files.shards import Shard
from tagger.files.workers import Workers
from tagger.model.seen import sentence_hashes
from tagger.training.refine.steps import Refinement, Step, refine_shards

MOST_HELD_OUT = 3000  # sentences
LEAST_HELD_OUT = 5
_RUN = 10  # Neighbouring sentences share their rare words, so they are held out together.


def train_and_refine(
    train: Callable[[Corpus], Tagger],
    corpus: Corpus,
    shards: Sequence[Shard],
    dev: Corpus | None,
    workers: Workers,
    *,
    sources: Sequence[str] = (),
    on_step: Callable[[Step], object] = lambda step: None,
) -> Refinement:
    """Without `dev`, a trial on nine tenths finds how many steps help. Then all labels are used."""
    refine = partial(refine_shards, shards=shards, workers=workers, sources=sources)
    if dev is None:
        rest, held_out = set_aside(corpus)
        if len(held_out) >= LEAST_HELD_OUT:
            trial = refine(train(rest), dev=held_out, on_step=on_step)
            model = train(corpus)
            if trial.kept:
                model = refine(model, dev=None, steps=trial.kept).model
            return trial._replace(model=model)
    return refine(train(corpus), dev=dev, on_step=on_step)


def set_aside(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """The sentences to train on, and about a tenth that are none of those and have tags."""
    places = np.arange(len(corpus))
    every = max(10, len(corpus) // MOST_HELD_OUT)
    is_aside = places // min(_RUN, 1 + len(corpus) // 100) % every == every - 1
    hashes = sentence_hashes(sentence.words for sentence in corpus)
    is_aside &= ~np.isin(hashes, hashes[~is_aside])
    is_aside &= [any(sentence.tags) for sentence in corpus]
    return corpus.select(places[~is_aside]), corpus.select(places[is_aside])
