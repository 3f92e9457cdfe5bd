import random
from dataclasses import astuple

import pytest

import tagger
from tagger.corpora.corpus import Corpus, as_corpus
from tagger.evaluation import cross_validate, evaluate
from tagger.evaluation.report import Report


@pytest.mark.parametrize(
    ("edits", "lemmas", "features"),
    [
        ({}, 8, 8),
        ({"\tcat\t": "\tCat\t", "Tense=Past": "Tense=Pres"}, 7, 7),
        ({"\tcat\t": "\t_\t", "Tense=Past": "_"}, 8, 7),
        ({"Definite=Def|PronType=Art": "PronType=Art|Definite=Def"}, 8, 8),
        ({"Definite=Def|PronType=Art": "Definite=Def"}, 8, 6),
    ],
)
def test_lemmas_and_features_of_eight_tokens(pets, treebank, edits, lemmas, features):
    report = evaluate(pets, tagger.read_corpus(treebank(edits))).to_json()
    assert (report["lemma_accuracy"], report["feats_accuracy"]) == (lemmas / 8, features / 8)


def test_sentences_from_a_file_without_lemmas_do_not_count(pets, treebank):
    corpus = tagger.read_corpus(treebank({"\tcat\t": "\tCat\t"}))
    scores = evaluate(pets, Corpus.join([corpus, as_corpus(list(corpus))]))
    assert (scores.tokens, scores.lemma_accuracy, scores.feats_accuracy) == (16, 7 / 8, 1)


def test_folds_score_lemmas_too(treebank):
    corpus = tagger.read_corpus(treebank())
    scores = cross_validate(lambda part: tagger.train(part, preset="counts"), corpus, 2)
    assert 0.5 <= scores.lemma_accuracy < 1


def test_scores_that_do_not_apply_are_left_out(pets, toy, treebank):
    plain_corpus = evaluate(pets, list(tagger.read_corpus(treebank())))
    plain_model = evaluate(toy, tagger.read_corpus(treebank(), tagset="xpos"))
    for scores in (plain_corpus, plain_model):
        assert scores.lemma_accuracy is scores.feats_accuracy is scores.span_f1 is None
        assert not {"lemma_accuracy", "feats_accuracy", "span_f1"} & scores.to_json().keys()
        assert "Lemmas" not in Report([scores]).to_text()


def test_span_scores_equal_seqevals():
    from seqeval.metrics import classification_report

    rng = random.Random(0)
    tags = ["O", "B-NP", "I-NP", "B-VP", "I-VP", "B-X-Y"]

    def sentence():
        chosen = rng.choices(tags, k=rng.randint(1, 9))
        return [(rng.choice([tag, tag, rng.choice(tags)]).lower(), tag) for tag in chosen]

    model = tagger.train([sentence() for _ in range(100)], preset="counts")
    corpus = [sentence() for _ in range(200)]
    found = model.tag_sents([word for word, _ in s] for s in corpus)
    columns = ([[tag for _, tag in s] for s in each] for each in (corpus, found))
    expected = classification_report(*columns, output_dict=True, zero_division=0)

    scores = evaluate(model, corpus)
    overall = [scores.to_json()[f"span_{name}"] for name in ("precision", "recall", "f1")]
    assert overall == pytest.approx(list(expected["micro avg"].values())[:3])
    assert 0.2 < scores.span_f1 < scores.accuracy
    assert len(scores.per_span_type) == 3
    for kind, *row in map(astuple, scores.per_span_type):
        assert row == pytest.approx(list(expected[kind].values()))
    assert "Scores by type of span" in Report([scores]).to_text()


def test_a_partly_tagged_sentence_gives_no_spans():
    whole = [("the", "B-NP"), ("cat", "I-NP"), ("naps", "B-VP")]
    partly = [("the", "B-NP"), ("cat", None), ("naps", "B-NP")]
    scores = evaluate(tagger.train([whole], preset="counts"), [whole, partly])
    assert (scores.accuracy, scores.span_f1) == (0.8, 1)
