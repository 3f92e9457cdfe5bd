"""Supervised estimation: count words with their tags, and tags with the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from tagger.compiled import Floats, Ints
from tagger.corpora.corpus import Corpus
from tagger.errors import TaggerError
from tagger.lattice.arrays import add_boundaries, offsets_of, sum_by
from tagger.lattice.vector import LANES
from tagger.model.lexicon import Lexicon
from tagger.model.parameters import Parameters
from tagger.model.transitions import TransitionCounts
from tagger.model.words import Words

UNTAGGED = -1


@dataclass(frozen=True, eq=False)
class Tokens:
    """A corpus as numbers."""

    keys: list[str]
    tag_names: tuple[str, ...]
    words: Ints
    tags: Ints  # or UNTAGGED
    lengths: Ints

    @staticmethod
    def of(corpus: Corpus) -> "Tokens":
        tags = list(chain.from_iterable(sentence.tags for sentence in corpus))
        names = tuple(sorted(tag for tag in set(tags) if tag is not None))
        if not names:
            raise TaggerError("there is nothing to train on: the corpus has no tagged word")
        numbers = {None: UNTAGGED} | {tag: number for number, tag in enumerate(names)}
        lengths = np.array([len(sentence.words) for sentence in corpus if sentence.words])
        words = Words(list(chain.from_iterable(sentence.words for sentence in corpus)), lengths)
        tag_ids = np.fromiter(map(numbers.__getitem__, tags), np.int64, len(tags))
        return Tokens(words.keys, names, words.ids, tag_ids, lengths)


def build_lexicon(
    keys: Sequence[str], words: Ints, tags: Ints, labeled: Floats, expected: Floats
) -> tuple[Lexicon, Ints]:
    """A one-state lexicon from (word, tag) items with their counts, and the entry of each item.

    Words are sorted, so that nothing of the text's order is kept.
    """
    used = sorted(set(map(keys.__getitem__, np.unique(words).tolist())))
    places = {key: place for place, key in enumerate(used)}
    rank = np.array([places.get(key, -1) for key in keys])
    width = int(tags.max()) + 1
    entries, entry_of = np.unique(rank[words] * width + tags, return_inverse=True)
    labeled, expected = sum_by(entry_of, labeled), sum_by(entry_of, expected)
    substates = np.zeros((len(entries), 1, LANES), np.float32)
    substates[:, 0, 0] = labeled + expected
    offsets = offsets_of(np.bincount(entries // width))
    return Lexicon(used, offsets, entries % width, labeled, expected, substates), entry_of


def count_words(tokens: Tokens) -> tuple[Lexicon, Ints]:
    tagged = tokens.tags != UNTAGGED
    ones = np.ones(np.count_nonzero(tagged))
    return build_lexicon(tokens.keys, tokens.words[tagged], tokens.tags[tagged], ones, 0 * ones)


def count_pairs(tokens: Tokens) -> Floats:
    """Tag × next tag, the boundary last. An untagged token counts as the tag distribution."""
    size = len(tokens.tag_names) + 1
    tags = np.where(tokens.tags == UNTAGGED, size, tokens.tags)
    sequence, _ = add_boundaries(tags, tokens.lengths, size - 1)
    pairs = np.zeros((size + 1, size + 1))
    np.add.at(pairs, (sequence[:-1], sequence[1:]), 1)
    prior = np.bincount(tags, minlength=size)[:size] / np.count_nonzero(tags < size)
    pairs[:size] += np.outer(prior, pairs[size])
    return pairs[:size, :size] + np.outer(pairs[:size, size], prior)


def one_state_transitions(pairs: Floats, own_pairs: Ints | None = None) -> TransitionCounts:
    """One member, with every count in the first sub-state."""
    own_pairs = np.empty((0, 2), np.int64) if own_pairs is None else own_pairs
    blocks = np.zeros((len(pairs) + len(own_pairs), 1, LANES, LANES), np.float32)
    counts = TransitionCounts(pairs, own_pairs, blocks)
    blocks[:, 0, 0, 0] = np.bincount(counts.block_of.ravel(), pairs.ravel(), len(blocks))
    return counts


def compact(parameters: Parameters) -> Parameters:
    """With its large tables rounded, so that a model tags the same before and after saving."""
    lexicon, transitions = parameters.lexicon, parameters.transitions
    return replace(
        parameters,
        lexicon=replace(lexicon, substates=rounded(lexicon.substates, 0.01, bits=4)),
        transitions=replace(transitions, blocks=rounded(transitions.blocks, 0.002)),
    )


def rounded(values: Floats, least: float, bits: int = 5) -> Floats:
    """To a few binary digits, and to zero below `least`, which makes the file small."""
    dropped = 24 - bits  # of a float32's bits
    patterns = values.astype(np.float32).view(np.uint32)
    patterns += 1 << dropped - 1
    patterns &= 2**32 - 2**dropped
    patterns *= (values >= least) | (values <= -least)
    return patterns.view(np.float32)
