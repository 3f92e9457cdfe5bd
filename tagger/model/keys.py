"""From tokens to the keys under which they are looked up, in training as in tagging."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tagger.compiled import Floats, Ints, kernel
from tagger.lattice.arrays import offsets_of
from tagger.model.lexicon import Lexicon
from tagger.text.keys import MARKUP, are_keys, fold_case, keys_of
from tagger.text.packed import Packed, pack
from tagger.words.hashing import find_all
from tagger.words.spellings import FOLDED, LOWER, UPPER, alphabet, read_character, spell_out

LONGEST_PIECE = 1200  # tokens that are decoded together

_QUOTE, _OPENING, _CLOSING, _MARKUP = map(ord, "\"`'" + MARKUP[0])
_SHORTEST_STEM, _LONGEST_ENDING = 3, 10


class Keys(NamedTuple):
    data: Ints  # as in `Packed`
    offsets: Ints
    lengths: Ints  # of the sentences
    is_whole: bool  # No sentence has markup, or is too long to be decoded in one piece.
    capitalised: Ints  # the sentences that might be headlines

    @property
    def packed(self) -> Packed:
        return Packed(self.data, self.offsets)


def keys_for(tokens: Sequence[str], lengths: Sequence[int] | Ints) -> Keys:
    """Plain spellings, with each straight quote told as opening or closing."""
    packed = pack(tokens)
    if not are_keys(packed.data.tobytes()):
        packed = pack(keys_of(packed.strings))
    size, lengths = len(packed.data), np.ascontiguousarray(lengths, np.int64)
    data, offsets = np.empty(2 * size, np.uint8), np.empty(size + 1, np.int64)
    capitalised = np.empty(len(lengths), np.int64)
    count, is_whole, found = _scan(packed.data, lengths, alphabet(), data, offsets, capitalised)
    if count < 0:
        raise ValueError(f"the lengths must be 0 or more and add up to {len(packed)} tokens")
    return Keys(
        data[: offsets[count]], offsets[: count + 1], lengths, is_whole, capitalised[:found]
    )


@kernel
def _scan(
    tokens: Ints, lengths: Ints, letters: Ints, data: Ints, offsets: Ints, capitalised: Ints
) -> tuple[int, bool, int]:
    """Count the tokens, or give -1 if the lengths do not fit them; then the rest of `Keys`."""
    at = end = count = found = offsets[0] = 0
    is_whole = True
    for sentence in range(len(lengths)):
        length, quotes, capitals = lengths[sentence], 0, 0
        if length < 0:
            return -1, False, 0
        for i in range(length):
            if at == len(tokens):
                return -1, False, 0
            start, characters = end, 0
            while tokens[at]:
                data[end] = byte = tokens[at]
                at, end, characters = at + 1, end + 1, characters + (byte & 0xC0 != 0x80)
            if characters == 1 and data[start] == _QUOTE:
                # Quotes open and close in turn, but the sentence's last token closes.
                closes = quotes & 1 or i == length - 1
                data[start] = data[end] = _CLOSING if closes else _OPENING
                end, quotes = end + 1, quotes + 1
            elif characters and capitals >= 0:
                # Title case leaves only short words in lower case, so a long one rules it out.
                kind = read_character(data, start, letters)[1]
                capitals = -1 if kind == LOWER and characters > 3 else capitals + (kind == UPPER)
            data[end] = 0
            is_whole &= data[start] != _MARKUP
            at, end, count = at + 1, end + 1, count + 1
            offsets[count] = end
        capitalised[found] = sentence
        found += capitals >= 3
        is_whole &= length <= LONGEST_PIECE
    return count if at == len(tokens) else -1, is_whole, found


class Casings:
    """How the corpus writes each word."""

    def __init__(self, lexicon: Lexicon, lower_shares: Floats) -> None:
        frequencies, totals = lexicon.frequencies, lexicon.by_folded.totals
        by_frequency = np.argsort(frequencies, kind="stable")[np.sum(frequencies == 0) :]
        self.usual: dict[str, str] = {}  # from each folded word to its commonest spelling
        for word in map(lexicon.words.__getitem__, by_frequency.tolist()):
            folded = fold_case(word)
            self.usual[word if folded == word else folded] = word
        self._groups = lexicon.by_folded.table
        self._capitalised = np.append(1 - lower_shares * totals / (totals + 0.5), 1)

    def chance_of_capitals(self, words: Sequence[str]) -> float:
        """That ordinary text would begin each of these with one."""
        groups = find_all(self._groups, spell_out(words).classes[:, FOLDED])
        return float(self._capitalised[groups].prod())


def recase_headlines(keys: Keys, casings: Casings, likeliest: float) -> Keys:
    """Where a whole sentence is in capitals or title case, give its words their usual casings.

    That is, unless ordinary text would have its capitals with a probability over `likeliest`.
    """
    bounds = keys.offsets[offsets_of(keys.lengths)]
    parts: list[Ints] = []
    headlines, done = [], 0
    for sentence in keys.capitalised.tolist():
        start, stop = bounds[sentence], bounds[sentence + 1]
        written = Packed(keys.data[start:stop]).strings
        usual = [_usual(key, casings.usual) for key in written]
        raised = [i for i, word in enumerate(written) if word[:1].isupper()][1:]
        ordinary = sum(usual[i].islower() for i in raised)
        is_headline = ordinary >= 2 and ordinary >= 0.5 * len(raised)
        if is_headline and casings.chance_of_capitals([written[i] for i in raised]) <= likeliest:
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
