"""Training with unlabelled text. A trial run stands in where no sentences are held out."""

from collections.abc import Callable, Sequence
from functools import partial

from tagger.api import Tagger
from tagger.corpora.corpus import Corpus
from tagger.corpora.held_out import set_aside
from tagger.files.shards import Shard
from tagger.files.workers import Workers
from tagger.training.refine.steps import Refinement, Step, refine_shards

LEAST_HELD_OUT = 5  # sentences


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
    """Without `dev`, a trial on nine tenths finds which steps help. Then all labels are used."""
    refine = partial(refine_shards, shards=shards, workers=workers, sources=sources)
    rest, held_out = set_aside(corpus) if dev is None else (corpus, corpus[:0])
    if len(held_out) < LEAST_HELD_OUT:
        return refine(train(corpus), dev=dev, on_step=on_step)
    trial = refine(train(rest), dev=held_out, on_step=on_step)._replace(model=train(corpus))
    if not trial.kept:
        return trial
    plan = [step.name for step in trial.steps[1 : trial.kept + 1]]
    final = refine(trial.model, dev=None, steps=len(plan), plan=plan)
    # It takes no step if the only fit text was the tenth that has now been trained on.
    return trial._replace(model=final.model, kept=final.kept)
