"""Refinement: a better tagger from unlabelled text, step by step, keeping the best step."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from tagger.api import Tagger
from tagger.corpora.corpus import Corpus, TaggedSentence, as_corpus
from tagger.corpora.held_out import without_seen
from tagger.evaluation.predictions import predict, refuse_unscorable
from tagger.files.shards import Shard, spooled_shards
from tagger.files.workers import LocalWorkers, Workers
from tagger.lattice.arrays import spans_of
from tagger.lattice.baum_welch import log_likelihoods
from tagger.model.seen import lowest_hashes
from tagger.system.errors import TaggerError
from tagger.text.learning import with_abbreviations
from tagger.training.refine.census import take_census
from tagger.training.refine.methods import anchored, textbook
from tagger.training.refine.progress import ShowingProgress
from tagger.training.refine.selection import JoinedText, Selection, best_paths

STEPS = {"anchored": 3, "textbook": 5}  # by default; the anchored method has no more
_SAMPLED_SHARDS = 4


class Step(NamedTuple):
    name: str
    # The members' mean per token, in nats, on a sample of the text. It is relative to a model that
    # gives each word its overall frequency wherever it stands.
    log_likelihood: float
    accuracy: float | None  # on the held-out sentences


class Refinement(NamedTuple):
    model: Tagger
    steps: list[Step]  # the first is the starting model
    kept: int  # the index of `model` among them
    tokens: int


def refine(
    model: Tagger,
    unlabeled_sentences: Iterable[Sequence[str]] | Corpus,
    dev: Iterable[Any] | None = None,
    *,
    method: str = "anchored",
    steps: int | None = None,
    jobs: int = 1,
    progress: bool = False,
) -> Tagger:
    """A new tagger that has also learnt from sentences without tags, each a list of words.

    With tagged sentences as `dev`, the step that does best on them is kept, even the start.
    The method "textbook" is plain Baum-Welch, which makes a tagger worse; it is there for study.
    """
    if isinstance(unlabeled_sentences, str):
        raise TypeError("refine takes sentences, each a list of words; for files use the command")
    held_out = None if dev is None else as_corpus(dev)
    sentences = (s.words if isinstance(s, TaggedSentence) else s for s in unlabeled_sentences)
    workers: Workers = LocalWorkers(jobs)
    if progress:
        workers = ShowingProgress(workers)
    with spooled_shards(sentences) as shards:
        return refine_shards(model, shards, held_out, workers, method=method, steps=steps).model


def check_method(method: str, steps: int | None) -> None:
    if method not in STEPS:
        raise TaggerError(f"unknown method {method!r}; choose from {', '.join(STEPS)}")
    if steps is not None and (steps < 1 or (method == "anchored" and steps > STEPS[method])):
        raise TaggerError(
            f"cannot take {steps} steps: the anchored method has 1 to {STEPS['anchored']}, "
            "and the textbook's 1 or more"
        )


def refine_shards(
    model: Tagger,
    shards: Sequence[Shard],
    dev: Corpus | None,
    workers: Workers,
    *,
    method: str = "anchored",
    steps: int | None = None,
    plan: Sequence[str] | None = None,
    sources: Sequence[str] = (),
    on_step: Callable[[Step], object] = lambda step: None,
) -> Refinement:
    check_method(method, steps)
    if dev is not None:
        refuse_unscorable(model, dev)
        dev = without_seen(dev, model.has_seen(sentence.words for sentence in dev).labeled)
    census = take_census(model, shards, workers)
    if not census.tokens:
        raise TaggerError("there is nothing to refine on: the unlabelled text is empty")
    if method == "anchored":
        learnt = anchored(model, census, workers, plan)
    else:
        learnt = textbook(model, census, workers)
    models = chain([("start", model.parameters)], islice(learnt, steps or STEPS[method]))

    sample = _sample_of(model, shards)
    trace: list[Step] = []
    best, kept = model.parameters, 0
    for name, parameters in models:
        trace.append(_score(name, replace(model, parameters=parameters), dev, sample))
        accuracy = trace[-1].accuracy
        on_step(trace[-1])
        if accuracy is None or accuracy > (trace[kept].accuracy or 0):
            best, kept = parameters, len(trace) - 1

    names = ["standard input" if each == "-" else Path(each).resolve().name for each in sources]
    record = {"text": names, "tokens": census.tokens, "method": method, "steps": kept}
    history = {**best.history, "refined": [*best.history["refined"], record]}
    met = best.met.unlabeled
    met = lowest_hashes(met, census.sentence_hashes) if kept else met
    best = replace(best, history=history, met=best.met._replace(unlabeled=met))
    if kept and method == "anchored":
        conventions = with_abbreviations(best.conventions, census.abbreviations, model.vocabulary)
        best = replace(best, conventions=conventions)
    return Refinement(replace(model, parameters=best, name="unsaved"), trace, kept, census.tokens)


def _sample_of(model: Tagger, shards: Sequence[Shard]) -> list[JoinedText]:
    """A batch from each of a few shards, spread over the text."""
    chosen = shards[:: max(1, -(-len(shards) // _SAMPLED_SHARDS))]
    return [text for shard in chosen for text in islice(Selection(shard).texts(model), 1)]


def _score(name: str, model: Tagger, dev: Corpus | None, sample: list[JoinedText]) -> Step:
    accuracy = None
    if dev is not None:
        predictions = predict(model, dev)
        accuracy = float(predictions.right[predictions.scored].mean())
    return Step(name, _log_likelihood(model, sample), accuracy)


def _log_likelihood(model: Tagger, sample: list[JoinedText]) -> float:
    parameters, total = model.parameters, 0.0
    A = parameters.transitions.estimate(parameters.smoothing, parameters.forbidden_steps)
    for text in sample:
        _, record = best_paths(model, text)
        lattice = record.lattice(len(parameters.labels))
        scores = log_likelihoods(lattice, spans_of(text.lengths), A, record.emissions)
        total += float(scores.mean(axis=1).sum())
    return total / max(1, sum(len(keys) for keys, _ in sample))
