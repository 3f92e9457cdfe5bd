"""Scores as data. SciPy and scikit-learn load only once something is scored."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tagger.api.spans import find_spans, marks_spans
from tagger.corpora.corpus import Corpus, as_corpus
from tagger.evaluation.predictions import (
    Predictions,
    name_of,
    predict,
    refuse_unscorable,
    refuse_untagged,
)
from tagger.evaluation.tag_errors import TagError, tag_error
from tagger.system.errors import TaggerError

if TYPE_CHECKING:
    from tagger.api import Tagger

_NO_SPAN = ""  # in place of a type, on the side that lacks a span
_BINS = 10
_LEFT_OUT_IF_NONE = ("lemma_accuracy", "feats_accuracy", "span_precision", "span_recall", "span_f1")


@dataclass(frozen=True)
class TagScore:
    tag: str
    precision: float | None  # None if the model never gave this tag
    recall: float | None  # None if the corpus never has it
    f1: float
    tokens: int  # that have this tag in the corpus


@dataclass(frozen=True)
class SpanTypeScore:
    type: str
    precision: float | None
    recall: float | None
    f1: float
    spans: int  # of this type in the corpus


@dataclass(frozen=True)
class Confusion:
    gold: str
    predicted: str
    tokens: int


@dataclass(frozen=True)
class CalibrationBin:
    """The tokens whose confidence is over `low`, and at most `high`."""

    low: float
    high: float
    tokens: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Scores:
    """Only tokens with a gold tag count. A share is a fraction, or None if no token counts."""

    model: str
    corpus: str
    sentences: int
    tokens: int
    accuracy: float
    interval: tuple[float, float]  # 95%, for `accuracy`
    known_accuracy: float | None
    unknown_tokens: int  # of words that the labelled training data lacks
    unknown_accuracy: float | None
    sentence_accuracy: float
    baseline_accuracy: float  # of each word's most frequent tag
    calibration_error: float
    sentences_seen_in_training: int
    sentences_seen_in_refinement: int
    sentences_checked_for_refinement: int  # a model keeps only a sample of a very long text
    unseen_accuracy: float | None  # on the sentences seen in neither
    tokens_of_unknown_tags: int  # tags that the model lacks
    lexicon_words: int  # in a user's lexicon that steered the model
    # These are None unless the corpus and the model both have the column, or tags that mark spans.
    lemma_accuracy: float | None
    feats_accuracy: float | None
    span_precision: float | None
    span_recall: float | None
    span_f1: float | None
    per_span_type: tuple[SpanTypeScore, ...] = field(repr=False)  # commonest first
    per_tag: tuple[TagScore, ...] = field(repr=False)  # commonest first
    confusions: tuple[Confusion, ...] = field(repr=False)  # commonest first
    calibration: tuple[CalibrationBin, ...] = field(repr=False)
    predictions: Predictions = field(repr=False, compare=False)

    @cached_property
    def errors(self) -> list[TagError]:
        """Every token with a wrong tag, in the corpus's order."""
        return [tag_error(self.predictions, token) for token in self.predictions.wrong]

    def to_json(self) -> dict[str, Any]:
        plain = {f.name: getattr(self, f.name) for f in fields(self) if f.repr}
        plain = {k: v for k, v in plain.items() if v is not None or k not in _LEFT_OUT_IF_NONE}
        tables = ["per_span_type"] if self.per_span_type else []
        tables += ["per_tag", "confusions", "calibration", "errors"]
        return plain | {name: [asdict(row) for row in getattr(self, name)] for name in tables}


def evaluate(model: "Tagger", sentences: Iterable[Any]) -> Scores:
    """Score a model on a corpus, on (words, tags) pairs, or on lists of (word, tag)."""
    corpus = as_corpus(sentences)
    refuse_unscorable(model, corpus)
    tagged = predict(model, corpus, _shared_columns(model, corpus))
    unknown_tags = _count_unknown_tags(model, corpus)
    return _score(tagged, model.name, name_of(corpus), unknown_tags, len(model.user_lexicon))


def cross_validate(
    train: Callable[[Corpus], "Tagger"], sentences: Iterable[Any], folds: int = 5
) -> Scores:
    """Score every sentence with a model that `train` made from the other folds.

    Folds are runs of consecutive sentences. Shuffling would put each document's names and
    topics on both sides, and flatter the model. So would a sentence that recurs in another fold,
    which is therefore left out of training.
    """
    corpus = as_corpus(sentences)
    refuse_untagged(corpus)
    if not 2 <= folds <= len(corpus):
        raise TaggerError(
            f"{name_of(corpus)}: cannot cut {len(corpus):,} sentences into {folds} folds; "
            "ask for at least 2, and for no more than there are sentences"
        )
    texts = ["".join(sentence.words) for sentence in corpus]
    parts, unknown_tags = [], 0
    for indices in np.array_split(np.arange(len(corpus)), folds):
        held_out = {texts[i] for i in indices}
        rest = corpus.select(i for i, text in enumerate(texts) if text not in held_out)
        if not rest:
            raise TaggerError(
                f"{name_of(corpus)}: one fold has all of its different sentences, which leaves "
                "none to train on; remove the repeats, or ask for more folds"
            )
        model, fold = train(rest), corpus.select(indices.tolist())
        parts.append(predict(model, fold, _shared_columns(model, corpus)))
        unknown_tags += _count_unknown_tags(model, fold)
    name, lexicon_words = f"{folds} folds", len(model.user_lexicon)
    return _score(Predictions.join(parts), name, name_of(corpus), unknown_tags, lexicon_words)


def _shared_columns(model: "Tagger", corpus: Corpus) -> list[str]:
    return [name for name in ("lemma", "feats") if name in model.columns and corpus.column(name)]


