"""From tokens to the keys under which they are looked up, in training as in tagging."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.jit import Ints, kernel, uint32
from tagger.text.keys import MARKUP, packed_keys
from tagger.text.packed import Packed, pack
from tagger.words.spellings import LOWER, UPPER, alphabet, read_character, starts_character

LONGEST_PIECE = 1200  # tokens that are decoded together
_FEWEST_CAPITALS = 3  # in a headline
_LONGEST_LOWER_IN_TITLE = 3  # Title case leaves only short words in lower case.

_QUOTE, _OPENING, _CLOSING, _MARKUP = map(ord, "\"`'" + MARKUP[0])
_UNDECIDED = 0xFE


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
    """Plain spellings, with each straight quote made an opening or a closing one."""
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
    """Copy the packed `tokens` into `data`, and fill in `offsets` and `capitalised`.

    Returns the number of tokens, or -1 if `lengths` does not fit them; the number of bytes;
    `Keys.is_whole`; and the number of capitalised sentences.
    """
    # A straight quote becomes two bytes that UTF-8 never has, until it is known which kind it is.
    end = count = previous = offsets[0] = 0
    for at in range(len(tokens)):
        data[uint32(end)] = byte = tokens[at]
        if byte == _QUOTE and previous == 0 and tokens[at + 1] == 0:
            data[end] = data[end + 1] = _UNDECIDED
            end += 1
        offsets[uint32(count + 1)] = end = end + 1
        count, previous = count + (1 if byte == 0 else 0), byte

    first = found = 0
    is_whole = True
    for sentence in range(len(lengths)):
        length, quotes, capitals, has_long_lower = lengths[sentence], 0, 0, False
        if length < 0 or length > count - first:
            return -1, 0, False, 0
        for i in range(first, first + length):
            start, stop = offsets[i], offsets[i + 1] - 1
            is_whole &= data[start] != _MARKUP
            if data[start] == _UNDECIDED:
                # Quotes open and close in turn, but the sentence's last token closes.
                closes = quotes % 2 == 1 or i == first + length - 1
                data[start] = data[start + 1] = _CLOSING if closes else _OPENING
                quotes += 1
            elif not has_long_lower and stop > start:
                kind, characters = read_character(data, start, letters)[1], 0
                for at in range(start, stop if kind == LOWER else start):
                    characters += 1 if starts_character(data[at]) else 0
                has_long_lower = characters > _LONGEST_LOWER_IN_TITLE
                capitals += 1 if kind == UPPER else 0
        first += length
        if capitals >= _FEWEST_CAPITALS and not has_long_lower:
            capitalised[found] = sentence
            found += 1
        is_whole &= length <= LONGEST_PIECE
    return count if first == count else -1, end, is_whole, found
