"""In a headline, capitals say nothing about a word, so it is looked up in its usual casing."""

from itertools import islice

import numpy as np

from tagger.jit import Floats, Ints
from tagger.jit.hashing import find_all
from tagger.lattice.arrays import offsets_of, row_indices, take_ranges
from tagger.model.keys import Keys
from tagger.model.lexicon import Lexicon
from tagger.text.packed import Packed, pack
from tagger.words.spellings import FOLDED, UPPER, spell_out

_SHORTEST_STEM, _LONGEST_ENDING = 3, 10  # characters


class Casings:
    """How the corpus writes each word. A *group* is all the casings of one word."""

    def __init__(self, lexicon: Lexicon, lower_shares: Floats) -> None:
        self._words, self._groups = pack(lexicon.words), lexicon.by_folded.table
        totals = lexicon.by_folded.totals
        # Of each group, and then of unknown words: the share of uses that start with a capital.
        self._capital_shares = np.append(1 - lower_shares * totals / (totals + 0.5), 1.0)

        by_frequency = np.argsort(lexicon.frequencies, kind="stable")
        by_frequency = by_frequency[lexicon.frequencies[by_frequency] > 0]
        groups = find_all(self._groups, lexicon.classes[by_frequency, FOLDED])
        self._commonest = np.empty(len(totals), np.int64)  # the word of each group
        self._commonest[groups] = by_frequency  # Of several, the last is kept.

    def chances_of_capitals(self, words: Packed, offsets: Ints) -> Floats:
        """For each sentence, that ordinary text would have its capitals after the first one."""
        spellings = spell_out(words)
        capitals = np.flatnonzero(spellings.initials == UPPER)
        sentences = row_indices(offsets)[capitals]
        shares = self._capital_shares[find_all(self._groups, spellings.classes[capitals, FOLDED])]
        shares[np.diff(sentences, prepend=-1) > 0] = 1
        chances = np.ones(len(offsets) - 1)
        np.multiply.at(chances, sentences, shares)
        return chances

    def usual(self, words: Packed) -> list[str]:
        """Each word's commonest casing, or "" if there is no telling."""
        spellings = spell_out(words)
        groups, offsets = find_all(self._groups, spellings.beginnings), spellings.offsets.tolist()
        found = iter(self._words.take(self._commonest[groups[groups >= 0]]))
        known = [next(found) if group >= 0 else "" for group in groups.tolist()]
        return [
            _usual(word, known[start:stop])
            for word, start, stop in zip(words, offsets, offsets[1:], strict=False)
        ]


def _usual(word: str, beginnings: list[str]) -> str:
    """`beginnings` has the usual casing of the word's first letter, first two letters, and so on.

    A new word is taken to be in lower case if it begins with a word that usually is.
    """
    if beginnings and beginnings[-1]:
        return beginnings[-1]
    shortest = max(_SHORTEST_STEM, len(beginnings) - _LONGEST_ENDING)
    if any(stem.islower() for stem in beginnings[shortest - 1 :]):
        return word.replace("İ", "i").lower()  # Python would make that letter two characters.
    return ""


def recase_headlines(keys: Keys, casings: Casings, likeliest: float) -> Keys:
    """Where a whole sentence is in capitals or title case, give its words their usual casings.

    That is, unless ordinary text would have its capitals with a probability over `likeliest`.
    """
    firsts = offsets_of(keys.lengths)
    offsets, tokens = take_ranges(firsts, keys.capitalised)
    chances = casings.chances_of_capitals(keys.packed.take(tokens), offsets)
    suspects = keys.capitalised[chances <= likeliest]
    if not len(suspects):
        return keys
    usual_casings = iter(casings.usual(keys.packed.take(take_ranges(firsts, suspects)[1])))
    parts: list[Ints] = []
    headlines, done = [], 0
    for sentence in suspects.tolist():
        start, stop = keys.offsets[firsts[sentence : sentence + 2]]
        written = Packed(keys.data[start:stop]).strings
        usual = list(islice(usual_casings, len(written)))
        capitals = [i for i, word in enumerate(written) if word[:1].isupper()][1:]
        ordinary = sum(usual[i].islower() for i in capitals)
        if ordinary >= 2 and ordinary >= 0.5 * len(capitals):
            recased = [u or w.capitalize() for w, u in zip(written, usual, strict=True)]
            recased[0] = recased[0][:1].upper() + recased[0][1:]
            parts += keys.data[done:start], pack(recased).data
            headlines.append(sentence)
            done = stop
    if not parts:
        return keys
    packed = Packed(np.concatenate([*parts, keys.data[done:]]))
    return Keys(packed.data, packed.offsets, keys.lengths, keys.is_whole, np.array(headlines))
