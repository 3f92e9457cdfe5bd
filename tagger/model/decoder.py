"""The model's probabilities, and the way from a batch of tokens to the kernels' arrays."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.compiled import Floats, Ints
from tagger.lattice.arrays import Candidates, Lattice, add_boundaries, owners_of
from tagger.lattice.pruning import pruned_lattice
from tagger.model.emissions import TagEmissions
from tagger.model.hashing import Spellings, spell_out
from tagger.model.parameters import Parameters
from tagger.model.settings import Pruning
from tagger.model.substates import SubstateClasses
from tagger.model.words import Words
from tagger.text.keys import fold_case

Allowed = tuple[int, ...]  # the tags that a token may take


class Batch(NamedTuple):
    """Sentences made ready for the kernels."""

    lattice: Lattice
    emissions: Floats  # row × member × sub-state
    keys: list[str]  # the batch's words
    spellings: Spellings  # of those
    places: Ints  # of those in the lexicon, or -1
    written: Ints  # the word of each token, boundaries left out
    words: Ints  # the same, with headlines in their usual casing
    row_words: Ints  # the word of each emission row but the last, which is the boundary's
    row_tags: Ints


class Decoder:
    def __init__(self, parameters: Parameters, pruning: Pruning) -> None:
        lexicon, counts, smoothing = (
            parameters.lexicon,
            parameters.transitions,
            parameters.smoothing,
        )
        self.pruning = pruning
        self.transitions = counts.estimate(smoothing)
        tag_counts = counts.pairs.sum(axis=1)[:-1]
        self.tag_emissions = TagEmissions(lexicon, parameters.spelling, tag_counts, smoothing)
        self._lexicon = lexicon
        self._textbook = smoothing.add_k is not None
        self._classes = SubstateClasses(lexicon, smoothing)
        self._class_counts = self._classes.add_up(
            lexicon.labeled_substates + lexicon.expected_substates
        )
        self._substate_prior = counts.substate_prior
        self._boundary = Candidates(np.arange(2), np.array([len(tag_counts)]), np.ones(1))

    @cached_property
    def _finished(self) -> Candidates:
        """The candidates of every word in the lexicon."""
        return self.tag_emissions.candidates(self._lexicon.words, self.pruning)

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
        written = words.ids.copy()
        if not self._textbook:
            words.recase_headlines(self._usual_casing)
        keys = words.keys
        spellings = spell_out(keys)
        places = self._lexicon.find(spellings)

        # Candidates come in four runs: known words, new words, constrained words, the boundary.
        # A textbook model has too many to keep, so all its words are new.
        is_known = (places >= 0) & (not self._textbook)
        known, new = np.flatnonzero(is_known), np.flatnonzero(~is_known)
        parts = [self._finished.take(places[known])] if len(known) else []
        if len(new):
            parts += [self.tag_emissions.candidates([keys[w] for w in new.tolist()], self.pruning)]
        owners = np.concatenate([known, new])
        choices = np.argsort(owners)[words.ids]
        if constraints:
            cases: dict[tuple[int, Allowed], int] = {}
            for token, allowed in constraints.items():
                case = int(words.ids[token]), allowed
                choices[token] = len(keys) + cases.setdefault(case, len(cases))
            parts += [self.constrained([keys[w] for w, _ in cases], [tags for _, tags in cases])]
            owners = np.concatenate([owners, [word for word, _ in cases]])
        candidates = Candidates.join([*parts, self._boundary])

        choices, boundaries = add_boundaries(choices, lengths, len(owners))
        lattice = pruned_lattice(
            choices, boundaries, candidates, self.transitions.between, self.pruning.beam
        )

        # Only the candidates that survived need their sub-states.
        survived = np.zeros(len(candidates.tags), bool)
        survived[lattice.rows] = True
        rows = np.flatnonzero(survived[:-1])
        row_words, row_tags = owners[owners_of(candidates.offsets)[rows]], candidates.tags[rows]
        emissions = self._classes.emissions(
            self._classes.find(spellings.classes[row_words], row_tags),
            candidates.weights[rows],
            self._class_counts,
            self._substate_prior,
        )
        lattice = lattice._replace(rows=(np.cumsum(survived) - 1).astype(np.uint32)[lattice.rows])
        return Batch(
            lattice, emissions, keys, spellings, places, written, words.ids, row_words, row_tags
        )

    def constrained(self, keys: list[str], allowed: list[Allowed]) -> Candidates:
        probabilities = self.tag_emissions.probabilities(keys)
        kept = np.zeros_like(probabilities)
        for word, tags in enumerate(allowed):
            kept[word, tags] = probabilities[word, tags]
        kept /= kept.sum(axis=1, keepdims=True)
        return self.tag_emissions.select(kept, self.pruning)


def _listed(words: Words, user_lexicon: Mapping[str, Allowed]) -> dict[int, Allowed]:
    if not user_lexicon:
        return {}
    listed = {w: user_lexicon[key] for w, key in enumerate(words.keys) if key in user_lexicon}
    tokens = np.flatnonzero(np.isin(words.ids, list(listed)))
    return dict(
        zip(tokens.tolist(), map(listed.__getitem__, words.ids[tokens].tolist()), strict=True)
    )
