"""A dictionary in training: what it says about the corpus's lemmas, and how it is stored."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from tagger.jit import Bools
from tagger.morphology.forms import LONGEST
from tagger.morphology.stored import BUNDLE, LEMMA, NO_BUNDLE, NO_LEMMA, Morphology
from tagger.morphology.training.edits import shared_length
from tagger.morphology.training.examples import Examples, Numbering
from tagger.text.keys import key_of
from tagger.text.packed import pack

Row = tuple[str, str, tuple[int, ...]]  # word, lemma, and the states that its tag fits


def normalised(rows: Iterable[Row]) -> set[Row]:
    """Spelt as look-up keys, and with each lemma listed as a form of itself."""
    keyed = {(key_of(word), key_of(lemma), states) for word, lemma, states in rows}
    keyed = {row for row in keyed if all(len(s) <= LONGEST and s.isprintable() for s in row[:2])}
    return keyed | {(lemma, lemma, states) for _, lemma, states in keyed}


def with_dictionary(morphology: Morphology, rows: Iterable[Row]) -> Morphology:
    """Store each word with the number of the rewrite that makes its lemma."""
    strings = defaultdict(count(len(morphology.strings)).__next__, zip(morphology.strings, count()))
    tags: dict[tuple[int, ...], int] = defaultdict(count().__next__)
    rewrites: dict[tuple[int, int, int], int] = defaultdict(count().__next__)
    words, numbers = [], []
    for word, lemma, states in sorted(rows):  # In order, they compress well.
        stem = shared_length(word, lemma)
        words.append(word)
        numbers.append(rewrites[tags[states], len(word) - stem, strings[lemma[stem:]]])
    fits = np.zeros((len(tags), len(morphology.groups)), np.uint8)
    for states, tag in tags.items():
        fits[tag, list(states)] = 1
    return replace(
        morphology,
        strings=pack(list(strings)),
        dictionary_words=pack(words),
        dictionary_rewrites=np.array(numbers, np.int32),
        dictionary_tags=fits,
        rewrites=np.array(list(rewrites), np.int32).reshape(-1, 3).T,
    )


class Proofreader:
    """It changes a corpus's examples where they would teach a word the wrong lemma."""

    def __init__(self, examples: Examples, numbering: Numbering, rows: Iterable[Row]) -> None:
        self._examples, self._numbering = examples, numbering
        self._strings = list(numbering.strings)
        self._words, self._states, _, self._lemmas = examples.tokens.tolist()
        words = {self._strings[word].lower() for word in set(self._words)}
        self._listed: dict[tuple[str, int], set[str]] = defaultdict(set)
        self._open_states: set[int] = set()  # those that the dictionary has words for
        for word, lemma, states in rows:
            self._open_states.update(states)
            for state in states if word.lower() in words else ():
                self._listed[word.lower(), state].add(lemma)

    def forget_typos(self, is_typo: Bools) -> None:
        """Keep a typo's lemma and features only where its spelling is surely not a right one."""
        pairs = list(zip(self._words, self._states, strict=True))
        uses, typos = Counter(pairs), Counter(pairs[t] for t in np.flatnonzero(is_typo))
        for t in np.flatnonzero(is_typo).tolist():
            is_mostly_typo = 2 * typos[pairs[t]] > uses[pairs[t]]
            # With no dictionary, one use cannot show that the spelling is not a word too.
            is_no_word = not self._listed_lemmas(t) if self._open_states else typos[pairs[t]] > 1
            if not (is_mostly_typo and is_no_word):
                self._examples.tokens[[BUNDLE, LEMMA], t] = NO_BUNDLE, NO_LEMMA

    def settle_spellings(self) -> None:
        """Take the dictionary's lemma where the corpus's differs only in one of two ways.

        It may have other accents, as Russian has ё or е at will. Or it may start with another word
        of its sentence, as Dutch "opbellen" for "belt" in "belt hem op": "belt" alone is "bellen".
        """
        stop = 0
        for length in self._examples.lengths.tolist():
            start, stop = stop, stop + length
            words = {self._strings[word] for word in self._words[start:stop]}
            for t in range(start, stop):
                lemma, listed = self._strings[self._lemmas[t]], self._listed_lemmas(t)
                for other in sorted(listed) if lemma and lemma not in listed else ():
                    has_particle = lemma.endswith(other) and lemma[: -len(other)] in words
                    if has_particle or _without_accents(lemma) == _without_accents(other):
                        self._examples.tokens[LEMMA, t] = self._numbering.strings[other]

    def supply_lemmas(self, is_name: Sequence[bool]) -> None:
        """For a corpus with no lemmas: the dictionary's, or in a closed class the word."""
        for t, state in enumerate(self._states):
            listed, word = self._listed_lemmas(t), self._strings[self._words[t]]
            if state not in self._open_states and len(word) <= LONGEST:
                listed = {word if is_name[state] else word.lower()}
            if len(listed) == 1:
                self._examples.tokens[LEMMA, t] = self._numbering.strings[min(listed)]

    def _listed_lemmas(self, t: int) -> set[str]:
        return self._listed.get((self._strings[self._words[t]].lower(), self._states[t]), set())


def _without_accents(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in text)
