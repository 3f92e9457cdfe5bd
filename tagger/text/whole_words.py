"""The words of a user's lexicon, each of which is cut as one token."""

from collections.abc import Iterable, Iterator

import numpy as np
import regex

from tagger.jit import Ints
from tagger.lattice.arrays import are_in_sorted
from tagger.text.keys import fold_case, key_of
from tagger.text.patterns import UNSPACED

_BASE = np.uint64(0x9E3779B97F4A7C15)  # of the polynomial hash
_SPACED_LETTER = regex.compile(rf"(?!{UNSPACED.pattern})\w")


class WholeWords:
    """Most lie inside one chunk, where `rejoin` undoes the cuts that were made in them.

    One with a space, or in a script without spaces, must be found in the text by `spans` first.
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = tuple(words)
        self._keys = frozenset(map(key_of, self.words))
        self._longest = max(map(len, self._keys), default=0)
        self.marks = frozenset(c for c in set("".join(self._keys)) if not c.isalnum())
        # A single character is left out, or it would cut up every longer word that has it.
        sought = [
            word
            for word in map(str.strip, self.words)
            if len(word) > 1 and word.isprintable() and (" " in word or UNSPACED.search(word))
        ]
        self._hashes = list(_prefix_hashes(sought))

    def __contains__(self, key: str) -> bool:
        """An entry in lower case stands for every casing."""
        return bool(self._keys) and (key in self._keys or fold_case(key) in self._keys)

    def rejoin(self, tokens: list[str]) -> list[str]:
        """Join the tokens that spell an entry, taking the longest from the left."""
        if not self._keys:
            return tokens
        joined, first = [], 0
        while first < len(tokens):
            stops = range(min(len(tokens), first + self._longest), first + 1, -1)
            found = (stop for stop in stops if key_of("".join(tokens[first:stop])) in self)
            stop = next(found, first + 1)
            joined.append("".join(tokens[first:stop]))
            first = stop
        return joined

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the entries that chunks would cut apart stand, taking the longest from the left."""
        if not self._hashes:
            return
        codes = _codes(text + "\0")  # No entry has a NUL, so none is sought past the end.
        # Follow every start at once, a character at a time, while it is the prefix of an entry.
        starts, hashes = np.arange(len(text)), np.zeros(len(text), np.uint64)
        found: list[tuple[int, int]] = []
        for size, (prefixes, entries) in enumerate(self._hashes, 1):
            hashes = hashes * _BASE + codes[starts + size - 1]
            is_prefix = are_in_sorted(hashes, prefixes)
            starts, hashes = starts[is_prefix], hashes[is_prefix]
            if not len(starts):
                break
            found += [(start, -size) for start in starts[are_in_sorted(hashes, entries)].tolist()]
        done = 0
        for start, negative_size in sorted(found):
            end = start - negative_size
            if start >= done and not (_is_inside_word(text, start) or _is_inside_word(text, end)):
                yield start, end
                done = end


def _prefix_hashes(words: list[str]) -> Iterator[tuple[Ints, Ints]]:
    """For each size from 1, the sorted hashes of the words' prefixes and of the whole words."""
    codes, sizes = _codes("".join(words)), np.array([len(word) for word in words], np.int64)
    starts, hashes = np.cumsum(sizes) - sizes, np.zeros(len(words), np.uint64)
    for size in range(1, sizes.max(initial=0) + 1):
        hashes = hashes * _BASE + codes[starts + size - 1]
        yield np.unique(hashes), np.unique(hashes[sizes == size])
        is_longer = sizes > size
        starts, hashes, sizes = starts[is_longer], hashes[is_longer], sizes[is_longer]


def _codes(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _is_inside_word(text: str, gap: int) -> bool:
    return bool(gap and _SPACED_LETTER.match(text, gap - 1) and _SPACED_LETTER.match(text, gap))
