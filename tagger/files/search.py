"""`tagger find`: a writer that turns tagged blocks into the rows of a concordance or a count."""

import logging
import pickle
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tagger.api import LANGUAGES, load
from tagger.api.detection import guess_language
from tagger.formats.format import Format, Joiner, Style, Written
from tagger.formats.listings import Alignment, Concordance, Frequencies, ListingColumns
from tagger.formats.parsed import ANNOTATIONS, CONTRACTION, NO_TAG
from tagger.formats.passage import Passage, Tagged
from tagger.jit import Ints
from tagger.model.labels import UPOS
from tagger.patterns.pattern import Pattern
from tagger.system.errors import TaggerError
from tagger.text.keys import MARKUP, plain_spelling

logger = logging.getLogger(__name__)

_OTHER_SPACE = re.compile(r"[^\S ]")  # such as a line break

NamedPatterns = tuple[tuple[str, str], ...]  # such as noun_phrase, with what they stand for
Codes = NDArray[np.object_]  # of languages


@dataclass(frozen=True, kw_only=True)
class Search:
    """It writes as a `Format` does, but a block gives a pickled table for the joiner to lay out."""

    pattern: str
    named: NamedPatterns | None  # the model's; None with -m auto, where each language has its own
    is_default_model: bool
    name: str  # of the output's format
    count: str | None = None  # "word" or "lemma"; None for a concordance
    context: int = 5  # words on each side
    has_records: bool = False
    alignment: Alignment

    needs_offsets = needs_confidence = is_nested = False

    @property
    def suffixes(self) -> tuple[str, ...]:
        return (".txt" if self.name == "text" else f".{self.name}",)

    def joiner(self, title: str) -> Joiner:
        language = ["language"] if self.named is None else []
        if self.count:
            return Frequencies(self.pattern, self.name, [*language, self.count])
        place = ["file", *(["record"] if self.has_records else []), "sentence", *language]
        return Concordance(self.pattern, self.name, place, self.alignment)

    def fields(self, asked: Sequence[str], available: Sequence[str], source: Format) -> list[str]:
        pattern = _compiled(self.pattern, self.named or ())
        if self.named is None and pattern.has_names:
            return list(available)  # Which of them are needed depends on the language.
        return [n for n in available if n in pattern.columns(available) or n == self.count]

    def check(self, tags: Iterable[str], confidence: bool, fields: Sequence[str]) -> None:
        """Any tags can be written, and the pattern was checked before the search was made."""

    def write(self, tagged: Tagged, style: Style, source: Format) -> Written:
        passage, columns = tagged.passage, _columns_of(tagged)
        if self.count and self.count not in columns and len(tagged.tag_ids):
            raise TaggerError(f"{style.file}: neither it nor the model has lemmas; count words")
        languages = _languages_of_sentences(tagged)
        spans, sentences = self._matches(passage, columns, languages)
        if self.count:
            counts = _counts(passage, columns.get(self.count, ()), spans, languages[sentences])
            sizes = {code: int(passage.lengths[languages == code].sum()) for code in set(languages)}
            return Written(pickle.dumps((counts, sizes)))
        table = _places(passage, sentences) | _in_context(passage, spans, sentences, self.context)
        table["language"] = languages[sentences].tolist()
        return Written(pickle.dumps(table), sentences=len(languages))

    def _matches(
        self, passage: Passage, columns: dict[str, Sequence[str]], languages: Codes
    ) -> tuple[Ints, Ints]:
        """Each match's span of words, and its sentence. Each language has its own pattern."""
        sentence_of = np.repeat(np.arange(len(languages)), passage.lengths)
        found = [np.empty((0, 2), np.int64)]
        for language in set(languages[passage.lengths > 0]):
            spans = self._pattern_for(language, passage).matches(passage.sentences, columns)
            found.append(spans[languages[sentence_of[spans[:, 0]]] == language])
        spans = np.concatenate(found)
        spans = spans[spans[:, 0].argsort()]
        return spans, sentence_of[spans[:, 0]]

    def _pattern_for(self, language: str, passage: Passage) -> Pattern:
        """With the `noun_phrase` of the text's language, unless the user has named a model."""
        if self.named is None:
            return _compiled(self.pattern, _patterns_of(language))
        pattern = _compiled(self.pattern, self.named)
        # The default model is English, but a file that is tagged already may be in any language.
        if self.is_default_model and pattern.has_names and given_columns(passage):
            guess = guess_language(" ".join(passage.sentences.words))
            if guess.is_plain:
                return _compiled(self.pattern, _patterns_of(guess.code or ""))
        return pattern


