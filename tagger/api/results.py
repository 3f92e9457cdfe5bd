"""What tagging returns."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple, Self

from tagger.model.decoding import Decoding, Ranking


class _Fields(NamedTuple):
    text: str
    tag: str
    start: int
    end: int
    confidence: float | None = None
    alternatives: Ranking = ()


class Token(_Fields):
    """A tuple of six fields. The columns below are attributes, and None if the model lacks them."""

    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    feats: str | None = None  # "_" for a word that has none

    def _replace(self, **changes: Any) -> Self:  # type: ignore[misc]
        token = super()._replace(**changes)
        vars(token).update(vars(self))
        return token


class TaggedText(list[list[Token]]):
    """Sentences of tokens. A notebook shows them coloured by tag."""

    text: str | None = None  # that the offsets point into

    @classmethod
    def of(cls, text: str, sentences: Iterable[list[Token]]) -> Self:
        tagged = cls(sentences)
        tagged.text = text
        return tagged

    def _repr_html_(self) -> str:
        from tagger.formats.html import notebook_fragment

        return notebook_fragment(self, self.text)


class Evidence(NamedTuple):
    """What the model knows of a word before it looks at any sentence."""

    source: str
    count: int  # type: ignore[assignment]
    prior: Ranking


def tokens_of(
    words: Iterable[str],
    starts: Iterable[int],
    ends: Iterable[int],
    decoding: Decoding,
    columns: Mapping[str, Sequence[str]],
) -> list[Token]:
    extras: list[Iterable[Any]] = [repeat(None), repeat(())]
    if decoding.record is not None and (confidence := decoding.confidence) is not None:
        extras = [confidence.tolist(), map(decoding.alternatives, range(len(confidence)))]
    # These loops run in C, and pass by the Python of Token's own constructor.
    fields = zip(words, decoding.tags, starts, ends, *extras, strict=False)
    tokens: list[Token] = list(map(tuple.__new__, repeat(Token), fields))
    for name, values in columns.items():
        deque(map(setattr, tokens, repeat(name), values), maxlen=0)
    return tokens
