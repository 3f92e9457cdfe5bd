"""Supervised estimation: count words with their states, and states with the next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice, pairwise

import numpy as np

from tagger.corpora.corpus import Corpus
from tagger.jit import Floats, Ints
from tagger.jit.vectors import LANES
from tagger.lattice.arrays import (
    Lattice,
    add_boundaries,
    make_lattice,
    offsets_of,
    sum_by,
    take_ranges,
)
from tagger.model.keys import keys_for
from tagger.model.labels import TAG_COLUMNS, Labels, conllu_tagset
from tagger.model.lexicon import Lexicon
from tagger.model.parameters import Parameters
from tagger.model.transitions import TransitionCounts

UNTAGGED = -1
_TOKENS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Tokens:
    """A corpus as numbers."""

    keys: list[str]
    labels: Labels
    words: Ints  # indices into `keys`
    states: Ints  # or UNTAGGED
    lengths: Ints  # none of which is 0

    @property
    def text(self) -> list[str]:
        """The key of each token."""
        return [self.keys[word] for word in self.words.tolist()]

    @staticmethod
    def of(corpus: Corpus, *, paired: bool = False) -> "Tokens":
        """A state is a tag or, if `paired`, a UPOS tag with an XPOS tag."""
        tags = list(chain.from_iterable(sentence.tags for sentence in corpus))
        column = conllu_tagset(corpus.tagset, set(filter(None, tags)))
        columns = {column: tags}
        if paired:
            [other] = set(TAG_COLUMNS) - {column}
            columns[other] = list(chain.from_iterable(corpus.column(other) or ()))
        names = sorted(filter(all, set(zip(*columns.values(), strict=True))))
        numbers = defaultdict(lambda: UNTAGGED, zip(names, count()))
        states = np.fromiter(map(numbers.__getitem__, zip(*columns.values(), strict=True)), int)
        values = {name: [str(each[i]) for each in names] for i, name in enumerate(columns)}
        keys, words, lengths = number_words(corpus)
        return Tokens(keys, Labels(values, column), words, states, lengths)

    @staticmethod
    def join(parts: Sequence["Tokens"]) -> "Tokens":
        """The parts must have the same labels."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        words = [np.array([numbers[key] for key in part.keys])[part.words] for part in parts]
        return Tokens(
            list(numbers),
            parts[0].labels,
            np.concatenate(words),
            np.concatenate([part.states for part in parts]),
            np.concatenate([part.lengths for part in parts]),
        )

    def lattice(self, rows: Ints, boundary_row: int) -> Lattice:
        """Each token has one node: its own state, with this row of the emissions."""
        states = add_boundaries(self.states, self.lengths, len(self.labels))
        rows = add_boundaries(rows, self.lengths, boundary_row)
        return make_lattice(np.arange(len(states) + 1), states, rows)

    def take(self, sentences: Ints) -> "Tokens":
        _, tokens = take_ranges(offsets_of(self.lengths), sentences)
        words, states = self.words[tokens], self.states[tokens]
        return replace(self, words=words, states=states, lengths=self.lengths[sentences])

    def with_labels(self, labels: Labels) -> "Tokens":
        """Renumbered for other states of the same columns. One that those lack is left open."""
        own = [self.labels.columns[name] for name in labels.columns]
        numbers = dict(zip(zip(*labels.columns.values(), strict=True), count()))
        states = [numbers.get(values, UNTAGGED) for values in zip(*own, strict=True)]
        return replace(self, labels=labels, states=np.array([*states, UNTAGGED])[self.states])


