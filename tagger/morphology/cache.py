"""A word's analyses in a state take long to find, so they are kept for its next use."""

from typing import NamedTuple

import numpy as np

from tagger.jit import Ints, helper, stage
from tagger.jit.hashing import EMPTY, empty_table
from tagger.jit.instructions import prefetch
from tagger.morphology.bundles import MOST_ANALYSES, TOKEN
from tagger.morphology.chain import WINDOW
from tagger.morphology.forms import LONGEST_FORM, Structs

WORDS, BYTES = range(2)  # in `AnalysisCache.used`
_BYTES_FOR_A_WINDOW = WINDOW * MOST_ANALYSES * (4 * LONGEST_FORM + 1)  # at most, for its lemmas
_USUAL_BYTES = 32  # for a word's lemmas


class AnalysisCache(NamedTuple):
    table: Ints  # from the hash of a word with its state to an index into `words`
    words: Structs
    lemmas: Ints  # UTF-8, each with a NUL
    used: Ints  # how much of `words`, and of `lemmas`

    @staticmethod
    def empty(size: int) -> "AnalysisCache":
        """A word has 144 bytes, which take no memory until they are used."""
        lemmas = np.empty(_USUAL_BYTES * size + _BYTES_FOR_A_WINDOW, np.uint8)
        return AnalysisCache(
            empty_table(size), np.empty(size, TOKEN), lemmas, np.zeros(2, np.int64)
        )

    def trimmed(self) -> "AnalysisCache":
        """Without room for more."""
        words, size = self.used
        return self._replace(words=self.words[:words], lemmas=self.lemmas[:size])


@stage
def make_room(cache: AnalysisCache) -> None:
    """Empty the cache if the next window might not fit."""
    words_left = len(cache.words) - cache.used[WORDS]
    bytes_left = len(cache.lemmas) - cache.used[BYTES]
    if words_left < WINDOW or bytes_left < _BYTES_FOR_A_WINDOW:
        for slot in range(len(cache.table)):
            cache.table[slot] = EMPTY
        cache.used[WORDS] = cache.used[BYTES] = 0


@helper
def prefetch_word(words: Structs, index: int) -> None:
    prefetch(words, index)
    prefetch(words, index + 1)  # Its end shares a line of the processor's cache with the next one.
