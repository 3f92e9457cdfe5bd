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

Words = frozenset[str]

_FEWEST_TOKENS = 1_000  # for a corpus to show that the default lists do not fit it


@dataclass(frozen=True)
class WordLists:
    """Entries are in lower case, and abbreviations lack their final stop."""

    links: Words = frozenset()  # abbreviations that lead on to the next word: "e.g.", "Dr."
    titles: Words = frozenset()  # the same, but only with a capital: "Gen."
    abbreviations: Words = frozenset()  # those that may end a sentence: "Ltd."
    capitalised: Words = frozenset()  # the same, but only with a capital: "Jan."
    labels: Words = frozenset()  # abbreviations before a number: "No. 5"
    units: Words = frozenset()  # abbreviations between a number and lower case: "3 in. wide"
    also_words: Words = (
        frozenset()
    )  # labels and units that are words elsewhere, whatever the corpus
    et_cetera: Words = frozenset()  # abbreviations that no name follows in the same sentence
    pronouns: Words = frozenset()  # with a capital these are no names: '"Why?" Nobody answered.'
    conjunctions: Words = frozenset()  # these may follow half a compound: "pre- and post-war"
    elided: Words = frozenset()  # words whose outer apostrophes are no quotes: "'tis"
    clipped_endings: Words = frozenset()  # an apostrophe may stand for their last letter: "goin'"
    before_possessive: Words = frozenset()  # after these letters, ' may be a possessive: "boys'"
    clitics: Words = frozenset()  # these lean on a word, on the side of their mark: "-vous", "t'"
    unsplit: Words = frozenset()  # words that only seem to have a clitic or a tail: "celle-ci"
    contractions: Words = frozenset()  # "ums=um+das"
    respellings: Words = frozenset()  # "ё=е", where writers may use the second for the first
    fused: Words = frozenset()  # "can+not", for a corpus whose tokens alone cannot show it

    def to_json(self) -> dict[str, list[str]]:
        return {name: sorted(words) for name, words in vars(self).items() if words}


NAMES = frozenset(each.name for each in fields(WordLists))


def read_lists(path: Path) -> WordLists:
    """Each list in the file is one string, with spaces between its words."""
    table = tomllib.loads(path.read_text("utf-8"))
    if unknown := sorted(table.keys() - NAMES):
        raise TaggerError(f"{path}: no list is named {unknown[0]}; use {', '.join(sorted(NAMES))}")
    return WordLists(**{name: Words(words.split()) for name, words in table.items()})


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
