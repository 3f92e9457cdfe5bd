from pathlib import Path

import pytest

import tagger
from tagger.corpora.corpus import TaggedSentence

EVERYDAY = Path(__file__).parents[2] / "data" / "everyday.conllu"


@pytest.mark.parametrize(("name", "floor"), [("en-penn", 0.9665), ("en-upos", 0.9705)])
def test_accuracy_and_calibration(ud, name, floor):
    model = tagger.load(name)
    scores = tagger.evaluate(model, tagger.read_corpus(ud("en_ewt-ud-test"), tagset=model.tagset))
    assert scores.accuracy >= floor
    assert scores.calibration_error <= 0.015


@pytest.mark.parametrize(("name", "floor"), [("en-penn", 0.9), ("en-upos", 0.94)])
def test_everyday_sentences(name, floor):
    model = tagger.load(name)
    corpus = tagger.read_corpus(EVERYDAY, tagset=model.tagset)
    right = [model.tag(words) == list(zip(words, tags, strict=True)) for words, tags in corpus]
    assert sum(right) >= floor * len(right)


@pytest.mark.parametrize(
    ("casing", "floor"), [(str.lower, 0.957), (str.upper, 0.957), (str.capitalize, 0.949)]
)
def test_casing_matters_little(ud, casing, floor):
    corpus = tagger.read_corpus(ud("en_ewt-ud-dev"))
    recased = [TaggedSentence(list(map(casing, words)), tags) for words, tags in corpus]
    assert tagger.evaluate(tagger.load("en-upos"), recased).accuracy > floor


def test_a_short_sentence_with_names_is_no_headline():
    model = tagger.load()
    assert not len(model.decode(["We", "met", "Major", "Fields", "."], [5]).headlines)
    for names in (["Mark", "Green"], ["General", "Stone"], ["Judge", "Banks"]):
        assert [tag for _, tag in model.tag(["We", "met", *names, "."])[2:4]] == ["NNP", "NNP"]


@pytest.mark.parametrize("word", ["@ana", "@tom_k92", "@BigNews", "#running", "#ThrowBack", "#go2"])
def test_mentions_and_hashtags_are_proper_nouns(word):
    for text in (f"{word} you were right", f"I asked {word} about it .", f"What a day ! {word}"):
        assert (word, "NNP") in tagger.load("en-penn").tag(text.split())
        assert (word, "PROPN") in tagger.load("en-upos").tag(text.split())
