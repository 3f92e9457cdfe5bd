import io
import json
from dataclasses import replace

import pytest

import tagger
from tagger.corpora.corpus import Corpus, TaggedSentence
from tagger.evaluation.from_text import SpanScore, evaluate_from_text
from tagger.files.destinations import Stream
from tagger.files.inputs import find_inputs
from tagger.files.job import Options
from tagger.files.tagging import tag_files
from tagger.system.errors import TaggerError
from tagger.text.sentences import running_text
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


def test_words_of_a_multiword_token_match_by_their_forms(toy):
    scores = evaluate_from_text(toy, corpus_of(("the cat=a+cat sleeps", "DT DT NN VBZ", True)))
    assert scores.words == scores.tags == SpanScore(3 / 3, 3 / 4, 6 / 7)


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


def with_dummy_heads(conllu):
    """UD's scorer wants a tree, so every word hangs on the first."""
    rows = [line.split("\t") for line in conllu.split("\n")]
    for row in rows:
        if row[0].isdigit():
            row[6:8] = ["0", "root"] if row[0] == "1" else ["1", "dep"]
    return "\n".join(map("\t".join, rows))


@pytest.mark.parametrize(
    ("train", "test", "floors"),
    [
        (None, "en_ewt-ud-test", {"words": 99.21, "sentences": 88.49, "tags": 95.0}),
        ("tr_imst-ud-dev", "tr_imst-ud-test", {"words": 95.5}),
        ("fr_gsd-ud-dev", "fr_gsd-ud-test", {"words": 97.5}),
    ],
)
def test_scores_are_those_of_uds_own_scorer(ud, train, test, floors, tmp_path):
    udeval = pytest.importorskip("udtools.udeval")
    if train:
        model = tagger.train(tagger.read_corpus(ud(train)), preset="counts")
    else:
        model = tagger.load("en-upos")
    corpus = tagger.read_corpus(ud(test))
    ours = {name: 100 * s["f1"] for name, s in evaluate_from_text(model, corpus).to_json().items()}
    assert all(ours[name] >= floor for name, floor in floors.items()), ours

    (tmp_path / "a.txt").write_text(running_text(corpus.written)[0], "utf-8")
    output = io.BytesIO()
    tag_files(
        model, find_inputs([str(tmp_path / "a.txt")]), Stream(output), Options(format="conllu")
    )
    found = udeval.load_conllu(io.StringIO(with_dummy_heads(output.getvalue().decode())), "", {})
    theirs = udeval.evaluate(
        udeval.load_conllu(io.StringIO(ud(test).read_text("utf-8")), "", {}), found
    )
    names = {"words": "Words", "sentences": "Sentences", "tags": "UPOS"}
    names |= {"lemmas": "Lemmas"} if "lemma" in model.columns else {}
    names |= {"feats": "UFeats"} if "feats" in model.columns else {}
    assert ours == pytest.approx(
        {our: 100 * theirs[its].f1 for our, its in names.items()}, abs=0.01
    )
