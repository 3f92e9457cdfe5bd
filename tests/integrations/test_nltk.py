import pickle

import nltk
import pytest
from nltk.tag.brill import Pos, Word
from nltk.tbl import Template

import tagger
from tagger.integrations.nltk import NLTKTagger


@pytest.fixture(scope="module")
def gold(pytestconfig):
    corpus = tagger.read_corpus(pytestconfig.rootpath / "data" / "sample.tsv")
    return [list(zip(*sentence, strict=True)) for sentence in corpus]


@pytest.fixture(scope="module")
def model(gold):
    return tagger.train(gold[:32], preset="counts")


def test_nltks_own_scores_equal_ours(model, gold):
    adapter, ours = NLTKTagger(model), tagger.evaluate(model, gold)
    assert isinstance(adapter, nltk.TaggerI)
    assert adapter.accuracy(gold) == pytest.approx(ours.accuracy)
    matrix = adapter.confusion(gold)
    assert ours.confusions
    assert all(matrix[c.gold, c.predicted] == c.tokens for c in ours.confusions)
    lines = adapter.evaluate_per_tag(gold).splitlines()[2:]
    theirs = {
        tag: list(map(float, rest)) for tag, *rest in (s.replace("|", "").split() for s in lines)
    }
    assert theirs == {
        row.tag: pytest.approx([row.precision or 0, row.recall or 0, row.f1 or 0], abs=1e-4)
        for row in ours.per_tag
    }


def test_as_a_back_off_it_tags_what_the_others_cannot(model, gold):
    own = {"the": "ARTICLE", "The": "ARTICLE"}
    unigram = nltk.UnigramTagger(model=own, backoff=NLTKTagger(model))
    chain = nltk.RegexpTagger([(r"\.$", "STOP")], backoff=unigram)
    sentences = [nltk.untag(sentence) for sentence in gold]
    assert chain.tag_sents(sentences) == [
        [(word, (own | {".": "STOP"}).get(word, tag)) for word, tag in sentence]
        for sentence in model.tag_sents(sentences)
    ]


def test_a_back_off_decodes_each_sentence_once(toy, monkeypatch):
    calls, tag_sents = [], tagger.Tagger.tag_sents
    monkeypatch.setattr(tagger.Tagger, "tag_sents", lambda *a: calls.append(a) or tag_sents(*a))
    nltk.UnigramTagger(model={"a": "X"}, backoff=NLTKTagger(toy)).tag(["a", "cat", "sleeps"] * 20)
    assert len(calls) == 1


def test_a_list_that_is_changed_between_calls_is_tagged_afresh(toy):
    chain = nltk.UnigramTagger(model={"the": "DT"}, backoff=NLTKTagger(toy))
    words = ["the", "cat", "sleeps"]
    assert chain.tag(words)[2] == ("sleeps", "VBZ")
    words[2] = "walked"
    assert chain.tag(words)[2] == ("walked", "VBD")


def test_an_ngram_tagger_trains_on_top_of_it_and_pickles(model, gold):
    adapter = NLTKTagger(model)
    bigram = pickle.loads(pickle.dumps(nltk.BigramTagger(gold[32:], backoff=adapter)))
    assert bigram.accuracy(gold[32:]) > adapter.accuracy(gold[32:])


def test_brill_learns_to_correct_it(toy):
    gold = [[("the", "DT"), (word, "PET"), ("sleeps", "VBZ")] for word in ("cat", "dog", "bird")]
    templates = [Template(Pos([-1])), Template(Word([0]))]
    brill = nltk.BrillTaggerTrainer(NLTKTagger(toy), templates, trace=0).train(gold)
    assert [(rule.original_tag, rule.replacement_tag) for rule in brill.rules()] == [("NN", "PET")]
    assert brill.tag(["a", "wombat", "sleeps"])[1] == ("wombat", "PET")


def test_without_a_model_it_gives_classic_penn_tags():
    words = ["I", "went", "to", "Rome"]
    assert NLTKTagger().tag(words) == tagger.pos_tag(words)
    assert NLTKTagger().tag(words)[2] == ("to", "TO")
