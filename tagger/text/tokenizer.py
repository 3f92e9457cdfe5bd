"""Running text to sentences of tokens.

A chunk is a run of text between spaces, or between other boundaries (boundaries.py). Python cuts
each new chunk into words, once (chunks.py, words.py). All that is done for every token is compiled:
finding chunks (cache.py), laying them out (tokens.py), finding the ends of sentences
(sentence_ends.py, layout.py) and copying the result out (assembly.py). Last, contractions give way
to their words (contractions.py). All follow the model's conventions, which learning.py learns.
"""

import logging
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np

from tagger.jit import Ints, kernel
from tagger.text.assembly import assemble
from tagger.text.boundaries import Segment, find_boundaries
from tagger.text.cache import ChunkCache, Entries, room_for_chunks
from tagger.text.conventions import Conventions
from tagger.text.layout import follow_layout
from tagger.text.packed import Packed, pack
from tagger.text.plain_tables import PlainWords, plain_words
from tagger.text.sentence_ends import (
    TEMPLATES,
    apply_classifier,
    apply_rule,
    fill_features,
    weight_table,
)
from tagger.text.sentences import Sentences
from tagger.text.shortcuts import QuickAnalyser
from tagger.text.tokens import PADDING, ROW, TOKEN, lay_out
from tagger.text.whole_words import WholeWords

LONGEST_SENTENCE = 1_000  # tokens, in running text
LONGEST_LINE = 100_000  # tokens, where each line is a sentence

_MOST_KEPT = 2**20  # characters; the buffers of a longer text are not kept for the next
_BLANK_LINE = "\n\n"
_LINES, _PARAGRAPHS = 1, 2  # line breaks that end a sentence
_NONE = np.empty((0, 2), np.int64)

_log = logging.getLogger(__name__)


