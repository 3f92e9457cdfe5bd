"""Explanations as one HTML page, with a drawing of each sentence's trellis.

Each word is a column that draws its own half of the edges on either side. The browser can then
size the columns and wrap them like words, and an edge goes on at the start of the next line.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from tagger.pages.labels import COLUMN_LABELS
from tagger.pages.rendering import render
from tagger.pages.tag_names import meaning_of

_CANDIDATES = 5  # drawn for a word, besides any other that a listed path takes


class ExplainedWord(Protocol):
    """What the layout needs of the classes in evaluation/explanation.py."""

    @property
    def tag(self) -> str: ...
    @property
    def posteriors(self) -> Sequence[tuple[str, float]]: ...
    @property
    def columns(self) -> Mapping[str, str]: ...


class Explanation(Protocol):
    @property
    def words(self) -> Sequence[ExplainedWord]: ...
    @property
    def paths(self) -> Sequence[tuple[list[str], float]]: ...


class Edge(NamedTuple):
    chosen: bool
    source: int  # the row of its node in the earlier column
    target: int


class Column(NamedTuple):
    word: ExplainedWord
    nodes: dict[str, float]  # each tag's posterior, likeliest first
    incoming: list[Edge]
    outgoing: list[Edge]


def trellis_page(
    explanations: Sequence[Explanation], model: str, language: str | None = None
) -> str:
    trellises = [(explanation, _columns(explanation)) for explanation in explanations]
    columns = [column for _, trellis in trellises for column in trellis]
    tags = {tag for column in columns for tag in column.nodes}
    tags |= {column.word.columns.get(name, "") for column in columns for name in ("upos", "xpos")}
    return render(
        "trellis",
        f"How {model} chose its tags",
        trellises=trellises,
        tags=sorted(filter(meaning_of, tags)),
        labels=COLUMN_LABELS,
        language=language,
    )


def _columns(explanation: Explanation) -> list[Column]:
    words = explanation.words
    paths = [[word.tag for word in words], *(tags for tags, _ in explanation.paths)]
    columns = [
        Column(word, _candidates(word, [tags[i] for tags in paths]), [], [])
        for i, word in enumerate(words)
    ]
    for i, (left, right) in enumerate(pairwise(columns)):
        steps = {(tags[i], tags[i + 1]) for tags in paths}
        chosen = left.word.tag, right.word.tag
        sources, targets = list(left.nodes), list(right.nodes)
        # Sorted, the chosen edge is drawn last and so on top.
        edges = sorted(Edge((a, b) == chosen, sources.index(a), targets.index(b)) for a, b in steps)
        left.outgoing.extend(edges)
        right.incoming.extend(edges)
    return columns


def _candidates(word: ExplainedWord, on_paths: Sequence[str]) -> dict[str, float]:
    """The posteriors of the tags to draw, likeliest first."""
    drawn = {
        tag: posterior
        for rank, (tag, posterior) in enumerate(word.posteriors)
        if rank < _CANDIDATES or tag in on_paths
    }
    return drawn | {tag: 0.0 for tag in on_paths if tag not in drawn}
