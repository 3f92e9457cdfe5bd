"""Updating: a model learns from corrected sentences, and needs none of its old corpus."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from tagger.api import Tagger
from tagger.compiled import Bools, Ints
from tagger.corpora.corpus import Corpus, as_corpus
from tagger.errors import TaggerError
from tagger.lattice.arrays import offsets_of, take_ranges
from tagger.model.labels import MAX_STATES, Labels
from tagger.model.seen import Met, sentence_hashes
from tagger.training.addition import add_counts, with_guesser_refitted
from tagger.training.counts import Tokens, number_words
from tagger.training.morphology import update_morphology
from tagger.training.sticking import made_to_stick

logger = logging.getLogger(__name__)

_FOREIGN_TAGS, _FOREIGN_SHARE = 4, 0.2  # So many new tags on known words mean another tagset.


def update(model: Tagger, corrections: Iterable[Any]) -> Tagger:
    """A new tagger that has also learnt from these sentences. A tag of None is left open.

    A sentence counts once, with the tags that it was given last.
    """
    corpus = _latest(as_corpus(corrections))
    tokens, tagged = _with_states(model, corpus)
    before = parameters = model.parameters
    starts = offsets_of(tokens.lengths)
    met, words = before.met, [sentence.words for sentence in corpus]

    # `given` is how an update records a token: its state, or ~state if its tag was left open.
    given, hashes = np.where(tagged, tokens.states, ~tokens.states), sentence_hashes(words, "\0")
    earlier, is_changed = _earlier(met, hashes, given, tokens.lengths)
    is_trained = (earlier < 0) & model.has_seen(words).labeled
    has_tags = np.array([any(sentence.tags) for sentence in corpus])
    counted = np.flatnonzero(is_changed & has_tags & ~is_trained)
    replaced = counted[earlier[counted] >= 0]
    _explain(np.count_nonzero(is_trained), np.count_nonzero(~is_changed))

    weight = before.silver.gold_weight
    if len(replaced):
        old = met.update_states[take_ranges(offsets_of(met.update_lengths), earlier[replaced])[1]]
        withdrawn = replace(tokens.take(replaced), states=np.maximum(old, ~old))
        parameters = add_counts(parameters, withdrawn, old >= 0, -weight)
    if len(counted):
        added, (_, indices) = tokens.take(counted), take_ranges(starts, counted)
        parameters = add_counts(parameters, added, tagged[indices], weight)
        parameters = made_to_stick(
            with_guesser_refitted(parameters, before), before, added, tagged[indices]
        )
        met = _recorded(met, earlier[replaced], hashes[counted], added.lengths, given[indices])
        labeled = np.union1d(met.labeled, sentence_hashes(words[i] for i in counted))
        step = {
            "corpus": list(corpus.sources),
            "sentences": len(counted),
            "tokens": int(np.count_nonzero(tagged[indices])),
            "replaced": len(replaced),
        }
        history = {**before.history, "updated": [*before.history.get("updated", []), step]}
        parameters = replace(parameters, met=met._replace(labeled=labeled), history=history)

    # Lemmas and features can be corrected in any sentence, if its states are in the model.
    known = np.flatnonzero(np.maximum.reduceat(tokens.states, starts[:-1]) < len(parameters.labels))
    morphology = update_morphology(
        before.morphology,
        corpus.select(known),
        parameters.labels.columns,
        states=tokens.take(known).states,
    )
    return replace(model, parameters=replace(parameters, morphology=morphology), name="unsaved")


def _latest(corpus: Corpus) -> Corpus:
    """Of sentences with the same words, only the last."""
    hashes = sentence_hashes((sentence.words for sentence in corpus), "\0").tolist()
    last = {each: i for i, each in enumerate(hashes) if corpus[i].words}
    if not any(any(sentence.tags) for sentence in corpus):
        raise TaggerError(
            "there is nothing to learn from: no word has a tag; for such text, refine"
        )
    return corpus.select(sorted(last.values()))


def _with_states(model: Tagger, corpus: Corpus) -> tuple[Tokens, Bools]:
    """Each token in the model's best state among those that its tags allow, or in a new state.

    Also gives the tokens that have a tag.
    """
    labels, (keys, words, lengths) = model.parameters.labels, number_words(corpus)
    tags = list(chain.from_iterable(sentence.tags for sentence in corpus))
    text = [keys[word] for word in words.tolist()]
    _refuse_another_tagset(model, text, tags)
    other = next((name for name in labels.columns if name != labels.tag_column), "")
    values = labels.columns.get(other, [None] * len(labels))
    given = list(chain.from_iterable(corpus.column(other) or [[None] * len(tags)]))
    numbers = {
        pair: state for state, pair in enumerate(zip(labels.state_tags, values, strict=True))
    }

    fixed, new, mismatched = {}, [], 0
    for i, (tag, value) in enumerate(zip(tags, given, strict=True)):
        if (tag, value) in numbers:
            fixed[i] = (numbers[tag, value],)
        elif tag in labels.tags and (value is None or value in values):
            fixed[i] = labels.states_of([tag])
            mismatched += value is not None
        elif tag is not None:
            new.append(i)
    if mismatched:  # As a rule, one column was corrected and the other was not.
        logger.warning(
            f"{mismatched:,} of the words have a UPOS and an XPOS tag that never go together; "
            f"only their {labels.tag_column.upper()} was learnt"
        )
    states = model.decoder.decode(text, lengths, fixed).states
    for i in new:
        states[i] = numbers.setdefault((tags[i], given[i] or values[states[i]]), len(numbers))
    if len(numbers) > MAX_STATES:
        raise TaggerError(f"that would make {len(numbers):,} tags; the limit is {MAX_STATES:,}")
    columns = zip((labels.tag_column, other), zip(*numbers, strict=True), strict=True)
    labels = Labels({name: list(column) for name, column in columns if name}, labels.tag_column)
    return Tokens(keys, labels, words, states, lengths), np.array([tag is not None for tag in tags])


def _refuse_another_tagset(model: Tagger, keys: list[str], tags: list[str | None]) -> None:
    of_known = [tag for key, tag in zip(keys, tags, strict=True) if tag and key in model.vocabulary]
    new = [tag for tag in of_known if tag not in model.tags]
    if len(set(new)) >= _FOREIGN_TAGS and len(new) > _FOREIGN_SHARE * len(of_known):
        raise TaggerError(
            f"these sentences are in another tagset: the model {model.name} lacks "
            f"{', '.join(list(dict.fromkeys(new))[:8])}; give the model that they are for with -m"
        )


def _earlier(met: Met, hashes: Ints, given: Ints, lengths: Ints) -> tuple[Ints, Bools]:
    """Each sentence's index among those of earlier updates, or -1; and whether its tags differ."""
    indices = {each: index for index, each in enumerate(met.updated.tolist())}
    earlier = np.array([indices.get(each, -1) for each in hashes.tolist()])
    old = np.split(met.update_states.clip(-1), offsets_of(met.update_lengths)[1:-1])
    new = np.split(given.clip(-1), offsets_of(lengths)[1:-1])
    same = [k >= 0 and np.array_equal(old[k], now) for k, now in zip(earlier, new, strict=True)]
    return earlier, ~np.array(same)


def _recorded(met: Met, withdrawn: Ints, hashes: Ints, lengths: Ints, given: Ints) -> Met:
    kept = np.delete(np.arange(len(met.updated)), withdrawn)
    _, tokens = take_ranges(offsets_of(met.update_lengths), kept)
    return met._replace(
        updated=np.concatenate([met.updated[kept], hashes]),
        update_lengths=np.concatenate([met.update_lengths[kept], lengths]),
        update_states=np.concatenate([met.update_states[tokens], given]),
    )


def _explain(trained: int, repeated: int) -> None:
    if trained:
        logger.warning(
            f"left out {trained:,} of the sentences: the model was trained on them, and does not "
            "keep their tags, so it cannot correct those; to do that, train it again"
        )
    if repeated:
        logger.warning(f"{repeated:,} of the sentences came with these tags before, and count once")
