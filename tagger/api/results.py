"""What tagging returns."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple, Self

import numpy as np

from tagger.api.columns import Annotator
from tagger.api.objects import seal
from tagger.jit import Ints
from tagger.model.decoding import Decoding, Ranking
from tagger.morphology.stored import COLUMNS
from tagger.text.packed import Packed, pack
from tagger.text.sentences import Numbers, Sentences


class _Fields(NamedTuple):
    text: str
    tag: str
    start: int
    end: int
    confidence: float | None = None
    alternatives: Ranking = ()


class _Columns(dict[str, Sequence[str] | None]):
    """The columns of some decoded words, which are worked out only once one is asked for."""

    __slots__ = ("source",)
    # The words, their packed keys, the sentences' lengths and the states. Only what is needed is
    # kept, for a million results may each hold one of these.
    source: tuple[Annotator, Sequence[str], bytes, Sequence[int], Ints]

    def __missing__(self, name: str) -> Sequence[str] | None:
        annotator, words, keys, lengths, states = self.source
        packed = Packed(np.frombuffer(bytearray(keys), np.uint8))
        sentences = Sentences(words, packed, (), (), lengths)
        columns = annotator.annotate(sentences, states, annotator.columns)
        self.update({each: list(columns[each]) if each in columns else None for each in COLUMNS})
        return self[name]


class Token(_Fields):
    """A tuple of six fields. CoNLL-U's columns are attributes, and None if the model lacks them."""

    # The tokens of a sentence share these, in one `__dict__`. Its rows are `_first` to `_last`.
    _columns: Mapping[str, Sequence[str | None] | None] = dict.fromkeys(COLUMNS)
    _starts: Sequence[int] = ()
    _first = _last = 0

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

    @property
    def _row(self) -> int:
        return bisect_left(self._starts, self.start, self._first, self._last)

    def _column(self, name: str) -> str | None:
        values = self._columns[name]
        return None if values is None else values[self._row]

    def _replace(self, **changes: Any) -> Self:
        token = super()._replace(**changes)
        vars(token).update(_columns=self._columns, _first=self._row, _last=self._row)
        return token

    def __getstate__(self) -> dict[str, Any]:
        return {"_columns": {name: [self._column(name)] for name in COLUMNS}}

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"a Token never changes, so it cannot take {name}")


_NO_EXTRAS: tuple[Iterable[Any], ...] = repeat(None), repeat(())  # confidence and alternatives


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
    # What is kept is in tuples, which the garbage collector soon stops looking at.
    words, keys = tuple(pack(sentences.words).strings), pack(sentences.keys).data.tobytes()
    starts, lengths = _numbers(sentences.starts), _numbers(sentences.lengths)
    columns = _Columns()
    columns.source = annotator, words, keys, lengths, decoding.states
    extras = _NO_EXTRAS
    if decoding.record is not None and (confidence := decoding.confidence) is not None:
        extras = confidence.tolist(), map(decoding.alternatives, range(len(confidence)))
    fields = zip(words, decoding.tags, starts, _numbers(sentences.ends), *extras)  # noqa: B905
    result, first = [], 0
    for length in lengths:
        last = first + length - 1
        shared = {"_columns": columns, "_starts": starts, "_first": first, "_last": last}
        # This loop runs in C, and passes by the Python of Token's own constructor.
        tokens: list[Token] = list(map(tuple.__new__, repeat(Token, length), fields))
        seal(tokens, shared)
        result.append(tokens)
        first += length
    return result


def _numbers(numbers: Numbers) -> tuple[int, ...]:
    return tuple(np.asarray(numbers).tolist())
