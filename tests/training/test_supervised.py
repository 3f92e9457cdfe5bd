import itertools
import random
from collections import Counter

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tests import language

TEST = language.sentences(1000, seed=99)


@pytest.mark.parametrize("nothing", [[], [[]], [[("cat", None)]]])
def test_training_on_nothing_is_an_error(nothing):
    with pytest.raises(TaggerError, match="nothing to train on"):
        tagger.train(nothing)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "best"}, "counts, fast, accurate"),
        ({"smoothing": "laplace"}, "spelling, add-k, none"),
        ({"smoothing": "add-k", "k": 0}, "`none` for 0"),
        ({"smoothing": "add-k", "k": float("nan")}, "k is nan"),
        ({"seed": -1}, "from 0 up"),
        ({"seed": None}, "the seed is None"),
    ],
)
def test_bad_options_name_their_cure(toy_corpus, options, message):
    with pytest.raises(TaggerError, match=message):
        tagger.train(toy_corpus, **options)


@pytest.mark.parametrize("seed", range(20))
def test_the_smallest_corpora_give_working_models(seed):
    chance = random.Random(seed)
    words, tags = ["a", "B", "ab", "abc", "Abc", "abcd", '"', "’", "'"], ["X", "Y", "Z", None]

    def token():
        return chance.choice(words[: seed + 1]), chance.choice(tags[: 1 + seed % 4])

    corpus = [[token() for _ in range(chance.randint(1, 5))] for _ in range(1 + seed**2)]
    model = tagger.train([*corpus, [("a", "X")]])
    for each in (model, tagger.refine(model, [*language.untagged(corpus), words])):
        assert all(0 < token.confidence <= 1 for token in each.tag_tokens([*words, "new"]))


def test_the_same_data_and_seed_give_the_same_file_on_any_number_of_cores(tmp_path, monkeypatch):
    def file(seed, cores):
        monkeypatch.setattr("os.cpu_count", lambda: cores)
        tagger.train(language.sentences(200, seed=1), seed=seed).save(tmp_path / "model")
        return (tmp_path / "model").read_bytes()

    assert file(0, 1) == file(0, 4) != file(1, 4)


def test_spelling_tells_the_tag_of_an_unknown_word(invented):
    evidence = invented.evidence("fooblix")
    assert (evidence.source, evidence.prior[0][0]) == ("spelling", "ADV")


def test_substates_remember_what_a_first_order_model_forgets():
    corpus = [
        list(zip([first, "and", "it"], [tag, "CC", tag], strict=True))
        for first, tag in ("aA", "bB")
    ] * 200
    right = {
        p: language.accuracy(tagger.train(corpus, preset=p), corpus) for p in ("counts", "fast")
    }
    assert right == {"counts": pytest.approx(5 / 6), "fast": 1}


@pytest.mark.parametrize("k", [0.01, 1, 5])
@pytest.mark.parametrize("seed", range(3))
def test_add_k_is_the_textbook_model(seed, k):
    chance = random.Random(seed)
    corpus = [[(chance.choice("abcde"), chance.choice("XYZ")) for _ in range(4)] for _ in range(8)]
    emitted = Counter(token for sentence in corpus for token in sentence)
    tags = [["#", *(tag for _, tag in sentence), "#"] for sentence in corpus]
    pairs = Counter(pair for sentence in tags for pair in itertools.pairwise(sentence))
    left = Counter(tag for sentence in tags for tag in sentence[:-1])
    symbols = len({word for word, _ in emitted}) + 1

    def joint(words, path):
        steps = list(itertools.pairwise(["#", *path, "#"]))
        a = [(pairs[t, u] + k) / (left[t] + k * (3 if t == "#" else 4)) for t, u in steps]
        b = [
            (emitted[w, t] + k) / (left[t] + k * symbols) for w, t in zip(words, path, strict=True)
        ]
        return np.prod(a + b)

    model = tagger.train(corpus, smoothing="add-k", k=k)
    for _ in range(10):
        words = chance.choices("abcdeF", k=4)
        paths = {path: joint(words, path) for path in itertools.product("XYZ", repeat=4)}
        tokens = model.tag_tokens(words)
        assert paths[tuple(token.tag for token in tokens)] == pytest.approx(max(paths.values()))
        gamma = [
            sum(p for path, p in paths.items() if path[i] == t.tag) for i, t in enumerate(tokens)
        ]
        expected = np.array(gamma) / sum(paths.values())
        assert [token.confidence for token in tokens] == pytest.approx(expected, abs=2e-3)


def test_without_smoothing_a_word_takes_only_tags_it_was_seen_with(toy_corpus):
    model = tagger.train(toy_corpus, smoothing="none")
    assert [tag for _, tag in model.tag(["the", "wombat", "sleeps", "."])] == [
        "DT",
        "NN",
        "VBZ",
        ".",
    ]
    assert model.evidence("cat").prior == (("NN", pytest.approx(1)),)


def test_partly_tagged_sentences_add_to_fully_tagged_ones():
    chance = random.Random(0)
    whole = language.sentences(30, seed=1)
    partly = [
        [(word, tag if chance.random() < 0.4 else None) for word, tag in sentence]
        for sentence in language.sentences(1500, seed=2)
    ]
    model = tagger.train(whole + partly)
    gapless = [[token for token in sentence if token[1]] for sentence in partly]
    others = [language.accuracy(tagger.train(corpus), TEST) for corpus in (whole, whole + gapless)]
    assert language.accuracy(model, TEST) > max(others) + 0.01
    assert sum(model.vocabulary.values()) == sum(map(len, whole + gapless))
