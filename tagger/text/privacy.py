"""Which words of a text a model may keep, when nobody has read that text to label it.

Such text can hold passwords, card numbers and addresses, and models get passed around.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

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


def storable_words(sentences: Iterable[Sequence[str]]) -> set[str]:
    """The words that are in two different sentences and do not look private."""
    sightings = Sightings()
    for words in sentences:
        sightings.add(words, hash(tuple(words)))
    return sightings.storable()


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
