"""A quick way to what chunks.py gives, for common kinds of new chunk. It changes no result.

They are a word, a number, an amount such as "$4.50", a code such as "B12", and the marks and
clitics that plain_words.py peels off.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from tagger.text.chunks import ChunkAnalyser, pack_header
from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.keys import fold_case, key_of
from tagger.text.patterns import UNSPACED
from tagger.text.shapes import Shape, shape_of_word
from tagger.text.whole_words import WholeWords

# What these two match is its own key.
_AMOUNT = re.compile(r"([$£€]?)([0-9]+(?:[.,:/][0-9]+)*)(%?)")  # or a bare number
_CODE = re.compile(r"(?:[A-Za-z]+[0-9]+)+")
# Marks and clitics are analysed beside this word or number, which is too long for any list.
_WORD, _DIGITS = "q" * (LONGEST_ENTRY + 1), "7" * (LONGEST_ENTRY + 1)
_REMEMBERED = 1000


class QuickAnalyser(ChunkAnalyser):
    def __init__(
        self, conventions: Conventions, vocabulary: Mapping[str, int], whole_words: WholeWords
    ) -> None:
        super().__init__(conventions, vocabulary, whole_words)
        self._listed = {*conventions.fused, *conventions.contractions, *conventions.unsplit}
        self._beside = lru_cache(_REMEMBERED)(lambda chunk: list(self._records(chunk)))

    def before_word(self, text: str) -> bytes:
        """The tokens of marks or a clitic that a word follows."""
        initial = self.conventions.elision_before[0] if key_of(text[-1]) == "'" else ""
        return b"".join(self._beside(text + initial + _WORD)[:-1])

    def between_words(self, hyphen: str) -> bytes:
        return self._token(hyphen, Shape.DASH)

    def after_word(self, text: str) -> bytes:
        return b"".join(self._beside(_WORD + text)[1:])

    def analyse(self, chunk: str) -> bytes:
        if not chunk.isalpha():
            return self._with_digits(chunk) or super().analyse(chunk)
        return self._token(chunk) if self._is_plain(chunk) else super().analyse(chunk)

    def _with_digits(self, chunk: str) -> bytes | None:
        """None wherever a list or a rule might cut it otherwise."""
        amount = _AMOUNT.fullmatch(chunk)
        if not (amount or _CODE.fullmatch(chunk)) or len(chunk) > LONGEST_ENTRY:
            return None
        is_listed = fold_case(chunk) in self._listed or chunk in self._whole_words
        if is_listed or self._splitter.corrections.may_apply(chunk):
            return None
        if not amount:
            return None if self._splitter.host_and_tail(chunk) else self._token(chunk)
        currency, number, percent = amount.groups()
        if number == chunk:
            return self._token(chunk, Shape.NUMBER)
        return None if self._splitter.count(chunk) else self._with_signs(currency, number, percent)

    def _with_signs(self, currency: str, number: str, percent: str) -> bytes | None:
        """None unless the corpus cuts each sign off its number."""
        records = self._beside(currency + _DIGITS + percent).copy()
        if len(records) != 1 + len(currency + percent) or number in self._listed:
            return None
        records[len(currency)] = self._token(number, Shape.NUMBER)
        return b"".join(records)

    def _is_plain(self, word: str) -> bool:
        """Whether these letters are sure to be one token, and no contraction."""
        if not word.isascii():
            is_cut = self.conventions.segmenter and UNSPACED.search(word)
            if is_cut or key_of(word) != word:
                return False
        is_listed = fold_case(word) in self._listed
        return not (is_listed or self.conventions.endings or self._splitter.host_and_tail(word))

    def _token(self, word: str, shape: Shape | None = None) -> bytes:
        key = self._splitter.key(word)
        shape = shape or shape_of_word(key, self.vocabulary, self._starters)
        folded, data = fold_case(key), f"{word}\0".encode()
        key_data = data if key == word else f"{key}\0".encode()
        cue, role = self._cues.get(folded, 0), self._roles.get(folded, 0)
        header = pack_header(0, len(word), len(data), len(key_data), cue, shape, role, 0)
        return header + data + key_data
