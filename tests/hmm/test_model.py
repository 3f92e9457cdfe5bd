"""What goes in and out of the HMM class: names, bad input, immutability and files."""

import copy
import datetime
import json
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest

from tagger import HMM, TaggerError
from tagger.hmm import ImpossibleSequenceError
from tagger.system.errors import ModelFileError
from tests.hmm.cases import XY, arrays, textbook

NAMES = [
    *(True, 0, "0", "", "ğ\n\ud800", None, -7, 2**70, 0.1, math.inf, b"\xff"),
    *((), (1, 2), ((1,), ("a", None)), frozenset({1, (2, "b")})),
]
NUMBERED = HMM(*arrays(XY))


def mirror(names):
    """Each state emits its own name."""
    n = len(names)
    return HMM(np.full(n, 1 / n), np.full((n, n), 1 / n), np.eye(n), names, names)


@pytest.mark.parametrize("names", [NAMES, [(0, 1), (1, 0)], [1, 0], [False, True], [5, -1]])
def test_any_hashable_names_come_back_as_given_and_survive_json(names, tmp_path):
    hmm = mirror(names)
    hmm.save(tmp_path / "modèle.json")
    for model in (hmm, HMM.load(tmp_path / "modèle.json"), HMM.from_labeled([(names, names)])):
        assert repr(model.viterbi(names).path) == repr(names)
        assert repr(model.symbols) == repr(tuple(names))


def test_integer_arrays_hold_names_not_column_numbers():
    assert mirror([1, 0]).posteriors(np.array([1])).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    "observed",
    [
        *(np.array([0, 1, 1], dtype) for dtype in ("u1", ">i4", "u8", float, bool, object)),
        np.array([[0], [1], [1]]),
        np.array([0, 9, 1, 9, 1])[::2],
        (np.int64(0), True, 1.0),
        b"\0\1\1",
    ],
)
def test_equal_values_are_the_same_symbol(observed):
    assert NUMBERED.viterbi(observed).path == [0, 1, 1]
    assert NUMBERED.viterbi_many([observed, np.array([0])])[0].path == [0, 1, 1]


def test_numpy_names_become_plain_ones():
    assert repr(mirror([np.int8(3), np.str_("a")]).states) == "(3, 'a')"
    nested = mirror([(np.int64(1), np.float32(0.1), np.True_)])
    assert HMM.from_json(json.loads(json.dumps(nested.to_json()))) == nested


@pytest.mark.parametrize("hmm", [XY, NUMBERED])
@pytest.mark.parametrize(
    "stranger", [2, -1, 0.5, math.nan, 2**70, "z", "0", None, (0,), [0], {}, ([],), np.eye(2)]
)
def test_a_symbol_outside_the_alphabet_is_named(hmm, stranger):
    observed = [hmm.symbols[0], stranger]
    for call in (hmm.log_likelihood, hmm.viterbi, hmm.posteriors, hmm.forward):
        with pytest.raises(TaggerError, match="at index 1, which is not a symbol") as caught:
            call(observed)
        assert f"has {repr(stranger).splitlines()[0]}" in str(caught.value)
        assert "\n" not in str(caught.value)
    with pytest.raises(TaggerError, match=r"sequences\[1\] has"):
        hmm.baum_welch([observed[:1], observed])
    with pytest.raises(TaggerError, match="not a symbol"):
        hmm.belief().observe(stranger)


@pytest.mark.parametrize(
    ("value", "dtype"), [(2, "i8"), (-1, "i1"), (2**64 - 1, "u8"), (0.5, "f8")]
)
def test_a_stranger_in_an_array_is_named(value, dtype):
    with pytest.raises(TaggerError, match=f"has {value} at index 1"):
        NUMBERED.log_likelihood(np.array([0, value], dtype))


@pytest.mark.parametrize("observed", [None, 3, {"x", "y"}, {"x": 1}, np.array(3)])
def test_what_is_not_a_sequence(observed):
    with pytest.raises(TaggerError, match="not a sequence"):
        XY.viterbi(observed)


def test_one_symbol_in_place_of_a_sequence():
    with pytest.raises(TaggerError, match="'red' is one symbol, so put it in a list"):
        textbook("boxes").baum_welch(["red", "white"])


def test_an_impossible_sequence():
    assert XY.log_likelihood_many(["xy", "yx"]).tolist() == [math.log(0.5), -math.inf]
    for call in (XY.viterbi_many, XY.posterior_decode_many, XY.expected_counts):
        with pytest.raises(ImpossibleSequenceError, match=r"sequences\[1\] is impossible"):
            call(["xy", "yx"])
    with pytest.raises(ImpossibleSequenceError, match="'y' at index 0"):
        XY.n_best("yx", 2)
    with pytest.raises(ImpossibleSequenceError, match="'y' is impossible"):
        XY.belief().observe("y")


