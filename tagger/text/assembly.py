"""Copy the tokens out of the cache into sentences, and make the decisions that need those."""

from typing import Any

from tagger.jit import Ints, kernel
from tagger.jit.instructions import copy_bytes, prefetch
from tagger.text.chunks import (
    CLOSES_QUOTE,
    CLOSING_MARKUP,
    CONTRACTION,
    GIVES_STOP,
    HEADER,
    JOINS,
    OPENS_QUOTE,
)
from tagger.text.shapes import STOPS, Shape
from tagger.text.tokens import AHEAD, JOINED_STOP

_HEADER_BYTES = HEADER.itemsize
_LONE_QUOTE = int(Shape.LONE_QUOTE)
_STOP, _APOSTROPHE = b".'"


@kernel
def assemble(
    tokens: Any,
    count: int,
    rows: Any,
    headers: Any,
    data: Ints,
    paragraph: int,
    longest: int,
    words: Ints,
    keys: Ints,
    numbers: Ints,
) -> tuple[int, int, int, int, int]:
    """Returns how many words, bytes of words, bytes of keys, sentences and multiword tokens.

    `paragraph` line breaks end a sentence. If that is 1, each blank line is an empty sentence.
    A contraction is listed as a multiword token of one word.
    """
    room = len(numbers) // 6  # One array holds these six, since each would cost a short text time.
    word_offsets, key_offsets, starts = numbers, numbers[room:], numbers[2 * room :]
    ends, lengths, multiwords = numbers[3 * room :], numbers[4 * room :], numbers[5 * room :]
    n = w = k = 0  # words so far, bytes of words and bytes of keys
    sentences = m = 0  # and numbers in `multiwords`, which has two for each
    first = 0  # word of this sentence
    cut = 0  # where it ends, once a word follows; markup such as "</i>" moves this on
    quote = last_shape = 0
    for t in range(count):
        if t + AHEAD < count:
            prefetch(headers, tokens[t + AHEAD].header)
        token = tokens[t]
        header = headers[token.header]
        flags, r, at = header.flags, token.row, token.header + _HEADER_BYTES
        if r == JOINED_STOP:  # Reopen the last word, by writing over its NUL.
            n, w, k = n - 1, w - 1, k - 1
        else:
            starts_anew = token.breaks >= paragraph
            if starts_anew | (n - first >= longest):
                cut = n
            if cut > first and (r >= 0) | starts_anew | (n - first >= longest):
                lengths[sentences] = cut - first
                sentences += 1
                first, quote, last_shape = cut, 0, 0
            if paragraph == 1:
                sentences += max(token.breaks - (t > 0), 0)
            word_offsets[n], key_offsets[n], starts[n] = w, k, token.start
        copy_bytes(data, at, words, w, header.word_bytes)
        copy_bytes(data, at + header.word_bytes, keys, k, header.key_bytes)
        w += header.word_bytes
        k += header.key_bytes
        ends[n] = end = token.start + header.size
        n += 1
        if r < 0:
            if flags & CLOSING_MARKUP and cut == n - 1 > first:
                cut = n
            continue

        if header.shape == _LONE_QUOTE:
            # With no word beside it, it closes the quotation that is open, or ends the sentence.
            closes = quote == OPENS_QUOTE if quote else (1 << last_shape) & STOPS != 0
            quote = CLOSES_QUOTE if closes else OPENS_QUOTE
            if closes:
                keys[k - 3] = keys[k - 2] = _APOSTROPHE
        elif flags & (OPENS_QUOTE | CLOSES_QUOTE):
            quote = flags & (OPENS_QUOTE | CLOSES_QUOTE)
        last_shape = header.shape

        if flags & CONTRACTION:
            multiwords[m], multiwords[m + 1] = n - 1, 1
            m += 2
        elif flags & JOINS and n - 1 > first:
            if m == 0 or multiwords[m - 2] + multiwords[m - 1] < n - 1:
                multiwords[m], multiwords[m + 1] = n - 2, 1
                m += 2
            multiwords[m - 1] += 1

        if rows[r].ends:
            if flags & GIVES_STOP and words[w - 2] == _STOP:  # "B." becomes "B" and "."
                words[w - 2] = words[w] = keys[k - 2] = keys[k] = 0
                words[w - 1] = keys[k - 1] = _STOP
                word_offsets[n], key_offsets[n] = w - 1, k - 1
                ends[n - 1], starts[n], ends[n] = end - 1, end - 1, end
                n, w, k = n + 1, w + 1, k + 1
            cut = n
    word_offsets[n], key_offsets[n], lengths[sentences] = w, k, n - first
    return n, w, k, sentences + (n > first), m // 2
