import tracemalloc

import numpy as np
import pytest

from tagger import HMM
from tagger.hmm import ImpossibleSequenceError, windows


@pytest.fixture(params=[1, 2, 7, 40])
def short_windows(request, monkeypatch):
    monkeypatch.setattr(windows, "WINDOW_CELLS", 0)
    monkeypatch.setattr(windows, "SHORTEST_WINDOW", request.param)


def by_whole_tables(model, observed):
    log_delta, psi = model.viterbi_tables(observed)
    path = [log_delta[-1].argmax()]
    for row in psi[:0:-1]:
        path.append(row[path[-1]])
    return path[::-1], log_delta[-1].max()


@pytest.mark.parametrize("states", [2, 5, 17, 45])
def test_windows_give_the_path_of_the_whole_table(short_windows, states):
    dense = HMM.random(states, 3, seed=states)
    sticky = HMM(dense.start, 0.9 * np.eye(states) + 0.1 * dense.transitions, dense.emissions)
    all_ties = HMM(*(np.full_like(t, 1 / t.shape[-1]) for t in dense._parameters))
    for model in (dense, sticky, all_ties):
        sequences = [model.sample(n, seed=n).observed for n in (1, 39, 40, 41, 42, 43, 80, 301)]
        expected = [by_whole_tables(model, observed) for observed in sequences]
        assert model.viterbi_many([[], *sequences]) == [([], 0.0), *expected]


def test_the_last_symbol_can_overturn_every_guess(short_windows):
    model = HMM([0.5, 0.5], np.eye(2), [[1, 0], [0.5, 0.5]], "AB", "xy")
    assert model.viterbi("x" * 200).path == ["A"] * 200
    assert model.viterbi("x" * 200 + "y").path == ["B"] * 201


@pytest.mark.parametrize("step", [0, 41, 199])
def test_an_impossible_step_is_found_in_any_window(short_windows, step):
    model = HMM([0.5, 0.5], np.eye(2), [[1, 0], [1, 0]], "AB", "xy")
    with pytest.raises(ImpossibleSequenceError, match=f"at index {step};"):
        model.viterbi("x" * step + "y" + "x" * (199 - step))


def test_memory_does_not_grow_with_steps_times_states():
    model, observed = HMM.random(45, 2), np.zeros(100_000, int)
    model.viterbi(observed[:2])
    tracemalloc.start()
    try:
        model.viterbi(observed)
        assert tracemalloc.get_traced_memory()[1] < len(observed) * 45 * 8 / 5
    finally:
        tracemalloc.stop()