@pytest.mark.parametrize("hmm", [XY, HMM([1, 1e-300], *arrays(XY)[1:])])
def test_empty_in_empty_out(hmm):
    assert hmm.log_likelihood([]) == hmm.log_likelihood([], using="backward") == 0
    assert hmm.n_best([], 3) == [hmm.viterbi([])] == [([], 0)]
    tables = [call([]) for call in (hmm.forward, hmm.backward, hmm.posteriors, hmm.filter)]
    assert {table.shape for table in (*tables, *hmm.viterbi_tables([]))} == {(0, 2)}
    assert hmm.pair_posteriors([]).shape == (0, 2, 2)
    assert (
        hmm.posterior_decode([]) == hmm.viterbi_many([]) == list(hmm.log_likelihood_many([])) == []
    )
    assert hmm.sample(0) == ([], [])
    assert hmm.predict_states([]) == pytest.approx(hmm.start)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": [0.5, 0.4]}, r"start sums to 0\.9, not 1"),
        ({"emissions": [[1, 0], [0.5, 0.50001]]}, r"emissions row 1 \('B'\) sums to 1\.00001"),
        ({"transitions": [[1.5, -0.5], [1, 0]]}, r"transitions row 0 \('A'\) holds -0\.5"),
        ({"transitions": [[1, 0], [0, 0]]}, r"transitions row 1 \('B'\) sums to 0,"),
        ({"start": [math.nan, 1]}, "start holds nan"),
        ({"start": [math.inf, -math.inf]}, "start holds inf"),
        ({"start": np.array([1j, 1])}, "real numbers"),
        ({"start": {"A": 1, "B": 0}}, "in place of dicts"),
        ({"transitions": [[0.9, 0.3], [0.1, 0.7]]}, r"row 0 \('A'\) sums to 1\.2, .* transpose"),
        ({"transitions": [[0.9, 0.3], [0.3, 0.7]]}, r"sums to 1\.2, .* divide by its sum"),
        ({"emissions": [[0.2, 0.5], [0.3, 0.5], [0.5, 0]], "symbols": None}, "transpose"),
        ({"transitions": [[1, 0], [1]]}, "rows of equal length"),
        ({"emissions": [0.5, 0.5]}, "list of rows"),
        ({"transitions": np.eye(3)}, r"transitions has shape \(3, 3\).* \(2, 2\)"),
        ({"symbols": "xyz"}, r"emissions has shape \(2, 2\).* \(2, 3\)"),
        ({"order": 2}, r"transitions has shape \(2, 2\).* \(6, 2\)"),
        ({"states": []}, "no states"),
        ({"states": {"A", "B"}}, "not a sequence"),
        ({"symbols": [1, True]}, r"symbols 0 and 1 are equal \(1 and True\)"),
        ({"symbols": [[1], [2]]}, r"\[1\] cannot be a symbol"),
        ({"states": [math.nan, 1]}, "nan cannot be a state"),
    ],
)
def test_invalid_parameters(change, message):
    fields = ("start", "transitions", "emissions", "states", "symbols")
    with pytest.raises(TaggerError, match=message):
        HMM(**{field: getattr(XY, field) for field in fields} | change)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: XY.belief([1, 0, 0]), "belief has shape"),
        (lambda: XY.belief([1, 1]), "belief sums to 2"),
        (lambda: XY.belief().advance(-1), "steps is -1"),
        (lambda: XY.predict_states("", 0), "steps is 0"),
        (lambda: XY.n_best("x", 0), "n is 0"),
        (lambda: XY.sample(1.5), "length is 1.5"),
        (lambda: XY.log_likelihood("x", using="viterbi"), "using is 'viterbi'"),
        (lambda: HMM.random(0, 2), "no states"),
    ],
)
def test_invalid_arguments(call, message):
    with pytest.raises(TaggerError, match=message):
        call()


def test_fractions_and_float32_are_valid():
    hmm = HMM([Fraction(1, 3)] * 3, np.full((3, 3), 1 / 3, np.float32), np.eye(3, dtype=int))
    assert hmm.log_likelihood([0, 1]) == pytest.approx(math.log(1 / 9))


def test_a_model_cannot_be_changed():
    start, states = np.array([1.0, 0.0]), ["A", "B"]
    hmm = HMM(start, XY.transitions, XY.emissions, states, "xy")
    start[:], states[0] = 0.5, "C"
    hmm.belief().probabilities[:] = 0.5
    for model in (hmm, pickle.loads(pickle.dumps(hmm)), copy.deepcopy(hmm)):
        assert model in {XY}
        assert model.log_likelihood("x") == 0
        with pytest.raises(AttributeError):
            model.start = start
        for table in arrays(model):
            with pytest.raises(ValueError, match="read-only"):
                table[0] = 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_model_comes_back_bit_for_bit(tmp_path, encoding):
    hmm, path = HMM.random("AB", 5, order=3), tmp_path / "model.json"
    hmm.save(path)
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert HMM.load(path) == hmm


def test_a_name_that_json_cannot_hold_leaves_the_old_file(tmp_path):
    XY.save(path := tmp_path / "model.json")
    with pytest.raises(TaggerError, match=r"date.* cannot be saved"):
        mirror([datetime.date.min]).save(path)
    assert HMM.load(path) == XY


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (json.dumps(XY.to_json())[:50].encode(), "not JSON"),
        (pickle.dumps(XY), "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "not a saved HMM"),
        ({"version": 2}, "upgrade"),
        ({"symbols": None}, 'no "symbols"'),
        ({"start": [1, 1]}, "start sums to 2"),
    ],
    ids=range(8),
)
def test_bad_files(tmp_path, content, message):
    path = tmp_path / "model.json"
    if isinstance(content, dict):
        content = json.dumps(XY.to_json() | content).encode()
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ModelFileError, match=rf"model\.json: .*{message}"):
        HMM.load(path)


def test_damaged_json_gives_a_working_model_or_our_own_error():
    junk = [None, True, -1, 2, 10**400, math.nan, "", "AB", [], [[]], [0, 1], {}, {"bytes": "ğ"}]
    choose = random.Random(0).choice
    for _ in range(1500):
        holder = data = XY.to_json()
        key = choose(list(data))
        while isinstance(holder[key], list) and choose([True, False]):
            holder, key = holder[key], choose([0, 1])
        holder[key] = choose(junk)
        try:
            hmm = HMM.from_json(data)
        except TaggerError:
            continue
        assert math.isfinite(hmm.log_likelihood(hmm.sample(3, seed=0).observed))
