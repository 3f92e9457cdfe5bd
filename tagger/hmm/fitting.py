"""Around Baum-Welch: its options checked, its restarts run and its progress shown."""

import bisect
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tagger.hmm import checks, counting
from tagger.hmm.alphabet import as_sequences, show
from tagger.hmm.baum_welch import Fit, Problem, baum_welch, random_restart
from tagger.hmm.histories import Histories
from tagger.hmm.parameters import Parameters
from tagger.jit import Floats
from tagger.system.errors import TaggerError

PseudoCounts = float | Mapping[str, ArrayLike]


def unlabeled_sequences(sequences: Iterable[Any]) -> list[Any]:
    """Letters, or a column, would pass for many sequences of one step, and teach no transition."""
    listed = as_sequences(sequences, "sequences")
    column = isinstance(sequences, np.ndarray) and sequences.shape[1:] == (1,)
    if len(listed) > 1 and (column or all(map(counting.is_letter, listed))):
        raise TaggerError(
            f"sequences is {show(sequences if column else listed)}, which looks like one sequence;"
            " put it in a list, or write each sequence of one step as a list"
        )
    return listed


def require_data(steps: float) -> None:
    if not steps:
        raise TaggerError("there is nothing to learn from; pass at least one non-empty sequence")


def build_problem(
    parameters: Parameters,
    histories: Histories,
    sequences: Iterable[Any],
    labeled: counting.Labeled,
    pseudo_counts: PseudoCounts,
    frozen: str | Collection[str],
) -> Problem:
    unlabeled = histories.symbols.encode_many(unlabeled_sequences(sequences))
    labeled_counts = _labeled_counts(parameters, histories, labeled)
    require_data(float(len(unlabeled.codes) + labeled_counts.emissions.sum()))
    if isinstance(pseudo_counts, Mapping):
        _table_names(pseudo_counts, "pseudo_counts")
    else:
        pseudo_counts = dict.fromkeys(
            Parameters._fields, checks.amount(pseudo_counts, "pseudo_counts")
        )
    tables = parameters._asdict().items()
    prior = Parameters(*(_prior(pseudo_counts.get(name, 0), name, table) for name, table in tables))
    return Problem(histories, unlabeled, labeled_counts, prior, _table_names(frozen, "frozen"))


def _table_names(names: Any, what: str) -> list[str]:
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    for name in listed:
        if not isinstance(name, str) or name not in Parameters._fields:
            raise TaggerError(f"{what} names {show(name)}; use start, transitions or emissions")
    return listed


def _prior(given: ArrayLike, name: str, table: Floats) -> Floats:
    counts = checks.frozen_floats(given, f"pseudo_counts[{name!r}]")
    if counts.shape not in ((), table.shape) or not (np.isfinite(counts) & (counts >= 0)).all():
        raise TaggerError(
            f"pseudo_counts[{name!r}] must be one number or an array of shape {table.shape},"
            " finite and not negative"
        )
    return counts * (table > 0)  # A zero is part of the model's structure, and stays.


def _labeled_counts(
    parameters: Parameters, histories: Histories, labeled: counting.Labeled
) -> Parameters:
    sequences, paths = counting.unzip(labeled, "labeled")

    def count(part: slice) -> Parameters:
        return counting.count(histories, sequences[part], paths[part], "labeled")

    def zeros_used(counts: Parameters) -> list[str]:
        tables = zip(Parameters._fields, counts, parameters, strict=True)
        return [name for name, used, table in tables if used[table == 0].any()]

    counts = count(slice(None))
    if zeros_used(counts):
        s = bisect.bisect(
            range(len(paths)), False, key=lambda s: any(zeros_used(count(slice(s + 1))))
        )
        raise checks.ImpossibleSequenceError(
            f"labeled[{s}] is impossible under this model: it needs a zero in"
            f" {zeros_used(count(slice(s + 1)))[0]}; correct its states, or smooth the model"
        )
    return counts


def best_run(
    parameters: Parameters,
    problem: Problem,
    iterations: int,
    tolerance: float | None,
    restarts: int,
    seed: int | np.random.Generator | None,
    progress: bool,
) -> Fit:
    """Run from the given parameters, then from each random restart. The best objective wins."""
    from tqdm import tqdm

    iterations = checks.whole_number(iterations, "iterations")
    restarts = checks.whole_number(restarts, "restarts")
    tolerance = None if tolerance is None else checks.amount(tolerance, "tolerance")
    random = checks.generator(seed)
    total = iterations * (restarts + 1)
    with tqdm(total=total, desc="Baum-Welch", unit="step", disable=not progress) as bar:

        def on_step(log_likelihood: float) -> None:
            bar.set_postfix_str(f"log-likelihood {log_likelihood:.3f}", refresh=False)
            bar.update()

        def run(number: int) -> Fit:
            first = random_restart(parameters, problem.frozen, random) if number else parameters
            result = baum_welch(first, problem, iterations, tolerance, on_step)
            bar.update(iterations + 1 - len(result.objectives))  # The steps it did not need.
            return result

        return max(map(run, range(restarts + 1)), key=lambda result: result.objectives[-1])
