"""What one word must be like: the part of a pattern that stands between square brackets."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex

from tagger.jit import Bools, Ints
from tagger.model.labels import UPOS
from tagger.system.errors import TaggerError
from tagger.text.keys import plain_spelling

ATTRIBUTES = ("word", "lemma", "tag", "upos", "xpos", "feats")
BARE_TAG = "bare tag"  # the attribute of a tag that is written alone, such as NOUN

_MOST_SECONDS = 1  # for one value: a regular expression can backtrack for years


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

    def accepts(self, value: str) -> bool:
        """The whole value must match, or for `feats` any one feature, such as Number=Plur."""
        forms = [value, *value.split("|")] if self.attribute == "feats" else [value]
        if not value.isascii():  # so that n't finds n’t, and é finds e with a combining accent
            forms.append(plain_spelling(value))
        try:
            return any(self.expression.fullmatch(form, timeout=_MOST_SECONDS) for form in forms)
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


class WordTable:
    """Words with their columns, such as lemma and upos. Each distinct value is compared once."""

    def __init__(self, columns: Mapping[str, Sequence[str]]) -> None:
        self._columns, self._size = columns, len(columns["word"])
        self._distinct: dict[str, tuple[list[str], Ints]] = {}

    def meeting(self, condition: Condition) -> Bools:
        """For each word, whether it meets the condition."""
        meets = np.zeros(self._size, bool)
        match condition:
            case Comparison():
                for name in condition.columns(self._columns):
                    values, indices = self._distinct_values(name)
                    meets |= np.fromiter(map(condition.accepts, values), bool)[indices]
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

    def _distinct_values(self, name: str) -> tuple[list[str], Ints]:
        """A column's values, and each word's index among them."""
        if name not in self._distinct:
            column = list(self._columns[name])
            index = {value: i for i, value in enumerate(set(column))}
            self._distinct[name] = list(index), np.fromiter(map(index.get, column), np.int64)
        return self._distinct[name]
