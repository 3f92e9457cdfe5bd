import itertools
import math

import numpy as np
import pytest

from tagger import HMM, TaggerError
from tagger.hmm import ImpossibleSequenceError, Parameters
from tests.hmm.cases import XY, arrays, assert_close, random_model, random_rows, textbook

PAIRS = [("xxy", "AAB"), ("", ""), ("yx", "AB")]


def test_counts_with_additive_smoothing():
    hmm = HMM.from_labeled(iter(PAIRS), smoothing=0.5, symbols="xyz")
    assert (hmm.states, hmm.symbols) == (("A", "B"), ("x", "y", "z"))
    assert_close(hmm.start, [2.5 / 3, 0.5 / 3])
    assert_close(hmm.transitions, [[1.5 / 4, 2.5 / 4], [0.5, 0.5]])
    assert_close(hmm.emissions, [np.array([2.5, 1.5, 0.5]) / 4.5, np.array([1.5, 1.5, 0.5]) / 3.5])


def test_unsmoothed_counts_keep_zeros_and_make_empty_rows_uniform():
    expected = HMM([1, 0], [[1 / 3, 2 / 3], [0.5, 0.5]], [[2 / 3, 1 / 3], [0.5, 0.5]], "AB", "xy")
    assert HMM.from_labeled(PAIRS, smoothing=0) == expected


def test_very_short_sequences_can_be_written_without_doubt():
    hmm = HMM.from_labeled([tuple(zip(("the", "DT"), ("cat", "NN"), strict=True))])
    assert (hmm.states, hmm.symbols) == (("DT", "NN"), ("the", "cat"))
    hmm = HMM.from_labeled([(["x"], ["A"]), (["y"], ["B"])], smoothing=0)
    assert_close(hmm.baum_welch([["x"], ["x"], ["y"]], 1).model.start, [2 / 3, 1 / 3])


def test_counting_samples_recovers_the_model():
    hmm = HMM(
        [0.3, 0.7, 0], [[0, 0.9, 0.1], [0.2, 0, 0.8], [1, 0, 0]], [[0, 1], [0.6, 0.4], [1, 0]]
    )
    random = np.random.default_rng(0)
    samples = [hmm.sample(8, seed=random) for _ in range(3000)]
    learnt = HMM.from_labeled(samples, smoothing=0, states=range(3), symbols=range(2))
    for table, expected in zip(arrays(learnt), arrays(hmm), strict=True):
        assert_close(table, expected, rtol=0.1)
    assert hmm.sample(50, seed=1) == hmm.sample(50, seed=1) != hmm.sample(50, seed=2)


def test_a_row_with_no_counts_keeps_its_values():
    stepped = XY.baum_welch([["x", "x", "y"]], iterations=1).model
    assert stepped == XY
    lopsided = HMM([1, 0], [[0.1, 0.9], [0.3, 0.7]], np.eye(2), "AB", "xy")
    stepped = lopsided.baum_welch(["xxy"], iterations=1).model
    assert_close(stepped.transitions, [[0.5, 0.5], [0.3, 0.7]])


@pytest.mark.parametrize("restarts", [0, 3])
@pytest.mark.parametrize("frozen", Parameters._fields)
def test_a_frozen_table_comes_back_bit_for_bit(frozen, restarts):
    hmm = HMM([0.3333333, 0.6666666], *arrays(textbook("mood"))[1:])
    fit = hmm.baum_welch([[0, 1, 1, 0]], 5, frozen=frozen, pseudo_counts=1, restarts=restarts)
    for name in Parameters._fields:
        assert (getattr(fit.model, name).tobytes() == getattr(hmm, name).tobytes()) == (
            name == frozen
        )


@pytest.mark.parametrize("seed", range(48))
def test_no_step_lowers_the_objective(seed):
    random = np.random.default_rng(seed)
    order = 1 + seed % 3 // 2
    shapes = (3,), (3 if order == 1 else 12, 3), (3, 4)
    kinds = {"zeros": 0.3 * (seed % 2), "tiny": 0.3 * (seed % 5 == 0)}
    hmm = HMM(*(random_rows(random, shape, **kinds) for shape in shapes), order=order)
    samples = [hmm.sample(length, seed=random) for length in random.integers(1, 30, size=8)]
    fit = hmm.baum_welch(
        [observed for observed, _ in samples],
        iterations=20,
        labeled=samples[: random.choice([0, 3])],
        pseudo_counts=random.choice([0, 0.7]),
        frozen=[name for name in Parameters._fields if random.random() < 0.2],
    )
    assert len(fit.objectives) == 21
    assert np.isfinite(fit.objectives).all()
    assert np.diff(fit.objectives).min() > -1e-10
    for before, after in zip(arrays(hmm), arrays(fit.model), strict=True):
        assert not after[before == 0].any()


