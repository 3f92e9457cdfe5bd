"""The tables of related words, against the same counts made with dictionaries."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from tagger.jit.hashing import find_all
from tagger.training.counts import build_lexicon
from tagger.words.relatives import ENDING_MASK
from tagger.words.spellings import FOLDED, spell_out


def groups_of(counts, beginnings):
    groups = find_all(counts.table, spell_out(beginnings).classes[:, FOLDED])
    assert sorted(groups) == list(range(len(counts.totals)))
    for group in groups:
        entries = slice(*counts.offsets[group : group + 2])
        assert (np.diff(counts.states[entries]) > 0).all()
        assert counts.totals[group] == pytest.approx(counts.counts[entries].sum())
        yield dict(zip(counts.states[entries].tolist(), counts.counts[entries], strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_beginnings_and_endings(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("aAbя", k=rng.choice((1, 3, 4, 5, 6, 15)))) for _ in range(400)]
    states, ones = np.array(rng.choices(range(5), k=400)), np.ones(400)
    relatives = build_lexicon(words, np.arange(400), states, ones, 0 * ones)[0].relatives

    casings, families, stems = defaultdict(Counter), defaultdict(Counter), defaultdict(Counter)
    for word, state in zip(words, states.tolist(), strict=True):
        casings[word.lower()][state] += 1
    for word, counts in casings.items():
        for cut in range(3, min(len(word), 12) + 1):
            families[word[:cut]].update({s: n / counts.total() for s, n in counts.items()})
        for cut in range(max(3, len(word) - 3), len(word) + 1):
            ending = spell_out([word[cut:]]).endings[:1].sum() & ENDING_MASK
            stems[word[:cut]][int(ending)] = 1

    for table, wanted in zip(relatives[1:], (casings, families, stems), strict=True):
        for found, counts in zip(groups_of(table, list(wanted)), wanted.values(), strict=True):
            assert found == pytest.approx(dict(counts))
