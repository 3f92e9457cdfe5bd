"""A pattern that is ready to use: what it needs of a model, and where it matches."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from tagger.jit import Ints
from tagger.patterns.automaton import Automaton
from tagger.patterns.conditions import BARE_TAG, Comparison, WordTable
from tagger.patterns.syntax import PatternError, parse
from tagger.system.errors import listed
from tagger.text.keys import MARKUP
from tagger.text.packed import encoded, pack
from tagger.text.sentences import Sentences

# For a model that has no pattern of its own. It does not know on which side adjectives stand.
_GENERAL = {
    "noun_phrase": '[upos="DET|NUM|ADJ"]* [upos="NOUN|PROPN"]+ [upos="ADJ"]* | [upos="PRON"]'
}

# The columns of a model or a file. Under a column of tags are all its values, and otherwise None.
Inventory = Mapping[str, Collection[str] | None]


class Pattern:
    def __init__(self, text: str, named: Mapping[str, str]) -> None:
        """`named` has a model's own patterns, such as its "noun_phrase"."""
        if not isinstance(text, str):
            raise TypeError(f"a pattern must be a string, not {type(text).__name__}")
        self.text = text
        try:
            expression, self.comparisons = parse(text, _GENERAL | dict(named))
            self._automaton = Automaton(expression)
        except RecursionError:
            raise PatternError("the pattern's brackets are nested too deeply; use fewer") from None

    @property
    def has_names(self) -> bool:
        """Whether it uses a named pattern, which differs from one language to another."""
        return any(each.within for each in self.comparisons)

    def columns(self, available: Collection[str]) -> set[str]:
        """Those of the available columns that it looks in."""
        return {name for each in self.comparisons for name in each.columns(available)}

    def matches(self, sentences: Sentences, columns: Mapping[str, Sequence[str]]) -> Ints:
        """A row for each match: its first word, and one past its last.

        Matches are the longest from the left, do not overlap, and stay in their sentence.
        """
        lengths = np.array(sentences.lengths, np.int64)
        meets = self._automaton.conditions_met(WordTable(columns))
        if encoded(MARKUP) not in pack(sentences.keys).data.tobytes():
            return self._automaton.matches(meets, lengths)
        # Markup such as <i> is no word, so a match reaches across it.
        words = np.flatnonzero([key != MARKUP for key in sentences.keys])
        lengths = np.diff(words.searchsorted(lengths.cumsum()), prepend=0)
        firsts, stops = self._automaton.matches(meets[words], lengths).T
        return np.column_stack([words[firsts], words[stops - 1] + 1])

    def refusal(self, comparison: Comparison, inventory: Inventory, owner: str) -> PatternError:
        """The error for one of `impossible`. `owner` is whose inventory it is."""
        names, value = comparison.columns(inventory), comparison.value
        if not names:
            problem = f"{owner} has no {comparison.attribute}, only {', '.join(inventory)}"
            if comparison.within:
                problem += f"; write your own pattern in place of {comparison.within}"
            return PatternError.at(self.text, comparison.position, problem)
        is_bare = comparison.attribute == BARE_TAG
        tags = {tag for name in (inventory if is_bare else names) for tag in inventory[name] or ()}
        if close := get_close_matches(value.upper(), tags, 1, 0.75):
            cure = f"did you mean {close[0]}?"
        elif is_bare and not value.isupper():
            cure = f'for a word write [word="{value}"] or [lemma="{value}"]'
        else:
            cure = f"it has {listed(sorted(tags))}"
        kind = "tag" if is_bare else comparison.attribute
        problem = f"{owner} has no {kind} {value}; {cure}"
        return PatternError.at(self.text, comparison.position, problem)


def impossible(comparisons: Iterable[Comparison], inventory: Inventory) -> list[Comparison]:
    """Those that ask for a column or a tag that is not there, and so are surely mistakes."""

    def is_possible(comparison: Comparison, name: str) -> bool:
        values = inventory[name]
        # A named pattern is not the user's to mend, and may list tags that some models lack.
        if values is None or comparison.within:
            return True
        return bool(WordTable({name: values}).meeting(comparison).any())

    return [
        each
        for each in comparisons
        if not any(is_possible(each, name) for name in each.columns(inventory))
    ]
