"""The words of a model together with the new ones of a text, and a lexicon that holds both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from tagger.jit import Floats, Ints
from tagger.lattice.arrays import offsets_of
from tagger.model.lexicon import Lexicon
from tagger.words.hashing import find_all, hash_table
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
        added, (size, width) = expected.tocoo(), expected.shape
        # An entry is numbered word × width + state, which sorts entries as a lexicon has them.
        old_words = self.find(lexicon.words)[lexicon.word_of]
        pairs = old_words * width + lexicon.states, added.row.astype(np.int64) * width + added.col
        entries = np.union1d(*pairs)
        old, new = (np.searchsorted(entries, some) for some in pairs)
        word_of = entries // width

        labeled, counts = np.zeros((2, len(entries)))
        substates = np.zeros((len(entries), *lexicon.substates.shape[1:]), np.float32)
        labeled[old], counts[old] = lexicon.labeled, lexicon.expected
        substates[old] = lexicon.substates
        counts[new] += added.data
        in_earlier_text = np.bincount(old_words, lexicon.expected, size) > 0
        in_this_text = np.bincount(added.row, added.data, size) > 0
        counts /= 1 + (in_earlier_text & in_this_text)[word_of]

        sizes = np.bincount(word_of, minlength=size)
        words = list(compress(self.words, sizes.tolist()))
        return Lexicon(
            words, offsets_of(sizes[sizes > 0]), entries % width, labeled, counts, substates
        )
