"""Updating: a model learns from corrected sentences, and needs none of its old corpus."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from tagger.api import Tagger
from tagger.corpora.corpus import Corpus, as_corpus
from tagger.jit import Ints
from tagger.lattice.arrays import offsets_of, row_indices, take_ranges
from tagger.model.parameters import Parameters
from tagger.model.seen import SentenceHashes, sentence_hashes
from tagger.morphology.training import update_morphology
from tagger.system.errors import TaggerError
from tagger.text.keys import key_of
from tagger.text.privacy import without_secrets
from tagger.training.counts import Tokens
from tagger.training.update.addition import add_counts, with_guesser_refitted
from tagger.training.update.correction import with_correction_fitted
from tagger.training.update.states import in_states_of
from tagger.training.update.sticking import made_to_stick

logger = logging.getLogger(__name__)


def update(model: Tagger, corrections: Iterable[Any]) -> Tagger:
    """A new tagger that has also learnt from these sentences. A tag of None is left open.

    A sentence counts once, and each of its words has the tag that it was given last.
    """
    corpus = as_corpus(corrections)
    tagged_words = (word for each in corpus for word, tag in zip(*each, strict=True) if tag)
    stored = {*model.parameters.lexicon.words, *map(key_of, tagged_words)}
    corpus = _latest(corpus, stored)
    tokens, tagged = in_states_of(model, corpus)
    before, words = model.parameters, [sentence.words for sentence in corpus]
    hashes, sentence_of = _hashes(corpus, stored), row_indices(offsets_of(tokens.lengths))

    # A token is recorded as its state, or as ~state if its tag was left open.
    earlier, old = _earlier(before.met, hashes, tokens.lengths)
    new = np.where(tagged, tokens.states, np.where(old >= 0, old, ~tokens.states))
    tokens = replace(tokens, states=np.maximum(new, ~new))
    is_changed = np.bincount(sentence_of, tagged & (new != old)) > 0
    is_trained = (earlier < 0) & model.has_seen(words).labeled
    is_counted = is_changed & ~is_trained
    is_replaced = is_counted & (earlier >= 0)
    _explain(int(is_trained.sum()), int(np.sum(~is_changed & (earlier >= 0))))

    parameters, weight = before, before.silver.gold_weight
    if is_replaced.any():
        old = old[is_replaced[sentence_of]]
        withdrawn = replace(tokens.take(np.flatnonzero(is_replaced)), states=np.maximum(old, ~old))
        parameters = add_counts(parameters, withdrawn, old >= 0, -weight)
    if is_counted.any():
        added, new = tokens.take(np.flatnonzero(is_counted)), new[is_counted[sentence_of]]
        parameters = add_counts(parameters, added, new >= 0, weight)
        parameters = with_guesser_refitted(parameters, before)
        parameters = with_correction_fitted(parameters, before, added, new >= 0)
        parameters = made_to_stick(parameters, before, added, new >= 0)

        met = _recorded(before.met, earlier[is_replaced], hashes[is_counted], added.lengths, new)
        public = without_secrets(compress(words, is_counted), stored)
        labeled = np.union1d(met.labeled, sentence_hashes(public))
        step = {
            "corpus": list(corpus.sources),
            "sentences": int(is_counted.sum()),
            "tokens": int(np.sum(new >= 0)),
            "replaced": int(is_replaced.sum()),
        }
        history = {**before.history, "updated": [*before.history.get("updated", []), step]}
        parameters = replace(parameters, met=met._replace(labeled=labeled), history=history)
    return replace(model, parameters=_with_morphology(parameters, corpus, tokens), name="unsaved")


def _hashes(corpus: Corpus, stored: set[str]) -> Ints:
    """These tell tokenisations apart."""
    words = (sentence.words for sentence in corpus)
    return sentence_hashes(without_secrets(words, stored), "\0")


def _latest(corpus: Corpus, stored: set[str]) -> Corpus:
    """Of sentences with the same words, only the last."""
    if not any(any(sentence.tags) for sentence in corpus):
        raise TaggerError("no word has a tag; a model learns from such text with `refine`")
    hashes = _hashes(corpus, stored).tolist()
    last = {each: i for i, each in enumerate(hashes) if corpus[i].words}
    return corpus.select(sorted(last.values()))


def _earlier(met: SentenceHashes, hashes: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Each sentence's index among those of earlier updates, and each token's record; else -1."""
    indices = {each: index for index, each in enumerate(met.updated.tolist())}
    earlier = np.array([indices.get(each, -1) for each in hashes.tolist()])
    _, recorded = take_ranges(offsets_of(met.update_lengths), earlier[earlier >= 0])
    old = np.full(lengths.sum(), -1)
    old[(earlier >= 0).repeat(lengths)] = met.update_states[recorded]
    return earlier, old


def _recorded(
    met: SentenceHashes, withdrawn: Ints, hashes: Ints, lengths: Ints, states: Ints
) -> SentenceHashes:
    kept = np.delete(np.arange(len(met.updated)), withdrawn)
    _, tokens = take_ranges(offsets_of(met.update_lengths), kept)
    return met._replace(
        updated=np.concatenate([met.updated[kept], hashes]),
        update_lengths=np.concatenate([met.update_lengths[kept], lengths]),
        update_states=np.concatenate([met.update_states[tokens], states]),
    )


def _explain(trained: int, repeated: int) -> None:
    if trained:
        logger.warning(
            f"left out {trained:,} of the sentences: the model was trained on them, and does not "
            "keep their tags, so it cannot correct those; to do that, train it again"
        )
    if repeated:
        logger.warning(f"{repeated:,} of the sentences came with these tags before, and count once")


def _with_morphology(parameters: Parameters, corpus: Corpus, tokens: Tokens) -> Parameters:
    """Lemmas and features can be corrected in any sentence whose states are in the model."""
    highest = np.maximum.reduceat(tokens.states, offsets_of(tokens.lengths)[:-1])
    kept = np.flatnonzero(highest < len(parameters.labels))
    columns, states = parameters.labels.columns, tokens.take(kept).states
    morphology = update_morphology(
        parameters.morphology,
        corpus.select(kept),
        columns,
        storable=set(parameters.lexicon.words),
        states=states,
    )
    return replace(parameters, morphology=morphology)
