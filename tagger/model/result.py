"""What the decoder found, and what follows from it: tags, confidence and the n best sequences."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Floats, Ints
from tagger.lattice.arrays import TINY, row_indices, sum_by, take_ranges
from tagger.lattice.n_best import n_best
from tagger.model.keys import Keys
from tagger.model.parameters import Parameters
from tagger.model.record import LatticeRecord
from tagger.model.word_cache import UNKNOWN
from tagger.text.packed import Packed

Ranking = tuple[tuple[str, float], ...]  # tags with their probabilities, likeliest first


class _TagPosteriors(NamedTuple):
    offsets: Ints  # token i of the record has the items offsets[i]:offsets[i + 1]
    cells: Ints  # token × the number of tags + tag, in rising order
    probabilities: Floats


@dataclass(eq=False, repr=False)
class Decoding:
    """One value per token, for sentences laid end to end."""

    _parameters: Parameters
    _written: Keys
    _looked_up: Keys
    states: Ints
    in_lexicon: Ints  # the index of the token's key there, or less than 0
    record: LatticeRecord | None
    _order: Ints | None = None  # each token's index in the record, if that is not its own

    @property
    def tags(self) -> list[str]:
        tags: list[str] = self._parameters.labels.tag_objects.take(self.states).tolist()
        return tags

    @property
    def tag_ids(self) -> Ints:
        """Indices into the model's `tags`."""
        return self._parameters.labels.tag_of[self.states]

    @property
    def keys(self) -> Packed:
        """What was looked up: plain spellings, and in a headline each word's usual casing."""
        return self._looked_up.packed

    @property
    def written_keys(self) -> Packed:
        """The same before any headline was recased. A user's lexicon goes by these."""
        return self._written.packed

    @property
    def headlines(self) -> Ints:
        """The sentences that were recased."""
        if self._looked_up is self._written:
            return np.empty(0, np.int64)
        return self._looked_up.capitalised

    @property
    def capitalised(self) -> Ints:
        """The sentences with three or more capitalised words and no long word in lower case."""
        return self._written.capitalised

    @cached_property
    def known(self) -> Bools:
        """The word is in the gold corpus, in this casing."""
        lexicon, words = self._parameters.lexicon, self.in_lexicon
        if len(self.headlines):
            words = lexicon.find(self.written_keys)
        known: Bools = (words >= 0) & (self._parameters.gold_frequencies[words.clip(0)] > 0)
        return known

    @property
    def familiar(self) -> Bools:
        """The model has met the word in some casing, with or without a label."""
        familiar: Bools = self.in_lexicon != UNKNOWN
        return familiar

    @cached_property
    def confidence(self) -> Floats | None:
        """P(tag | sentence), if it was asked for."""
        if self.record is None:
            return None
        _, cells, probabilities = self._tag_posteriors
        chosen = self._recorded_tokens * len(self._parameters.labels.tags) + self.tag_ids
        return probabilities[np.searchsorted(cells, chosen)]

    def alternatives(self, token: int) -> Ranking:
        """Every tag that was considered for the token, the chosen one included."""
        offsets, cells, probabilities = self._tag_posteriors
        tags = self._parameters.labels.tags
        token = token if self._order is None else self._order[token]
        items = slice(offsets[token], offsets[token + 1])
        names = (tags[cell % len(tags)] for cell in cells[items].tolist())
        return ranked(names, probabilities[items].tolist())

    def all_alternatives(self) -> tuple[Ints, Ints, Floats]:
        """The same for every token at once: the token, tag id and probability of each."""
        offsets, cells, probabilities = self._tag_posteriors
        offsets, items = take_ranges(offsets, self._recorded_tokens)
        tags = cells[items] % len(self._parameters.labels.tags)
        return row_indices(offsets), tags, probabilities[items]

    def n_best(self, n: int) -> list[tuple[list[str], float]]:
        """The n best tag sequences of one sentence, which was decoded with `Detail.STEPS`."""
        assert self.record is not None
        labels, forbidden = self._parameters.labels, self._parameters.forbidden_steps
        lattice = self.record.lattice(len(labels))
        paths, shares = n_best(lattice.nodes, self._tempered(self.record.steps), n)
        states = lattice.states[paths]
        is_legal = forbidden[states[:, :-1], states[:, 1:]].sum(axis=1) == 0
        is_legal[0] = True  # The user's fixed tags may force a forbidden step.
        states = states[is_legal][:, states[0] != len(labels)]
        states = states if self._order is None else states[:, self._order]
        tags = labels.tag_objects[states].tolist()
        return list(zip(tags, shares[is_legal].tolist(), strict=True))

    @property
    def _recorded_tokens(self) -> Ints:
        return np.arange(len(self.states)) if self._order is None else self._order

    @cached_property
    def _tag_posteriors(self) -> _TagPosteriors:
        if self.record is None:
            raise ValueError("alternatives come with confidence; decode with confidence=True")
        labels, record = self._parameters.labels, self.record
        size = len(labels.tags)
        cells = row_indices(record.nodes) * size + labels.tag_of[record.states]
        cells, cell_of = np.unique(cells, return_inverse=True)
        tokens, odds = cells // size, self._tempered(sum_by(cell_of, record.gamma))
        offsets = np.searchsorted(tokens, np.arange(len(record.nodes)))
        return _TagPosteriors(offsets, cells, odds / sum_by(tokens, odds).clip(TINY)[tokens])

    def _tempered(self, probabilities: Floats) -> Floats:
        """Sub-states make posteriors too sharp. Those of a model without any are left alone."""
        if not self._parameters.transitions.has_substates:
            return probabilities
        return probabilities ** (1 / self._parameters.settings.temperature)


def ranked(tags: Iterable[str], probabilities: Iterable[float]) -> Ranking:
    return tuple(sorted(zip(tags, probabilities, strict=True), key=lambda pair: -pair[1]))
