"""A quick way to what chunks.py gives, for the commonest kinds of new chunk. It changes no result.

Most are a word, a number, "well-known" or "Ann's", perhaps with marks round it. Each part of such
a chunk is analysed by itself, and the results are joined.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from unicodedata import is_normalized

from tagger.text.chunks import ChunkAnalyser, pack_header
from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.joints import hyphen_between
from tagger.text.keys import fold_case
from tagger.text.roles import MARKER
from tagger.text.shapes import Shape, shape_of_word
from tagger.text.whole_words import WholeWords

_OPENING, _CLOSING = '"“(', ".,;:?!)\"”'’"
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_DASH = re.compile(r"(--?|—)")
# Marks are analysed beside these, which are too long for any convention to apply.
_DIGITS, _LETTERS = "0" * (LONGEST_ENTRY + 1), "q" * (LONGEST_ENTRY + 1)
_LONGEST_MARKER = 8  # "10.11.12"
_REMEMBERED = 1000  # runs of marks


class QuickAnalyser(ChunkAnalyser):
    def __init__(
        self, conventions: Conventions, vocabulary: Mapping[str, int], whole_words: WholeWords
    ) -> None:
        super().__init__(conventions, vocabulary, whole_words)
        self._may_split = {*conventions.fused, *conventions.contractions}
        self._head = lru_cache(_REMEMBERED)(lambda head: self._part(head + _DIGITS, 0, -1))
        self._tail = lru_cache(_REMEMBERED)(lambda tail: self._part(_DIGITS + tail, 1, None))
        # What follows holds for English. Where conventions are otherwise, there is no shortcut.
        self._dashes, self._possessives = {}, {}
        if conventions.endings:
            return
        if "-|A" not in conventions.junctions:
            self._dashes = {d: self._part(_LETTERS + d + _LETTERS, 1, -1) for d in ("-", "--", "—")}
        if [c for c in conventions.enclitics if c.endswith("s") and "'" in c] == ["'s"]:
            self._possessives = {s: self._part(_LETTERS + s, 1, None) for s in ("'s", "’s")}

    def analyse(self, chunk: str) -> bytes:
        quick = self._word(chunk) if chunk.isalpha() else self._with_marks(chunk)
        return quick or super().analyse(chunk)

    def _with_marks(self, chunk: str) -> bytes | None:
        if (
            self.conventions.corrections
            or self.conventions.tails
            or len(chunk) > LONGEST_ENTRY
            or self._whole_words.may_be_in(chunk)
        ):
            return None
        core = chunk.lstrip(_OPENING).rstrip(_CLOSING)
        middle = self._word(core) if core.isalpha() else self._core(core)
        if not middle or core == chunk:
            return middle
        head, _, tail = chunk.partition(core)
        if tail.startswith(("'", "’", ".,", ".;")):
            return None
        if tail in (".", ")") and len(core) <= _LONGEST_MARKER and MARKER.fullmatch(chunk):
            return None
        if tail[:1] == "." and self._may_own_stop(core):
            return None
        return self._head(head) + middle + self._tail(tail)

    def _may_own_stop(self, core: str) -> bool:
        last = core if core.isalpha() else _DASH.split(core)[-1].replace("’", "'")
        return self._splitter.is_abbreviation(last + ".")

    def _core(self, core: str) -> bytes | None:
        count = self._splitter.count
        if possessive := self._possessives.get(core[-2:]):
            stem = core[:-2]
            if not stem.isalpha() or fold_case(stem) in self._may_split or count(stem + "'s"):
                return None
            is_plain = fold_case(stem) + "'" not in self.conventions.proclitics
            return word + possessive if is_plain and (word := self._word(stem)) else None
        if _NUMBER.fullmatch(core):
            return self._record(core, core, Shape.NUMBER)
        parts = _DASH.split(core)
        if len(parts) != 3 or not (parts[0].isalpha() and parts[2].isalpha()):
            return None
        (left, dash, right), opinions = parts, self.conventions.joints
        if dash == "-" and (count(core) or not hyphen_between(left, right).is_split(opinions)):
            return None
        found = self._word(left), self._dashes.get(dash), self._word(right)
        return b"".join(filter(None, found)) if all(found) else None

    def _word(self, word: str) -> bytes | None:
        """For letters that are their own key, in a script with spaces."""
        if word.isascii():
            folded = word.lower()
        elif (
            self.conventions.segmenter
            or self.conventions.respellings
            or "ʼ" in word
            or not is_normalized("NFKC", word)
        ):
            return None
        else:
            folded = fold_case(word)
        if (
            folded in self._may_split
            or self.conventions.tails
            or (self.conventions.endings and word not in self.vocabulary)
        ):
            return super().analyse(word)
        return self._record(word, folded, shape_of_word(word, self.vocabulary, self._starters))

    def _record(self, word: str, folded: str, shape: Shape) -> bytes:
        data = word.encode() + b"\0"
        cue, role, size = self._cues.get(folded, 0), self._roles.get(folded, 0), len(data)
        return pack_header(0, len(word), size, size, cue, shape, role, 0) + data * 2

    def _part(self, chunk: str, start: int, stop: int | None) -> bytes:
        """Some of a chunk's tokens."""
        return b"".join(list(self._records(chunk))[start:stop])
