"""A model's tags for a corpus, token by token beside the corpus's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tagger.api.batches import in_batches
from tagger.corpora import other_tagset
from tagger.corpora.corpus import Corpus
from tagger.system.errors import TaggerError
from tagger.text.sentences import Sentences

if TYPE_CHECKING:
    from tagger.api import Tagger


@dataclass(frozen=True, eq=False)
class Predictions:
    # One entry per token. Strings are held as objects, so one long word costs no more than itself.
    words: NDArray[np.object_]
    gold: NDArray[np.object_]  # None where the corpus has no tag
    predicted: NDArray[np.object_]
    baseline: NDArray[np.object_]  # each word's most frequent tag
    scored: NDArray[np.bool_]  # has a gold tag
    known: NDArray[np.bool_]
    confidence: NDArray[np.float64]
    # One entry per sentence.
    lengths: NDArray[np.int64]
    seen_in_training: NDArray[np.bool_]
    seen_in_refinement: NDArray[np.bool_]
    checked_for_refinement: NDArray[np.bool_]
    origins: NDArray[np.object_]  # an `Origin`, or None
    written: NDArray[np.object_]  # a `WrittenSentence`, or None
    # Under "lemma" and "feats": for each token 1 if it is right, 0 if wrong, NaN if not scored.
    columns: Mapping[str, NDArray[np.float64]]

    @staticmethod
    def join(parts: Sequence["Predictions"]) -> "Predictions":
        names = [field.name for field in fields(Predictions) if field.name != "columns"]
        arrays = {name: np.concatenate([getattr(p, name) for p in parts]) for name in names}
        shared = [name for name in parts[0].columns if all(name in p.columns for p in parts)]
        columns = {name: np.concatenate([p.columns[name] for p in parts]) for name in shared}
        return Predictions(**arrays, columns=columns)

    @cached_property
    def right(self) -> NDArray[np.bool_]:
        return np.asarray(self.gold == self.predicted)

    @cached_property
    def wrong(self) -> list[int]:
        """The index of each token that is scored and has the wrong tag."""
        wrong: list[int] = np.flatnonzero(self.scored & ~self.right).tolist()
        return wrong

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """Sentence i has the tokens from offsets[i] up to offsets[i + 1]."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    def per_sentence(self, tokens: NDArray[np.bool_]) -> NDArray[np.int64]:
        """How many of the marked tokens each sentence has."""
        sentence_of = np.repeat(np.arange(len(self.lengths)), self.lengths)
        return np.bincount(sentence_of[tokens], minlength=len(self.lengths))


def predict(model: "Tagger", corpus: Corpus, columns: Sequence[str] = ()) -> Predictions:
    """Tag the corpus's words, and check these further columns. The model sees only the words."""
    parts, start = [], 0
    for words, lengths in in_batches(sentence.words for sentence in corpus):
        parts.append(_predict(model, corpus[start : start + len(lengths)], words, lengths, columns))
        start += len(lengths)
    return Predictions.join(parts)


def _predict(
    model: "Tagger", corpus: Corpus, words: list[str], lengths: list[int], columns: Sequence[str]
) -> Predictions:
    gold = [tag for sentence in corpus for tag in sentence.tags]
    decoding = model.decode(words, lengths, confidence=True)
    sentences = Sentences(words, words, (), (), lengths)
    annotated = model.annotate(sentences, decoding, columns) if columns else {}
    # A sentence at a time, since whether a quote opens or closes depends on those before it.
    baseline = chain.from_iterable(model.most_frequent_tags(s.words) for s in corpus)
    seen = model.has_seen(sentence.words for sentence in corpus)
    return Predictions(
        words=_objects(words),
        gold=_objects(gold),
        predicted=_objects(decoding.tags),
        baseline=_objects(list(baseline)),
        scored=np.array([tag is not None for tag in gold], dtype=bool),
        known=np.asarray(decoding.known, dtype=bool),
        confidence=np.asarray(decoding.confidence, dtype=np.float64),
        lengths=np.array(lengths, dtype=np.int64),
        seen_in_training=seen.labeled,
        seen_in_refinement=seen.unlabeled,
        checked_for_refinement=seen.checked,
        origins=_objects(corpus.origins or [None] * len(corpus)),
        written=_objects(corpus.written or [None] * len(corpus)),
        columns={name: _right_or_wrong(name, corpus, values) for name, values in annotated.items()},
    )


def _right_or_wrong(name: str, corpus: Corpus, predicted: Sequence[str]) -> NDArray[np.float64]:
    """As in UD's scorer, any lemma is right for a gold `_`, but in FEATS `_` means no features."""

    def is_right(gold: str | None, found: str) -> bool:
        if name == "lemma":
            return gold in (None, found)
        return set((gold or "_").split("|")) == set(found.split("|"))

    marks: list[float] = []
    values = list(predicted)
    for sentence, columns in zip(corpus, corpus.columns or [None] * len(corpus), strict=True):
        found = values[len(marks) : len(marks) + len(sentence.words)]
        if columns is None:  # The sentence is from a file that has only words and tags.
            marks += [np.nan] * len(found)
        else:
            marks += map(is_right, columns.get(name) or [None] * len(found), found)
    return np.array(marks, dtype=np.float64)


def refuse_untagged(corpus: Corpus) -> None:
    if not any(any(sentence.tags) for sentence in corpus):
        raise TaggerError(f"{name_of(corpus)}: no tagged words to score; give a tagged corpus")


def refuse_unscorable(model: "Tagger", corpus: Corpus) -> None:
    """Refuse a corpus that this model cannot be scored on."""
    refuse_untagged(corpus)
    reference = other_tagset.Reference(model.name, model.tags, model.vocabulary)
    cure = "choose another model or --tagset"
    other_tagset.refuse_another_tagset(name_of(corpus), corpus, reference, cure=cure)


def name_of(corpus: Corpus) -> str:
    sources = corpus.sources
    if len(sources) > 3:
        return f"{sources[0]} and {len(sources) - 1:,} more files"
    return ", ".join(sources) or "the corpus"


def _objects(values: Sequence[Any]) -> NDArray[np.object_]:
    return np.fromiter(values, dtype=object, count=len(values))
