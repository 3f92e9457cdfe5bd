import copy
import json
import pickle

import pytest

import tagger


@pytest.fixture(scope="module")
def french():
    [sentence] = tagger.load("fr").tag_text("Il parle du chat aux enfants.", confidence=True)
    return sentence


def test_a_contraction_is_one_token_that_has_its_words(french):
    assert [token.text for token in french] == ["Il", "parle", "du", "chat", "aux", "enfants", "."]
    du = french[2]
    assert [(w.text, w.tag, w.lemma) for w in du.words] == [
        ("de", "ADP", "de"),
        ("le", "DET", "le"),
    ]
    assert {(word.start, word.end) for word in du.words} == {(du.start, du.end)} == {(9, 11)}
    assert (du.tag, du.lemma, du.confidence) == ("ADP", "de", du.words[0].confidence)
    assert [word.words for word in du.words] == [[word] for word in du.words]
    assert (french[5].words, french[5].lemma) == ([french[5]], "enfant")


def test_records_and_long_texts_keep_the_words_of_contractions(monkeypatch):
    monkeypatch.setattr("tagger.api.texts._MOST_CHARACTERS", 40)
    model, texts = tagger.load("fr"), ["Il va au port.", "Oui.", "", "Il parle du chat."] * 3
    for sentences in (
        [sentence for tagged in model.tag_texts(texts) for sentence in tagged],
        model.tag_text("\n\n".join(texts)),
    ):
        tokens = [token for sentence in sentences for token in sentence if len(token.words) > 1]
        assert [(t.text, t.words[0].text) for t in tokens] == [("au", "à"), ("du", "de")] * 3


def test_a_dictionary_has_every_field(french):
    fields = json.loads(json.dumps(french[5].to_dict()))
    assert list(fields) == [*tagger.Token._fields, "lemma", "upos", "xpos", "feats"]
    assert (fields["text"], fields["lemma"], fields["xpos"]) == ("enfants", "enfant", None)
    assert [word["upos"] for word in french[2].to_dict()["words"]] == ["ADP", "DET"]


@pytest.mark.parametrize("clone", [copy.copy, lambda token: pickle.loads(pickle.dumps(token))])
def test_a_copy_has_every_field_and_no_model(french, clone):
    assert [clone(token).to_dict() for token in french] == [token.to_dict() for token in french]
    assert len(pickle.dumps(tagger.load("fr").tag_text("Il va au port."))) < 2000


def test_the_repr_shows_the_lemma_and_nothing_that_is_missing(toy):
    [[token]] = tagger.load().tag_text("dogs")
    assert repr(token) == "Token(text='dogs', tag='NNS', lemma='dog', start=0, end=4)"
    assert repr(toy.tag_tokens(["cat"])[0]).startswith("Token(text='cat', tag='NN', start=0, end=3")


def test_a_users_lemmas_take_the_place_of_the_models(toy):
    model = tagger.load()
    steered = model.with_lexicon({}, {"Dogs": "hound", "saw": {"NN": "blade"}})
    for each in (steered, pickle.loads(pickle.dumps(steered)), steered.with_lexicon({"a": "DT"})):
        tokens = each.tag_tokens(["Dogs", "saw", "the", "saw"])
        assert [token.lemma for token in tokens] == ["hound", "see", "the", "blade"]
    assert steered.fingerprint != model.fingerprint
    with pytest.raises(tagger.TaggerError, match="has no lemma"):
        toy.with_lexicon({}, {"cat": "feline"})
