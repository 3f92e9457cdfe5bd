import dataclasses
import pickle
import re
import subprocess
import sys

import pytest

import tagger
from tagger.api import LANGUAGES
from tagger.model.labels import UPOS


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
