import inspect
import subprocess
import sys

import nltk
import pytest

import tagger
from tagger.api.classic_penn import FRAGMENTS, UNIVERSAL_OF, to_classic


def pairs(line):
    return [tuple(token.rsplit("/", 1)) for token in line.split()]


@pytest.mark.parametrize("name", ["pos_tag", "pos_tag_sents"])
def test_the_arguments_are_nltks(name):
    ours, theirs = (inspect.signature(getattr(home, name)).parameters for home in (tagger, nltk))
    assert [(p.name, p.default) for p in ours.values()] == [
        (p.name, p.default) for p in theirs.values()
    ]


def test_a_plain_sentence_gets_the_classic_tags():
    expected = pairs("She/PRP went/VBD to/TO a/DT well-known/JJ school/NN ./.")
    words = [word for word, _ in expected]
    assert tagger.pos_tag(words) == expected
    assert tagger.pos_tag_sents(iter([words, [], tuple(words)])) == [expected, [], expected]
    universal = [tag for _, tag in tagger.pos_tag(words, tagset="universal")]
    assert universal == ["PRON", "VERB", "PRT", "DET", "ADJ", "NOUN", "."]


@pytest.mark.parametrize(
    ("web", "classic"),
    [
        ("To/IN to/IN", "TO TO"),
        ("[/-LRB- )/-RRB- -LRB-/-LRB- -RCB-/-RRB-", "( ) -LRB- -RRB-"),
        ("-/HYPH --/, —/, ;/, .../, …/NFP ,/,", ": : : : : : ,"),
        ("a@example.com/ADD :)/NFP #/NN US$/NNP €/SYM", "NN SYM # $ $"),
        ("\"/`` \"/'' “/'' ”/``", "`` '' `` ''"),
        ("1/LS 3.5/NN twenty-one/JJ", "LS CD CD"),
        ("a/DT 30-year-old/CD long-term/NN plan/NN", "DT JJ JJ NN"),
        ("the/DT state-owned/VBN mill/NN was/VBD hand-built/VBN", "DT JJ NN VBD VBN"),
        ("a/DT Rolls-Royce/NNP e-mail/NN address/NN", "DT NNP NN NN"),
        ("a/DT break-in/NN ./.", "DT NN ."),
        ("Shares/NNS of/IN Coastal/JJ Mills/NNP fell/VBD", "NNS IN NNP NNP VBD"),
        (
            "they/PRP sued/VBD the/DT Council/NN and/CC French/JJ banks/NNS",
            "PRP VBD DT NNP CC JJ NNS",
        ),
        ("Council/NN Shuts/VBZ Two/CD Schools/NNS", "NN VBZ CD NNS"),
    ],
)
def test_from_web_tags_to_classic_ones(web, classic):
    assert [tag for _, tag in to_classic(pairs(web))] == classic.split()


def test_every_tag_of_the_model_has_a_classic_one():
    tags = set(tagger.load().tags) - FRAGMENTS
    classic = {to_classic([("word", tag)])[0][1] for tag in tags}
    assert classic <= UNIVERSAL_OF.keys()
    assert not classic & {"HYPH", "ADD", "NFP", "AFX", "GW"}


def test_a_piece_of_a_word_is_tagged_again(monkeypatch):
    steered = tagger.train([pairs("a/DT non/AFX dog/NN")] * 3 + [pairs("a/DT big/JJ dog/NN")])
    monkeypatch.setattr("tagger.api.pos_tag.load", lambda _: steered)
    assert steered.tag(["a", "non", "dog"])[1] == ("non", "AFX")
    assert tagger.pos_tag(["a", "non", "dog"]) == pairs("a/DT non/JJ dog/NN")


def test_odd_tokens_come_back_as_they_were():
    words = ["", " ", "-", "a-", "-a-b", "a-" * 5000, "字-字", "😀", "x\ty"]
    assert [word for word, _ in tagger.pos_tag(words, "universal")] == words


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="tag_text"):
        tagger.pos_tag("a string")
    with pytest.raises(NotImplementedError, match="rus"):
        tagger.pos_tag(["a"], lang="rus")
    with pytest.raises(ValueError, match="'universal'"):
        tagger.pos_tag(["a"], tagset="upos")


def test_neither_nltk_nor_scikit_learn_is_imported():
    code = "import sys, tagger; tagger.pos_tag(['Hi'], 'universal'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"tagger", "nltk", "sklearn"} & set(done.stdout.split()) == {"tagger"}


def test_the_universal_tags_are_nltks(nltk_corpora):
    assert {tag: nltk.map_tag("en-ptb", "universal", tag) for tag in UNIVERSAL_OF} == UNIVERSAL_OF


def test_classic_tags_fit_the_treebank_better_than_the_models_own(nltk_corpora):
    corpus = tagger.read_corpus("treebank:dev")
    found = (tag for s in tagger.pos_tag_sents(s.words for s in corpus) for _, tag in s)
    right = [a == b for a, b in zip(found, (t for s in corpus for t in s.tags), strict=True)]
    accuracy = sum(right) / len(right)
    assert accuracy > 0.95
    assert accuracy > tagger.evaluate(tagger.load(), corpus).accuracy + 0.005
