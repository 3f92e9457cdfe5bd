"""In a headline, capitals say nothing about a word, so it is looked up in its usual casing."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from tagger.jit import Floats, Ints, kernel
from tagger.jit.hashing import find
from tagger.lattice.arrays import offsets_of
from tagger.model.keys import Keys
from tagger.model.lexicon import Lexicon
from tagger.text.keys import fold_case
from tagger.text.packed import Packed, pack
from tagger.words.spellings import FOLDED, LONGEST_SPELLING, UPPER, Spellings, alphabet, spell

_SHORTEST_STEM, _LONGEST_ENDING = 3, 10


class Casings:
    """How the corpus writes each word."""

    def __init__(self, lexicon: Lexicon, lower_shares: Floats) -> None:
        self._lexicon, totals = lexicon, lexicon.by_folded.totals
        self._shares = 1 - lower_shares * totals / (totals + 0.5)  # of uses with a capital

    @cached_property
    def usual(self) -> dict[str, str]:
        """From each folded word to its commonest spelling."""
        frequencies, usual = self._lexicon.frequencies, {}
        by_frequency = np.argsort(frequencies, kind="stable")[np.sum(frequencies == 0) :]
        for word in map(self._lexicon.words.__getitem__, by_frequency.tolist()):
            folded = fold_case(word)
            usual[word if folded == word else folded] = word
        return usual

    def chances_of_capitals(self, keys: Keys, firsts: Ints) -> Floats:
        """That ordinary text would have the capitals, after the first, of each of `capitalised`.

        `firsts` has the first token of every sentence.
        """
        chances, room = np.ones(len(keys.capitalised)), Spellings.empty(1, LONGEST_SPELLING)
        by_folded = self._lexicon.by_folded.table
        _multiply(keys, firsts, alphabet(), by_folded, self._shares, room, chances)
        return chances


@kernel
def _multiply(
    keys: Keys,
    firsts: Ints,
    letters: Ints,
    by_folded: Ints,
    shares: Floats,
    room: Spellings,
    chances: Floats,
) -> None:
    for c in range(len(chances)):
        sentence, capitals = keys.capitalised[c], 0
        for i in range(firsts[sentence], firsts[sentence + 1]):
            spell(keys.data, keys.offsets[i], keys.offsets[i + 1] - 1, letters, room, 0)
            if room.offsets[1] and room.kinds[0] == UPPER:
                group = find(by_folded, room.classes[0, FOLDED])
                chances[c] *= shares[group] if capitals and group >= 0 else 1.0
                capitals += 1


def recase_headlines(keys: Keys, casings: Casings, likeliest: float) -> Keys:
    """Where a whole sentence is in capitals or title case, give its words their usual casings.

    That is, unless ordinary text would have its capitals with a probability over `likeliest`.
    """
    firsts = offsets_of(keys.lengths)
    chances = casings.chances_of_capitals(keys, firsts)
    parts: list[Ints] = []
    headlines, done = [], 0
    for sentence in keys.capitalised[chances <= likeliest].tolist():
        start, stop = keys.offsets[firsts[sentence : sentence + 2]]
        written = Packed(keys.data[start:stop]).strings
        usual = [_usual(key, casings.usual) for key in written]
        raised = [i for i, word in enumerate(written) if word[:1].isupper()][1:]
        ordinary = sum(usual[i].islower() for i in raised)
        if ordinary >= 2 and ordinary >= 0.5 * len(raised):
            recased = [u or w.capitalize() for w, u in zip(written, usual, strict=True)]
            recased[0] = recased[0][:1].upper() + recased[0][1:]
            parts += keys.data[done:start], pack(recased).data
            headlines.append(sentence)
            done = stop
    if not parts:
        return keys
    packed = Packed(np.concatenate([*parts, keys.data[done:]]))
    return Keys(packed.data, packed.offsets, keys.lengths, keys.is_whole, np.array(headlines))


def _usual(key: str, usual_casing: Mapping[str, str]) -> str:
    """A new word is taken to be ordinary if it begins with an ordinary one."""
    folded = fold_case(key)
    if folded in usual_casing:
        return usual_casing[folded]
    for size in range(len(folded) - 1, max(_SHORTEST_STEM, len(folded) - _LONGEST_ENDING) - 1, -1):
        if usual_casing.get(folded[:size], "").islower():
            return key.replace("İ", "i").lower()
    return ""
