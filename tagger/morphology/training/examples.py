"""A corpus as numbers: each token's word, state, bundle and lemma."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any, NamedTuple, Protocol

import numpy as np

from tagger.jit import Bools, Ints
from tagger.morphology.forms import LONGEST
from tagger.morphology.stored import (
    BUNDLE,
    COLUMNS,
    GROUPS,
    LEMMA,
    NO_BUNDLE,
    STATE,
    WORD,
    Morphology,
)
from tagger.text.keys import key_of

StateColumns = Mapping[str, Sequence[str]]
Bundle = tuple[int, ...]  # state, upos, xpos, feats

NO_STATE = -1
_NOT_GIVEN = -1  # as against a blank, which is string 0


class Corpus(Protocol):
    """What is needed of `corpora.Corpus`, which lies in a higher layer."""

    @property
    def tagset(self) -> str | None: ...
    def column(self, name: str) -> list[Sequence[str | None]] | None: ...
    def __iter__(self) -> Iterator[Any]: ...  # sentences, with `words` and `tags`
    def __len__(self) -> int: ...


class Examples(NamedTuple):
    tokens: Ints  # word, state, bundle, lemma × token
    lengths: Ints


class Numbering:
    """The strings and bundles of a morphology, to which a corpus adds its own."""

    def __init__(self, old: Morphology, columns: Iterable[str], state_columns: StateColumns):
        self.columns = tuple(name for name in COLUMNS if name in {*old.columns, *columns})
        self.state_columns = state_columns
        self.states = len(next(iter(state_columns.values())))
        self.strings = defaultdict(count(len(old.strings)).__next__, zip(old.strings, count()))
        self.bundles: list[Bundle] = list(map(tuple, old.bundles.T.tolist()))
        uses = np.bincount(old.entries[BUNDLE], old.counts, len(self.bundles)).tolist()
        self._uses = Counter(dict(zip(self.bundles[1:], map(int, uses[1:]), strict=True)))

    def examples(
        self, corpus: Corpus, states: Ints | None = None, *, is_silver: bool = False
    ) -> Examples:
        """Silver text adds no bundle and no lemma."""
        lengths = np.array([len(sentence.words) for sentence in corpus], np.int64)
        spellings, words = _numbered(sentence.words for sentence in corpus)
        keys = np.array([self.strings[key_of(word or "")] for word in spellings], np.int32)
        tokens = np.zeros((4, len(words)), np.int32)
        tokens[WORD] = keys[words]
        tokens[STATE] = self._states(corpus) if states is None else states
        tokens[BUNDLE] = self._bundles(corpus, tokens[STATE], lengths, is_silver)
        if not is_silver and (column := corpus.column("lemma")):
            pairs = zip(words.tolist(), chain.from_iterable(column), strict=True)
            tokens[LEMMA] = [self.strings[_lemma(spellings[w] or "", lemma)] for w, lemma in pairs]
        return Examples(tokens, lengths)

    def are_typos(self, examples: Examples) -> Bools:
        """Whether the corpus marks each token as misspelt."""
        strings = list(self.strings)
        marked = np.array(["Typo=Yes" in strings[feats] for *_, feats in self.bundles])
        are_typos: Bools = marked[examples.tokens[BUNDLE]]
        return are_typos

    def groups(self) -> Ints:
        """Each state's UPOS: its own, or else the commonest in its bundles."""
        tags = list(self.state_columns.get("upos") or ["_"] * self.states)
        strings = list(self.strings)
        for (state, upos, _, _), _ in reversed(self._uses.most_common()):
            if upos:
                tags[state] = strings[upos]
        return np.array([GROUPS.index(tag if tag in GROUPS else "_") for tag in tags], np.uint8)

    def _states(self, corpus: Corpus) -> Ints:
        """Each token's state, or NO_STATE if it lacks one of the state's columns."""
        if len(self.state_columns) == 1:
            columns = [[sentence.tags for sentence in corpus]]
        else:
            blank: list[Sequence[str | None]] = [
                [None] * len(sentence.words) for sentence in corpus
            ]
            columns = [corpus.column(name) or blank for name in self.state_columns]
        ids = dict(zip(zip(*self.state_columns.values(), strict=True), count()))
        rows = zip(*map(chain.from_iterable, columns), strict=True)
        return np.fromiter((ids.get(row, NO_STATE) for row in rows), np.int32)

    def _bundles(self, corpus: Corpus, states: Ints, lengths: Ints, is_silver: bool) -> Ints:
        rows = np.zeros((4, len(states)), np.int32)
        rows[0] = states
        for row, name in zip(rows[1:], COLUMNS[1:], strict=True):
            if name in self.columns:
                row[:] = _NOT_GIVEN
                if column := corpus.column(name):
                    values, ids = _numbered(column)
                    row[:] = np.array([self.strings[v] if v else _NOT_GIVEN for v in values])[ids]
                    if name == "feats":
                        row[self._lack_features(row == _NOT_GIVEN, states, lengths)] = 0
        firsts, ids, uses = distinct(rows)
        found = [tuple(row) for row in rows[:, firsts].T.tolist()]
        if not is_silver:
            for bundle, n in zip(found, uses.tolist(), strict=True):
                if min(bundle) >= 0 and self.columns != ("lemma",):
                    self._uses[bundle] += n
            found = list(map(self._completed, found))
            self.bundles += sorted(self._uses.keys() - self.bundles[1:])
        numbers = dict(zip(self.bundles[1:], count(1)))
        return np.array([numbers.get(bundle, NO_BUNDLE) for bundle in found], np.int32)[ids]

    def _lack_features(self, is_blank: Bools, states: Ints, lengths: Ints) -> Bools:
        """Which blank tokens truly have no features, since `_` can also mean "not given".

        Some states nearly always have features. If most of a sentence's words in those states are
        blank, nobody gave that sentence features.
        """
        sentences, size = np.repeat(np.arange(len(lengths)), lengths), self.states + 1
        has_any = (np.bincount(sentences, ~is_blank, len(lengths)) > 0)[sentences]
        uses = np.bincount(states[has_any] + 1, minlength=size)
        blanks = np.bincount(states[has_any & is_blank] + 1, minlength=size)
        for (state, _, _, feats), n in self._uses.items():
            uses[state + 1] += n
            blanks[state + 1] += 0 if feats else n
        expects = (5 * blanks < uses)[states + 1] & (states != NO_STATE)
        votes = np.bincount(sentences, expects * np.where(is_blank, 1, -1), len(lengths))
        lacks: Bools = is_blank & (votes <= 0)[sentences]
        return lacks

    def _completed(self, bundle: Bundle) -> Bundle:
        """Fill what was not given from the state's commonest bundle that agrees with the rest."""
        given = [i for i in range(1, 4) if bundle[i] != _NOT_GIVEN and COLUMNS[i] in self.columns]
        if min(bundle) >= 0 or bundle[0] == NO_STATE or not given:
            return bundle
        own = [other for other, _ in self._uses.most_common() if other[0] == bundle[0]]
        agreeing = [other for other in own if all(other[i] == bundle[i] for i in given)]
        if agreeing:  # Guessed features would outvote the true ones, so they are left out.
            return bundle if bundle[3] == _NOT_GIVEN else agreeing[0]
        model = (*own[0][:3], 0) if own else (0, 0, 0, 0)
        bundle = tuple(m if b == _NOT_GIVEN else b for b, m in zip(bundle, model, strict=True))
        self._uses[bundle] += 1
        return bundle


def distinct(table: Ints) -> tuple[Ints, Ints, Ints]:
    """Number a table's distinct columns, in sorted order.

    Give where each of them first stands, the number of every column, and how often each occurs.
    """
    ids = np.zeros(table.shape[1], np.int64)
    for row in table:
        if ids.max(initial=0) >= 2**31:
            ids = np.unique(ids, return_inverse=True)[1]
        ids = ids * (int(row.max(initial=0)) + 2) + row + 1
    _, firsts, ids, uses = np.unique(ids, True, True, True)
    return firsts, ids, uses


def _numbered(sentences: Iterable[Sequence[str | None]]) -> tuple[list[str | None], Ints]:
    numbers: dict[str | None, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int32)
    return list(numbers), ids


def _lemma(word: str, lemma: str | None) -> str:
    """The lemma to learn, or "" for none.

    Words are filed under their keys, so a word that is its own lemma has its key as its lemma.
    Otherwise it would teach an edit from the key to the spelling.
    """
    if lemma == word != key_of(word):
        lemma = key_of(word) if any(map(str.isalpha, word)) else None
    fits = lemma and len(lemma) <= LONGEST
    return lemma if lemma and fits and lemma.isprintable() else ""
