"""Files saved by version 0.1.0, which every later version must read. They are never remade."""

import math
from pathlib import Path

import pytest

from tagger import HMM

RELEASED = Path(__file__).parent / "released"


def test_every_kind_of_name_and_every_bit_comes_back():
    model = HMM.load(RELEASED / "1-names.json")
    assert model.states == ("dry", ("wet", 2))
    symbols = ("é", 7, 2.5, -math.inf, b"\xff", None, frozenset({1, "a"}), True)
    assert model.symbols == symbols
    assert list(map(type, model.symbols)) == list(map(type, symbols))
    assert model.transitions.tolist() == [[0.7, 0.3], [1 / 3, 2 / 3]]
    path, score = model.viterbi(["é", None, True, 7])
    assert path == ["dry", ("wet", 2), ("wet", 2), ("wet", 2)]
    assert score == pytest.approx(-9.862665558015873, rel=1e-14)


def test_a_model_of_second_order_gives_what_it_gave():
    model = HMM.load(RELEASED / "1-second-order.json")
    assert model.order == 2
    assert "".join(model.viterbi("xyxxyxx").path) == "AABAABA"
    assert model.log_likelihood("xyxxyxx") == pytest.approx(-3.6603275367427184, rel=1e-14)