def _count_unknown_tags(model: "Tagger", corpus: Corpus) -> int:
    own = {None, *model.tags}
    return sum(tag not in own for sentence in corpus for tag in sentence.tags)


def _score(
    tagged: Predictions, model: str, corpus: str, unknown_tags: int, lexicon_words: int
) -> Scores:
    from tagger.evaluation.uncertainty import accuracy_interval

    def accuracy_on(marked: NDArray[np.bool_]) -> float | None:
        return _mean(tagged.right[tagged.scored & marked])

    def accuracy_of(column: str) -> float | None:
        marks = tagged.columns.get(column)
        return None if marks is None else _mean(marks[tagged.scored & ~np.isnan(marks)])

    gold, predicted = tagged.gold[tagged.scored], tagged.predicted[tagged.scored]
    tokens = tagged.per_sentence(tagged.scored)
    counted = tokens > 0
    tokens, right = tokens[counted], tagged.per_sentence(tagged.right)[counted]
    unseen = tagged.checked_for_refinement & ~tagged.seen_in_training & ~tagged.seen_in_refinement
    bins = _calibration(tagged)
    is_right = gold == predicted
    tags = Counter(zip(gold, predicted, strict=True))
    confusions = [Confusion(*pair, count) for pair, count in tags.items() if pair[0] != pair[1]]
    spans = _count_spans(tagged)
    [(span_precision, span_recall, span_f1)] = _per_label(spans, "micro") or [(None, None, None)]
    return Scores(
        model=model,
        corpus=corpus,
        sentences=len(tokens),
        tokens=len(gold),
        accuracy=float(is_right.mean()),
        interval=accuracy_interval(right, tokens),
        known_accuracy=accuracy_on(tagged.known),
        unknown_tokens=int((tagged.scored & ~tagged.known).sum()),
        unknown_accuracy=accuracy_on(~tagged.known),
        sentence_accuracy=float(np.mean(right == tokens)),
        baseline_accuracy=float(np.mean(gold == tagged.baseline[tagged.scored])),
        calibration_error=sum(b.tokens * abs(b.accuracy - b.confidence) for b in bins) / len(gold),
        sentences_seen_in_training=int(tagged.seen_in_training[counted].sum()),
        sentences_seen_in_refinement=int(tagged.seen_in_refinement[counted].sum()),
        sentences_checked_for_refinement=int(tagged.checked_for_refinement[counted].sum()),
        unseen_accuracy=accuracy_on(np.repeat(unseen, tagged.lengths)),
        tokens_of_unknown_tags=unknown_tags,
        lexicon_words=lexicon_words,
        lemma_accuracy=accuracy_of("lemma"),
        feats_accuracy=accuracy_of("feats"),
        span_precision=span_precision,
        span_recall=span_recall,
        span_f1=span_f1,
        per_span_type=tuple(SpanTypeScore(*row) for row in _per_label(spans)),
        per_tag=tuple(TagScore(*row) for row in _per_label(tags)),
        confusions=tuple(sorted(confusions, key=lambda c: (-c.tokens, c.gold, c.predicted))),
        calibration=bins,
        predictions=tagged,
    )


def _mean(values: NDArray[Any]) -> float | None:
    return float(values.mean()) if len(values) else None


def _per_label(pairs: Counter[tuple[str, str]], average: str | None = None) -> list[Any]:
    """From counts of (gold, predicted): each label's precision, recall, F1 and gold count.

    The commonest label comes first. With `average`, one row has the three scores over all labels.
    """
    from sklearn.metrics import precision_recall_fscore_support

    if not pairs:
        return []
    gold, predicted = zip(*pairs, strict=True)
    labels = sorted({*gold, *predicted} - {_NO_SPAN})
    # Many labels with few uses each make scikit-learn suspect that they are measurements.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        *shares, counts = precision_recall_fscore_support(
            gold,
            predicted,
            labels=labels,
            sample_weight=list(pairs.values()),
            average=average,
            zero_division=np.nan,
        )
    rows = np.where(np.isnan(shares), np.array(None), shares).T.tolist()
    if average:
        return [rows]
    named = ((label, *row, int(n)) for label, row, n in zip(labels, rows, counts, strict=True))
    return sorted(named, key=lambda row: -row[-1])


def _count_spans(tagged: Predictions) -> Counter[tuple[str, str]]:
    """The gold and the predicted type of each span, in the sentences that are wholly tagged."""
    pairs: Counter[tuple[str, str]] = Counter()
    if marks_spans({*tagged.gold[tagged.scored], *tagged.predicted}):
        for start, stop in pairwise(tagged.offsets):
            if tagged.scored[start:stop].all():
                gold, predicted = (
                    {(first, last): kind for kind, first, last in find_spans(tags[start:stop])}
                    for tags in (tagged.gold, tagged.predicted)
                )
                for span in gold | predicted:
                    pairs[gold.get(span, _NO_SPAN), predicted.get(span, _NO_SPAN)] += 1
    return pairs


def _calibration(tagged: Predictions) -> tuple[CalibrationBin, ...]:
    """Those of ten equal bins that hold any token."""
    from sklearn.calibration import calibration_curve

    confidence = tagged.confidence[tagged.scored].clip(0, 1)
    right = tagged.right[tagged.scored]
    accuracies, means = calibration_curve(right, confidence, pos_label=True, n_bins=_BINS)
    # scikit-learn does not say which bins those are, or how many tokens they hold.
    inner_edges = np.linspace(0, 1, _BINS + 1)[1:-1]
    bins, tokens = np.unique(inner_edges.searchsorted(confidence), return_counts=True)
    columns = bins / _BINS, (bins + 1) / _BINS, tokens, means, accuracies
    return tuple(map(CalibrationBin, *(column.tolist() for column in columns)))
