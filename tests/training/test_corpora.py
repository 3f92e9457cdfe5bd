"""The least that the manual's reference splits must score."""

import random

import pytest

import tagger
from scripts.benchmarks.corpora import percent_right, split, words_of
from scripts.benchmarks.refinement import SPLITS


@pytest.fixture(autouse=True)
def corpora(nltk_corpora, ud):
    for treebank in ("en_ewt", "tr_imst"):
        for part in ("train", "test"):
            ud(f"{treebank}-ud-{part}")


def score(model, test):
    return percent_right(model.tag_sents(words_of(test)), test)


@pytest.mark.parametrize(
    ("name", "preset", "floor"),
    [
        ("treebank", "counts", 95.0),
        ("ewt_upos", "counts", 92.8),
        ("treebank", "accurate", 96.15),
        ("brown", "fast", 96.5),
        ("ewt_upos", "accurate", 95.7),
        ("ewt_xpos", "accurate", 95.2),
        ("turkish", "accurate", 93.95),
    ],
)
def test_accuracy(name, preset, floor):
    model = tagger.train(split(name, "train"), preset=preset)
    assert score(model, split(name, "test")) >= floor
    chance = random.Random(0)
    invented = ["".join(chance.choices("aeioubdgklmnrst", k=7)) for _ in range(200)]
    assert [word for word, _ in model.tag(invented)] == invented


@pytest.mark.parametrize("name", SPLITS)
def test_refinement_removes_fifteen_percent_of_the_errors(name):
    labeled, text, test = SPLITS[name]("test")
    model = tagger.train(labeled)
    assert 100 - score(tagger.refine(model, text), test) <= 0.85 * (100 - score(model, test))


def test_no_text_harms_a_bundled_model():
    from scripts.benchmarks.refinement import awkward_texts

    model, test = tagger.load("en-upos"), split("ewt_upos", "test")
    before = score(model, test)
    after = {name: score(tagger.refine(model, text), test) for name, text in awkward_texts(50_000)}
    assert min(after.values()) >= before - 0.1, after