def test_the_history_runs_from_the_given_model_to_the_result():
    hmm, sequences = textbook("mood"), [["happy", "sad", "sad"], ["sad"]]
    fit = hmm.baum_welch(iter(map(iter, sequences)), iterations=3, pseudo_counts=2)
    for steps in range(4):
        model = hmm.baum_welch(sequences, iterations=steps, pseudo_counts=2).model
        likelihood = model.log_likelihood_many(sequences).sum()
        prior = 2 * sum(np.log(table).sum() for table in arrays(model))
        assert_close(fit.log_likelihoods[steps], likelihood)
        assert_close(fit.objectives[steps], likelihood + prior)
    assert hmm.baum_welch(sequences, iterations=0).model == hmm


def test_the_tolerance_stops_at_the_first_small_gain():
    hmm = random_model(np.random.default_rng(0), 2, 3)
    sequences = [hmm.sample(200, seed=0).observed]
    fit = hmm.baum_welch(sequences, iterations=1000, tolerance=0.01)
    gains = np.diff(fit.objectives)
    assert fit.converged and gains[-1] <= 0.01 < gains[:-1].min()
    assert fit == hmm.baum_welch(sequences, iterations=len(gains), tolerance=0.01)
    assert not hmm.baum_welch(sequences, iterations=len(gains) - 1, tolerance=0.01).converged


