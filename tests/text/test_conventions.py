import json
import random

import pytest

from tagger.errors import TaggerError
from tagger.text.conventions import Conventions
from tagger.text.tokenizer import Tokenizer

ODD_VALUES = [None, True, -1, 2**70, 0.5, "", "ab", [], {}, [""], ["a"], ["ab", "c"], [1], [[]]]


def test_json_round_trip(splitting, classifying, chinese, plain):
    for tokenizer in (splitting, classifying, chinese, plain):
        stored = json.dumps(tokenizer.conventions.to_json())
        assert Conventions.from_json(json.loads(stored)) == tokenizer.conventions


@pytest.mark.parametrize("data", [None, [], {}, Conventions().to_json() | {"more": 1}])
def test_other_json_is_refused(data):
    with pytest.raises(TaggerError, match="damaged"):
        Conventions.from_json(data)


@pytest.mark.parametrize("name", Conventions().to_json())
def test_any_field_is_refused_or_loses_no_text(name):
    text = "Abc ab's a-b abc. A 小猫 cab"
    refused = 0
    for odd in ODD_VALUES:
        for value in (odd, [odd], {"abc": odd}, {"ab": odd}):
            try:
                conventions = Conventions.from_json(Conventions().to_json() | {name: value})
            except TaggerError:
                refused += 1
            else:
                assert "".join(Tokenizer(conventions, {}).split(text).words) == text.replace(
                    " ", ""
                )
    assert refused > len(ODD_VALUES)


def test_valid_nonsense_loses_no_text():
    rng = random.Random(0)

    def string(longest):
        return "".join(rng.choices("aabB0.'-İ小", k=rng.randint(1, longest)))

    def entries():
        return [string(3) for _ in range(20)]

    for _ in range(100):
        data = {name: entries() for name in Conventions().to_json()} | {
            "splits_final_stop": rng.random() < 0.5,
            "joints": {context: rng.random() < 0.5 for context in [*entries(), "A-A", "'A", "9A"]},
            "fused": {key: list(key) + rng.choice([[], ["a"]]) for key in entries() if key[1:]},
            "endings": {ending: rng.randrange(len(ending)) for ending in entries()},
            "segmenter": rng.choice([{}, {"bias": 1}, {"bias": -1}]),
            "end_features": [0, 2**32 - 1],
            "end_weights": [127, -127],
        }
        tokenizer = Tokenizer(Conventions.from_json(data), dict.fromkeys(entries(), 3))
        text = " ".join(string(7) for _ in range(60))
        words = tokenizer.split(text).words
        assert all(words) and "".join(words) == text.replace(" ", "")
