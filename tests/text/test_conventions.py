import json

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
