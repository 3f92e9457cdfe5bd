"""Finding the words of a script without spaces, such as Chinese, by tagging its characters.

A character begins a word (B), is in its middle (M), ends it (E) or is a word by itself (S). The
tagger that tells which is trained and decoded like any other, with characters as its words.
"""

import unicodedata
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.jit import Bools, Ints
from tagger.model.decode import Decoder
from tagger.model.parameters import Parameters
from tagger.text.keys import INVISIBLE, QUOTE, key_of
from tagger.text.packed import Packed
from tagger.text.patterns import STOP, UNSPACED

TAGS = ("B", "M", "E", "S")

# The kinds of character. A run of OTHER_SCRIPT, which is letters or digits, is tagged as one.
_UNSEEN, _SPACE, _UNSPACED, _COMBINING, _OTHER_SCRIPT, _STOP, _PUNCTUATION = range(7)

# By code point, filled in as characters are met: the kind, and the character to look up.
_kinds, _stand_ins = np.zeros(0x110000, np.uint8), np.zeros(0x110000, np.uint32)


class Characters(NamedTuple):
    """A text as the segmenter's tokens, without its white space."""

    codes: Ints  # of the character to look up
    kinds: Ints
    starts: Ints  # in the text
    lengths: Ints  # of the sentences

    @staticmethod
    def of(text: str) -> "Characters":
        written = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        for code in np.unique(written[_kinds[written] == _UNSEEN]).tolist():
            kind, stand_in = _classify(chr(code))
            _stand_ins[code], _kinds[code] = ord(stand_in), kind
        codes, kinds = _stand_ins[written], _kinds[written]

        is_token = kinds != _SPACE
        is_token[1:] &= (kinds[1:] != _OTHER_SCRIPT) | (codes[1:] != codes[:-1])
        starts = np.flatnonzero(is_token)
        codes, kinds = codes[starts], kinds[starts]

        lines = np.flatnonzero(written == ord("\n")).searchsorted(starts)
        ends_sentence = (np.diff(lines) > 1) | (kinds[:-1] == _STOP)
        lengths = np.diff(np.flatnonzero(ends_sentence) + 1, prepend=0, append=len(starts))
        return Characters(codes, kinds, starts, lengths)

    @property
    def keys(self) -> Packed:
        with_nuls = np.zeros(2 * len(self.codes), np.uint32)
        with_nuls[::2] = self.codes
        text = with_nuls.tobytes().decode("utf-32-le")
        return Packed(np.frombuffer(bytearray(text, "utf-8"), np.uint8))

    @property
    def may_begin_word(self) -> Bools:
        """Between two tokens of other scripts, the tokeniser's own rules decide."""
        may_begin: Bools = self.kinds == _UNSPACED
        may_begin[1:] |= np.isin(self.kinds[:-1], (_UNSPACED, _COMBINING))
        may_begin[:1] = False
        may_begin[self.kinds == _COMBINING] = False
        return may_begin


def _classify(character: str) -> tuple[int, str]:
    """The character's kind, and what stands for it: one letter for all letters, and so on."""
    category, key = unicodedata.category(character), key_of(character)[0]
    if character.isspace() or character in INVISIBLE or category in ("Cc", "Cs"):
        return _SPACE, " "
    if UNSPACED.match(character) and category != "Nd":
        return _COMBINING if category[0] == "M" else _UNSPACED, key
    if category[0] in "LM" or category == "Nd":
        return _OTHER_SCRIPT, "0" if category == "Nd" else "a"
    if STOP.match(character) and key != ".":  # which may be a decimal point
        return _STOP, key
    return _PUNCTUATION, "'" if key == QUOTE else key


class Segmenter:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._begins_word = np.isin(parameters.labels.state_tags, ("B", "S"))

    def __call__(self, text: str) -> Ints:
        """The offsets at which one word ends and the next begins, beside unspaced characters."""
        characters = Characters.of(text)
        is_cut = characters.may_begin_word
        if is_cut.any():
            states = self._decoder.decode(characters.keys, characters.lengths).states
            is_cut &= self._begins_word[states]
        return characters.starts[is_cut]

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self._parameters)

    def __reduce__(self) -> tuple[type["Segmenter"], tuple[Parameters]]:
        return Segmenter, (self._parameters,)  # without the decoder's tables and caches
