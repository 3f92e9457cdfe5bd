import json
from dataclasses import replace

import pytest

import tagger
from tagger.corpora.corpus import Corpus, TaggedSentence
from tagger.errors import TaggerError
from tagger.evaluation.from_text import SpanScore, evaluate_from_text
from tests.text.helpers import as_written

PERFECT = SpanScore(1.0, 1.0, 1.0)


def corpus_of(*rows):
    """Each row is a sentence with `|` between touching tokens, its tags, and if it starts anew."""
    sentences, written = [], []
    for line, tags, starts_paragraph in rows:
        words, shown = as_written(line, starts_paragraph)
        sentences.append(TaggedSentence(words, [None if t == "_" else t for t in tags.split()]))
        written.append(shown)
    return Corpus(sentences, sources=("sample.conllu",), written=written)


def test_a_perfect_pipeline(toy):
    corpus = corpus_of(("the cat sleeps|.", "DT NN VBZ .", True), ("a bird", "DT NN", False))
    scores = evaluate_from_text(toy, corpus)
    assert scores.words == scores.sentences == scores.tags == PERFECT
    assert json.loads(json.dumps(scores.to_json()))["tags"] == {
        "precision": 1,
        "recall": 1,
        "f1": 1,
    }


def test_a_wrong_span_or_tag_counts_against_it(toy):
    scores = evaluate_from_text(toy, corpus_of(("the c|at sleeps|.", "DT NN NN VBD .", True)))
    assert scores.words == SpanScore(3 / 4, 3 / 5, 6 / 9)
    assert scores.tags == SpanScore(2 / 4, 2 / 5, 4 / 9)
    assert scores.sentences == PERFECT


@pytest.mark.parametrize(("new_paragraph", "f1"), [(True, 1.0), (False, 0.0)])
def test_paragraphs_are_rebuilt(toy, new_paragraph, f1):
    corpus = corpus_of(("the cat", "DT NN", True), ("the dog", "DT NN", new_paragraph))
    assert evaluate_from_text(toy, corpus).sentences.f1 == f1


def test_untagged_words_count_only_as_words(toy):
    scores = evaluate_from_text(toy, corpus_of(("the cat sleeps", "DT _ VBD", True)))
    assert (scores.words, scores.tags) == (PERFECT, SpanScore(0.5, 0.5, 0.5))


def test_a_corpus_with_no_running_text_is_refused(toy):
    corpus = corpus_of(("the cat", "DT NN", True), ("the dog", "DT NN", True))
    with pytest.raises(TaggerError, match=r"sample\.conllu: has no running text;.*CoNLL-U"):
        evaluate_from_text(toy, replace(corpus, written=None))
    with pytest.raises(TaggerError, match="for 1 of its sentences"):
        evaluate_from_text(toy, replace(corpus, written=[corpus.written[0], None]))


def test_another_tagset_is_refused(toy):
    with pytest.raises(TaggerError, match="another tagset"):
        evaluate_from_text(toy, corpus_of(("the cat", "DET NOUN", True)))


def test_the_bundled_model_on_ewt(ud):
    scores = evaluate_from_text(tagger.load("en-upos"), tagger.read_corpus(ud("en_ewt-ud-test")))
    assert scores.words.f1 >= 0.985
    assert scores.sentences.f1 >= 0.85
    assert scores.tags.f1 >= 0.942
