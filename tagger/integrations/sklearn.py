"""Training as a scikit-learn estimator."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from tagger.corpora.corpus import Corpus, TaggedSentence, as_corpus
from tagger.training.train import train

Tags = Sequence[Sequence[str | None]]


class TagLists(list[list[str]]):
    """Each sentence's tags. NumPy sees one object a sentence, as `cross_val_predict` needs."""

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.fromiter(self, object, len(self))


class TaggerEstimator(BaseEstimator):  # type: ignore[misc]
    """A sample is a sentence. The parameters are those of `tagger.train`.

    `X` holds each sentence's words and `y` its tags. Without `y`, `X` holds tagged sentences.
    The fitted model is `model_`.
    """

    def __init__(
        self,
        *,
        preset: str = "accurate",
        seed: int = 0,
        smoothing: str = "spelling",
        k: float = 1.0,
    ) -> None:
        self.preset = preset
        self.seed = seed
        self.smoothing = smoothing
        self.k = k

    def fit(self, X: Iterable[Any], y: Tags | None = None) -> Self:
        self.model_ = train(_corpus(X, y), **self.get_params())
        return self

    def predict(self, X: Iterable[Any]) -> TagLists:
        """`X` holds lists of words, or tagged sentences, whose tags are ignored."""
        check_is_fitted(self)
        sentences = list(X)
        if not isinstance(next((each[0] for each in sentences if len(each)), ""), str):
            # They are tagged. `as_corpus` drops empty sentences, so those are put back.
            words = (sentence.words for sentence in as_corpus(sentences))
            sentences = [next(words) if any(map(len, each)) else [] for each in sentences]
        return TagLists([tag for _, tag in tagged] for tagged in self.model_.tag_sents(sentences))

    def score(self, X: Iterable[Any], y: Tags | None = None) -> float:
        """Accuracy over the tokens that have a tag."""
        corpus = _corpus(X, y)
        predicted = (tag for tags in self.predict(s.words for s in corpus) for tag in tags)
        gold = (tag for sentence in corpus for tag in sentence.tags)
        pairs = [pair for pair in zip(gold, predicted, strict=True) if pair[0] is not None]
        return float(accuracy_score([g for g, _ in pairs], [p for _, p in pairs]))


def _corpus(X: Iterable[Any], y: Tags | None) -> Corpus:
    if y is None:
        return as_corpus(X)
    check_consistent_length(X, y)
    return as_corpus(map(TaggedSentence, X, y))
