"""What tagging returns."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, count, pairwise, repeat
from typing import Any, NamedTuple, Self

import numpy as np

from tagger.api.columns import Annotator
from tagger.compiled import Ints
from tagger.model.decoding import Decoding, Ranking
from tagger.text.sentences import Sentences
from tagger.words.morphology.stored import COLUMNS


class _Fields(NamedTuple):
    text: str
    tag: str
    start: int
    end: int
    confidence: float | None = None
    alternatives: Ranking = ()


class _Columns(dict[str, Sequence[str] | None]):
    """The columns of some decoded words, which are worked out only once one is asked for."""

    __slots__ = ("_source",)

    def __init__(self, annotator: Annotator, sentences: Sentences, states: Ints) -> None:
        self._source = annotator, sentences, states

    def __missing__(self, name: str) -> Sequence[str] | None:
        annotator, sentences, states = self._source
        columns = annotator.annotate(sentences, states, annotator.columns)
        self.update({each: list(columns[each]) if each in columns else None for each in COLUMNS})
        return self[name]


class Token(_Fields):
    """A tuple of six fields. CoNLL-U's columns are attributes, and None if the model lacks them."""

    # A table of columns, and this token's row in it.
    _row: tuple[Mapping[str, Sequence[str | None] | None], int] = dict.fromkeys(COLUMNS), 0

    @property
    def lemma(self) -> str | None:
        return self._column("lemma")

    @property
    def upos(self) -> str | None:
        return self._column("upos")

    @property
    def xpos(self) -> str | None:
        return self._column("xpos")

    @property
    def feats(self) -> str | None:
        """As in CoNLL-U: "Case=Nom|Number=Sing", or "_" for a word that has none."""
        return self._column("feats")

    def _column(self, name: str) -> str | None:
        columns, index = self._row
        values = columns[name]
        return None if values is None else values[index]

    def _replace(self, **changes: Any) -> Self:
        token = super()._replace(**changes)
        token._row = self._row
        return token

    def __getstate__(self) -> dict[str, Any]:
        return {"_row": ({name: [self._column(name)] for name in COLUMNS}, 0)}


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


def tokens_of(sentences: Sentences, decoding: Decoding, annotator: Annotator) -> list[list[Token]]:
    extras: list[Iterable[Any]] = [repeat(None), repeat(())]
    if decoding.record is not None and (confidence := decoding.confidence) is not None:
        extras = [confidence.tolist(), map(decoding.alternatives, range(len(confidence)))]
    starts, ends = np.asarray(sentences.starts).tolist(), np.asarray(sentences.ends).tolist()
    # These loops run in C, and pass by the Python of Token's own constructor.
    fields = zip(sentences.words, decoding.tags, starts, ends, *extras, strict=False)
    tokens: list[Token] = list(map(tuple.__new__, repeat(Token), fields))
    rows = zip(repeat(_Columns(annotator, sentences, decoding.states)), count())
    deque(map(setattr, tokens, repeat("_row"), rows), maxlen=0)
    if len(sentences.lengths) == 1:
        return [tokens]
    return [tokens[a:b] for a, b in pairwise(accumulate(sentences.lengths, initial=0))]
