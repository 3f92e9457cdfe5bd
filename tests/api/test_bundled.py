import re

import pytest

import tagger
from scripts.build_models import contact_details
from tagger.api import BUNDLED, model_path


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_model_is_small_and_names_no_folder(name):
    facts = tagger.load(name).describe()
    assert model_path(name).stat().st_size < 10**7
    assert (facts["preset"], facts["trained_on"]) == ("accurate", ["en_ewt-ud-train.conllu"])


@pytest.mark.parametrize(("name", "floor"), [("en-penn", 0.95), ("en-upos", 0.955)])
def test_accuracy_and_calibration(ud, name, floor):
    model = tagger.load(name)
    scores = tagger.evaluate(model, tagger.read_corpus(ud("en_ewt-ud-test"), tagset=model.tagset))
    assert scores.accuracy >= floor
    assert scores.calibration_error <= 0.015


@pytest.mark.parametrize("name", BUNDLED)
def test_no_contact_details_of_the_corpus_are_stored(ud, name):
    corpus = tagger.read_corpus(ud("en_ewt-ud-train"), tagset="xpos")
    plainly = re.compile(r"\w@\w+\.\w|https?://\w|\b\d{3}[-.]\d{4}")
    private = {word for words, _ in corpus for word in words if plainly.search(word)}
    assert len(private) > 200
    assert private <= contact_details(corpus).keys()
    model = tagger.load(name)
    stored = " ".join([*model.vocabulary, str(model.parameters.conventions.to_json())]).lower()
    assert [word for word in private if word.lower() in stored] == []
