"""What one word must be like: the part of a pattern that stands between square brackets."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial
from itertools import compress, count
from typing import NamedTuple

import numpy as np
import regex

from tagger.jit import Bools
from tagger.model.labels import UPOS
from tagger.system.errors import TaggerError
from tagger.text.keys import plain_spelling

ATTRIBUTES = ("word", "lemma", "tag", "upos", "xpos", "feats")
BARE_TAG = "bare tag"  # the attribute of a tag that is written alone, such as NOUN

# A regular expression with repeats can backtrack for years, so it gets this long for one value.
_REPEATS = frozenset("*+{")
_MOST_SECONDS = 1


class Comparison(NamedTuple):
    attribute: str
    value: str  # as the user wrote it
    expression: regex.Pattern[str]
    position: int  # in the pattern, for messages
    within: str | None = None  # the name of the pattern that it is from, such as noun_phrase

    def columns(self, available: Collection[str]) -> list[str]:
        """Those of the available columns that it looks in."""
        if self.attribute != BARE_TAG:
            names = [self.attribute]
        elif self.value in UPOS and "upos" in available:
            names = ["upos"]
        else:
            names = ["tag", "xpos"]
        return [name for name in names if name in available]

    def accepts(self, values: Iterable[str]) -> list[object]:
        """For each value, a match if the whole of it matches, and otherwise None."""
        matches: Callable[[str], object] = self.expression.fullmatch
        if _REPEATS.intersection(self.value):  # Watching the clock costs more than most matches.
            matches = partial(self.expression.fullmatch, timeout=_MOST_SECONDS)
        try:
            return list(map(matches, values))
        except TimeoutError:
            raise TaggerError(
                f'the regular expression "{self.value}" takes over {_MOST_SECONDS} s on one word; '
                "write it without one repeat inside another"
            ) from None


class Not(NamedTuple):
    condition: "Condition"


class AllOf(NamedTuple):
    conditions: tuple["Condition", ...]  # With none, any word will do.


class AnyOf(NamedTuple):
    conditions: tuple["Condition", ...]


Condition = Comparison | Not | AllOf | AnyOf


class _Column:
    """Each distinct value is compared once, however many words have it."""

    def __init__(self, name: str, values: Iterable[str]) -> None:
        values = list(values)
        distinct = list(set(values))
        index = dict(zip(distinct, count()))
        self._value_of_word = np.fromiter(map(index.get, values), np.int64, len(values))
        # A value also matches by its plain spelling, so that n't finds n’t, and `feats` by any one
        # of its features, such as Number=Plur.
        others = [(plain_spelling(v), v) for v in distinct if not (v.isascii() or v.isalpha())]
        if name == "feats":
            others += [(feature, value) for value in distinct for feature in value.split("|")]
        others = [(form, value) for form, value in others if form != value]
        self._forms = distinct + [form for form, _ in others]
        self._value_of_form = [*range(len(distinct)), *(index[value] for _, value in others)]

    def meeting(self, comparison: Comparison) -> Bools:
        is_accepted = np.zeros(len(self._forms), bool)
        is_accepted[list(compress(self._value_of_form, comparison.accepts(self._forms)))] = True
        return is_accepted[self._value_of_word]


class WordTable:
    """Words with their columns, such as lemma and upos."""

    def __init__(self, columns: Mapping[str, Collection[str]]) -> None:
        self._size = len(next(iter(columns.values())))
        self._names = columns.keys()
        self._column = cache(lambda name: _Column(name, columns[name]))

    def meeting(self, condition: Condition) -> Bools:
        """For each word, whether it meets the condition."""
        meets = np.zeros(self._size, bool)
        match condition:
            case Comparison():
                for name in condition.columns(self._names):
                    meets |= self._column(name).meeting(condition)
            case Not(inner):
                meets = ~self.meeting(inner)
            case AnyOf(conditions):
                for each in conditions:
                    meets |= self.meeting(each)
            case AllOf(conditions):
                meets[:] = True
                for each in conditions:
                    meets &= self.meeting(each)
        return meets
