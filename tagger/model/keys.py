"""From tokens to the keys under which they are looked up, in training as in tagging."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.jit import Ints, kernel
from tagger.text.keys import MARKUP, packed_keys
from tagger.text.packed import Packed, pack
from tagger.words.spellings import LOWER, UPPER, alphabet, read_character

LONGEST_PIECE = 1200  # tokens that are decoded together

_QUOTE, _OPENING, _CLOSING, _MARKUP = map(ord, "\"`'" + MARKUP[0])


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
    packed = packed_keys(pack(tokens))
    size, lengths = len(packed.data), np.ascontiguousarray(lengths, np.int64)
    data, offsets = np.empty(2 * size, np.uint8), np.empty(size + 1, np.int64)
    capitalised = np.empty(len(lengths), np.int64)
    count, size, is_whole, found = _scan(
        packed.data, lengths, alphabet(), data, offsets, capitalised
    )
    if count < 0:
        raise ValueError(f"the lengths must be 0 or more and add up to {len(packed)} tokens")
    return Keys(data[:size], offsets[: count + 1], lengths, is_whole, capitalised[:found])


@kernel
def _scan(
    tokens: Ints, lengths: Ints, letters: Ints, data: Ints, offsets: Ints, capitalised: Ints
) -> tuple[int, int, bool, int]:
    """Count the tokens, or give -1 if the lengths do not fit; then bytes and the rest of `Keys`."""
    at = end = count = found = offsets[0] = 0
    is_whole = True
    for sentence in range(len(lengths)):
        length, quotes, capitals = lengths[sentence], 0, 0
        if length < 0:
            return -1, 0, False, 0
        for i in range(length):
            if at == len(tokens):
                return -1, 0, False, 0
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
    return count if at == len(tokens) else -1, end, is_whole, found
