"""The tagger as the textbook has it: λ = (A, B, π) over its tags, with a symbol for each word.

One more state, which emits one more symbol, stands for the end of the sentence.
"""

import math
from collections.abc import Container, Sequence
from functools import cached_property

import numpy as np

from tagger.hmm import HMM
from tagger.jit import Floats, Ints
from tagger.lattice.arrays import row_indices, sum_by, take_ranges
from tagger.model.keys import keys_for
from tagger.model.parameters import Parameters
from tagger.model.settings import VANISHING_K
from tagger.model.transitions import between_states


class PlainModel:
    """With add-k or no smoothing it is the whole model. Otherwise it is the counts by tag.

    That leaves out sub-states, the guesser, casings and the correction. Unknown words then take
    Witten and Bell's share of B: a tag's distinct words against its tokens.
    """

    def __init__(self, parameters: Parameters) -> None:
        labels, lexicon = parameters.labels, parameters.lexicon
        self._lexicon, self._tags = lexicon, labels.tag_of[lexicon.states]
        self.states = (*labels.tags, _unused("</s>", labels.tags))
        self._indices = {word: index for index, word in enumerate(lexicon.words)}
        self._unknown, self._end = len(lexicon.words), len(lexicon.words) + 1
        self.symbols = (*lexicon.words, *(_unused(s, self._indices) for s in ("<unk>", "</s>")))

        by_tag = np.eye(len(self.states))[labels.tag_of]
        pairs = by_tag.T @ parameters.transitions.pairs @ by_tag
        forbidden = by_tag.T @ parameters.forbidden_steps @ by_tag > 0
        self.transitions = between_states(pairs, parameters.smoothing, forbidden)
        self.start = self.transitions[-1].copy()
        self.transitions[-1] = by_tag[-1]  # Nothing follows the end.

        self._counts, k = lexicon.labeled + lexicon.expected, parameters.smoothing.add_k
        size = len(labels.tags)
        self._of_known = k if k and k > VANISHING_K else 0.0
        self._of_unknown = k or np.bincount(self._tags, minlength=size) + VANISHING_K
        self._totals = sum_by(self._tags, self._counts, size)
        self._totals += self._of_known * len(lexicon.words) + self._of_unknown

    @cached_property
    def hmm(self) -> HMM:
        emissions = self.emissions(np.arange(len(self.symbols)))
        return HMM(self.start, self.transitions, emissions.T, self.states, self.symbols)

    def emissions(self, symbols: Ints) -> Floats:
        """Symbol × state: these columns of B."""
        result = np.zeros((len(symbols), len(self.states)))
        known = np.flatnonzero(symbols < self._unknown)
        offsets, entries = take_ranges(self._lexicon.offsets, symbols[known])
        result[known, :-1] = self._of_known
        np.add.at(result, (known[row_indices(offsets)], self._tags[entries]), self._counts[entries])
        result[symbols == self._unknown, :-1] = self._of_unknown
        result[:, :-1] /= self._totals
        result[symbols == self._end, -1] = 1
        return result

    def observed(self, words: Sequence[str]) -> Ints:
        """A sentence as indices into `symbols`, with the end."""
        keys = keys_for(words, [len(words)]).packed
        return np.array([*(self._indices.get(key, self._unknown) for key in keys), self._end])

    def log_likelihood(self, words: Sequence[str]) -> float:
        """The forward algorithm, scaled: α_i = (α_{i-1} A) b_i. P is the product of the sums."""
        predicted, result = self.start, 0.0
        for b in self.emissions(self.observed(words)):
            alpha = predicted * b
            if not alpha.any():
                return -math.inf
            result += math.log(alpha.sum())
            predicted = alpha / alpha.sum() @ self.transitions
        return result


def _unused(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name
