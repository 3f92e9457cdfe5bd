"""Fit the tokeniser's two small classifiers."""

import warnings

import numpy as np

from tagger.jit import Bools, Ints
from tagger.text.conventions import LARGEST_WEIGHT, WEIGHT_SCALE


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
