import dataclasses
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tagger
from scripts.build.masking import stand_ins
from scripts.build.posts import with_posts
from tagger.api import BUNDLED, LANGUAGES, model_path
from tagger.corpora.corpus import TaggedSentence
from tagger.model.labels import UPOS
from tagger.text.privacy import looks_private

EVERYDAY = Path(__file__).parents[2] / "data" / "everyday.conllu"


def test_the_bundled_models_are_small_and_name_no_folder():
    assert sum(path.stat().st_size for path in set(map(model_path, BUNDLED))) <= 80 * 10**6
    facts = tagger.load().describe()
    assert (facts["preset"], facts["trained_on"]) == ("accurate", ["en_ewt-ud-train.conllu"])
    assert facts["silver_tokens"] > 4_000_000
    assert "/" not in "".join(facts["silver"])


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_code_gives_universal_tags(language):
    model = tagger.load(language)
    assert {"NOUN", "VERB", "PUNCT"} <= set(model.tags) <= UPOS
    assert model.name == language


def test_the_names_of_one_language_share_its_file():
    words = ["Der", "Hund", "bellt", "."]
    assert [tag for _, tag in tagger.load("de-stts").tag(words)] == ["ART", "NN", "VVFIN", "$."]
    assert tagger.load("de-stts").parameters.lexicon is tagger.load("de").parameters.lexicon
    assert tagger.load("en").parameters is tagger.load("en-upos").parameters
    assert tagger.load() is tagger.load("en-penn")


def test_loading_one_language_opens_no_other():
    script = """if True:
        import sys, tagger
        sys.addaudithook(lambda event, details: event == "open" and print(details[0]))
        tagger.load("zh")"""
    opened = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert set(re.findall(r"\w+\.tagger$", opened, re.MULTILINE)) == {"zh.tagger"}


def test_a_bundled_model_is_pickled_as_its_name(toy, monkeypatch):
    model = tagger.load()
    assert pickle.loads(pickle.dumps(model)) is model
    steered = pickle.dumps(model.with_lexicon({"dog": "VB"}))
    assert len(steered) < 1000
    assert pickle.loads(steered).tag(["the", "dog"])[1] == ("dog", "VB")
    changed = dataclasses.replace(model, parameters=toy.parameters)
    assert pickle.loads(pickle.dumps(changed)).tags == toy.tags
    monkeypatch.setattr("tagger.api.loading.checksum_of", lambda _: "of another release")
    with pytest.raises(tagger.TaggerError, match="install the same release"):
        pickle.loads(steered)


@pytest.mark.parametrize(("name", "floor"), [("en-penn", 0.962), ("en-upos", 0.967)])
def test_accuracy_and_calibration(ud, name, floor):
    model = tagger.load(name)
    scores = tagger.evaluate(model, tagger.read_corpus(ud("en_ewt-ud-test"), tagset=model.tagset))
    assert scores.accuracy >= floor
    assert scores.calibration_error <= 0.015


@pytest.mark.parametrize("name", ["en-penn", "en-upos"])
def test_everyday_sentences(name):
    model = tagger.load(name)
    corpus = tagger.read_corpus(EVERYDAY, tagset=model.tagset)
    right = [model.tag(words) == list(zip(words, tags, strict=True)) for words, tags in corpus]
    assert sum(right) > 0.85 * len(right)


@pytest.mark.parametrize(
    ("casing", "floor"), [(str.lower, 0.957), (str.upper, 0.957), (str.capitalize, 0.949)]
)
def test_casing_matters_little(ud, casing, floor):
    corpus = tagger.read_corpus(ud("en_ewt-ud-dev"))
    recased = [TaggedSentence(list(map(casing, words)), tags) for words, tags in corpus]
    assert tagger.evaluate(tagger.load("en-upos"), recased).accuracy > floor


def test_a_short_sentence_with_names_is_no_headline():
    tags = [tag for _, tag in tagger.load().tag(["We", "met", "Major", "Fields", "."])]
    assert tags[:3] == ["PRP", "VBD", "NNP"]
    assert tags[3] in ("NNP", "NNPS")


@pytest.mark.parametrize("word", ["@ana", "@tom_k92", "@BigNews", "#running", "#ThrowBack", "#go2"])
def test_mentions_and_hashtags_are_proper_nouns(word):
    for text in (f"{word} you were right", f"I asked {word} about it .", f"What a day ! {word}"):
        assert (word, "NNP") in tagger.load("en-penn").tag(text.split())
        assert (word, "PROPN") in tagger.load("en-upos").tag(text.split())


def test_made_up_posts_label_every_mention_and_hashtag_alike():
    corpus = tagger.read_corpus(EVERYDAY, tagset="xpos")
    silver = with_posts(corpus, 4000)
    marked = {
        (word[0], tag, upos)
        for (words, tags), column in zip(silver, silver.column("upos"), strict=True)
        for word, tag, upos in zip(words, tags, column, strict=True)
        if word[0] in "@#"
    }
    assert marked == {("@", "NNP", "PROPN"), ("#", "NNP", "PROPN")}
    assert len(silver) > 1.9 * len(corpus)


def test_no_contact_details_of_the_corpus_are_stored(ud):
    corpus = tagger.read_corpus(ud("en_ewt-ud-train"), tagset="xpos")
    plainly = re.compile(r"\w@\w+\.\w|https?://\w|\b\d{3}[-.]\d{4}")
    private = {word for words, _ in corpus for word in words if plainly.search(word)}
    assert len(private) > 200
    assert private <= stand_ins(corpus).keys()
    parameters = tagger.load().parameters
    arrays = parameters.morphology.to_arrays().values()
    stored = " ".join([*parameters.lexicon.words, str(parameters.conventions.to_json())]).encode()
    stored = b" ".join([stored, *(each.tobytes() for each in arrays if each.dtype == "u1")]).lower()
    assert [word for word in private if word.lower().encode() in stored] == []


def test_no_silver_word_is_stored_that_was_met_once_or_looks_private():
    model = tagger.load()
    silver = {w: n for w, n in model.parameters.silver.counts.items() if w not in model.vocabulary}
    assert len(silver) > 40_000
    assert min(silver.values()) >= 2
    assert not any(map(looks_private, silver))
