"""What a model remembers of silver text: text that another model labelled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.jit import Floats


class Silver(NamedTuple):
    """The model's labelled counts are `gold_weight` times the gold ones, plus the silver ones."""

    gold_weight: int = 1
    words: Sequence[str] = ()
    counts: Floats = np.empty(0)  # of each of those in the silver text
