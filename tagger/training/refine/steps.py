"""Refinement: a better tagger from unlabelled text, step by step, keeping the best step."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from tagger.api import Tagger
from tagger.corpora.corpus import Corpus, TaggedSentence, as_corpus
from tagger.errors import TaggerError
from tagger.evaluation.predictions import predict, refuse_another_tagset
from tagger.files.shards import Shard, spooled_shards
from tagger.files.workers import LocalWorkers, Workers
from tagger.lattice.arrays import spans_of
from tagger.lattice.baum_welch import log_likelihoods
from tagger.model.parameters import Parameters
from tagger.model.seen import lowest_hashes
from tagger.training.counts import compact
from tagger.training.refine.context import Contexts, gather_neighbours, guess_from_context
from tagger.training.refine.progress import ShowingProgress
from tagger.training.refine.reestimation import anchored_step, expect, textbook_step
from tagger.training.refine.spelling import refit_spelling
from tagger.training.refine.unlabeled import Text, read, sample_of, take_census
from tagger.training.refine.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

STEPS = {"anchored": 3, "textbook": 5}  # by default; the anchored method has no more
_SOME_GROWTH, _MUCH_GROWTH = 1.2, 2  # of the vocabulary
_WORDS_AT_ONCE = 2000


class Step(NamedTuple):
    name: str
    # The members' mean per token, in nats, on a sample of the text. It is relative to a model that
    # gives each word its overall frequency wherever it stands.
    log_likelihood: float
    accuracy: float | None  # on the held-out sentences


class Refinement(NamedTuple):
    model: Tagger
    steps: list[Step]  # the first is the starting model
    kept: int  # the place of `model` among them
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
    sources: Sequence[str] = (),
    on_step: Callable[[Step], object] = lambda step: None,
) -> Refinement:
    check_method(method, steps)
    if dev is not None:
        refuse_another_tagset(model, dev)
        _check_held_out(model, dev)
    census = take_census(model, shards, workers)
    if not census.tokens:
        raise TaggerError("there is nothing to refine on: the unlabelled text is empty")
    vocabulary = Vocabulary.of(model.parameters.lexicon, census.counts)
    learn = _anchored if method == "anchored" else _textbook
    learnt = islice(learn(model, vocabulary, shards, workers), steps or STEPS[method])

    sample = sample_of(model, shards)
    trace: list[Step] = []
    best, kept = model.parameters, 0
    for name, parameters in chain([("start", model.parameters)], learnt):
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
    return Refinement(replace(model, parameters=best, name="unsaved"), trace, kept, census.tokens)


def _anchored(
    model: Tagger, vocabulary: Vocabulary, shards: Sequence[Shard], workers: Workers
) -> Iterator[tuple[str, Parameters]]:
    start = parameters = model.parameters
    contexts = Contexts(vocabulary, gather_neighbours(model, vocabulary, shards, workers))
    usable = round(contexts.uses.sum())
    if usable < 0.5 * vocabulary.uses.sum():
        logger.warning(
            f"only {usable:,} tokens of the text are fit to learn from; the rest is repeated, in "
            "capitals, out of order, mostly unknown to the model, or was in its training data"
        )
    if not usable:
        return

    if len(start.guesser.states):
        for _ in range(2):
            guess = guess_from_context(contexts, parameters.lexicon, len(start.labels))
            lexicon = vocabulary.extend(start.lexicon, guess * start.smoothing.guess)
            parameters = replace(start, lexicon=lexicon)
            # A second fit pays if the first has tagged many words, as they are now relatives.
            if len(lexicon.words) < _SOME_GROWTH * len(start.lexicon.words):
                break
        yield "context", parameters
    else:
        parameters = _with_entries(model, vocabulary, contexts.uses > 0)
    del contexts

    statistics = expect(replace(model, parameters=parameters), shards, workers, selective=True)
    parameters = compact(anchored_step(parameters, statistics))
    del statistics
    yield "Baum-Welch", parameters

    # A few new words have little to teach the spelling model.
    growth = len(parameters.lexicon.words) / len(start.lexicon.words)
    if len(start.guesser.states) and growth > _MUCH_GROWTH:
        guesser = refit_spelling(parameters.lexicon, start.smoothing.rare)
        yield "spelling", replace(parameters, guesser=guesser)


def _textbook(
    model: Tagger, vocabulary: Vocabulary, shards: Sequence[Shard], workers: Workers
) -> Iterator[tuple[str, Parameters]]:
    start = parameters = _with_entries(model, vocabulary, vocabulary.uses > 0)
    while True:
        statistics = expect(replace(model, parameters=parameters), shards, workers, selective=False)
        parameters = compact(textbook_step(start, statistics))
        yield "Baum-Welch", parameters


def _with_entries(model: Tagger, vocabulary: Vocabulary, chosen: Any) -> Parameters:
    """The same model, with an empty entry for each candidate tag of the chosen words."""
    words, parts = np.flatnonzero(chosen), []
    for some in np.split(words, range(_WORDS_AT_ONCE, len(words), _WORDS_AT_ONCE)):
        offsets, states, _ = model.decoder.candidates([vocabulary.words[word] for word in some])
        parts.append(np.array([some.repeat(np.diff(offsets)), states]))
    cells, shape = np.concatenate(parts, axis=1), (len(chosen), len(model.parameters.labels))
    empty = sparse.coo_matrix((np.zeros(cells.shape[1]), cells), shape)
    return replace(model.parameters, lexicon=vocabulary.extend(model.parameters.lexicon, empty))


def _check_held_out(model: Tagger, dev: Corpus) -> None:
    lengths = np.array([len(sentence.words) for sentence in dev])
    seen = lengths[model.has_seen(sentence.words for sentence in dev).labeled].sum() / lengths.sum()
    if seen > 0.5:
        raise TaggerError(
            f"{seen:.0%} of the held-out text was in the model's training data, so it cannot show "
            "a gain; hold out other sentences, or refine without any"
        )


def _score(name: str, model: Tagger, dev: Corpus | None, sample: list[Text]) -> Step:
    accuracy = None
    if dev is not None:
        predictions = predict(model, dev)
        accuracy = float(predictions.right[predictions.scored].mean())
    return Step(name, _log_likelihood(model, sample), accuracy)


def _log_likelihood(model: Tagger, sample: list[Text]) -> float:
    parameters, total = model.parameters, 0.0
    A = parameters.transitions.estimate(parameters.smoothing, parameters.forbidden_steps)
    for text in sample:
        _, record = read(model, text)
        lattice = record.lattice(len(parameters.labels))
        scores = log_likelihoods(lattice, spans_of(text.lengths), A, record.emissions)
        total += float(scores.mean(axis=1).sum())
    return total / max(1, sum(len(keys) for keys, _ in sample))
