"""The table of hashes, against a dict."""

import numpy as np
import pytest

from tagger.jit.hashing import find_all, hash_table


def random_hashes(count, seed):
    return np.random.default_rng(seed).integers(-(2**63), 2**63, count)


@pytest.mark.parametrize("size", [0, 1, 2, 3, 5, 42, 43, 5000])
def test_a_table_finds_what_a_dict_finds(size):
    hashes, indices = random_hashes(size, size), np.random.default_rng(0).permutation(size)
    asked = np.append(hashes, random_hashes(100, 9999))
    expected = dict(zip(hashes.tolist(), indices.tolist(), strict=True))
    found = find_all(hash_table(hashes, indices), asked)
    assert found.tolist() == [expected.get(each, -1) for each in asked.tolist()]


def test_hashes_that_want_the_last_slot_are_told_apart():
    # One of them has every bit set, as an empty slot has.
    hashes = np.append(random_hashes(40, 1) | 0xFFFF, -1)
    assert find_all(hash_table(hashes[1:]), hashes).tolist() == list(range(-1, 40))
    assert find_all(hash_table(hashes[:-1]), hashes).tolist() == [*range(40), -1]
