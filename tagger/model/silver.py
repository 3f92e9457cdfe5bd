"""What a model remembers of silver text: text that another model labelled."""

from collections.abc import Mapping
from typing import NamedTuple


class Silver(NamedTuple):
    """The model's labelled counts are `gold_weight` times the gold ones, plus the silver ones."""

    gold_weight: int = 1
    counts: Mapping[str, float] = {}  # of each word in the silver text
