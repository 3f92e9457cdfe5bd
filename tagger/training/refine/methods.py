"""The two methods of refinement. Each yields its steps, as a name and new parameters."""

import logging
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from tagger.api import Tagger
from tagger.files.workers import Workers
from tagger.jit import Bools
from tagger.model.parameters import Parameters
from tagger.training.counts import compact
from tagger.training.guesser import refit_guesser
from tagger.training.refine.census import Census
from tagger.training.refine.context import Contexts, guess_from_context
from tagger.training.refine.neighbours import count_neighbours
from tagger.training.refine.reestimation import anchored_m_step, e_step, textbook_m_step
from tagger.training.refine.selection import Selection
from tagger.training.refine.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

Steps = Iterator[tuple[str, Parameters]]

_SOME_GROWTH, _MUCH_GROWTH = 1.2, 2  # of the vocabulary, as a factor
_WORDS_AT_ONCE = 2000


def anchored(
    model: Tagger, census: Census, workers: Workers, plan: Collection[str] | None = None
) -> Steps:
    """The labelled counts stay in charge. `plan` names the steps that an earlier run took."""
    start = model.parameters
    vocabulary = Vocabulary.of(start.lexicon, census.counts)
    neighbours, selections, tokens = count_neighbours(model, vocabulary, census.unseen, workers)
    if 2 * tokens < census.tokens:
        logger.warning(
            f"only {tokens:,} tokens of the text are fit to learn from; the rest is repeated, in "
            "capitals, out of order, mostly unknown to the model, or was in its training data"
        )
    contexts = Contexts(vocabulary, neighbours)
    if not contexts.uses.any():
        return

    has_guesser = len(start.guesser.states) > 0
    if has_guesser and (plan is None or "context" in plan):
        parameters = _with_guesses(start, contexts)
        yield "context", parameters
    else:
        parameters = _with_entries(model, vocabulary, contexts.uses > 0)
    del contexts, neighbours

    # Text with few new words is done after one iteration, and has little to teach the guesser.
    has_grown = len(parameters.lexicon.words) > _MUCH_GROWTH * len(start.lexicon.words)
    anchor = parameters
    for _ in range(2 if has_grown else 1):
        counts = e_step(replace(model, parameters=parameters), selections, workers, prune=True)
        parameters = compact(anchored_m_step(anchor, counts))
        del counts
    del anchor
    yield "Baum-Welch", parameters

    if has_guesser and (has_grown if plan is None else "spelling" in plan):
        guesser = refit_guesser(start.guesser, parameters.lexicon, start.smoothing.rare)
        yield "spelling", replace(parameters, guesser=guesser)


def textbook(model: Tagger, census: Census, workers: Workers) -> Steps:
    """Plain Baum-Welch on all of the text, for as long as steps are asked for."""
    vocabulary = Vocabulary.of(model.parameters.lexicon, census.counts)
    everything = [Selection(selection.shard) for selection in census.unseen]
    start = parameters = _with_entries(model, vocabulary, vocabulary.uses > 0)
    while True:
        counts = e_step(replace(model, parameters=parameters), everything, workers, prune=False)
        parameters = compact(textbook_m_step(start, counts))
        yield "Baum-Welch", parameters


def _with_guesses(start: Parameters, contexts: Contexts) -> Parameters:
    """The same model, with each word's guess from its contexts as expected counts."""
    lexicon, quickly = start.lexicon, bool(start.correction)
    for _ in range(2):
        guess = guess_from_context(contexts, lexicon, len(start.labels), quickly=quickly)
        lexicon = contexts.vocabulary.extend(start.lexicon, guess * start.smoothing.guess)
        # A second fit pays if the first has tagged many words, as they are now relatives.
        if len(lexicon.words) < _SOME_GROWTH * len(start.lexicon.words):
            break
    return replace(start, lexicon=lexicon)


def _with_entries(model: Tagger, vocabulary: Vocabulary, chosen: Bools) -> Parameters:
    """The same model, with an empty entry for each candidate state of the chosen words."""
    words, parts = np.flatnonzero(chosen), []
    for some in np.split(words, range(_WORDS_AT_ONCE, len(words), _WORDS_AT_ONCE)):
        offsets, states, _ = model.decoder.candidates([vocabulary.words[word] for word in some])
        parts.append(np.array([some.repeat(np.diff(offsets)), states]))
    cells, shape = np.concatenate(parts, axis=1), (len(chosen), len(model.parameters.labels))
    empty = sparse.coo_matrix((np.zeros(cells.shape[1]), cells), shape)
    return replace(model.parameters, lexicon=vocabulary.extend(model.parameters.lexicon, empty))
