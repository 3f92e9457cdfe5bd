"""Find abbreviations in text that does not mark them (Kiss and Strunk, 2006).

An abbreviation is a short word that is followed by a stop far more often than chance would have it,
and is seldom seen without one.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from tagger.text.keys import fold_case

_LONGEST = 7  # letters
_FEWEST_USES = 3
_THRESHOLD = 0.3  # the paper's
_IF_ABBREVIATION = 0.99  # the chance of a stop, under the paper's other hypothesis


def before_stops(sentences: Iterable[Sequence[str]]) -> Counter[str]:
    return Counter(key for keys in sentences for key, after in pairwise(keys) if after == ".")


def find_abbreviations(stopped: Counter[str], counts: Counter[str]) -> list[str]:
    """Keys with their stop. `stopped` counts the uses that a stop follows as a token of its own."""
    with_stop: Counter[str] = Counter()
    without: Counter[str] = Counter()
    for key, count in counts.items():
        stem = fold_case(key.removesuffix("."))
        if len(stem) <= _LONGEST and stem.isalpha():
            stops = count if key[-1] == "." else stopped[key]
            with_stop[stem] += stops
            without[stem] += count - stops
    chance = (counts["."] + 1) / (counts.total() + 2)

    def is_abbreviation(stem: str) -> bool:
        stops, others = with_stop[stem], without[stem]
        log_ratio = stops * math.log(_IF_ABBREVIATION / chance)
        log_ratio += others * math.log((1 - _IF_ABBREVIATION) / (1 - chance))
        # The paper divides by the length for each use without a stop. That rules out a common
        # abbreviation for one slip, so here the share of such uses counts.
        return (
            stops >= _FEWEST_USES
            and 5 * others <= stops
            and 2 * log_ratio * math.exp(-len(stem)) >= _THRESHOLD
        )

    seen = (key.removesuffix(".") for key in counts if key in stopped or key[-1:] == ".")
    return sorted({f"{key}." for key in seen if is_abbreviation(fold_case(key))})
