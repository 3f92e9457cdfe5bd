"""Corrected sentences as numbers, in the states of the model that is to learn from them."""

import logging
from itertools import chain

import numpy as np

from tagger.api import Tagger
from tagger.corpora.corpus import Corpus
from tagger.corpora.other_tagset import Reference, refuse_another_tagset
from tagger.jit import Bools
from tagger.model.labels import MAX_STATES, Labels
from tagger.system.errors import TaggerError
from tagger.training.counts import Tokens, number_words

logger = logging.getLogger(__name__)


def in_states_of(model: Tagger, corpus: Corpus) -> tuple[Tokens, Bools]:
    """Each token in the model's best state among those that its tags allow, or in a new state.

    Also gives the tokens that have a tag.
    """
    labels, (keys, words, lengths) = model.parameters.labels, number_words(corpus)
    tags = list(chain.from_iterable(sentence.tags for sentence in corpus))
    text = [keys[word] for word in words.tolist()]
    reference = Reference(model.name, model.tags, model.vocabulary)
    cure = "give the model that they are for with -m"
    refuse_another_tagset("these sentences", corpus, reference, cure=cure, may_add_tags=True)
    other = next((name for name in labels.columns if name != labels.tag_column), "")
    values = labels.columns.get(other, [None] * len(labels))
    given = list(chain.from_iterable(corpus.column(other) or [[None] * len(tags)]))
    numbers: dict[tuple[str | None, str | None], int] = {
        pair: state for state, pair in enumerate(zip(labels.state_tags, values, strict=True))
    }

    fixed: dict[int, tuple[int, ...]] = {}
    new, mismatched = [], 0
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
