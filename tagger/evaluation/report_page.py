"""An evaluation as one HTML page, whose size has a bound whatever the corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.evaluation.pages import render
from tagger.evaluation.report import Report
from tagger.evaluation.scores import Confusion, Scores
from tagger.evaluation.tables import clipped

HEAT_MAP_TAGS = 22
MAX_CONFUSIONS = 800  # above HEAT_MAP_TAGS², so that every cell of the map has its errors
MAX_EXAMPLES = 3000
_CONTEXT_WORDS = 15


class Example(NamedTuple):
    before: str
    word: str
    after: str
    confidence: float
    known: bool


class Details(NamedTuple):
    """What the page shows of one model's errors."""

    scores: Scores
    heat_map_tags: list[str]
    heat_map_errors: int
    confusions: list[Confusion]  # those that have examples, commonest first
    place_of: dict[tuple[str, str], int]  # in `confusions`, by gold and predicted tag
    examples: list[list[Example]]  # for each of `confusions`


def report_page(report: Report) -> str:
    return render(
        "report",
        f"Evaluation on {report.scores[0].corpus}",
        headlines=report.headlines(),
        models=[_details(scores) for scores in report.scores],
    )


def _details(scores: Scores) -> Details:
    errors_of: Counter[str] = Counter()
    for confusion in scores.confusions:
        errors_of[confusion.gold] += confusion.tokens
        errors_of[confusion.predicted] += confusion.tokens
    mapped = {tag for tag, _ in errors_of.most_common(HEAT_MAP_TAGS)}
    mapped_first = sorted(scores.confusions, key=lambda c: not {c.gold, c.predicted} <= mapped)
    confusions = sorted(mapped_first[:MAX_CONFUSIONS], key=lambda c: -c.tokens)
    place_of = {(c.gold, c.predicted): place for place, c in enumerate(confusions)}
    on_map = sum(c.tokens for c in confusions if {c.gold, c.predicted} <= mapped)
    examples = _examples(scores, confusions)
    return Details(scores, sorted(mapped), on_map, confusions, place_of, examples)


def _examples(scores: Scores, confusions: Sequence[Confusion]) -> list[list[Example]]:
    """Every error if there is room, or else the surest ones of each confusion."""
    tagged = scores.predictions
    ends = np.cumsum(tagged.lengths)

    def example(i: int) -> Example:
        sentence = np.searchsorted(ends, i, side="right")
        start, end = ends[sentence] - tagged.lengths[sentence], ends[sentence]
        first, last = max(start, i - _CONTEXT_WORDS), min(end, i + 1 + _CONTEXT_WORDS)
        return Example(
            before="… " * int(first > start) + " ".join(map(clipped, tagged.words[first:i])),
            word=clipped(tagged.words[i]),
            after=" ".join(map(clipped, tagged.words[i + 1 : last])) + " …" * int(last < end),
            confidence=tagged.confidence[i],
            known=tagged.known[i],
        )

    errors = np.flatnonzero(tagged.scored & ~tagged.right)
    places = defaultdict(list)
    for i in errors[np.argsort(-tagged.confidence[errors], kind="stable")]:
        places[tagged.gold[i], tagged.predicted[i]].append(i)

    # The rarest confusions go first, and leave the room that they do not need to the others.
    examples: list[list[Example]] = []
    room = MAX_EXAMPLES
    for waiting, confusion in zip(range(len(confusions), 0, -1), confusions[::-1], strict=True):
        chosen = places[confusion.gold, confusion.predicted][: room // waiting]
        examples.append([example(i) for i in chosen])
        room -= len(chosen)
    return examples[::-1]
