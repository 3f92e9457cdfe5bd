"""Scores as data. scikit-learn and SciPy load only once something is scored."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from tagger.corpora.corpus import Corpus, as_corpus
from tagger.errors import TaggerError
from tagger.evaluation.predictions import (
    Predictions,
    count_gold_tags,
    name_of,
    predict,
    refuse_another_tagset,
)

if TYPE_CHECKING:
    from tagger.api import Tagger


@dataclass(frozen=True)
class TagScore:
    tag: str
    precision: float
    recall: float
    f1: float
    tokens: int  # that have this tag in the corpus


@dataclass(frozen=True)
class Confusion:
    gold: str
    predicted: str
    tokens: int


@dataclass(frozen=True)
class CalibrationBin:
    """The tokens whose confidence is from `low` up to `high`."""

    low: float
    high: float
    tokens: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Scores:
    """Only tokens with a gold tag count. Shares are fractions, or None if they are of nothing."""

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
    per_tag: tuple[TagScore, ...] = field(repr=False)  # commonest first
    confusions: tuple[Confusion, ...] = field(repr=False)  # commonest first
    calibration: tuple[CalibrationBin, ...] = field(repr=False)
    predictions: Predictions = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        plain = {f.name: getattr(self, f.name) for f in fields(self) if f.repr}
        tables = ("per_tag", "confusions", "calibration")
        return plain | {name: [asdict(row) for row in getattr(self, name)] for name in tables}


@dataclass(frozen=True)
class Comparison:
    difference: float  # the second model's accuracy less the first's
    p_value: float


def evaluate(model: "Tagger", sentences: Iterable[Any]) -> Scores:
    """Score a model on a corpus, on (words, tags) pairs, or on lists of (word, tag)."""
    corpus = as_corpus(sentences)
    refuse_another_tagset(model, corpus)
    return _score(predict(model, corpus), model.name, name_of(corpus))


def cross_validate(
    train: Callable[[Corpus], "Tagger"], sentences: Iterable[Any], folds: int = 5
) -> Scores:
    """Score every sentence with a model that `train` made from the other folds.

    Folds are runs of consecutive sentences. Shuffling would put each document's names and
    topics on both sides, and flatter the model.
    """
    from sklearn.model_selection import KFold

    corpus = as_corpus(sentences)
    count_gold_tags(corpus)
    if not 2 <= folds <= len(corpus):
        raise TaggerError(
            f"{name_of(corpus)}: cannot cut {len(corpus):,} sentences into {folds} folds; "
            "ask for at least 2, and for no more than there are sentences"
        )
    parts = [
        predict(train(corpus.select(rest.tolist())), corpus.select(fold.tolist()))
        for rest, fold in KFold(folds).split(np.arange(len(corpus)))
    ]
    return _score(Predictions.join(parts), f"{folds} folds", name_of(corpus))


def compare(first: Scores, second: Scores) -> Comparison:
    """Whether two models' scores on one corpus differ by more than chance."""
    from tagger.evaluation.uncertainty import paired_p_value

    a, b = first.predictions, second.predictions
    if not all(np.array_equal(getattr(a, x), getattr(b, x)) for x in ("lengths", "words", "gold")):
        raise TaggerError("a paired test needs the same sentences; score both on one corpus")
    gains = b.per_sentence(b.right) - a.per_sentence(a.right)
    return Comparison(second.accuracy - first.accuracy, paired_p_value(gains))


def _score(tagged: Predictions, model: str, corpus: str) -> Scores:
    from sklearn.metrics import accuracy_score

    from tagger.evaluation.uncertainty import accuracy_interval

    # scikit-learn is many times faster on numbers than on strings.
    columns = [column[tagged.scored] for column in (tagged.gold, tagged.predicted, tagged.baseline)]
    tags = sorted(set().union(*columns))
    number_of = {tag: number for number, tag in enumerate(tags)}
    gold, predicted, baseline = (np.array([number_of[tag] for tag in c]) for c in columns)

    def accuracy_on(marked: Any) -> float | None:
        chosen = marked[tagged.scored]
        return float(accuracy_score(gold[chosen], predicted[chosen])) if chosen.any() else None

    tokens = tagged.per_sentence(tagged.scored)
    counted = tokens > 0
    tokens, right = tokens[counted], tagged.per_sentence(tagged.right)[counted]
    unseen = tagged.checked_for_refinement & ~tagged.seen_in_training & ~tagged.seen_in_refinement
    bins = _calibration(tagged)
    return Scores(
        model=model,
        corpus=corpus,
        sentences=len(tokens),
        tokens=len(gold),
        accuracy=float(accuracy_score(gold, predicted)),
        interval=accuracy_interval(right, tokens),
        known_accuracy=accuracy_on(tagged.known),
        unknown_tokens=int((tagged.scored & ~tagged.known).sum()),
        unknown_accuracy=accuracy_on(~tagged.known),
        sentence_accuracy=float(np.mean(right == tokens)),
        baseline_accuracy=float(accuracy_score(gold, baseline)),
        calibration_error=sum(b.tokens * abs(b.accuracy - b.confidence) for b in bins) / len(gold),
        sentences_seen_in_training=int(tagged.seen_in_training[counted].sum()),
        sentences_seen_in_refinement=int(tagged.seen_in_refinement[counted].sum()),
        sentences_checked_for_refinement=int(tagged.checked_for_refinement[counted].sum()),
        unseen_accuracy=accuracy_on(np.repeat(unseen, tagged.lengths)),
        per_tag=_per_tag(gold, predicted, tags),
        confusions=_confusions(gold, predicted, tags),
        calibration=bins,
        predictions=tagged,
    )


def _per_tag(gold: Any, predicted: Any, tags: list[str]) -> tuple[TagScore, ...]:
    from sklearn.metrics import precision_recall_fscore_support

    used = np.union1d(gold, predicted)
    columns = precision_recall_fscore_support(
        gold, predicted, labels=used, average=None, zero_division=0
    )
    rows = (
        TagScore(tags[number], float(precision), float(recall), float(f1), int(tokens))
        for number, precision, recall, f1, tokens in zip(used, *columns, strict=True)
    )
    return tuple(sorted(rows, key=lambda row: -row.tokens))


def _confusions(gold: Any, predicted: Any, tags: list[str]) -> tuple[Confusion, ...]:
    from sklearn.metrics import confusion_matrix

    if np.array_equal(gold, predicted):
        return ()
    matrix = confusion_matrix(gold, predicted, labels=np.arange(len(tags)))
    np.fill_diagonal(matrix, 0)
    rows = (Confusion(tags[g], tags[p], int(matrix[g, p])) for g, p in np.argwhere(matrix))
    return tuple(sorted(rows, key=lambda row: -row.tokens))


def _calibration(tagged: Predictions) -> tuple[CalibrationBin, ...]:
    """Those of ten equal bins that hold any token."""
    confidence, right = tagged.confidence[tagged.scored], tagged.right[tagged.scored]
    bin_of = np.minimum((confidence * 10).astype(int), 9)
    members = ((number, bin_of == number) for number in np.unique(bin_of).tolist())
    return tuple(
        CalibrationBin(
            low=number / 10,
            high=(number + 1) / 10,
            tokens=int(inside.sum()),
            confidence=float(confidence[inside].mean()),
            accuracy=float(right[inside].mean()),
        )
        for number, inside in members
    )
