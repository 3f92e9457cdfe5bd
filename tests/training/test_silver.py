from itertools import product

import pytest

import tagger


def sentences(text):
    return [[tuple(token.split("/")) for token in line.split()] for line in text.split("|")]


GOLD = sentences("the/D dog/N runs/V | the/D cat/N sleeps/V | dogs/N bark/V")
SILVER = sentences(
    "the/D glimmers/N fade/V | glimmers/N fade/V | the/D zorp/N runs/V | the/D pin4821/N runs/V"
    "| pin4821/N sleeps/V | the/D twice/N runs/V | the/D twice/N runs/V"
    "| the/D bark/N fade/V | the/D bark/N runs/V | the/D bark/N sleeps/V"
)


@pytest.fixture(scope="module", params=["trained", "loaded"])
def model(request, tmp_path_factory):
    model = tagger.train(GOLD, silver=SILVER, preset="fast")
    if request.param == "trained":
        return model
    model.save(path := tmp_path_factory.mktemp("silver") / "model.tagger")
    return tagger.load(path)


def test_silver_words_are_learnt_but_only_gold_ones_are_known(model):
    alone = tagger.train(GOLD, preset="fast")
    assert model.tag(["fade"]) == [("fade", "V")]
    assert model.vocabulary == alone.vocabulary
    assert model.parameters.conventions.to_json() == alone.parameters.conventions.to_json()
    assert model.decode(["the", "glimmers"], [2]).known.tolist() == [True, False]
    assert model.evidence("glimmers")[:2] == ("silver text", 0)
    facts = model.describe()
    assert (facts["tokens"], facts["silver_tokens"], facts["silver_words"]) == (8, 28, 2)


def test_one_gold_use_outweighs_three_silver_ones(model):
    source, count, [(first, _), (second, _), *_] = model.evidence("bark")
    assert (source, count, first, second) == ("counts", 1, "V", "N")


def test_no_silver_word_is_kept_that_has_one_sentence_or_looks_private(model):
    assert set(model.parameters.lexicon.words) - set(model.vocabulary) == {"glimmers", "fade"}


def test_silver_sentences_are_not_held_out(model):
    assert model.has_seen([["glimmers", "fade"], ["dogs", "fade"]]).unlabeled.tolist() == [
        True,
        False,
    ]


def test_silver_text_in_another_tagset_is_refused():
    with pytest.raises(tagger.TaggerError, match=r"lacks the tags of 100% of its tokens \(DT NN\)"):
        tagger.train(GOLD, silver=sentences("the/DT dog/NN | the/DT cat/NN"))


@pytest.mark.parametrize("silver", [[], [[("dogs", None)]]])
def test_silver_text_without_tags_is_refused(silver):
    with pytest.raises(tagger.TaggerError, match="has no tags"):
        tagger.train(GOLD, silver=silver)


def test_a_stray_tag_loses_its_sentence_and_adds_no_tag(caplog):
    model = tagger.train(GOLD, silver=SILVER + sentences("oh/X dogs/N"), preset="counts")
    assert model.tags == ("D", "N", "V")
    assert model.describe()["silver_tokens"] == 28
    assert "1 of 11 silver sentences are left out" in caplog.text


def test_the_gold_corpus_may_be_partly_tagged():
    gold = [*GOLD, [("the", "D"), ("bird", None), ("sleeps", "V")]]
    model = tagger.train(gold, silver=SILVER, preset="fast")
    assert model.tag(["the", "bird", "fade"]) == [("the", "D"), ("bird", "N"), ("fade", "V")]


def test_silver_text_halves_the_gap_to_training_on_its_true_tags(ud):
    corpus = tagger.read_corpus(ud("en_ewt-ud-dev"))
    gold, text, held_out = corpus[::10], corpus[1::2], corpus[2::10]
    silver = tagger.load("en-upos").tag_sents(sentence.words for sentence in text)
    alone, helped, best = (
        tagger.evaluate(tagger.train(gold, silver=more, preset="counts"), held_out).accuracy
        for more in (None, silver, list(text))
    )
    assert helped > (alone + best) / 2 > alone + 0.01


def test_much_silver_text_does_not_crowd_a_rare_kind_of_word_out_of_the_guesser():
    gold = [[("the", "D"), ("dog", "N"), ("runs", "V"), ("*" * size, "P")] for size in range(2, 8)]
    words = ["".join(letters) for letters in product("abcdefghijkl", repeat=4)]
    silver = [[(word + "s", "N"), (word + "ed", "V")] for word in words]
    model = tagger.train(gold, silver=silver, preset="counts")
    assert model.evidence("*" * 30).prior[0][0] == "P"
