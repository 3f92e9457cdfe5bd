"""Explanations as one HTML page, with a drawing of each sentence's trellis."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from tagger.evaluation.explanation import ExplainedWord, Explanation
from tagger.evaluation.pages import render
from tagger.evaluation.tables import clipped

_CANDIDATES = 6  # drawn for a word, besides any other that a listed path takes
# In pixels.
_LETTER, _GAP, _TOP, _ROW = 8, 30, 82, 42


class Node(NamedTuple):
    tag: str
    posterior: float
    x: float
    y: float
    width: float


class Column(NamedTuple):
    word: ExplainedWord
    x: float
    nodes: dict[str, Node]


class Edge(NamedTuple):
    source: Node
    target: Node
    probability: float  # summed over the listed paths that take it
    chosen: bool


class Trellis(NamedTuple):
    explanation: Explanation
    columns: list[Column]
    edges: list[Edge]
    width: float
    height: float


def trellis_page(explanations: Sequence[Explanation], model: str) -> str:
    return render("trellis", f"How {model} chose its tags", trellises=map(_lay_out, explanations))


def _lay_out(explanation: Explanation) -> Trellis:
    words, paths = explanation
    candidates = [
        _candidates(word, [word.tag, *(tags[i] for tags, _ in paths)])
        for i, word in enumerate(words)
    ]
    node_widths = [_LETTER * (max(map(len, tags)) + 7) for tags in candidates]
    widths = [
        _GAP + max(node_width, 1.2 * _LETTER * len(clipped(word.text)), 5 * len(word.evidence))
        for word, node_width in zip(words, node_widths, strict=True)
    ]
    columns = []
    for i, right in enumerate(accumulate(widths)):
        x = right - widths[i] / 2
        nodes = {
            tag: Node(tag, posterior, x, _TOP + _ROW * row, node_widths[i])
            for row, (tag, posterior) in enumerate(candidates[i].items())
        }
        columns.append(Column(words[i], x, nodes))

    def steps(tags: Sequence[str]) -> list[tuple[Node, Node]]:
        return list(pairwise(column.nodes[tag] for column, tag in zip(columns, tags, strict=True)))

    probabilities: dict[tuple[Node, Node], float] = defaultdict(float)
    for tags, probability in paths:
        for step in steps(tags):
            probabilities[step] += probability
    chosen = set(steps([word.tag for word in words]))
    edges = [Edge(*step, p, step in chosen) for step, p in probabilities.items()]
    height = _TOP + _ROW * (max(map(len, candidates)) - 0.5)
    return Trellis(explanation, columns, edges[::-1], sum(widths), height)


def _candidates(word: ExplainedWord, on_paths: Sequence[str]) -> dict[str, float]:
    """The posteriors of the tags to draw, likeliest first."""
    drawn = {
        tag: posterior
        for rank, (tag, posterior) in enumerate(word.posteriors)
        if rank < _CANDIDATES or tag in on_paths
    }
    return drawn | {tag: 0.0 for tag in on_paths if tag not in drawn}
