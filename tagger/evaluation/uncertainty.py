"""How far to trust a score. Errors come in runs, so the unit of chance is the sentence."""

import numpy as np
from numpy.typing import NDArray
from scipy import signal, stats


def accuracy_interval(right: NDArray[np.int64], tokens: NDArray[np.int64]) -> tuple[float, float]:
    """A 95% interval, from each sentence's count of right tags and of tokens.

    It is Wilson's interval for as many independent tokens as would vary as much as these
    sentences do (Kish's effective sample size), and never for more tokens than there are.
    """
    sentences, total = len(tokens), tokens.sum()
    if sentences < 2:
        return 0.0, 1.0
    p = right.sum() / total
    variance = ((right - p * tokens) ** 2).sum() / total**2 * sentences / (sentences - 1)
    n = min(total, p * (1 - p) / variance) if variance > 0 else total
    t = stats.t.ppf(0.975, sentences - 1)
    centre = (p + t**2 / (2 * n)) / (1 + t**2 / n)
    margin = t * np.sqrt(p * (1 - p) / n + t**2 / (4 * n**2)) / (1 + t**2 / n)
    return float(np.clip(centre - margin, 0, p)), float(np.clip(centre + margin, p, 1))


def paired_p_value(gains: NDArray[np.int64]) -> float:
    """The two-sided permutation test, from each sentence's gain in right tags.

    If the models were equally good, each gain would be as likely to be a loss. The sum of the
    gains that come out positive is then a sum of scaled binomials, so no sampling is needed.
    """
    distribution = np.ones(1)
    sizes, counts = np.unique(np.abs(gains[gains != 0]), return_counts=True)
    for size, count in zip(sizes, counts, strict=True):
        scaled_binomial = np.zeros(size * count + 1)
        scaled_binomial[::size] = stats.binom.pmf(np.arange(count + 1), count, 0.5)
        distribution = signal.convolve(distribution, scaled_binomial)
    smaller_side = min(gains[gains > 0].sum(), -gains[gains < 0].sum())
    return float(np.clip(2 * distribution[: smaller_side + 1].sum(), 0, 1))