def given_columns(passage: Passage) -> dict[str, Sequence[str | None]]:
    """The columns that the input fills for some word. A plain tag counts as UPOS or XPOS."""
    tags, own = passage.given_tags, passage.columns or {}
    columns: dict[str, Sequence[str | None]] = {
        "tag": tags,
        "upos": [tag if tag in UPOS else None for tag in tags],
        "xpos": [None if tag in UPOS else tag for tag in tags],
    }
    columns |= {n: values for n in ANNOTATIONS if any(values := own.get(n, ()))}
    if "feats" in columns:  # Where other words have features, a word without any has none.
        columns["feats"] = [value or NO_TAG for value in columns["feats"]]
    return {name: values for name, values in columns.items() if any(values)}


def _patterns_of(language: str) -> NamedPatterns:
    return tuple(load(language).parameters.patterns.items()) if language in LANGUAGES else ()


@cache
def _compiled(pattern: str, named: NamedPatterns) -> Pattern:
    return Pattern(pattern, dict(named))


def _columns_of(tagged: Tagged) -> dict[str, Sequence[str]]:
    """The input's own values, and the model's where it has none."""
    words, given = tagged.passage.sentences.words, given_columns(tagged.passage)
    columns = {"word": words, "tag": tagged.tag_list(), **tagged.fields}
    if given and (supplied := sorted(tagged.fields.keys() - given.keys())):
        logger.warning(
            f"a tagged file has no {' or '.join(supplied)}, so the model's are used; "
            "-m chooses the model"
        )
    for name, values in given.items():
        others = columns.get(name, [NO_TAG] * len(words))
        columns[name] = [value or other for value, other in zip(values, others, strict=True)]
    return columns


def _languages_of_sentences(tagged: Tagged) -> Codes:
    """With -m auto, a code for each; otherwise ""."""
    records, language = tagged.passage.records, tagged.language or ""
    if isinstance(language, str) or records is None:
        return np.full(len(tagged.passage.lengths), language, object)
    return np.array(language, object)[records.of_sentences()]


def _counts(
    passage: Passage, column: Sequence[str], spans: Ints, languages: Iterable[str]
) -> Counter[tuple[str, str]]:
    """Under each match's language and its words' values. Spellings such as n't and n’t are one."""
    values, keys = list(column), list(passage.sentences.keys)
    if MARKUP in keys:
        values = ["" if key == MARKUP else value for value, key in zip(values, keys, strict=True)]
    texts = (" ".join(values[first:stop]) for first, stop in spans.tolist())
    counts: Counter[tuple[str, str]] = Counter()
    for (language, text), count in Counter(zip(languages, texts, strict=True)).items():
        counts[language, " ".join(plain_spelling(text).split())] += count
    return counts


def _places(passage: Passage, sentences: Ints) -> ListingColumns:
    """Each sentence's record, by its id or its number, and its number in that record.

    Without records, a sentence has its number in the block.
    """
    records = passage.records
    if records is None:
        return {"sentence": (sentences + 1).tolist()}
    rows = records.of_sentences()[sentences]
    numbers = sentences - (np.cumsum(records.sizes) - records.sizes)[rows] + 1
    names = records.ids or records.numbers.tolist()
    return {"record": [names[row] for row in rows.tolist()], "sentence": numbers.tolist()}


def _in_context(passage: Passage, spans: Ints, sentences: Ints, context: int) -> ListingColumns:
    """Each match as it was written, between up to `context` words of its sentence on each side."""
    text, starts, ends = _running_text(passage)
    text = _OTHER_SPACE.sub(" ", text)
    firsts, stops = spans.T
    sentence_stops = np.cumsum(passage.lengths)[sentences]
    lefts = np.maximum(firsts - context, sentence_stops - passage.lengths[sentences])
    rights = np.minimum(stops + context, sentence_stops)

    def between(begins: Ints, stops: Ints) -> list[str]:
        pieces = [text[a:b].strip() for a, b in zip(begins.tolist(), stops.tolist(), strict=True)]
        return [" ".join(piece.split()) if "  " in piece else piece for piece in pieces]

    return {
        "left": between(starts[lefts], starts[firsts]),
        "match": between(starts[firsts], ends[stops - 1]),
        "right": between(ends[stops - 1], ends[rights - 1]),
    }


def _running_text(passage: Passage) -> tuple[str, Ints, Ints]:
    """The text, and where each word starts and ends in it. A file of words has it put together."""
    sentences = passage.sentences
    if passage.text is not None:
        starts, ends = np.asarray(sentences.starts, np.int64), np.asarray(sentences.ends, np.int64)
        return passage.text, starts, ends
    spans: list[tuple[int, int]] = []
    pieces, size = [], 0
    written = (passage.columns or {}).get(CONTRACTION) or [None] * len(sentences.words)
    for word, form, is_joined in zip(sentences.words, written, passage.is_joined(), strict=True):
        if form == "":  # a later word of a contraction, which has the span of the whole
            spans.append(spans[-1])
        else:
            spans.append((size, size + len(form or word)))
        pieces.append((word if form is None else form) + ("" if is_joined else " "))
        size += len(pieces[-1])
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    return "".join(pieces), starts, ends
