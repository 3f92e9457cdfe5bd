"""A language's lists: what the tokeniser needs to know and no corpus shows in full.

They are read from a TOML file when a model is trained, and stored in its conventions. Where the
corpus shows a word often, the corpus overrules them.
"""

import tomllib
from collections import Counter
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from tagger.system.errors import TaggerError

WordSet = frozenset[str]

_FEWEST_TOKENS = 1_000  # for a corpus to show that the default lists do not fit it


@dataclass(frozen=True)
class WordLists:
    """Entries are in lower case, and abbreviations lack their final stop."""

    links: WordSet = frozenset()  # abbreviations that lead on to the next word: "e.g.", "Dr."
    titles: WordSet = frozenset()  # the same, but only with a capital: "Gen."
    abbreviations: WordSet = frozenset()  # those that may end a sentence: "Ltd."
    capitalised: WordSet = frozenset()  # the same, but only with a capital: "Jan."
    compound_ends: WordSet = frozenset()  # abbreviations that end longer words: "Gartenstr."
    before_ordinals: WordSet = frozenset()  # after these a number keeps its stop: "das 100. Spiel"
    labels: WordSet = frozenset()  # abbreviations before a number: "No. 5"
    units: WordSet = frozenset()  # abbreviations between a number and lower case: "3 in. wide"
    also_words: WordSet = frozenset()  # labels and units that are also words, whatever the corpus
    et_cetera: WordSet = frozenset()  # abbreviations that no name follows in the same sentence
    pronouns: WordSet = frozenset()  # with a capital these are no names: '"Why?" Nobody answered.'
    conjunctions: WordSet = frozenset()  # these may follow half a compound: "pre- and post-war"
    elided: WordSet = frozenset()  # words whose outer apostrophes are no quotes: "'tis"
    clipped_endings: WordSet = frozenset()  # an apostrophe may stand for their last letter: "goin'"
    before_possessive: WordSet = frozenset()  # after these letters, ' may be a possessive: "boys'"
    clitics: WordSet = frozenset()  # these lean on a word, on the side of their mark: "-vous", "t'"
    unsplit: WordSet = frozenset()  # words that only seem to have a clitic or a tail: "celle-ci"
    inner_pronouns: WordSet = frozenset()  # these may stand inside a verb: "lhe" in "dir-lhe-ei"
    verb_endings: WordSet = frozenset()  # and these may follow them there: "ei"
    contractions: WordSet = frozenset()  # "ums=um+das"
    respellings: WordSet = frozenset()  # "ё=е", where writers may use the second for the first
    fused: WordSet = frozenset()  # "can+not", for a corpus whose tokens alone cannot show it

    def to_json(self) -> dict[str, list[str]]:
        return {name: sorted(words) for name, words in vars(self).items() if words}


NAMES = frozenset(each.name for each in fields(WordLists))


def read_lists(path: Path) -> WordLists:
    """Each list in the file is one string, with spaces between its words."""
    table = tomllib.loads(path.read_text("utf-8"))
    if unknown := sorted(table.keys() - NAMES):
        raise TaggerError(f"{path}: no list is named {unknown[0]}; use {', '.join(sorted(NAMES))}")
    return WordLists(**{name: WordSet(words.split()) for name, words in table.items()})


@cache
def default_lists() -> WordLists:
    return read_lists(Path(__file__).with_name("english.toml"))


def lists_that_fit(counts: Counter[str]) -> WordLists:
    """The default lists if their everyday words are common in the corpus, and otherwise none."""
    lists = default_lists()
    uses = [counts[word] + counts[word.title()] for word in lists.pronouns | lists.conjunctions]
    # One or two of them may be common in another language by chance, as "me" is in Spanish.
    other_uses = sum(sorted(uses)[:-2])
    is_borne_out = counts.total() < _FEWEST_TOKENS or 500 * other_uses > counts.total()
    return lists if is_borne_out else WordLists()
