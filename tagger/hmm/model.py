"""The HMM as users see it: it checks, turns names into numbers, and calls the algorithms."""

import itertools
import json
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tagger.hmm import checks, counting, fitting, forward_backward, inference, sampling, storage
from tagger.hmm.alphabet import Alphabet, Sequences, show
from tagger.hmm.baum_welch import random_restart
from tagger.hmm.filtering import Belief
from tagger.hmm.histories import Histories
from tagger.hmm.n_best import n_best
from tagger.hmm.parameters import Parameters, PreparedModel, log, log_normalize, prepare
from tagger.hmm.viterbi import delta_table, psi_table
from tagger.hmm.windows import best_paths
from tagger.jit import Floats, Ints
from tagger.system.atomic import atomic_write
from tagger.system.errors import ModelFileError, TaggerError

Names = Iterable[Hashable]
Seed = int | np.random.Generator | None


class BestPath(NamedTuple):
    path: list[Any]
    log_probability: float  # log P(path, observed)


class Sample(NamedTuple):
    observed: list[Any]
    states: list[Any]


class Fit(NamedTuple):
    model: "HMM"
    log_likelihoods: list[float]  # of all the data: under the starting model, then after each step
    objectives: list[float]  # the same plus the pseudo-counts' term; this is what never falls
    converged: bool  # whether the last step gained no more than the tolerance


