"""The model's probabilities, and the way from a batch of tokens to the kernels' arrays."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.compiled import Floats, Ints
from tagger.lattice.arrays import Candidates, Lattice, add_boundaries, normalized, owners_of, sum_by
from tagger.lattice.doubts import find_doubts, mean_gamma, mean_steps
from tagger.lattice.forward_backward import posteriors
from tagger.lattice.pruning import pruned_lattice
from tagger.model.emissions import TagEmissions
from tagger.model.members import Members
from tagger.model.parameters import Parameters
from tagger.model.settings import Pruning
from tagger.model.substates import Backoff, SubstateClasses
from tagger.model.words import Words
from tagger.text.keys import fold_case
from tagger.words.hashing import spell_out

Allowed = tuple[int, ...]  # the tags that a token may take
_TEMPERATURE = 1.25


class Batch(NamedTuple):
    """Sentences made ready for the kernels. A *row* is a word with one of its tags."""

    lattice: Lattice
    words: Words
    places: Ints  # of each word in the lexicon, or -1
    row_words: Ints  # the boundary's row, which is the last, is in none of these three
    row_weights: Floats
    rows: Backoff


class Opinion(NamedTuple):
    gamma: Floats  # for each node, the members' mean of P(tag | sentence)
    steps: Floats  # for each edge, their geometric mean of P(next tag | tag, sentence)


class Decoder:
    def __init__(self, parameters: Parameters, pruning: Pruning) -> None:
        lexicon, smoothing = parameters.lexicon, parameters.smoothing
        tag_counts = parameters.transitions.pairs.sum(axis=1)[:-1]
        self.pruning = pruning if smoothing.add_k is None else pruning.widened()
        self.size = parameters.transitions.blocks.shape[1]
        self.tag_emissions = TagEmissions(lexicon, parameters.spelling, tag_counts, smoothing)
        self._parameters, self._lexicon = parameters, lexicon
        self._textbook = smoothing.add_k is not None
        self._classes = SubstateClasses(lexicon, smoothing)
        self._boundary = Candidates(np.arange(2), np.array([len(tag_counts)]), np.ones(1))
        self.first = Members(parameters, self._classes, slice(1))

    @cached_property
    def others(self) -> Members:
        return Members(self._parameters, self._classes, slice(1, None))

    @cached_property
    def everyone(self) -> Members:
        return Members(self._parameters, self._classes, slice(None))

    def weigh(self, batch: Batch, with_gamma: bool = True) -> Opinion:
        """Forward-backward with the first member, then with the others where it is in doubt.

        Without `with_gamma`, γ is left as the first member's.
        """
        lattice, pruning = batch.lattice, self.pruning
        emissions = self.first.emissions(batch.rows, batch.row_weights)
        first = posteriors(lattice, self.first.transitions, emissions)
        if self.size == 1:
            return Opinion(*first)
        doubts = find_doubts(lattice, first.gamma, pruning.doubt, pruning.margin)
        if not len(doubts.edges):
            return Opinion(*first)
        ends = doubts.lattice.sources, doubts.lattice.targets
        used, rows = _renumber(lattice.rows, len(emissions), *map(lattice.rows.take, ends))
        emissions = self.others.emissions(batch.rows.take(used), batch.row_weights[used])
        others = posteriors(doubts.lattice._replace(rows=rows), self.others.transitions, emissions)
        gamma = mean_gamma(first, others, doubts, self.size) if with_gamma else first.gamma
        return Opinion(gamma, mean_steps(first, others, doubts, self.size))

    def tempered(self, probabilities: Floats) -> Floats:
        """Sub-states make posteriors too sharp. Those of a model without any are left alone."""
        return probabilities ** (1 / _TEMPERATURE) if self._has_substates else probabilities

    def calibrated(self, gamma: Floats, lattice: Lattice) -> Floats:
        token_of, odds = owners_of(lattice.nodes), self.tempered(gamma)
        shares: Floats = odds / sum_by(token_of, odds).clip(1e-300)[token_of]
        return shares

    @cached_property
    def _has_substates(self) -> bool:
        return bool(self._parameters.transitions.blocks[:, 0, 1:].any())

    @cached_property
    def _finished(self) -> Candidates:
        """The candidates of every word in the lexicon."""
        every = np.arange(len(self._lexicon.words))
        return self.tag_emissions.candidates(self._lexicon.spellings, every, self.pruning)

    @cached_property
    def _usual_casing(self) -> dict[str, str]:
        words, frequencies = self._lexicon.words, self._lexicon.frequencies
        by_frequency = np.argsort(frequencies, kind="stable")[np.sum(frequencies == 0) :]
        return {fold_case(words[w]): words[w] for w in by_frequency.tolist()}

    def prepare(
        self,
        tokens: Sequence[str],
        lengths: Ints,
        fixed: Mapping[int, Allowed] | None = None,
        user_lexicon: Mapping[str, Allowed] | None = None,
    ) -> Batch:
        """`fixed` constrains tokens by their place, and overrides `user_lexicon`."""
        words = Words(tokens, lengths)
        constraints = {**_listed(words, user_lexicon or {}), **(fixed or {})}
        if not self._textbook:
            words.recase_headlines(self._usual_casing)
        keys, places = words.keys, self._lexicon.find(words.spellings)

        # Candidates come in four runs: known words, new words, constrained words, the boundary.
        # A textbook model has too many to keep, so all its words are new.
        is_known = (places >= 0) & (not self._textbook)
        known, new = np.flatnonzero(is_known), np.flatnonzero(~is_known)
        parts = [self._finished.take(places[known])] if len(known) else []
        if len(new):
            parts += [self.tag_emissions.candidates(words.spellings, new, self.pruning)]
        owners = np.concatenate([known, new])
        choices = np.empty_like(owners)
        choices[owners] = np.arange(len(owners))
        choices = choices[words.ids]
        if constraints:
            cases: dict[tuple[int, Allowed], int] = {}
            for token, allowed in constraints.items():
                case = int(words.ids[token]), allowed
                choices[token] = len(keys) + cases.setdefault(case, len(cases))
            parts += [self.constrained([keys[w] for w, _ in cases], [tags for _, tags in cases])]
            owners = np.concatenate([owners, [word for word, _ in cases]])
        candidates = Candidates.join([*parts, self._boundary])

        choices, boundaries = add_boundaries(choices, lengths, len(owners))
        between = self.first.transitions.between
        lattice = pruned_lattice(choices, boundaries, candidates, between, self.pruning.beam)

        # Only the candidates that survived need their sub-states.
        used, rows = _renumber(lattice.rows, len(candidates.tags), lattice.rows)
        row_words = owners[owners_of(candidates.offsets)[used]]
        pairs = self._classes.find(words.spellings.classes, row_words, candidates.tags[used])
        lattice = lattice._replace(rows=rows)
        return Batch(lattice, words, places, row_words, candidates.weights[used], pairs)

    def constrained(self, keys: list[str], allowed: list[Allowed]) -> Candidates:
        probabilities = self.tag_emissions.probabilities(spell_out(keys))
        kept = np.zeros_like(probabilities)
        for word, tags in enumerate(allowed):
            kept[word, tags] = probabilities[word, tags]
        return self.tag_emissions.select(normalized(kept), self.pruning)


def _renumber(rows: Ints, count: int, *wanted: Ints) -> tuple[Ints, Ints]:
    """The wanted ones of `count` rows but the boundary's, and `rows` as places among those."""
    is_wanted = np.zeros(count, bool)
    for some in wanted:
        is_wanted[some] = True
    used = np.flatnonzero(is_wanted[:-1])
    places = np.full(count, len(used), np.uint32)
    places[used] = np.arange(len(used))
    return used, places.take(rows)


def _listed(words: Words, user_lexicon: Mapping[str, Allowed]) -> dict[int, Allowed]:
    if not user_lexicon:
        return {}
    listed = {w: user_lexicon[key] for w, key in enumerate(words.keys) if key in user_lexicon}
    tokens = np.flatnonzero(np.isin(words.ids, list(listed)))
    return dict(
        zip(tokens.tolist(), map(listed.__getitem__, words.ids[tokens].tolist()), strict=True)
    )
