"""What passes between reading and writing: a block of text, its sentences, and their tags."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from tagger.formats.cells import Cells, Edit, cells, decimals, numbers
from tagger.formats.parsed import Columns
from tagger.jit import Bools, Floats, Ints
from tagger.text.packed import pack
from tagger.text.sentences import Sentences

# Two patterns, since one that begins with a plain character is searched for much faster.
_BLANK_LINE = re.compile(r"\n[^\S\r\n]*+[\r\n]")
_BLANK_LINE_WITH_RETURNS = re.compile(r"(?>\r\n|[\r\n])[^\S\r\n]*+[\r\n]")


class Block(NamedTuple):
    """A stretch of one input that can be tagged apart from the rest."""

    text: str
    offset: int = 0  # characters before it
    line: int = 1
    record: int = 1
    gap: str = "\n\n"  # the line ends just before it
    is_last: bool = True


class Records(NamedTuple):
    """The records of a block: a value for each in every field."""

    numbers: Ints
    ids: Sequence[str] | None  # from a column called id
    starts: Ints  # in the passage's text
    sizes: Ints  # in sentences
    written: Sequence[str]  # each as it stands in its file
    fields: Sequence[Sequence[str] | Mapping[str, object]]  # as parsed

    def of_sentences(self) -> Ints:
        """For each sentence, the index of its record."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def only(self, index: int, origin: int) -> "Records":
        """One record with one of its sentences, which starts at `origin` in the text."""
        row = slice(index, index + 1)
        number, starts = self.numbers[row].copy(), self.starts[row] - origin
        ids, sizes = self.ids and self.ids[row], np.ones(1, np.int64)
        return Records(number, ids, starts, sizes, self.written[row], self.fields[row])


class Passage(NamedTuple):
    """A block, read into sentences."""

    block: Block
    sentences: Sentences
    text: str | None = None  # the running text that was tokenised, which the offsets point into
    given_tags: Sequence[str | None] = ()  # for each word, in the input
    lines: Sequence[int] = ()  # the line of each word, in formats that give the words
    records: Records | None = None
    joined: Sequence[bool] = ()  # for each word, if the file says: no space follows it
    is_for_correcting: bool = False  # a sentence picked out for the user to correct
    columns: Columns | None = None  # the input's own, if the choice `needs_columns`

    @property
    def lengths(self) -> Ints:
        return np.asarray(self.sentences.lengths, np.int64)

    def filled_lengths(self) -> Ints:
        """Without the empty sentences that stand for blank lines."""
        return self.lengths[self.lengths > 0]

    def words_in_rows(self) -> Ints:
        """How many words each record has or, if there are no records, each sentence."""
        if not self.records:
            return self.lengths
        edges = np.concatenate([[0], np.cumsum(self.lengths)])
        return np.diff(edges[np.cumsum(self.records.sizes)], prepend=0)

    def is_joined(self) -> Bools:
        """For each word, whether the next one follows with no space."""
        is_joined = np.zeros(len(self.sentences.words), bool)
        if self.text:
            is_joined[:-1] = np.equal(self.sentences.starts[1:], self.sentences.ends[:-1])
        elif self.joined:
            is_joined[:] = self.joined
        return is_joined

    def offsets(self) -> tuple[Ints, Ints]:
        """Where each word starts and ends in its file, or in the text of its record."""
        shift: int | Ints = self.block.offset
        if self.records:
            shift = -self.records.starts[self.records.of_sentences()].repeat(self.lengths)
        starts, ends = self.sentences.starts, self.sentences.ends
        return np.asarray(starts, np.int64) + shift, np.asarray(ends, np.int64) + shift

    def opens_paragraph(self) -> Bools:
        """For each sentence that has words: whether a blank line comes before it."""
        lengths = self.filled_lengths()
        if self.text is None:  # Only running text has paragraphs.
            return np.zeros(len(lengths), bool)
        text = self.block.gap + self.text
        pattern = _BLANK_LINE_WITH_RETURNS if "\r" in text else _BLANK_LINE
        breaks = np.array([match.end() for match in pattern.finditer(text)], np.int64)
        starts = np.asarray(self.sentences.starts, np.int64)[np.cumsum(lengths) - lengths]
        breaks_before: Ints = breaks.searchsorted(starts + len(self.block.gap), "right")
        return np.diff(breaks_before, prepend=0) > 0

    def single_sentences(self) -> list["Passage"]:
        """Each sentence as a passage of its own, which does not keep this passage in memory."""
        whole, passages = self.sentences, []
        words, keys = list(whole.words), list(whole.keys)
        starts, ends = np.asarray(whole.starts, np.int64), np.asarray(whole.ends, np.int64)
        multiwords = np.asarray(whole.multiwords, np.int64).reshape(-1, 2)
        of_sentences = self.records.of_sentences().tolist() if self.records else []
        for index, (a, b) in enumerate(pairwise(accumulate(self.lengths.tolist(), initial=0))):
            origin = int(starts[a]) if self.text and a < b else 0
            text = self.text and self.text[origin : ends[b - 1] if a < b else 0] + "\n\n"
            own = multiwords[slice(*multiwords[:, 0].searchsorted([a, b]))]
            firsts = (first for first, _ in own.tolist() if starts[first] == starts[first + 1])
            sentence = Sentences(
                words[a:b],
                keys[a:b],
                starts[a:b] - origin,
                ends[a:b] - origin,
                [b - a],
                own - (a, 0),
                [(self.text or "")[starts[first] : ends[first]] for first in firsts],
            )
            block = Block("", self.block.offset + origin, is_last=False)
            record = self.records and self.records.only(of_sentences[index], origin)
            given, lines, joined = self.given_tags[a:b], self.lines[a:b], self.joined[a:b]
            passages.append(Passage(block, sentence, text, given, lines, record, joined, True))
        return passages


