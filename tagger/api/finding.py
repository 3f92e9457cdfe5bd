"""Finding a pattern with a model: checking that they fit, and describing the matches."""

import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from tagger.api import texts
from tagger.api.results import Token
from tagger.model.parameters import Parameters
from tagger.patterns.pattern import Inventory, Pattern, impossible
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

_REMEMBERED_PATTERNS = 256
_OPERATORS = frozenset(".^$*+?{}[]()|\\")  # of regular expressions


class Match(NamedTuple):
    """A span that fits a pattern. One that has only part of a contraction covers all of it."""

    text: str  # with one space wherever the text had white space
    lemma: str | None  # its words' lemmas, joined by spaces
    start: int
    end: int
    words: list[Token]

    def __repr__(self) -> str:
        return (
            f"Match(text={self.text!r}, lemma={self.lemma!r}, start={self.start}, end={self.end})"
        )


class Finder:
    """Reads patterns for one model. Each is parsed and checked once, however often it is used."""

    def __init__(
        self, parameters: Parameters, columns: Iterable[str], tokenizer: Tokenizer, name: str
    ) -> None:
        self._named, self._tokenizer, self._name = parameters.patterns, tokenizer, name
        labels = parameters.labels
        tags = {name: set(values) for name, values in labels.columns.items()}
        self.inventory: Inventory = {"word": None, "tag": labels.tags} | {
            name: tags.get(name) for name in columns
        }
        self.checked = lru_cache(_REMEMBERED_PATTERNS)(self._checked)

    def find(self, pattern: str, text: str, tag: texts.Tag) -> list[Match]:
        checked = self.checked(pattern)
        if not isinstance(text, str):
            raise TypeError(texts.not_text("find takes a pattern and one string", text))
        return [
            match
            for split in texts.split_in_parts(self._tokenizer, text)
            for match in self._matches(checked, text, split, tag(split))
        ]

    def warn_of_cut_words(self, pattern: Pattern) -> None:
        """A search for "don't" or "zum" would otherwise find nothing, and not say why."""
        for each in pattern.comparisons:
            if each.attribute != "word" or each.within or _OPERATORS.intersection(each.value):
                continue
            if len(words := self._tokenizer.split(each.value).words) > 1:
                quoted = " ".join(f'"{word}"' for word in words)
                logger.warning(
                    f'the model cuts "{each.value}" into words; to find it, write {quoted}'
                )

    def _checked(self, text: str) -> Pattern:
        pattern = Pattern(text, self._named)
        if mistakes := impossible(pattern.comparisons, self.inventory):
            raise pattern.refusal(mistakes[0], self.inventory, f"the model {self._name}")
        self.warn_of_cut_words(pattern)
        return pattern

    def _matches(
        self, pattern: Pattern, text: str, split: Sentences, tagged: list[list[Token]]
    ) -> Iterator[Match]:
        words = [word for sentence in tagged for token in sentence for word in token.words]
        names = pattern.columns(self.inventory) - {"word"}
        columns = {name: [getattr(word, name) for word in words] for name in names}
        for first, stop in pattern.matches(split, {"word": split.words, **columns}).tolist():
            inside = words[first:stop]
            start, end = inside[0].start, inside[-1].end
            lemmas = [word.lemma for word in inside if word.lemma is not None]
            lemma = " ".join(lemmas) if lemmas else None
            yield Match(" ".join(text[start:end].split()), lemma, start, end, inside)
