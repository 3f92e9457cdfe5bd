"""Fit the tokeniser's small classifiers."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tagger.jit import Bools, Ints
from tagger.text.conventions import LARGEST_WEIGHT, LONGEST_ENTRY, WEIGHT_SCALE

Example = tuple[list[str], bool]  # the names of its features, and the answer


def score(weights: Mapping[str, int], features: Iterable[str]) -> int:
    """The scaled log-odds that the answer is yes."""
    return sum([weights.get(name, 0) for name in features])


def fit_named(examples: Sequence[Example], *, c: float, most: int) -> dict[str, int]:
    """Weights by the name of their feature."""
    # A word that was met only once is no evidence, and has no place in a model that is shared.
    counts = Counter(name for names, _ in examples for name in names)
    kept = [name for name, count in counts.items() if count > 1 and len(name) <= LONGEST_ENTRY]
    answers = np.array([answer for _, answer in examples])
    if answers.all() or not answers.any():
        return dict.fromkeys(kept[:most], 1 if answers.any() else -1)
    numbers = {name: number for number, name in enumerate(kept)}
    features = np.full((len(examples), max(len(names) for names, _ in examples)), -1)
    for row, (names, _) in zip(features, examples, strict=True):
        row[: len(names)] = [numbers.get(name, -1) for name in names]
    found, weights = fit_weights(features, answers, c=c, most=most)
    return dict(zip(map(kept.__getitem__, found), weights.tolist(), strict=True))


def fit_weights(features: Ints, answers: Bools, *, c: float, most: int) -> tuple[Ints, Ints]:
    """Logistic regression on rows of feature numbers, of which -1 is no feature.

    Returns the `most` weightiest features and their weights, scaled and rounded.
    """
    from scipy.sparse import csr_matrix
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    present = features >= 0
    names, columns = np.unique(features[present], return_inverse=True)
    matrix = csr_matrix((np.ones(len(columns)), (np.nonzero(present)[0], columns)))
    model = LogisticRegression(solver="newton-cg", tol=1e-6, fit_intercept=False)
    with warnings.catch_warnings(), threadpool_limits(1):
        warnings.simplefilter("ignore", ConvergenceWarning)
        # This weight does the work of C, which scikit-learn 1.10 deprecates.
        model.fit(matrix, answers, np.full(len(answers), c))
    weights = np.rint(model.coef_[0] * WEIGHT_SCALE).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
    kept = np.sort(np.argsort(-np.abs(weights), kind="stable")[:most])
    kept = kept[weights[kept] != 0]
    return names[kept], weights[kept].astype(np.int64)
