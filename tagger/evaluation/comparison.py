"""Where two models differ on one corpus, and whether by more than chance."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from tagger.evaluation.scores import Scores
from tagger.system.errors import TaggerError


@dataclass(frozen=True)
class TagDifference:
    """Of the tokens with one gold tag, how many only one of the models gets right."""

    tag: str
    tokens: int
    only_first_right: int
    only_second_right: int
    f1_difference: float  # the second model's less the first's

    @property
    def gain(self) -> int:
        return self.only_second_right - self.only_first_right


@dataclass(frozen=True)
class Comparison:
    difference: float  # the second model's accuracy less the first's
    p_value: float
    only_first_right: int  # tokens
    only_second_right: int
    differences_by_tag: tuple[TagDifference, ...] = field(repr=False)  # largest first


def compare(first: Scores, second: Scores) -> Comparison:
    from tagger.evaluation.uncertainty import paired_p_value

    a, b = first.predictions, second.predictions
    if not all(np.array_equal(getattr(a, x), getattr(b, x)) for x in ("lengths", "words", "gold")):
        raise TaggerError("a paired test needs the same sentences; score both on one corpus")
    lost, won = Counter(a.gold[a.right & ~b.right]), Counter(a.gold[b.right & ~a.right])
    f1 = {row.tag: row.f1 for row in second.per_tag}
    rows = [
        TagDifference(row.tag, row.tokens, lost[row.tag], won[row.tag], f1[row.tag] - row.f1)
        for row in first.per_tag
        if lost[row.tag] or won[row.tag]
    ]
    return Comparison(
        difference=second.accuracy - first.accuracy,
        p_value=paired_p_value(b.per_sentence(b.right) - a.per_sentence(a.right)),
        only_first_right=lost.total(),
        only_second_right=won.total(),
        differences_by_tag=tuple(sorted(rows, key=lambda row: -abs(row.gain))),
    )
