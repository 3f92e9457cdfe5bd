"""The words of a model together with the new ones of a text, and a lexicon that holds both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tagger.jit import Floats, Ints
from tagger.jit.hashing import find_all, hash_table
from tagger.lattice.arrays import sum_by
from tagger.model.lexicon import Lexicon
from tagger.training.counts import with_entries
from tagger.words.spellings import EXACT, FOLDED, Spellings, spell_out


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]  # sorted, as a lexicon's are
    uses: Floats  # of each word in the text

    @staticmethod
    def of(lexicon: Lexicon, counts: Mapping[str, int]) -> "Vocabulary":
        words = sorted({*lexicon.words, *counts})
        return Vocabulary(words, np.array([counts.get(word, 0) for word in words], float))

    @cached_property
    def spellings(self) -> Spellings:
        return spell_out(self.words)

    @cached_property
    def folded(self) -> Ints:
        """A number for each word, which its other casings share."""
        return np.unique(self.spellings.classes[:, FOLDED], return_inverse=True)[1]

    @cached_property
    def _table(self) -> Ints:
        return hash_table(self.spellings.classes[:, EXACT])

    def find(self, words: Sequence[str]) -> Ints:
        """The index of each word, or -1."""
        return find_all(self._table, spell_out(words).classes[:, EXACT])

    def extend(self, lexicon: Lexicon, expected: Any) -> Lexicon:
        """The lexicon with an entry for each item of `expected`, a sparse word × state matrix.

        A word that already has expected counts, from an earlier text, gets the mean of both.
        """
        added = expected.tocoo()
        extended, entry_of = with_entries(lexicon, self.words, added.row, added.col)
        old, new = extended.expected, sum_by(entry_of, added.data, len(extended.states))
        has_both = (sum_by(extended.word_of, old) > 0) & (sum_by(extended.word_of, new) > 0)
        return replace(extended, expected=(old + new) / np.where(has_both, 2, 1)[extended.word_of])
