"""The segmenter, on an invented language written in Chinese characters."""

import random

import pytest

import tagger
from tagger.model.segmenter import Characters, Segmenter

_chance = random.Random(0)
_LETTERS = [chr(0x4E00 + i) for i in range(60)]
# Words share their characters, so no character alone tells where a word ends.
WORDS = sorted({"".join(_chance.choices(_LETTERS, k=_chance.randint(2, 3))) for _ in range(150)})


def sentences(count, seed, words=WORDS):
    chance = random.Random(seed)
    return [
        [*((word, "NOUN") for word in chance.choices(words, k=8)), ("。", "PUNCT")]
        for _ in range(count)
    ]


def share_cut_right(model, gold):
    texts = [[word for word, _ in sentence] for sentence in gold]
    cut = [[token.text for token in model.tag_text("".join(words))[0]] for words in texts]
    return sum(a == b for a, b in zip(cut, texts, strict=True)) / len(gold)


@pytest.fixture(scope="module")
def model():
    return tagger.train(sentences(600, seed=1), preset="counts")


def test_it_finds_the_words_of_new_sentences_and_is_saved(model, tmp_path):
    model.save(tmp_path / "model.tagger")
    for each in (model, tagger.load(tmp_path / "model.tagger")):
        assert share_cut_right(each, sentences(50, seed=2)) > 0.95


@pytest.mark.parametrize("kind", ["silver", "untagged"])
def test_other_text_teaches_it_words_that_the_gold_corpus_lacks(kind):
    gold, more = sentences(100, 1, WORDS[::2]), sentences(300, 3)
    if kind == "silver":
        taught = tagger.train(gold, silver=more, preset="counts")
    else:
        untagged = [[(word, None) for word, _ in sentence] for sentence in more]
        taught = tagger.train(gold + untagged, preset="counts")
    alone, new = tagger.train(gold, preset="counts"), sentences(50, 2, WORDS[1::2])
    assert share_cut_right(taught, new) > 0.6 > 0.2 > share_cut_right(alone, new)
    assert taught.vocabulary == alone.vocabulary


def test_the_smallest_corpus_trains():
    model = tagger.train([[("猫", "NOUN"), ("睡", "VERB")]])
    assert [token[:2] for token in model.tag_text("猫睡")[0]] == [("猫", "NOUN"), ("睡", "VERB")]


def test_a_corpus_with_spaces_gets_none(toy):
    assert toy.parameters.segmenter is None


def test_runs_of_other_scripts_are_one_character_in_either_width():
    characters = Characters.of("用 iPhone１５拍，好。\n再\n\n见")
    assert characters.keys.strings == ["用", "a", "0", "拍", ",", "好", "。", "再", "见"]
    assert characters.starts.tolist() == [0, 2, 8, 10, 11, 12, 13, 15, 18]
    assert characters.lengths.tolist() == [7, 1, 1]


@pytest.mark.parametrize("text", ["", " \n", "plain text, 3.5", "\ud800\0", "กิ"])
def test_it_cuts_only_between_characters_of_which_one_is_unspaced(model, text):
    assert Segmenter(model.parameters.segmenter)(text).tolist() == []