class Tagged(NamedTuple):
    """A passage with a value for each word."""

    passage: Passage
    tag_names: Sequence[str]
    tag_ids: Ints
    tag_column: str = "xpos"  # which of CoNLL-U's columns the tags are
    confidence: Floats | None = None
    fields: Mapping[str, Sequence[str]] = {}  # any of lemma, upos, xpos and feats
    # Every tag that was considered: the index of its word, its id and its probability.
    alternatives: tuple[Ints, Ints, Floats] | None = None
    spans: Sequence[tuple[str, int, int]] | None = None  # type, first word, one past the last
    # With -m auto, the language of the whole passage or of each record; "" is none of ours.
    language: str | Sequence[str] | None = None
    model_language: str | None = None
    vocabulary: Collection[str] = ()  # the model's; a page doubts words in a script that it lacks

    def words(self, edit: Edit | None = None) -> Cells:
        return cells(self.passage.sentences.words, edit)

    def tags(self, form: Callable[[str], str] = str) -> Cells:
        return cells([form(name) for name in self.tag_names]).take(self.tag_ids)

    def tag_list(self) -> list[str]:
        return [self.tag_names[index] for index in self.tag_ids.tolist()]

    def languages(self) -> Sequence[str]:
        """One for each record or, if there are no records, for each sentence."""
        assert self.language is not None
        if isinstance(self.language, str):
            return [self.language] * len(self.passage.words_in_rows())
        return self.language

    def further_columns(self, as_cells: Callable[[Sequence[str]], Cells]) -> dict[str, Cells]:
        """The confidence and the fields, where there are such."""
        columns = {} if self.confidence is None else {"confidence": decimals(self.confidence)}
        return columns | {name: as_cells(values) for name, values in self.fields.items()}

    def origin_columns(self, as_cells: Callable[[Sequence[str]], Cells]) -> dict[str, Cells]:
        """For each word: its record's number and id, and its language, where there are such."""
        columns = {}
        if records := self.passage.records:
            columns["record"] = numbers(records.numbers)
            if records.ids is not None:
                columns["record_id"] = as_cells(records.ids)
        if self.language is not None:
            columns["language"] = as_cells(self.languages())
        if not columns:
            return {}
        sizes = self.passage.words_in_rows()
        rows = np.repeat(np.arange(len(sizes)), sizes)
        return {name: column.take(rows) for name, column in columns.items()}

    def as_written(self) -> "Tagged":
        """With a contraction such as "du" as one token, which has its first word's values."""
        sentences, kept = self.passage.sentences.as_written()
        if kept is None:
            return self
        alternatives = None
        if self.alternatives:
            words, tag_ids, probabilities = self.alternatives
            is_kept = np.isin(words, kept)
            alternatives = (
                kept.searchsorted(words[is_kept]),
                tag_ids[is_kept],
                probabilities[is_kept],
            )
        spans = (
            (kind, int(kept.searchsorted(first, "right")) - 1, int(kept.searchsorted(stop)))
            for kind, first, stop in self.spans or ()
        )
        return self._replace(
            passage=self.passage._replace(sentences=sentences),
            tag_ids=self.tag_ids[kept],
            confidence=None if self.confidence is None else self.confidence[kept],
            fields={name: pack(values).take(kept) for name, values in self.fields.items()},
            alternatives=alternatives,
            spans=None if self.spans is None else list(spans),
        )
