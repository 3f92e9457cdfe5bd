"""The privacy rule: which words of a text a model may keep.

Text can hold passwords, card numbers and addresses, and models get passed around. So a model keeps
a word only if a person tagged it, or if it is in two different sentences and does not look private.
The rule decides the words of the lexicon, and no other part of a model may keep any but those.
"""

import re
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from tagger.text.keys import key_of

LONGEST_WORD = 50  # characters
LONGEST_WITH_DIGIT = 3  # "2nd" and "mp3" pass; a PIN, or one group of a card number, does not

_DIGIT = re.compile(r"\d")
_ADDRESS = re.compile(
    r"""
      .@ | @.                 # an e-mail address or a user's handle
    | \w\.\w\w                # a host or a file, but not "U.S." or "e.g."
    | [/\\].*[/\\] | \w:[^ ]  # a path or a URL
    """,
    re.VERBOSE,
)


def looks_private(word: str) -> bool:
    """Whether a word's form alone rules it out, however often it occurs."""
    if len(word) > LONGEST_WORD:
        return True
    if word.isalpha():
        return False
    return bool(_ADDRESS.search(word) or (len(word) > LONGEST_WITH_DIGIT and _DIGIT.search(word)))


def storable_words(sentences: Iterable[Sequence[str]], tagged: Iterable[str] = ()) -> set[str]:
    """The rule itself. `tagged` are the words that a person has tagged."""
    sightings = Sightings()
    for words in sentences:
        sightings.add(words, hash(tuple(words)))
    return sightings.storable().union(tagged)


def without_secrets(
    sentences: Iterable[Sequence[str]], stored: Container[str] = ()
) -> Iterator[list[str]]:
    """What to hash in place of these sentences, for a PIN can be found by trying every hash.

    A word that looks private becomes empty, unless the model has `stored` it anyway.
    """
    public = cache(lambda word: "" if looks_private(word) and key_of(word) not in stored else word)
    return (list(map(public, words)) for words in sentences)


@dataclass
class Sightings:
    """`storable_words` for a text that is read in parts. Copies of a sentence count as one."""

    once: dict[str, int] = field(default_factory=dict)  # a word, and its only sentence
    often: set[str] = field(default_factory=set)

    def add(self, words: Iterable[str], sentence_hash: int) -> None:
        for word in set(words) - self.often:
            if self.once.setdefault(word, sentence_hash) != sentence_hash:
                del self.once[word]
                self.often.add(word)

    def update(self, other: "Sightings") -> None:
        self.often |= other.often
        for word in other.often:
            self.once.pop(word, None)
        for word, sentence_hash in other.once.items():
            self.add([word], sentence_hash)

    def forget_all_but(self, words: Collection[str]) -> None:
        self.once = {word: first for word, first in self.once.items() if word in words}
        self.often = {word for word in self.often if word in words}

    def storable(self) -> set[str]:
        return {word for word in self.often if not looks_private(word)}
