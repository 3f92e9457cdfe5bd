"""Contractions: tokens such as French "du", which cannot be cut, and so give way to their words.

Where the form may also be one word, as "des" may, its neighbours decide.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from tagger.jit import Ints
from tagger.text.conventions import Conventions
from tagger.text.fitting import score
from tagger.text.keys import MARKUP, fold_case
from tagger.text.packed import Packed, encoded, pack
from tagger.text.sentences import Sentences

ENDING_AFTER = " ~"  # marks the features that are an ending of the next word
_REMEMBERED = 2**14  # keys, and scores of a key beside a word


class Contractions:
    def __init__(
        self, conventions: Conventions, host_and_tail: Callable[[str], Sequence[str]]
    ) -> None:
        self._table, self._weights = conventions.contractions, conventions.contraction_weights
        self._host_and_tail = host_and_tail
        remember = lru_cache(_REMEMBERED)
        self._packed_words = remember(lambda key: b"".join(map(encoded, self.words_of(key))))
        self._is_doubtful = remember(lambda key: fold_case(key) in self._weights)
        self._score_before = remember(lambda *pair: score(self._weights, features_before(*pair)))
        self._score_after = remember(lambda *pair: score(self._weights, features_after(*pair)))

    def words_of(self, key: str) -> Sequence[str]:
        """Nothing, if it is no contraction."""
        if not (words := self._table.get(fold_case(key))):
            return self._host_and_tail(key)
        if key.isupper() and len(key) > 1:
            return [word.upper() for word in words]
        return [words[0].capitalize(), *words[1:]] if key[0].isupper() else words

    def expand(self, sentences: Sentences) -> Sentences:
        """Put their words in place of the multiword tokens that are listed with only one."""
        multiwords = np.asarray(sentences.multiwords)
        candidates = np.flatnonzero(multiwords[:, 1] == 1)
        if not len(candidates):
            return sentences
        words, keys = pack(sentences.words), pack(sentences.keys)
        bounds, indices = np.cumsum(sentences.lengths), multiwords[candidates, 0]
        forms = keys.take(indices).strings
        expansions = list(map(self._packed_words, forms))
        for i in self._single_words(forms, indices, keys, bounds):
            expansions[i] = b""
        # Portuguese "no" has no words once it has taken the stop of "no. 5".
        sizes = np.array([expansion.count(0) or 1 for expansion in expansions])
        new_words = Packed(np.frombuffer(bytearray().join(expansions), np.uint8))

        multiwords[candidates, 1] = sizes
        repeats = np.ones(len(words), np.int64)
        repeats[indices] = sizes
        moved = np.concatenate([[0], np.cumsum(repeats)])  # each token's first word
        multiwords[:, 0] = moved[multiwords[:, 0]]
        tokens = np.repeat(np.arange(len(words)), repeats)  # of each word
        places = np.flatnonzero(repeats[tokens] > 1)
        return Sentences(
            words.spliced(tokens, places, new_words),
            keys.spliced(tokens, places, new_words),
            np.take(sentences.starts, tokens),
            np.take(sentences.ends, tokens),
            np.diff(moved[bounds], prepend=0),
            multiwords[multiwords[:, 1] > 1],
            words.take(indices[sizes > 1]).strings,
        )

    def _single_words(
        self, forms: list[str], indices: Ints, keys: Packed, bounds: Ints
    ) -> list[int]:
        """Which of these forms are one word here. `bounds` has the end of each sentence."""
        doubtful = [i for i, is_doubtful in enumerate(map(self._is_doubtful, forms)) if is_doubtful]
        if not doubtful:
            return []
        places = indices[doubtful]
        sentence = bounds.searchsorted(places, "right")
        before = _neighbours(keys, places, -1, np.append(0, bounds)[sentence] - 1)
        after = _neighbours(keys, places, 1, bounds[sentence])
        return [
            i
            for i, left, right in zip(doubtful, before, after, strict=True)
            if self._score_before(forms[i], left) + self._score_after(forms[i], right) < 0
        ]


def _neighbours(keys: Packed, places: Ints, step: int, limits: Ints) -> list[str]:
    """The next key from each place in one direction, past any markup; empty at its limit."""
    found = keys.take((places + step).clip(0, len(keys) - 1)).strings
    for i in np.flatnonzero(places + step == limits).tolist():
        found[i] = ""
    for i in [i for i, key in enumerate(found) if key == MARKUP]:
        others = map(keys.__getitem__, range(places[i] + step, limits[i], step))
        found[i] = next((key for key in others if key != MARKUP), "")
    return found


def features_before(key: str, before: str) -> list[str]:
    form, is_name = fold_case(key), f"{key[0].isupper():d}{before[:1].isupper():d}"
    before = fold_case(before)
    endings = [f"{form} -{before[-size:]}" for size in (1, 2, 3) if len(before) > size]
    return [form, f"{form} ^{is_name}", f"{form} <{before}", *endings, f"<{before}"]


def features_after(key: str, after: str) -> list[str]:
    form, is_name, after = fold_case(key), f"{after[:1].isupper():d}", fold_case(after)
    endings = [form + ENDING_AFTER + after[-size:] for size in range(1, 5) if len(after) > size]
    return [f"{form} >^{is_name}", f"{form} >{after}", *endings, f">{after}"]
