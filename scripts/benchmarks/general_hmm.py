"""`tagger.HMM` against hmmlearn's CategoricalHMM: the same model and the same integer arrays.

Each timing goes through the public interface and includes building the model.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from threadpoolctl import threadpool_limits

from scripts.benchmarks.timing import median_seconds, print_table
from tagger import HMM
from tagger.jit import Ints

SYMBOLS = 50

# Each task, for us and for hmmlearn.
TASKS: dict[str, tuple[Callable[[HMM, list[Ints]], object], str]] = {
    "scoring": (HMM.log_likelihood_many, "score"),
    "Viterbi": (HMM.viterbi_many, "decode"),
    "Baum-Welch step": (partial(HMM.baum_welch, iterations=1), "fit"),
}


def ours(model: HMM, task: str, sequences: list[Ints]) -> object:
    return TASKS[task][0](HMM(model.start, model.transitions, model.emissions), sequences)


def theirs(model: HMM, task: str, implementation: str, column: Ints, lengths: list[int]) -> Any:
    peer = CategoricalHMM(
        len(model.states),
        n_features=SYMBOLS,
        implementation=implementation,
        init_params="",
        n_iter=1,
    )
    peer.startprob_ = model.start.copy()
    peer.transmat_ = model.transitions.copy()
    peer.emissionprob_ = model.emissions.copy()
    return getattr(peer, TASKS[task][1])(column, lengths)


def measure(states: int, count: int, steps: int, task: str, rounds: int) -> list[object]:
    model = HMM.random(states, SYMBOLS)
    column = np.array(model.sample(count * steps, seed=0).observed)[:, None]
    sequences = list(column.reshape(count, steps))
    ours(model, task, [sequences[0][:10]])  # Compiles.

    def peer(implementation: str, column: Ints, lengths: list[int]) -> Callable[[], object]:
        return partial(theirs, model, task, implementation, column, lengths)

    # The slower implementation can take minutes, so the two are compared on the first steps.
    lengths = [min(steps, 20_000)] * min(count, 1000)
    trial = {name: peer(name, column[: sum(lengths)], lengths) for name in ("scaling", "log")}
    faster, _ = min(median_seconds(trial, rounds).items(), key=lambda entry: entry[1])

    contestants: dict[str, Callable[[], object]] = {
        "ours": partial(ours, model, task, sequences),
        "theirs": peer(faster, column, [steps] * count),
    }
    we, they = median_seconds(contestants, rounds).values()
    figures = f"{we * 1000:,.1f}", f"{they * 1000:,.1f} ({faster})", f"{they / we:.1f}×"
    return [states, f"{count:,} × {steps:,}", task, *figures]


def run(quick: bool) -> None:
    shapes = [(250, 20), (1, 20_000)] if quick else [(2500, 20), (1, 1_000_000)]
    with threadpool_limits(1):
        print_table(
            "The general HMM against the faster of hmmlearn's two implementations, one core",
            ["states", "sequences × steps", "task", "tagger.HMM, ms", "hmmlearn, ms", "speed-up"],
            (
                measure(states, count, steps, task, rounds=3)
                for states in (4, 45)
                for count, steps in shapes
                for task in TASKS
            ),
        )
