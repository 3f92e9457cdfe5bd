"""What tagging returns."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise, repeat
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np

from tagger.api.columns import Annotator
from tagger.jit import Ints
from tagger.model.result import Decoding, Ranking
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
    """The columns of some decoded words, by name. They are worked out when first asked for.

    Lemmas and features take as long again as tags, and many callers never look at them.
    """

    __slots__ = ("source",)
    # The annotator, the words, their packed keys, the sentences' lengths and the states. The rest
    # of the decoding is let go, since a million short texts would each keep theirs.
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

    _columns: Mapping[str, Sequence[str | None] | None] = dict.fromkeys(COLUMNS)
    _row = 0  # this token's place in each of `_columns`
    _words: Sequence["Token"] = ()  # only a contraction has any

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
    def words(self) -> list["Token"]:
        """A contraction's words, such as "de" and "le" for "du". Any other token is its own."""
        return list(self._words or [self])

    def to_dict(self) -> dict[str, Any]:
        """The six fields and the four columns. A contraction also has its `words`."""
        values = self._asdict() | {name: self._column(name) for name in COLUMNS}
        if self._words:
            values["words"] = [word.to_dict() for word in self._words]
        return values

    def _column(self, name: str) -> str | None:
        values = self._columns[name]
        return None if values is None else values[self._row]

    def _replace(self, **changes: Any) -> Self:
        token = super()._replace(**changes)
        vars(token).update(vars(self))
        return token

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds this token's values, and not the model that they come from."""
        columns = {name: [self._column(name)] for name in COLUMNS}
        return {"_columns": columns, "_words": self._words}

    def __repr__(self) -> str:
        shown = {"text": self.text, "tag": self.tag, "lemma": self.lemma} | self._asdict()
        shown["words"] = self.words if self._words else None
        listed = (f"{name}={value!r}" for name, value in shown.items() if value not in (None, ()))
        return f"Token({', '.join(listed)})"


class TaggedText(list[list[Token]]):
    """Sentences of tokens. A notebook shows them coloured by tag."""

    text: str | None = None  # which the tokens' offsets point into
    language: str | None = None  # the model's
    vocabulary: Collection[str] = ()  # the model's, which shows what scripts it can read

    def _repr_html_(self) -> str:
        from tagger.pages.tagged_text import notebook_fragment

        return notebook_fragment(
            self, self.text, language=self.language, vocabulary=self.vocabulary
        )

    def __getstate__(self) -> dict[str, Any]:
        return {"text": self.text, "language": self.language}  # The vocabulary is too large.


class Evidence(NamedTuple):
    """What the model knows of a word before it looks at any sentence."""

    source: str  # where the prior comes from, such as "counts" or "spelling"
    count: int  # type: ignore[assignment]  # how often the gold corpus has the word
    prior: Ranking  # P(tag | word)


def tokens_of(sentences: Sentences, decoding: Decoding, annotator: Annotator) -> list[list[Token]]:
    """Each sentence's tokens, with a contraction as one."""
    words, keys = pack(sentences.words).strings, pack(sentences.keys).data.tobytes()
    starts, ends = _as_list(sentences.starts), _as_list(sentences.ends)
    lengths = _as_list(sentences.lengths)
    columns = _Columns()
    columns.source = annotator, tuple(words), keys, tuple(lengths), decoding.states
    confidences: Iterable[float | None] = repeat(None)
    alternatives: Iterable[Ranking] = repeat(())
    if decoding.record is not None and decoding.confidence is not None:
        confidences = decoding.confidence.tolist()
        alternatives = map(decoding.alternatives, range(len(words)))
    rows = zip(words, decoding.tags, starts, ends, confidences, alternatives, strict=False)
    # This is what `Token._make` does, without a call of Python code for each token.
    tokens: list[Token] = list(map(tuple.__new__, repeat(Token), rows))
    for row, token in enumerate(tokens):
        token._columns = columns
        token._row = row
    tagged = [tokens[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
    if sentences.contractions:
        written = iter(sentences.contractions)
        return [_with_contractions(sentence, written) for sentence in tagged]
    return tagged


def _with_contractions(words: list[Token], written: Iterator[str]) -> list[Token]:
    """Words that start at one place become one token, with the values of the first."""
    tokens = []
    for _, group in groupby(words, attrgetter("start")):
        token, *others = group
        if others:
            first, token = token, token._replace(text=next(written))
            token._words = (first, *others)
        tokens.append(token)
    return tokens


def _as_list(numbers: Numbers) -> list[int]:
    values: list[int] = np.asarray(numbers).tolist()
    return values
