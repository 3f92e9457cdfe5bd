"""Fill CoNLL-U's columns for decoded words: from their states, and from the second stage."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tagger.jit import Ints
from tagger.morphology.stored import COLUMNS, Morphology
from tagger.text.packed import Chosen, Packed, pack
from tagger.text.sentences import Sentences

if TYPE_CHECKING:
    from tagger.morphology.analyser import Analyser, AnalyserTables

FindTables = Callable[[], "AnalyserTables | None"]


class Annotator:
    """It builds and compiles nothing until a column of the second stage is asked for."""

    def __init__(
        self,
        state_columns: Mapping[str, Sequence[str]],
        morphology: Morphology | None,
        tables: FindTables | None = None,
    ) -> None:
        self._by_state = {name: pack(values) for name, values in state_columns.items()}
        self._morphology, self._tables = morphology, tables
        self.user_lemmas: Mapping[tuple[str, int], str] = {}  # by look-up key and state
        added = morphology.columns if morphology else ()
        self.columns = tuple(name for name in COLUMNS if name in state_columns or name in added)

    def with_lemmas(self, lemmas: Mapping[tuple[str, int], str]) -> "Annotator":
        """A copy that gives these lemmas, by look-up key and state, in place of the model's."""
        steered = copy(self)
        steered.user_lemmas = {**self.user_lemmas, **lemmas}
        return steered

    def annotate(
        self, sentences: Sentences, states: Ints, names: Iterable[str]
    ) -> dict[str, Packed]:
        """A value for each word under each of these `columns`. No features is "_"."""
        columns: dict[str, Packed] = {}
        lemmas = None
        for name in names:
            if name in self._by_state:
                columns[name] = Chosen(self._by_state[name], states)
                continue
            if lemmas is None:
                lemmas, bundles = self._analyse(sentences, states)
            columns[name] = lemmas if name == "lemma" else Chosen(self._by_bundle[name], bundles)
        return columns

    def _analyse(self, sentences: Sentences, states: Ints) -> tuple[Packed, Ints]:
        words, keys = pack(sentences.words), pack(sentences.keys)
        lemmas, bundles = self._analyser.analyse(words, keys, states, sentences.lengths)
        if self.user_lemmas:
            tokens = zip(keys, states.tolist(), strict=True)
            lemmas = pack(list(map(self.user_lemmas.get, tokens, lemmas)))
        return lemmas, bundles

    @cached_property
    def _analyser(self) -> "Analyser":
        from tagger.morphology.analyser import Analyser

        assert self._morphology
        return Analyser(self._morphology, self._tables() if self._tables else None)

    @cached_property
    def _by_bundle(self) -> dict[str, Packed]:
        assert self._morphology
        strings, bundles = self._morphology.strings, self._morphology.bundles
        text = {i: strings[i] or "_" for i in np.unique(bundles[1:]).tolist()}
        return {
            name: pack([text[i] for i in row])
            for name, row in zip(COLUMNS[1:], bundles[1:].tolist(), strict=True)
        }
