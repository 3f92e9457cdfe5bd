import random

import numpy as np

from tagger.text.keys import are_keys, key_of
from tagger.text.packed import pack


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
        new = {i: random_strings(rng) for i in chosen}
        expected = [each for i, string in enumerate(strings) for each in new.get(i, [string])]
        assert packed.replaced(np.array(chosen, int), new.values()) == expected


def test_what_passes_for_keys_needs_no_respelling():
    rng = random.Random(1)
    lists = [random_strings(rng) for _ in range(500)]
    passed = [strings for strings in lists if are_keys(pack(strings).data.tobytes())]
    assert len(passed) > 50
    assert all(key_of(string) == string for strings in passed for string in strings)
    assert are_keys(pack(["B-52", "café"]).data.tobytes())
