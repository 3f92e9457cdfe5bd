"""Which errors a report quotes, so that its page has a bounded size whatever the corpus."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.evaluation.comparison import Comparison
from tagger.evaluation.predictions import Predictions
from tagger.evaluation.scores import Confusion, Scores
from tagger.evaluation.tag_errors import TagError, tag_error

HEAT_MAP_TAGS = 22
MAX_CONFUSIONS = 800  # above HEAT_MAP_TAGS², so that every cell of the map has its errors
MAX_EXAMPLES = 3000  # for each model
MAX_DIFFERENCES = 500  # tokens that only one of two models gets right, for each of them
_SUREST = 10


class Section(NamedTuple):
    """One confusion of one model, with as many of its errors as there is room for."""

    id: str
    confusion: Confusion
    errors: list[TagError]


class Excerpt(NamedTuple):
    """What the page shows of one model's errors."""

    id: str
    scores: Scores
    sections: dict[tuple[str, str], Section]  # by gold and predicted tag, commonest first
    errors: int
    errors_on_map: int
    surest: list[TagError]


class Versus(NamedTuple):
    """A later model against the first. Each list has the errors of the one that is wrong."""

    model: str
    comparison: Comparison
    won: list[TagError]
    lost: list[TagError]


def common_folder(tagged: Predictions) -> str:
    """The page leaves this out of file names, since it may be shown to other people."""
    files = {origin.file for origin in tagged.origins if origin}
    start: str = os.path.commonprefix(list(files))  # noqa: RUF071
    return start[: max(start.rfind("/"), start.rfind(os.sep)) + 1]


def most_confused(confusions: Sequence[Confusion]) -> set[str]:
    """The tags for a heat map."""
    errors_of: Counter[str] = Counter()
    for confusion in confusions:
        errors_of[confusion.gold] += confusion.tokens
        errors_of[confusion.predicted] += confusion.tokens
    return {tag for tag, _ in errors_of.most_common(HEAT_MAP_TAGS)}


def excerpt_of_errors(id_: str, scores: Scores, mapped: set[str]) -> Excerpt:
    """`mapped` has the tags of the heat map, all of whose confusions get a section."""
    tagged = scores.predictions
    wrong = _surest_first(tagged, tagged.scored & ~tagged.right)
    tokens_of = defaultdict(list)
    for token in wrong:
        tokens_of[tagged.gold[token], tagged.predicted[token]].append(token)

    mapped_first = sorted(scores.confusions, key=lambda c: not {c.gold, c.predicted} <= mapped)
    confusions = sorted(mapped_first[:MAX_CONFUSIONS], key=lambda c: -c.tokens)
    # Each confusion gets an equal share of the room that is left. The rarest choose first, so that
    # the commonest get what the others did not need.
    sections, room = [], MAX_EXAMPLES
    for rank in range(len(confusions), 0, -1):
        confusion = confusions[rank - 1]
        chosen = tokens_of[confusion.gold, confusion.predicted][: room // rank]
        errors = [tag_error(tagged, token) for token in chosen]
        sections.append(Section(f"{id_}-{rank}", confusion, errors))
        room -= len(chosen)
    return Excerpt(
        id_,
        scores,
        {(s.confusion.gold, s.confusion.predicted): s for s in reversed(sections)},
        errors=len(wrong),
        errors_on_map=sum(c.tokens for c in confusions if {c.gold, c.predicted} <= mapped),
        surest=[tag_error(tagged, token) for token in wrong[:_SUREST]],
    )


def versus(first: Predictions, scores: Scores, comparison: Comparison) -> Versus:
    def errors(wrong: Predictions, right: Predictions) -> list[TagError]:
        tokens = _surest_first(wrong, right.right & ~wrong.right)
        return [tag_error(wrong, token) for token in tokens[:MAX_DIFFERENCES]]

    second = scores.predictions
    return Versus(scores.model, comparison, errors(first, second), errors(second, first))


def _surest_first(tagged: Predictions, marked: NDArray[np.bool_]) -> list[int]:
    """On a tie, a word comes first if the corpus often has the model's tag for it."""
    uses = Counter(zip(tagged.words, tagged.gold, strict=True))
    return sorted(
        np.flatnonzero(marked).tolist(),
        key=lambda i: (-tagged.confidence[i], -uses[tagged.words[i], tagged.predicted[i]]),
    )
