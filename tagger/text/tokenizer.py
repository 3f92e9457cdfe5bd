"""Running text to sentences of tokens.

Python cuts each new chunk into words, once (chunks.py). All that is done for every token is
compiled: finding chunks (cache.py), laying them out (tokens.py), finding the ends of sentences
(sentence_ends.py, layout.py) and copying the result out (assembly.py).
"""

import logging
import threading
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from tagger.compiled import Ints
from tagger.text import assembly
from tagger.text.cache import CHUNK, SLACK, ChunkCache
from tagger.text.conventions import Conventions
from tagger.text.layout import follow_layout
from tagger.text.markup import spans_to_keep_whole
from tagger.text.multiwords import expand_contractions
from tagger.text.packed import Packed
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

LONGEST_SENTENCE = 1_000  # tokens, in running text
LONGEST_LINE = 100_000  # tokens, where each line is a sentence

_MOST_KEPT = 2**20  # characters; the workspace of a longer text is not kept for the next
_BLANK_LINE = "\n\n"

_log = logging.getLogger(__name__)


class _Workspace(NamedTuple):
    """Room for the worst text of this size. What a text does not touch takes no memory."""

    size: int
    chunks: Any
    misses: Ints
    tokens: Any
    rows: Any

    @classmethod
    def of(cls, size: int) -> "_Workspace":
        chunks, misses = np.empty(size, CHUNK), np.empty(2 * size, np.int64)
        rows = np.empty(2 * (size + PADDING) + 1, ROW)  # at worst, a letter on every line
        return cls(size, chunks, misses, np.empty(size, TOKEN), rows)


class Tokenizer:
    """Cuts text as a corpus does. No paragraph affects another. Threads can share it."""

    def __init__(self, conventions: Conventions, vocabulary: Mapping[str, int]) -> None:
        self.conventions = conventions
        self.vocabulary = vocabulary
        self._weights = weight_table(conventions)
        self._lock = threading.Lock()  # for the two below
        self._cache = ChunkCache(QuickAnalyser(conventions, vocabulary).analyse)
        self._workspace = _Workspace.of(0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokenizer, (self.conventions, dict(self.vocabulary))  # without the cache

    def split(self, text: str) -> Sentences:
        """A line break is a space, and a blank line ends a sentence."""
        with self._lock:
            space, tokens, rows, size, _ = self._lay_out(text, paragraph=2)
            apply_rule(space.rows, rows)
            if len(self._weights):
                apply_classifier(space.rows, rows, self._weights)
            follow_layout(space.rows, rows)
            sentences = self._assemble(space, tokens, size, 2, LONGEST_SENTENCE, 0)
        return self._expanded(sentences)

    def split_lines(self, text: str) -> Sentences:
        """Each line is one sentence, and a blank line is one of length 0."""
        with self._lock:
            space, tokens, _, size, last_breaks = self._lay_out(text, paragraph=1)
            breaks = int(space.tokens["breaks"][:tokens].sum())
            sentences = self._assemble(space, tokens, size, 1, LONGEST_LINE, breaks)
        if len(sentences.lengths) > breaks + 1:
            _log.warning("a line of over %d tokens was cut into several", LONGEST_LINE)
        blank = np.zeros(max(last_breaks - (tokens > 0), 0), np.int64)
        return self._expanded(sentences._replace(lengths=np.append(sentences.lengths, blank)))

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
            space, count, rows, _, _ = self._lay_out(text, paragraph=2)
            apply_rule(space.rows, rows)
            chosen = np.flatnonzero(space.rows["learnable"][:rows])
            features = np.empty((len(chosen), TEMPLATES), np.int64)
            fill_features(space.rows, chosen, features)
            tokens = space.tokens[:count]
            return features, tokens["start"][np.isin(tokens["row"], chosen + 1)]

    def _lay_out(self, text: str, paragraph: int) -> tuple[_Workspace, int, int, int, int]:
        """The tables, how many tokens, rows and bytes they hold, and the final line breaks."""
        space, cache = self._workspace, self._cache
        if len(text) > space.size:
            space = _Workspace.of(len(text) + len(text) // 4)
            if len(text) <= _MOST_KEPT:
                self._workspace = space
        kept_whole = spans_to_keep_whole(text, across_lines=paragraph > 1)
        count, breaks = cache.look_up(text, kept_whole, space.chunks, space.misses)
        tokens, rows, size = lay_out(
            space.chunks, count, cache.bounds, cache.headers, paragraph, space.tokens, space.rows
        )
        return space, tokens, rows, size, breaks

    def _assemble(
        self, space: _Workspace, tokens: int, size: int, paragraph: int, longest: int, lines: int
    ) -> Sentences:
        # Each token may give up a stop, or start a multiword token.
        numbers = np.empty((6, 2 * tokens + lines + 1), np.int64)
        if lines:
            numbers[assembly.LENGTHS] = 0
        words, keys = np.empty(size + SLACK, np.uint8), np.empty(size + SLACK, np.uint8)
        cache = self._cache
        count, word_bytes, key_bytes, sentences, multiwords = assembly.assemble(
            space.tokens, tokens, space.rows, cache.headers, cache.data,
            paragraph, longest, words, keys, numbers,
        )  # fmt: skip
        return Sentences(
            Packed(words[:word_bytes], numbers[assembly.WORD_OFFSETS, : count + 1]),
            Packed(keys[:key_bytes], numbers[assembly.KEY_OFFSETS, : count + 1]),
            numbers[assembly.STARTS, :count],
            numbers[assembly.ENDS, :count],
            numbers[assembly.LENGTHS, :sentences],
            numbers[assembly.MULTIWORDS, : 2 * multiwords].reshape(-1, 2),
        )

    def _expanded(self, sentences: Sentences) -> Sentences:
        if self.conventions.contractions:
            return expand_contractions(sentences, self.conventions)
        return sentences
