import json
import random

import pytest

from tagger.system.errors import TaggerError
from tagger.text.conventions import Conventions
from tagger.text.lists import NAMES
from tagger.text.tokenizer import Tokenizer

ODD_VALUES = [None, True, -1, 2**70, 0.5, "", "ab", [], {}, [""], ["a"], ["ab", "c"], [1], [[]]]


def test_json_round_trip(splitting, classifying, chinese, french, plain):
    for tokenizer in (splitting, classifying, chinese, french, plain):
        stored = json.dumps(tokenizer.conventions.to_json())
        assert Conventions.from_json(json.loads(stored)) == tokenizer.conventions


def test_the_fields_of_version_1_are_enough(splitting):
    stored = splitting.conventions.to_json()
    for name in (
        "has_straight_quotes",
        "junctions",
        "contractions",
        "contraction_weights",
        "lists",
    ):
        del stored[name]
    assert Conventions.from_json(stored) == splitting.conventions


def test_version_1_looks_a_contraction_up_as_its_first_word():
    batch = Tokenizer(Conventions(fused={"du": ("de", "le")}), {}).split("du vin")
    assert (batch.words, batch.keys) == (["du", "vin"], ["de", "vin"])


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
                tokens, _ = Tokenizer(conventions, {}).split(text).as_written()
                assert "".join(tokens.words) == text.replace(" ", "")
    assert refused > len(ODD_VALUES)


def test_valid_nonsense_loses_no_text():
    rng = random.Random(0)

    def string(longest):
        return "".join(rng.choices("aabB0.'-İ小", k=rng.randint(1, longest)))

    def entries():
        return [string(3) for _ in range(20)]

    for _ in range(40):
        data = {name: entries() for name in Conventions().to_json()} | {
            "lists": {name: entries() for name in sorted(NAMES)},
            "corrections": {each: rng.random() < 0.5 for each in ["A|9", "9|A", ".|A", "A|'"]},
            "elision_before": "ab",
            "digit_spaces": " ",
            "respellings": {"a": "", "0": "b"},
            "tails": {tail: rng.choice(["", "a"]) + "+" + tail for tail in entries()},
            "tail_weights": {"+": rng.choice([-1, 1]), "-": 1},
            "has_later_rules": rng.random() < 0.5,
            "is_unspaced": rng.random() < 0.5,
            "splits_final_stop": rng.random() < 0.5,
            "has_straight_quotes": rng.random() < 0.5,
            "joints": {context: rng.random() < 0.5 for context in [*entries(), "A-A", "'A", "9A"]},
            "fused": {key: list(key) + rng.choice([[], ["a"]]) for key in entries() if key[1:]},
            "junctions": ["A|A", "A|'A", "-|A"],
            "contractions": {key: ["a", string(3)] for key in entries()},
            "contraction_weights": {name: rng.choice([-1, 1]) for name in entries()},
            "endings": {ending: rng.randrange(len(ending)) for ending in entries()},
            "segmenter": rng.choice([{}, {"bias": 1}, {"bias": -1}]),
            "end_features": [0, 2**32 - 1],
            "end_weights": [127, -127],
        }
        tokenizer = Tokenizer(Conventions.from_json(data), dict.fromkeys(entries(), 3))
        text = " ".join(string(7) for _ in range(60))
        words = tokenizer.split(text).as_written()[0].words
        assert all(words) and "".join(words) == text.replace(" ", "")
