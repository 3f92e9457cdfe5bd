import sys

import pandas as pd
import pytest

import tagger


def test_a_row_for_each_token_under_the_index_of_its_text():
    texts = ["Dogs bark. Cats slept.", None, "", float("nan"), "NA", pd.NA]
    reviews = pd.DataFrame({"text": texts}, pd.Index([7, 3, 4, 5, 7, 9], name="id"))
    frame = tagger.load().tag_frame(reviews["text"])
    assert " ".join(frame) == "sentence word tag start end lemma upos xpos feats"
    assert (frame.index.name, frame.index.tolist()) == ("id", [7] * 7)
    assert frame["sentence"].tolist() == [1, 1, 1, 2, 2, 2, 1]
    assert frame.iloc[3].tolist() == [2, "Cats", "NNS", 11, 15, "cat", "NOUN", "NNS", "Number=Plur"]
    assert frame["word"].iloc[-1] == "NA"


@pytest.mark.parametrize(
    ("texts", "index"),
    [
        ([None, "the cat"], [1, 1]),
        (iter(["cat", "dog"]), [0, 1]),
        ({"a.txt": "cat", "b.txt": None}, ["a.txt"]),
        (pd.Series(["cat"], pd.MultiIndex.from_tuples([("a", 1)])), [("a", 1)]),
        (pd.Series([None, None], dtype=float), []),
        ([], []),
    ],
)
def test_any_collection_of_texts(toy, texts, index):
    frame = toy.tag_frame(texts, confidence=True)
    assert frame.index.tolist() == index
    assert (frame["start"].dtype, frame["confidence"].dtype) == ("int64", "float64")
    assert "lemma" not in frame


def test_a_contraction_is_one_row_unless_its_words_are_asked_for():
    model, texts = tagger.load("fr"), ["Il va au port"]
    assert model.tag_frame(texts)["word"].tolist() == ["Il", "va", "au", "port"]
    split = model.tag_frame(texts, split_contractions=True)
    assert split["word"].tolist() == ["Il", "va", "à", "le", "port"]


@pytest.mark.parametrize("texts", ["one text", pd.DataFrame({"text": ["a"]}), [3]])
def test_what_is_not_texts_is_refused(toy, texts):
    with pytest.raises(TypeError, match=r"many texts|must be a string"):
        toy.tag_frame(texts)


def test_without_pandas_the_cure_is_given(toy, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.delitem(sys.modules, "tagger.api.frames", raising=False)
    with pytest.raises(ImportError, match="pip install pandas"):
        toy.tag_frame(["a"])


@pytest.mark.parametrize("most_characters", [30, 1000])
def test_the_rows_are_the_tokens_of_each_text(monkeypatch, most_characters):
    monkeypatch.setattr("tagger.api.texts._MOST_CHARACTERS", most_characters)
    model = tagger.load("fr")
    texts = ["Il va au port. Oui.\n\n" * 4, "", "Du pain.", " ", "Non. Il parle aux chats."] * 2
    frame = model.tag_frame(texts, confidence=True)
    assert list(frame.itertuples()) == [
        (index, number, t.text, t.tag, t.start, t.end, t.confidence, t.lemma, t.upos, t.feats)
        for index, text in enumerate(texts)
        for number, sentence in enumerate(model.tag_text(text, confidence=True), 1)
        for t in sentence
    ]
