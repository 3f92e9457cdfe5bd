"""What tagging returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from tagger.compiled import Bools, Floats, Ints
from tagger.lattice.arrays import Lattice
from tagger.text.sentences import Sentences

Ranking = tuple[tuple[str, float], ...]  # tags with their probabilities, likeliest first


class Token(NamedTuple):
    text: str
    tag: str
    start: int
    end: int
    confidence: float | None = None
    alternatives: Ranking = ()


class TaggedText(list[list[Token]]):
    """Sentences of tokens. A notebook shows them coloured by tag."""

    def _repr_html_(self) -> str:
        from tagger.formats.html import notebook_html

        tokens = [token for sentence in self for token in sentence]
        confidence = [token.confidence for token in tokens if token.confidence is not None]
        return notebook_html(
            [token.text for token in tokens],
            [token.tag for token in tokens],
            [len(sentence) for sentence in self],
            confidence or None,
        )


class Evidence(NamedTuple):
    """What the model knows of a word before it looks at any sentence."""

    source: str
    count: int  # type: ignore[assignment]
    prior: Ranking


@dataclass(frozen=True, eq=False)
class Decoding:
    """One value per token, for a batch of sentences laid end to end."""

    tags: list[str]
    tag_ids: Ints  # indices into the model's `tags`
    known: Bools  # the word is in the labelled data
    familiar: Bools  # or another casing of it is, or it was met in refinement
    confidence: Floats | None
    _names: tuple[str, ...]
    _lattice: Lattice
    _gamma: Floats

    @cached_property
    def _tokens(self) -> Ints:
        return np.delete(np.arange(len(self._lattice.nodes) - 1), self._lattice.boundaries)

    def alternatives(self, token: int) -> Ranking:
        """Every tag that was considered for the token, the chosen one included.

        Ask the decoder for confidence, or the probabilities are only its first member's.
        """
        start, stop = self._lattice.nodes[self._tokens[token] : self._tokens[token] + 2].tolist()
        tags = [self._names[tag] for tag in self._lattice.tags[start:stop].tolist()]
        return ranked(tags, self._gamma[start:stop].tolist())


def ranked(tags: list[str], probabilities: list[float]) -> Ranking:
    return tuple(sorted(zip(tags, probabilities, strict=True), key=lambda pair: -pair[1]))


def tokens_of(split: Sentences, decoding: Decoding) -> list[list[Token]]:
    columns: list[Iterable[Any]] = [split.words, decoding.tags]
    columns += [np.asarray(split.starts).tolist(), np.asarray(split.ends).tolist()]
    if decoding.confidence is not None:
        alternatives = map(decoding.alternatives, range(len(split.words)))
        columns += [decoding.confidence.tolist(), alternatives]
    tokens = map(Token, *columns)
    return [list(islice(tokens, length)) for length in split.lengths]
