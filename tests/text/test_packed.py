import pickle
import random

import numpy as np
import pytest

from tagger.text.keys import key_of, packed_keys
from tagger.text.packed import Packed, pack


def random_strings(rng):
    pieces = ["a", "é", "e\u0301", "小", "’", "\0", "\ud800", "-LRB-", "B-", "ﬁ", ""]
    return ["".join(rng.choices(pieces, k=rng.randrange(3))) for _ in range(rng.randrange(6))]


def test_it_behaves_as_a_list():
    rng = random.Random(0)
    for _ in range(200):
        strings = random_strings(rng)
        packed = pack(strings)
        assert list(packed) == [packed[i] for i in range(len(packed))] == strings
        assert packed[1:-1] == strings[1:-1] and packed[::2] == strings[::2]
        chosen = sorted(rng.sample(range(len(strings)), len(strings) // 2))
        assert packed.take(np.array(chosen, int)) == [strings[i] for i in chosen]
        others = random_strings(rng)[: len(chosen)]
        places = np.array(sorted(rng.sample(range(len(chosen)), len(others))), int)
        expected = np.array(strings, object)[chosen]
        expected[places] = others
        for same in packed, packed.take(np.arange(len(strings))):
            spliced = same.spliced(np.array(chosen, int), places, pack(others))
            assert spliced == Packed(spliced.data) == expected.tolist()
            assert spliced.offsets.tolist() == Packed(spliced.data).offsets.tolist()


@pytest.mark.parametrize("plain_words", [0, 300])
def test_packed_keys_are_the_keys_of_the_words(plain_words):
    rng = random.Random(1)
    odd = ["-LRB-", "-RSB-", "B-", "B-52", "café", "cafe\u0301", "it’s", "\u00ad", "…", "é\0"]
    for _ in range(300):
        words = [*random_strings(rng), *rng.sample(odd, rng.randint(0, 2)), *["word"] * plain_words]
        rng.shuffle(words)
        assert packed_keys(pack(words)) == list(map(key_of, words))


def test_unpacking_adds_nothing_to_a_pickle():
    packed = pack(["a", "é\0b", ""])
    before = pickle.dumps(packed)
    assert packed.strings == ["a", "é\0b", ""]
    assert pickle.dumps(packed) == before and pickle.loads(before) == packed