class _Buffers:
    """Room for the worst text of this size. What a text does not touch takes no memory."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.chunks, self.misses = room_for_chunks(size)
        self.tokens, self.features = np.empty(size, TOKEN), np.empty(TEMPLATES, np.uint32)
        self.rows = np.empty(2 * (size + PADDING) + 1, ROW)  # at worst, a letter on every line


class TokenizerTables(NamedTuple):
    """What takes time to work out. It holds for one model, without `whole_words`."""

    plain: PlainWords
    entries: Entries


class Tokenizer:
    """Cuts text as a corpus does. No paragraph affects another. Threads can share it."""

    def __init__(
        self,
        conventions: Conventions,
        vocabulary: Mapping[str, int],
        *,
        segment: Segment | None = None,
        whole_words: Iterable[str] = (),
        tables: TokenizerTables | None = None,
    ) -> None:
        """`segment` finds words in a script without spaces. Each of `whole_words` is one token."""
        if segment:
            conventions = replace(conventions, is_unspaced=True, segmenter={})
        self.conventions = conventions
        self.vocabulary = vocabulary
        self._segment = segment
        self._whole_words = WholeWords(whole_words)
        self._weights = weight_table(conventions)
        analyser = QuickAnalyser(conventions, vocabulary, self._whole_words)
        marks = self._whole_words.marks
        self._tables = tables or TokenizerTables(
            plain_words(conventions, vocabulary, marks), Entries.none()
        )
        self._contractions = analyser.contractions
        self._lock = threading.Lock()  # for the two below
        self._cache = ChunkCache(analyser, *self._tables)
        self._buffers = _Buffers(0)
        _tokenizers.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts with an empty cache."""
        make = partial(Tokenizer, segment=self._segment, whole_words=self._whole_words.words)
        return make, (self.conventions, dict(self.vocabulary))

    def tables_for(self, words: Iterable[str]) -> TokenizerTables:
        """With these, a tokeniser like this one needs no Python for any of the words."""
        with self._lock:
            return self._tables._replace(entries=self._cache.entries_for(words))

    def split(self, text: str) -> Sentences:
        """A line break is a space, and a blank line ends a sentence."""
        with self._lock:
            buffers, _, tokens, size, _ = self._lay_out(text, _PARAGRAPHS)
            return self._assemble(buffers, tokens, size, _PARAGRAPHS, LONGEST_SENTENCE, 0)

    def split_lines(self, text: str) -> Sentences:
        """Each line is one sentence, and a blank line is one of length 0."""
        with self._lock:
            buffers, _, tokens, size, last_breaks = self._lay_out(text, _LINES)
            breaks = int(buffers.tokens["breaks"][:tokens].sum())
            sentences = self._assemble(buffers, tokens, size, _LINES, LONGEST_LINE, breaks)
        if len(sentences.lengths) > breaks + 1:
            _log.warning("a line of over %d tokens was cut into several", LONGEST_LINE)
        blank = np.zeros(max(last_breaks - (tokens > 0), 0), np.int64)
        return sentences._replace(lengths=np.append(sentences.lengths, blank))

    def split_records(self, records: Sequence[str]) -> tuple[Sentences, list[int]]:
        """All their sentences, with offsets within each record, and how many each record has."""
        sentences = self.split(_BLANK_LINE.join(records))
        sizes = (len(record) + len(_BLANK_LINE) for record in records)
        origins = np.array(list(accumulate(sizes, initial=0)))
        first_words = np.searchsorted(sentences.starts, origins)
        shifts = np.repeat(origins[:-1], np.diff(first_words))
        counts = np.diff(np.cumsum(sentences.lengths).searchsorted(first_words, "right"))
        starts, ends = sentences.starts - shifts, sentences.ends - shifts
        return sentences._replace(starts=starts, ends=ends), counts.tolist()

    def end_examples(self, text: str) -> tuple[Ints, Ints]:
        """For training: each gap that the classifier may decide, as features and an offset."""
        with self._lock:
            buffers, rows, count, _, _ = self._lay_out(text, _PARAGRAPHS)
            chosen = np.flatnonzero(buffers.rows["learnable"][:rows])
            features = np.empty((len(chosen), TEMPLATES), np.int64)
            fill_features(buffers.rows, chosen, features)
            tokens = buffers.tokens[:count]
            return features, tokens["start"][np.isin(tokens["row"], chosen + 1)]

    def _lay_out(self, text: str, paragraph: int) -> tuple[_Buffers, int, int, int, int]:
        """The tables, how many rows, tokens and bytes they hold, and the final line breaks."""
        buffers, cache = self._buffers, self._cache
        if len(text) > buffers.size:
            buffers = _Buffers(len(text) + len(text) // 4)
            if len(text) <= _MOST_KEPT:
                self._buffers = buffers
        across_lines = paragraph == _PARAGRAPHS
        boundaries = find_boundaries(
            text,
            self._segment,
            self._whole_words,
            self.conventions.digit_spaces,
            across_lines=across_lines,
        )
        count, breaks = cache.look_up(text, boundaries, buffers.chunks, buffers.misses)
        rows, tokens, size = _find_sentences(
            buffers.chunks, count, cache.spans, cache.headers, paragraph, self._weights,
            buffers.features, buffers.tokens, buffers.rows,
        )  # fmt: skip
        return buffers, rows, tokens, size, breaks

    def _assemble(
        self, buffers: _Buffers, tokens: int, size: int, paragraph: int, longest: int, lines: int
    ) -> Sentences:
        room = 2 * tokens + lines + 1  # Each token may give up a stop, or start a multiword token.
        numbers = np.zeros(6 * room, np.int64) if lines else np.empty(6 * room, np.int64)
        words, keys = np.empty(size, np.uint8), np.empty(size, np.uint8)
        cache = self._cache
        count, word_bytes, key_bytes, sentences, multiwords = assemble(
            buffers.tokens, tokens, buffers.rows, cache.headers, cache.data,
            paragraph, longest, words, keys, numbers,
        )  # fmt: skip
        split = Sentences(
            Packed(words[:word_bytes], numbers[: count + 1]),
            Packed(keys[:key_bytes], numbers[room : room + count + 1]),
            numbers[2 * room : 2 * room + count],
            numbers[3 * room : 3 * room + count],
            numbers[4 * room : 4 * room + sentences],
            numbers[5 * room : 5 * room + 2 * multiwords].reshape(-1, 2) if multiwords else _NONE,
        )
        split = self._contractions.expand(split) if multiwords else split
        pack(split.keys).are_keys = True
        return split


_tokenizers: WeakSet[Tokenizer] = WeakSet()


def _unlock_after_fork() -> None:
    """A thread that held a lock does not exist in the child, and would never release it.

    A cache that the thread left half filled empties itself at its next use.
    """
    for tokenizer in _tokenizers:
        tokenizer._lock = threading.Lock()


if hasattr(os, "register_at_fork"):  # Windows does not fork.
    os.register_at_fork(after_in_child=_unlock_after_fork)


@kernel
def _find_sentences(
    chunks: Any,
    count: int,
    spans: Ints,
    headers: Any,
    paragraph: int,
    weights: Ints,
    features: Ints,
    tokens: Any,
    rows: Any,
) -> tuple[int, int, int]:
    """Returns how many rows, tokens and bytes there are."""
    token_count, row_count, size = lay_out(chunks, count, spans, headers, paragraph, tokens, rows)
    if paragraph == _PARAGRAPHS:
        apply_rule(rows, row_count)
        if len(weights):
            apply_classifier(rows, row_count, weights, features)
        follow_layout(rows, row_count)
    return row_count, token_count, size
