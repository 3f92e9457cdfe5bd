import csv
import io
from dataclasses import replace

import tagger
from tagger.api import batches
from tagger.corpora.corpus import Corpus, Origin, TaggedSentence
from tagger.evaluation import evaluate
from tagger.evaluation.report import Report


def test_every_error_can_be_found_in_its_file(ud, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_TOKENS", 700)
    path = ud("en_ewt-ud-dev")
    corpus = tagger.read_corpus(path)
    scores = evaluate(tagger.train(corpus[:100], preset="counts"), corpus[-200:])
    assert len(scores.errors) == round(scores.tokens * (1 - scores.accuracy)) > 200
    lines = path.read_text(encoding="utf-8").split("\n")
    for error in scores.errors:
        _, word, _, tag, *_ = lines[error.line - 1].split("\t")
        assert (error.file, error.word, error.gold) == (str(path), word, tag)
        start = max(i for i in range(error.line - 99, error.line) if "# sent_id" in lines[i])
        assert lines[start] == f"# sent_id = {error.sent_id}"
        text = next(line for line in lines[start : error.line] if line.startswith("# text ="))
        assert (error.before + error.word + error.after).strip("… ") in text


def test_a_quote_is_short_however_long_the_sentence(toy):
    sentence = [("x" * 1000, None), *[("the", None)] * 5, ("cat", "DT"), *[("the", "DT")] * 99]
    [error] = evaluate(toy.with_lexicon({"cat": "NN", "the": "DT"}), [sentence]).errors
    assert (error.file, error.line) == (None, None)
    assert error.before == "… " + "x" * 179 + " the" * 5 + " "
    assert error.after == " the" * 15 + " …"


def test_the_table_of_a_comparison_names_the_models_that_are_right(toy):
    corpus = [[("the", "DT"), ("cat", "NN"), ("dog", "NN"), ("bird", "NN")]]
    lexicons = {"a": {"cat": "DT", "bird": "DT"}, "b": {"dog": "DT", "bird": "DT"}}
    right = dict(corpus[0])
    models = [replace(toy.with_lexicon(right | lexicons[name]), name=name) for name in lexicons]
    report = Report([evaluate(model, corpus) for model in models])
    rows = csv.DictReader(io.StringIO(report.errors_csv(), newline=""))
    assert [(row["model"], row["word"], row["right_with"]) for row in rows] == [
        ("a", "cat", "b"),
        ("a", "bird", ""),
        ("b", "dog", "a"),
        ("b", "bird", ""),
    ]
    assert report.verdicts() == ["a and b are equally accurate."]


def test_the_table_has_each_models_errors_and_no_formula(toy):
    words = ["=1+1", '"a,\nb', "@x"]
    corpus = Corpus([TaggedSentence(words, ["NN"] * 3)], origins=[Origin("+a", [1, 2, 3], "-2+3")])
    models = [toy.with_lexicon(dict.fromkeys(words, tag)) for tag in ("DT", "VBZ")]
    table = Report([evaluate(model, corpus) for model in models]).errors_csv()
    rows = list(csv.DictReader(io.StringIO(table, newline="")))
    assert [row["word"] for row in rows] == ["'=1+1", '"a,\nb', "'@x"] * 2
    assert [row["predicted"] for row in rows] == ["DT"] * 3 + ["VBZ"] * 3
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