@dataclass(frozen=True, init=False, eq=False, repr=False)
class HMM:
    """A discrete hidden Markov model λ = (A, B, π). It never changes, and all logs are natural.

    `start[i]` is π(i), `transitions[i][j]` is P(next state j | state i), and `emissions[i][k]` is
    P(symbol k | state i). States and symbols are any hashable values, by default 0, 1, 2 …
    Above order 1, `transitions` has a row for each of `histories`, the tuples of recent states.
    """

    start: Floats
    transitions: Floats
    emissions: Floats
    states: tuple[Any, ...]
    symbols: tuple[Any, ...]
    order: int
    _parameters: Parameters
    _histories: Histories

    def __init__(
        self,
        start: ArrayLike,
        transitions: ArrayLike,
        emissions: ArrayLike,
        states: Names | None = None,
        symbols: Names | None = None,
        order: int = 1,
    ) -> None:
        tables = Parameters(
            checks.frozen_floats(start, "start", 1),
            checks.frozen_floats(transitions, "transitions", 2),
            checks.frozen_floats(emissions, "emissions", 2),
        )
        histories = Histories(
            Alphabet(range(len(tables.start)) if states is None else states, "state"),
            Alphabet(range(tables.emissions.shape[1]) if symbols is None else symbols, "symbol"),
            order,
        )
        states, symbols = histories.states.names, histories.symbols.names
        rows = (), histories.names, states
        for check in zip(tables, Parameters._fields, histories.shapes, rows, strict=True):
            checks.require_distributions(*check)
        vars(self).update(tables._asdict(), states=states, symbols=symbols, order=histories.order)
        vars(self).update(_parameters=tables, _histories=histories)

    @property
    def histories(self) -> tuple[Any, ...]:
        """The rows of `transitions` and the columns of α, β, ξ, δ and ψ. At order 1, `states`."""
        return self._histories.names

    @cached_property
    def _prepared(self) -> PreparedModel:
        return prepare(self._histories.expand(self._parameters))

    def _encode(self, observed: Names) -> Sequences:
        return self._histories.symbols.encode(observed)

    def _encode_many(self, sequences: Iterable[Names]) -> Sequences:
        return self._histories.symbols.encode_many(sequences)

    # Evaluation

    def log_likelihood(
        self, observed: Names, *, using: Literal["forward", "backward"] = "forward"
    ) -> float:
        """log P(observed), which is −∞ for an impossible sequence."""
        if using not in ("forward", "backward"):
            raise TaggerError(f"using is {show(using)}; it must be 'forward' or 'backward'")
        batch = self._encode(observed)
        if using == "backward" and len(batch.codes):
            log_beta = forward_backward.backward(self._prepared, batch.codes)
            return forward_backward.likelihood_from_beta(self._prepared, batch.codes, log_beta)
        return float(inference.log_likelihoods(self._prepared, batch)[0])

    def log_likelihood_many(self, sequences: Iterable[Names]) -> Floats:
        return inference.log_likelihoods(self._prepared, self._encode_many(sequences))

    def forward(self, observed: Names) -> Floats:
        """log α, time by state: α[t, i] = P(observed[:t + 1], state i at t)."""
        return forward_backward.forward(self._prepared, self._encode(observed).codes)

    def backward(self, observed: Names) -> Floats:
        """log β, time by state: β[t, i] = P(observed[t + 1:] | state i at t)."""
        return forward_backward.backward(self._prepared, self._encode(observed).codes)

    def posteriors(self, observed: Names) -> Floats:
        """γ, time by state: γ[t, i] = P(state i at t | observed)."""
        return self._posteriors(self._encode(observed), 0)

    def _posteriors(self, batch: Sequences, s: int) -> Floats:
        return self._histories.by_state(inference.posteriors(self._prepared, batch, s))

    def pair_posteriors(self, observed: Names) -> Floats:
        """ξ, of shape (T − 1, N, N): ξ[t, i, j] = P(state i at t, state j at t + 1 | observed)."""
        model, batch = self._prepared, self._encode(observed)
        log_alpha = inference.possible_alpha(model, batch, 0)
        log_beta = forward_backward.backward(model, batch.codes)
        return forward_backward.pair_posteriors(model, batch.codes, log_alpha, log_beta)

    def expected_counts(self, sequences: Iterable[Names]) -> Parameters:
        """The expected uses of each start, transition and emission, summed over the sequences."""
        batch = self._encode_many(fitting.unlabeled_sequences(sequences))
        return self._histories.fold(inference.expected_counts(self._prepared, batch)[0])

    # Filtering and prediction

    def filter(self, observed: Names) -> Floats:
        """The belief after each observation, time by state: P(state i at t | observed[:t + 1])."""
        log_alpha = inference.possible_alpha(self._prepared, self._encode(observed), 0)
        return self._histories.by_state(np.exp(log_normalize(log_alpha)))

    def belief(self, probabilities: ArrayLike | None = None) -> Belief:
        """Start filtering online, from π or from the given probability of each of `histories`."""
        log_belief = self._prepared.log_start
        if probabilities is not None:
            given = checks.frozen_floats(probabilities, "the belief", 1)
            checks.require_distributions(given, "the belief", log_belief.shape)
            log_belief = log(given)
        return Belief(self._prepared, self._histories, log_belief)

    def predict_states(self, observed: Names, steps: int = 1) -> Floats:
        """P(state | observed), `steps` after the last observation."""
        return self._predict(observed, steps).probabilities

    def predict_symbols(self, observed: Names, steps: int = 1) -> Floats:
        """P(symbol | observed), `steps` after the last observation."""
        return self._predict(observed, checks.whole_number(steps, "steps", 1)).symbol_probabilities

    def _predict(self, observed: Names, steps: int) -> Belief:
        batch = self._encode(observed)
        if not len(batch.codes):  # π is already one step ahead of an empty sequence.
            return self.belief().advance(checks.whole_number(steps, "steps", least=1) - 1)
        last = inference.last_alpha(self._prepared, batch.codes)[-1]
        inference.require_possible(self._prepared, batch, last.max(keepdims=True))
        return Belief(self._prepared, self._histories, log_normalize(last)).advance(steps)

    # Decoding

    def viterbi(self, observed: Names) -> BestPath:
        """The most probable path, and log P(path, observed)."""
        paths, scores = self._viterbi(self._encode(observed))
        return BestPath(paths, scores[0])

    def viterbi_many(self, sequences: Iterable[Names]) -> list[BestPath]:
        batch = self._encode_many(sequences)
        paths, scores = self._viterbi(batch)
        spans = zip(itertools.pairwise(batch.bounds.tolist()), scores, strict=True)
        return [BestPath(paths[first:end], score) for (first, end), score in spans]

    def _viterbi(self, batch: Sequences) -> tuple[list[Any], list[float]]:
        paths, scores = best_paths(self._prepared, batch)
        inference.require_possible(self._prepared, batch, scores)
        return self._histories.decode(paths), scores.tolist()

    def viterbi_tables(self, observed: Names) -> tuple[Floats, Ints]:
        """log δ and ψ, time by state. ψ holds the best previous state's index, or −1 for none."""
        log_delta = delta_table(self._prepared, self._encode(observed).codes)
        return log_delta, psi_table(self._prepared.log_transitions, log_delta)

    def posterior_decode(self, observed: Names) -> list[Any]:
        """The most probable state at each step. Together they may be an impossible path."""
        return self._histories.states.decode(self.posteriors(observed).argmax(axis=1))

    def posterior_decode_many(self, sequences: Iterable[Names]) -> list[list[Any]]:
        batch, decode = self._encode_many(sequences), self._histories.states.decode
        return [decode(self._posteriors(batch, s).argmax(1)) for s in range(len(batch.bounds) - 1)]

    def n_best(self, observed: Names, n: int) -> list[BestPath]:
        """The n most probable paths, best first, or all the possible ones if there are fewer."""
        batch = self._encode(observed)
        found = list(n_best(self._prepared, batch.codes, checks.whole_number(n, "n", least=1)))
        if not found:
            inference.possible_alpha(self._prepared, batch, 0)
        return [BestPath(self._histories.decode(path), score) for path, score in found]

    # Learning

    @classmethod
    def from_labeled(
        cls,
        pairs: counting.Labeled,
        smoothing: float = 0.1,
        *,
        order: int = 1,
        states: Names | None = None,
        symbols: Names | None = None,
    ) -> "HMM":
        """Estimate from (observed, states) pairs, adding `smoothing` to every count.

        `states` and `symbols` default to those that occur, in order of first appearance.
        """
        smoothing = checks.amount(smoothing, "smoothing")
        sequences, paths = counting.unzip(pairs, "pairs")
        fitting.require_data(sum(map(len, sequences)))
        histories = Histories(
            Alphabet.found_in(paths, "state") if states is None else Alphabet(states, "state"),
            Alphabet.found_in(sequences, "symbol")
            if symbols is None
            else Alphabet(symbols, "symbol"),
            order,
        )
        counts = counting.count(histories, sequences, paths, "pairs")
        return cls._over(histories, counting.estimate(counts, smoothing))

    @classmethod
    def random(
        cls, states: int | Names, symbols: int | Names, *, order: int = 1, seed: Seed = 0
    ) -> "HMM":
        """A starting point for Baum-Welch. Give the states and symbols, or how many there are."""
        histories = Histories(
            Alphabet.named_or_numbered(states, "state"),
            Alphabet.named_or_numbered(symbols, "symbol"),
            order,
        )
        ones = Parameters(*map(np.ones, histories.shapes))
        return cls._over(histories, random_restart(ones, (), checks.generator(seed)))

    @classmethod
    def _over(cls, histories: Histories, parameters: Parameters) -> "HMM":
        return cls(*parameters, histories.states.names, histories.symbols.names, histories.order)

    def baum_welch(
        self,
        sequences: Iterable[Names],
        iterations: int = 100,
        *,
        labeled: counting.Labeled = (),
        frozen: str | Collection[str] = (),
        pseudo_counts: fitting.PseudoCounts = 0.0,
        tolerance: float | None = None,
        restarts: int = 0,
        seed: Seed = 0,
        progress: bool = False,
    ) -> Fit:
        """Fit to unlabelled sequences, starting from this model. Its zeros stay zero.

        labeled: (observed, states) pairs whose counts join the expected ones at every step.
        frozen: which of "start", "transitions" and "emissions" to leave as they are.
        pseudo_counts: added to every count; or a dict from those names to a number or an array.
        tolerance: stop once a step raises the objective by no more than this.
        restarts: further runs from random parameters drawn with `seed`. The best run is returned.
        """
        given, histories = self._parameters, self._histories
        problem = fitting.build_problem(given, histories, sequences, labeled, pseudo_counts, frozen)
        run = fitting.best_run(given, problem, iterations, tolerance, restarts, seed, progress)
        return Fit(self._over(histories, run.parameters), *run[1:])

    # Sampling and saving

    def sample(self, length: int, *, seed: Seed = None) -> Sample:
        """A random sequence and the states that emitted it."""
        length, histories = checks.whole_number(length, "length"), self._histories
        expanded = histories.expand(self._parameters)
        observed, path = sampling.sample(expanded, length, checks.generator(seed))
        return Sample(histories.symbols.decode(observed), histories.decode(path))

    def to_json(self) -> dict[str, Any]:
        return storage.to_json(self._parameters, self._histories)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "HMM":
        return cls(**storage.from_json(data))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON. A file that is there is replaced whole or not at all."""
        text = json.dumps(self.to_json())
        with atomic_write(path) as file:
            file.write(f"{text}\n".encode())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "HMM":
        try:
            return cls.from_json(json.loads(Path(path).read_bytes()))
        except OSError as error:
            raise ModelFileError(f"{path}: {error.strerror}; check the path") from None
        except TaggerError as error:
            raise ModelFileError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise ModelFileError(f"{path}: not JSON ({error}); use a file from HMM.save") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self._parameters, self.states, self.symbols, self.order)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, HMM)
            and (self.states, self.symbols) == (other.states, other.symbols)
            and all(map(np.array_equal, self._parameters, other._parameters))
        )

    def __hash__(self) -> int:
        return hash((self.states, self.symbols))

    def __repr__(self) -> str:
        return f"HMM(states={show(self.states)}, symbols={show(self.symbols)}, order={self.order})"
