"""The loops that use CPython's C API: right results, and every reference accounted for."""

import gc
import sys
import weakref

import pytest

from tests import language


class Word(str):
    pass


@pytest.mark.parametrize("most_recent", [1, 4, 2**13])
def test_shared_pairs_are_those_of_each_sentence_alone(invented, monkeypatch, most_recent):
    monkeypatch.setattr("tagger.api.objects._MOST_RECENT", most_recent)
    monkeypatch.setattr("tagger.api.tagger.BATCH_TOKENS", 50)
    sentences = [" ".join(s).split() for s in language.untagged(language.sentences(200, seed=4))]
    sentences += [["zq", "zr", "zq", "it’s", "it's", '"', '"', "\ud800", ""], []]
    assert invented.tag_sents(sentences) == list(map(invented.tag, sentences))


def test_a_subclass_of_str_is_handed_back_itself_and_can_be_collected(toy):
    words = ["cat", Word("cat"), "cat", Word("cat")]
    tagged = toy.tag_sents([word] for word in words)
    assert [type(sentence[0][0]) for sentence in tagged] == [str, Word, str, Word]
    words[1].cycle, alive = tagged[1][0], weakref.ref(words[1])
    del words, tagged
    gc.collect()
    assert alive() is None


def test_no_reference_is_lost_or_leaked(toy):
    word = "".join(["c", "at"])
    [[(_, tag)]] = toy.tag_sents([[word]])
    del _
    before = list(map(sys.getrefcount, (word, tag, Word)))
    tagged = toy.tag_sents([[word], [word], ["".join(word)], [Word(word)]])
    assert tagged[0][0] is tagged[1][0] is tagged[2][0]
    tagged += toy.tag_text("cat cat")
    del tagged
    assert list(map(sys.getrefcount, (word, tag, Word))) == before
