"""Learning from unlabelled sequences: the Baum-Welch algorithm, which is EM for HMMs.

No step lowers the objective: the log-likelihood of the data, plus Σ pseudo-count × log parameter.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from tagger.hmm import inference
from tagger.hmm.alphabet import Sequences
from tagger.hmm.histories import Histories
from tagger.hmm.parameters import Parameters, log, normalize, prepare
from tagger.jit import Floats


class Problem(NamedTuple):
    """All that stays the same from step to step."""

    histories: Histories
    unlabeled: Sequences
    labeled_counts: Parameters
    pseudo_counts: Parameters
    frozen: Collection[str]


class Fit(NamedTuple):
    parameters: Parameters
    log_likelihoods: list[float]  # of the starting model, then after each step
    objectives: list[float]
    converged: bool


def baum_welch(
    parameters: Parameters,
    problem: Problem,
    iterations: int,
    tolerance: float | None,
    on_step: Callable[[float], None],
) -> Fit:
    log_likelihoods: list[float] = []
    objectives: list[float] = []

    def record(parameters: Parameters, of_unlabeled: float) -> None:
        log_likelihoods.append(of_unlabeled + _score(problem.labeled_counts, parameters))
        objectives.append(log_likelihoods[-1] + _score(problem.pseudo_counts, parameters))

    def converged() -> bool:
        gain = objectives[-1] - objectives[-2] if len(objectives) > 1 else np.inf
        return tolerance is not None and gain <= tolerance

    for _ in range(iterations):
        counts, log_likelihood = e_step(parameters, problem)
        record(parameters, log_likelihood)
        if converged():
            break
        parameters = m_step(parameters, counts, problem)
        on_step(log_likelihoods[-1])
    else:  # The last model has no E-step to score it.
        record(parameters, _log_likelihood(parameters, problem))
    return Fit(parameters, log_likelihoods, objectives, converged())


def e_step(parameters: Parameters, problem: Problem) -> tuple[Parameters, float]:
    """Expectation: how often the model expects to have used each parameter, given the data."""
    model = prepare(problem.histories.expand(parameters))
    counts, log_likelihood = inference.expected_counts(model, problem.unlabeled)
    return problem.histories.fold(counts), log_likelihood


def m_step(parameters: Parameters, expected: Parameters, problem: Problem) -> Parameters:
    """Maximisation: relative frequencies. A row with no counts keeps its values."""
    # π(i)    ∝ γ₀(i)
    # a(i, j) ∝ Σ_t ξ_t(i, j)
    # b(i, k) ∝ Σ_t γ_t(i), over the steps with o_t = k
    tables = []
    for index, name in enumerate(Parameters._fields):
        counts = expected[index] + problem.labeled_counts[index] + problem.pseudo_counts[index]
        old = parameters[index]
        tables.append(old if name in problem.frozen else normalize(counts, fallback=old))
    return Parameters(*tables)


def random_restart(
    parameters: Parameters, frozen: Collection[str], random: np.random.Generator
) -> Parameters:
    """Draw each row afresh, uniformly among distributions with the same zeros."""

    def draw(table: Floats) -> Floats:
        return normalize(random.exponential(size=table.shape) * (table > 0), fallback=table)

    tables = parameters._asdict().items()
    return Parameters(*(table if name in frozen else draw(table) for name, table in tables))


def _log_likelihood(parameters: Parameters, problem: Problem) -> float:
    model = prepare(problem.histories.expand(parameters))
    scores = inference.log_likelihoods(model, problem.unlabeled)
    inference.require_possible(model, problem.unlabeled, scores)
    return float(scores.sum())


def _score(counts: Parameters, parameters: Parameters) -> float:
    """Σ count × log parameter."""
    pairs = zip(counts, parameters, strict=True)
    return sum(float((c[c > 0] * log(table[c > 0])).sum()) for c, table in pairs)
