import pickle
import random
import weakref
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

import tagger
from tagger.files import least_sure
from tagger.files.least_sure import LeastSure, doubts_of
from tests import language


def doubts(lines):
    """A word that ends in ? is right half of the time, and any other nearly always."""
    words = [word for line in lines for word in line.split()]
    confidence = np.array([0.5 if word.endswith("?") else 0.99 for word in words])
    keys, lengths = [w.rstrip("?") for w in words], [len(line.split()) for line in lines]
    return doubts_of(keys, lengths, SimpleNamespace(confidence=confidence))


@pytest.fixture
def choose(toy):
    def choose(lines, n, batch=1000):
        choice = LeastSure(toy, n)
        for first in range(0, len(lines), batch):
            some = lines[first : first + batch]
            choice.add(pickle.loads(pickle.dumps(doubts(some))), some)
        return choice.chosen()

    return choose


def test_the_most_doubt_for_each_token_wins_and_the_order_is_the_inputs(choose):
    lines = ["a b? c", "", "d e f", "g? h? i j k l m n o p q r s t u v", "w? x? y"]
    assert choose(lines, 1) == ["w? x? y"]
    assert choose(lines, 2, batch=2) == ["a b? c", "w? x? y"]
    assert choose(lines, 99) == [line for line in lines if line]
    assert choose([], 3) == choose([""], 3) == []


def test_a_word_that_is_often_in_doubt_comes_first_but_only_once(choose):
    lines = ["a b once?", "c d often?", "e f Often?", "g h often?"]
    assert choose(lines, 1) == ["c d often?"]
    assert choose(lines, 2) == ["a b once?", "c d often?"]


def test_copies_and_filled_in_forms_count_as_one(choose):
    lines = [f"order {n} was sent to {name}?" for n, name in enumerate(["Al", "Bo", "Cy"] * 3)]
    assert choose([*lines, "all is well"], 5) == [lines[0], "all is well"]


def test_no_two_are_near_duplicates_and_all_the_rest_are_near_one(choose):
    def near(a, b):
        a, b = (set(line.replace("?", "").split()) for line in (a, b))
        return 3 * len(a & b) >= 2 * max(len(a), len(b))

    chance = random.Random(0)
    words = [letter + end for letter in "abcdefghijklmn" for end in ("", "?")]
    lines = [" ".join(chance.choices(words, k=chance.randint(1, 12))) for _ in range(200)]
    chosen = choose(lines, 200)
    assert not any(near(a, b) for a, b in combinations(chosen, 2))
    assert all(any(near(line, other) for other in chosen) for line in lines)


def test_what_the_model_has_learnt_from_is_not_asked_for_again(choose):
    assert choose(["the? cat? sleeps? .", "a b"], 2) == ["a b"]


def test_a_long_text_keeps_few_items_and_loses_none_of_the_best(toy, monkeypatch):
    class Item(str):
        pass

    monkeypatch.setattr(least_sure, "SHORTLIST", 20)
    chance, choice, alive = random.Random(0), LeastSure(toy, 3), weakref.WeakSet()
    best = {0: "ka? ko?", 30: "ma? mo?", 59: "sa? so?"}
    for batch in range(60):
        lines = [f"copy number {batch} of it"] * 10
        lines += ["".join(chance.choices("abcdefgh  ", k=30)) for _ in range(10)]
        items = list(map(Item, [*lines, best.get(batch, "")]))
        alive.update(items)
        choice.add(doubts(items), items)
        assert len(alive) <= 2 * 20 + len(items)
    assert choice.chosen() == list(best.values())


def test_the_chosen_sentences_have_more_errors_than_others():
    model = tagger.train(language.sentences(30, seed=1), preset="counts")
    pool = tagger.corpora.corpus.as_corpus(language.sentences(300, seed=2))
    keys, lengths = [w for s in pool for w in s.words], [len(s.words) for s in pool]
    choice = LeastSure(model, 20)
    choice.add(doubts_of(keys, lengths, model.decode(keys, lengths, confidence=True)), range(300))
    chosen = pool.select(choice.chosen())
    assert len(chosen) == 20
    errors = [1 - tagger.evaluate(model, corpus).accuracy for corpus in (chosen, pool)]
    assert errors[0] > 1.3 * errors[1] > 0


def test_fewer_than_one_is_refused(toy):
    with pytest.raises(tagger.TaggerError, match="at least 1"):
        LeastSure(toy, 0)