def test_restarts_are_seeded_and_escape_a_symmetric_start():
    flat, sequences = HMM([0.5] * 2, [[0.5] * 2] * 2, [[0.5] * 2] * 2, "AB", "xy"), ["xy" * 20]
    assert flat.baum_welch(sequences).log_likelihoods[-1] == pytest.approx(40 * math.log(0.5))
    first, again, other = (flat.baum_welch(sequences, restarts=4, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first.log_likelihoods[-1] == pytest.approx(0, abs=1e-6)
    assert first.model.baum_welch(sequences, 1, restarts=3).log_likelihoods[0] > -1e-6
    assert HMM.random(2, "xy", seed=1) == HMM.random([0, 1], "xy", seed=1) != HMM.random(2, "xy")


def test_labelled_and_unlabelled_counts_add_up():
    hmm = HMM.from_labeled(PAIRS, smoothing=1)
    labeled = [2, 0], [[1, 2], [0, 0]], [[2, 1], [1, 1]]
    fit = hmm.baum_welch(["xyy"], iterations=1, labeled=PAIRS)
    for table, soft, hard in zip(
        arrays(fit.model), hmm.expected_counts(["xyy"]), labeled, strict=True
    ):
        assert_close(table, (soft + hard) / (soft + hard).sum(axis=-1, keepdims=True))
    joint = sum(
        (np.log(table) * hard).sum() for table, hard in zip(arrays(hmm), labeled, strict=True)
    )
    assert_close(fit.log_likelihoods[0], joint + hmm.log_likelihood("xyy"))
    assert hmm.baum_welch([], 1, labeled=PAIRS, pseudo_counts=1).model == hmm


@pytest.mark.parametrize("iterations", [0, 1])
def test_training_names_the_impossible_sequence(iterations):
    with pytest.raises(ImpossibleSequenceError, match=r"sequences\[1\] .* 'y' at index 0"):
        XY.baum_welch(["xy", "yx"], iterations)
    with pytest.raises(ImpossibleSequenceError, match=r"labeled\[1\] .* zero in emissions"):
        XY.baum_welch(["xy"], iterations, labeled=[("x", "A"), ("xx", "AB"), ("y", "B")])


def test_progress_shows_only_when_asked(capsys):
    XY.baum_welch(["xy"], 3)
    assert capsys.readouterr() == ("", "")
    XY.baum_welch(["xy"], 30, restarts=1, tolerance=0, progress=True)
    assert "60/60" in capsys.readouterr().err


def test_second_order_learns_what_first_order_cannot():
    pairs = [("x" * 9, "AAB" * 3)]
    hmm = HMM.from_labeled(pairs, smoothing=0, order=2)
    assert hmm.histories == (("A",), ("B",), ("A", "A"), ("A", "B"), ("B", "A"), ("B", "B"))
    assert hmm.transitions.tolist() == [[1, 0], [0.5, 0.5], [0, 1], [1, 0], [1, 0], [0.5, 0.5]]
    assert hmm.viterbi("x" * 7) == (list("AABAABA"), 0)
    assert hmm.posterior_decode("x" * 7) == hmm.sample(7).states == list("AABAABA")
    assert hmm.predict_states("x", 2).tolist() == hmm.filter("xxx")[-1].tolist() == [0, 1]
    assert HMM.from_labeled(pairs, smoothing=0).viterbi("x" * 7).path != list("AABAABA")


@pytest.mark.parametrize(("n", "order"), [(1, 3), (2, 2), (2, 4), (3, 2), (3, 3)])
def test_higher_orders_against_their_definition(n, order):
    hmm, observed = HMM.random(n, 2, order=order, seed=n), [0, 1, 1, 0, 1]
    joint, counts = {}, Parameters(*map(np.zeros_like, arrays(hmm)))
    gamma = np.zeros((5, n))
    for path in itertools.product(range(n), repeat=5):
        rows = [hmm.histories.index(path[:t][-order:]) for t in range(1, 5)]
        uses = ([path[0]],), (rows, path[1:]), (path, observed)
        joint[path] = math.prod(
            table[at].prod() for table, at in zip(arrays(hmm), uses, strict=True)
        )
        gamma[range(5), path] += joint[path]
        for table, at in zip(counts, uses, strict=True):
            np.add.at(table, at, joint[path])
    total = sum(joint.values())

    assert_close(np.exp(hmm.log_likelihood(observed)), total)
    assert_close(hmm.posteriors(observed), gamma / total)
    found = {tuple(path): np.exp(score) for path, score in hmm.n_best(observed, 1000)}
    assert found == pytest.approx(joint, rel=1e-10, abs=0)
    for table, expected in zip(hmm.expected_counts([observed]), counts, strict=True):
        assert_close(table, expected / total)
    for path in list(joint)[::7]:
        fit = hmm.baum_welch([], 0, labeled=[(observed, path)])
        assert_close(np.exp(fit.log_likelihoods), [joint[path]])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pairs": []}, "nothing to learn"),
        ({"pairs": [([], [])]}, "nothing to learn"),
        ({"pairs": [("xy", "AB"), ("xy", "A")]}, r"pairs\[1\] has 2 symbols but 1 states"),
        ({"pairs": [[("x", "A"), ("y", "B"), ("x", "A")]]}, r"pairs\[0\] is not a pair"),
        ({"pairs": [("x", "A"), ("y", "B")]}, "steps of one sequence"),
        ({"pairs": [[("the", "DT"), ("cat", "NN")]] * 2}, r"could be two \(symbol, state\) steps"),
        ({"pairs": ("xy", "AB")}, r"pairs\[0\] is not a pair"),
        ({"pairs": [([["x"]], "A")]}, r"\['x'\] cannot be a symbol"),
        ({"states": "A"}, r"pairs\[0\] has 'B' at index 2, which is not a state"),
        ({"smoothing": -1}, "smoothing is -1"),
        ({"smoothing": math.nan}, "smoothing is nan"),
        ({"order": 0}, "order is 0"),
        ({"order": 10**12}, "past the limit"),
        ({"pairs": [([0] * 6000, range(6000))]}, "not swapped"),
    ],
)
def test_bad_labelled_data(arguments, message):
    with pytest.raises(TaggerError, match=message):
        HMM.from_labeled(**{"pairs": PAIRS, **arguments})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sequences": [[], []]}, "nothing to learn"),
        ({"sequences": "xxy"}, "one string"),
        ({"sequences": ["x", "x"]}, "looks like one sequence"),
        ({"sequences": np.array([["x"], ["y"]])}, "looks like one sequence"),
        ({"sequences": [0, 1]}, r"sequences\[0\] is 0, which is not a sequence"),
        ({"iterations": 2.5}, "iterations is 2.5"),
        ({"restarts": -1}, "restarts is -1"),
        ({"tolerance": "small"}, "tolerance is 'small'"),
        ({"seed": -1}, "seed is -1"),
        ({"frozen": "emission"}, "frozen names 'emission'"),
        ({"frozen": True}, "frozen names True"),
        ({"pseudo_counts": -1}, "pseudo_counts is -1"),
        ({"pseudo_counts": {"pi": 1}}, "pseudo_counts names 'pi'"),
        ({"pseudo_counts": {"start": [1, 2, 3]}}, r"shape \(2,\)"),
        ({"pseudo_counts": {"start": [1, math.inf]}}, "finite"),
    ],
)
def test_bad_training_options(arguments, message):
    with pytest.raises(TaggerError, match=message):
        XY.baum_welch(**{"sequences": ["xy"], **arguments})
