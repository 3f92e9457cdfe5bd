"""A model as an NLTK tagger."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nltk.tag.sequential import SequentialBackoffTagger

from tagger.api import Tagger
from tagger.api.pos_tag import pos_tag_sents


class _LastSentence(NamedTuple):
    history: object  # NLTK's list of the tags so far, which is a new object for each sentence
    tokens: object
    words: list[str]
    tags: list[str]


class NLTKTagger(SequentialBackoffTagger):  # type: ignore[misc]
    """Has NLTK's scoring methods, and serves as a back-off or as Brill's initial tagger.

    Without a model it gives the classic Penn tags of `tagger.pos_tag`.
    """

    def __init__(self, model: Tagger | None = None) -> None:
        super().__init__()
        self.model = model
        self._last = _LastSentence(None, None, [], [])

    def tag(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        return self.tag_sents([tokens])[0]

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, str]]]:
        return pos_tag_sents(sentences) if self.model is None else self.model.tag_sents(sentences)

    def choose_tag(self, tokens: Sequence[str], index: int, history: Sequence[str]) -> str:
        """NLTK asks a back-off for one token at a time, so we tag the sentence only once."""
        last = self._last
        if index == 0 or history is not last.history or tokens is not last.tokens:
            words = list(tokens)
            tags = last.tags if words == last.words else [tag for _, tag in self.tag(words)]
            self._last = last = _LastSentence(history, tokens, words, tags)
        return last.tags[index]