def batches_of(lengths: Ints, size: int) -> Iterator[tuple[slice, slice]]:
    """Runs of whole sentences with about so many tokens: which sentences, and which tokens."""
    starts = offsets_of(lengths)
    firsts = np.flatnonzero(np.diff(starts[:-1] // size, prepend=-1))
    for first, last in pairwise([*firsts.tolist(), len(lengths)]):
        yield slice(first, last), slice(starts[first], starts[last])


def number_words(corpus: Corpus) -> tuple[list[str], Ints, Ints]:
    """The distinct keys, each token's index among them, and the lengths of the sentences."""
    lengths = np.array([len(sentence.words) for sentence in corpus if sentence.words], np.int64)
    sentences = (sentence.words for sentence in corpus if sentence.words)
    # A string for every token of a large corpus at once would double the memory that it takes.
    parts = [lengths[some] for some, _ in batches_of(lengths, _TOKENS_AT_ONCE)]
    keys = (keys_for([*chain(*islice(sentences, len(part)))], part).packed for part in parts)
    numbers: dict[str, int] = defaultdict(count().__next__)
    words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(keys)), np.int64)
    return list(numbers), words, lengths


def build_lexicon(
    keys: Sequence[str], words: Ints, states: Ints, labeled: Floats, expected: Floats
) -> tuple[Lexicon, Ints]:
    """A lexicon without sub-states from counted (word, state) items, and the entry of each.

    Words are sorted, so that nothing of the text's order is kept.
    """
    used = sorted(set(map(keys.__getitem__, np.unique(words).tolist())))
    indices = {key: index for index, key in enumerate(used)}
    rank = np.array([indices.get(key, -1) for key in keys])
    width = int(states.max()) + 1
    entries, entry_of = np.unique(rank[words] * width + states, return_inverse=True)
    labeled, expected = sum_by(entry_of, labeled), sum_by(entry_of, expected)
    substates = np.zeros((len(entries), 1, LANES), np.float32)
    substates[:, 0, 0] = labeled + expected
    offsets = offsets_of(np.bincount(entries // width))
    return Lexicon(used, offsets, entries % width, labeled, expected, substates), entry_of


def with_entries(
    lexicon: Lexicon, keys: Sequence[str], words: Ints, states: Ints
) -> tuple[Lexicon, Ints]:
    """The lexicon with an entry, empty if it is new, for each (word, state); and which that is."""
    zeros, old = np.zeros(len(words)), len(lexicon.states)
    extended, entry_of = build_lexicon(
        [*lexicon.words, *keys],
        np.concatenate([lexicon.word_of, len(lexicon.words) + words]),
        np.concatenate([lexicon.states, states]),
        np.concatenate([lexicon.labeled, zeros]),
        np.concatenate([lexicon.expected, zeros]),
    )
    substates = np.zeros((len(extended.states), *lexicon.substates.shape[1:]), np.float32)
    substates[entry_of[:old]] = lexicon.substates
    return replace(extended, substates=substates), entry_of[old:]


def count_words(tokens: Tokens) -> tuple[Lexicon, Ints]:
    tagged = tokens.states != UNTAGGED
    ones = np.ones(np.count_nonzero(tagged))
    return build_lexicon(tokens.keys, tokens.words[tagged], tokens.states[tagged], ones, 0 * ones)


def count_entries(lexicon: Lexicon, tokens: Tokens) -> Ints:
    """How many of the tagged tokens each entry has. The lexicon must have them all."""
    tagged, size = tokens.states != UNTAGGED, len(tokens.labels)
    words = lexicon.find(tokens.keys)[tokens.words[tagged]]
    cells = lexicon.word_of * size + lexicon.states
    entries = np.searchsorted(cells, words * size + tokens.states[tagged])
    return np.bincount(entries, minlength=len(cells))


def count_pairs(tokens: Tokens) -> Floats:
    """State × next state, the boundary last. An untagged token counts as the state distribution."""
    size = len(tokens.labels) + 1
    states = np.where(tokens.states == UNTAGGED, size, tokens.states)
    sequence = add_boundaries(states, tokens.lengths, size - 1)
    pairs = np.zeros((size + 1, size + 1))
    np.add.at(pairs, (sequence[:-1], sequence[1:]), 1)
    prior = np.bincount(states, minlength=size)[:size] / np.count_nonzero(states < size)
    pairs[:size] += np.outer(prior, pairs[size])
    return pairs[:size, :size] + np.outer(pairs[:size, size], prior)


def plain_transitions(pairs: Floats, own_pairs: Ints | None = None) -> TransitionCounts:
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
