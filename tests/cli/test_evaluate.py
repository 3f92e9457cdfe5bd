import csv
import json
import re
from functools import partial

import pytest

import tagger
from tagger.evaluation import cross_validate

CONLLU = """\
# text = The dog sleeps.
1\tThe\t_\tDET\tDT\t_\t_\t_\t_\t_
2\tdog\t_\tNOUN\tNN\t_\t_\t_\t_\t_
3\tsleeps\t_\tVERB\tVBZ\t_\t_\t_\t_\tSpaceAfter=No
4\t.\t_\tPUNCT\t.\t_\t_\t_\t_\t_

"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, toy):
    monkeypatch.chdir(tmp_path)
    toy.save("toy.tagger")
    gold = "the/DT cat/NN sleeps/VBZ ./.\nthe/DT wombat/NN sleeps/VBD ./.\n"
    (tmp_path / "gold.txt").write_text(gold)
    (tmp_path / "gold.conllu").write_text(CONLLU)
    return tmp_path


def rows(text):
    cells = (re.split(r"\s{2,}", line) for line in text.splitlines())
    return {label: rest for label, *rest in cells}


def records(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_text_report(run):
    status, out, err = run("evaluate", "gold.txt", "-m", "toy.tagger")
    assert (status, err) == (0, "")
    assert out.startswith("gold.txt: 2 sentences, 8 tokens\n")
    scores, tags, confusions = map(rows, out.split("\n\n")[1:])
    assert scores["Accuracy"] == ["87.50%"]
    assert scores["Accuracy on known words"] == ["85.71%"]
    assert scores["Accuracy on unknown words"] == ["100.00%"]
    assert scores["Accuracy on whole sentences"] == ["50.00%"]
    assert scores["Sentences seen in training"] == ["1 (50.0%)"]
    assert scores["Sentences seen in refinement"] == ["0 (0.0%)"]
    assert scores["Accuracy on unseen sentences"] == ["75.00%"]
    assert {"95% interval", "Most-frequent-tag baseline"} <= scores.keys()
    assert tags["VBZ"] == ["1", "50.00%", "100.00%", "66.67%"]
    assert confusions["VBD"] == ["VBZ", "1", "100.00%"]


def test_json_and_a_page_at_once(run, folder):
    out = run("evaluate", "gold.txt", "-m", "toy.tagger", "--json", "--html", "page.html").out
    report = json.loads(out)
    assert (report["tokens"], report["accuracy"], report["unknown_accuracy"]) == (8, 0.875, 1)
    assert report["confusions"] == [{"gold": "VBD", "predicted": "VBZ", "tokens": 1}]
    assert "<mark>sleeps</mark>" in (folder / "page.html").read_text(encoding="utf-8")


def test_models_with_one_file_name_are_told_apart(run, folder):
    (folder / "new").mkdir()
    tagger.train(tagger.read_corpus("gold.txt"), preset="counts").save("new/toy.tagger")
    arguments = ["evaluate", "gold.txt", "-m", "toy.tagger", "-m", "new/toy.tagger"]
    scores = rows(run(*arguments).out.split("\n\n")[1])
    assert scores[""] == ["toy.tagger", "new/toy.tagger"]
    assert scores["Sentences seen in training"] == ["1 (50.0%)", "2 (100.0%)"]
    assert scores["Paired test"] == ["p = 1.0000"]
    [other] = json.loads(run(*arguments, "--json").out)["others"]
    assert other["difference"] == pytest.approx(other["accuracy"] - 0.875)
    assert other["p_value"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("model", "tag"), [("en-penn", "DT"), ("en-upos", "DET"), ("toy.tagger", "DT")]
)
def test_the_conllu_column_follows_the_model(run, model, tag):
    report = json.loads(run("evaluate", "gold.conllu", "-m", model, "--json", "--from-text").out)
    assert tag in [row["tag"] for row in report["per_tag"]]
    assert report["from_text"]["words"]["f1"] == 1


def test_a_lexicon_is_applied_and_named_in_every_form(run, folder):
    (folder / "words.txt").write_text("wombat DT\n")
    arguments = ["evaluate", "gold.txt", "-m", "toy.tagger", "--lexicon", "words.txt"]
    report = json.loads(run(*arguments, "--json").out)
    assert (report["unknown_accuracy"], report["lexicon"]) == (0, "words.txt")
    assert "lexicon words.txt" in run(*arguments, "--html", "a.html", "--errors", "a.csv").out
    assert "lexicon words.txt" in (folder / "a.html").read_text(encoding="utf-8")
    assert {row["lexicon"] for row in records(folder / "a.csv")} == {"words.txt"}
    assert "lexicon" not in run(*arguments[:4]).out


def test_errors_are_written_with_their_lines(run, folder):
    arguments = ["evaluate", "gold.txt", "-m", "toy.tagger", "--errors", "errors.csv", "--json"]
    assert run(*arguments).status == 0
    [in_json] = json.loads(run(*arguments).out)["errors"]  # An earlier table may be replaced.
    [in_csv] = records(folder / "errors.csv")
    expected = {"file": "gold.txt", "word": "sleeps", "gold": "VBD", "predicted": "VBZ"}
    assert in_json.items() >= (expected | {"line": 2, "sent_id": None}).items()
    assert in_csv.items() >= (expected | {"line": "2", "before": "the wombat"}).items()
    assert float(in_csv["confidence"]) == pytest.approx(in_json["confidence"], abs=1e-4)


def test_a_users_file_is_replaced_only_with_overwrite(run):
    arguments = ["evaluate", "gold.txt", "-m", "toy.tagger", "--html", "gold.conllu"]
    assert "would be lost" in run(*arguments).err
    assert run(*arguments, "--overwrite").status == 0


@pytest.mark.parametrize("command", [["evaluate", "gold.txt"], ["explain", "the cat"]])
def test_a_page_replaces_only_a_page_of_ours(run, folder, command):
    arguments = [*command, "-m", "toy.tagger", "--html", "page.html"]
    assert run(*arguments).status == run(*arguments).status == 0
    (folder / "page.html").write_text("<!DOCTYPE html>\n<title>My thesis</title>")
    assert "would be lost" in run(*arguments).err
    assert "My thesis" in (folder / "page.html").read_text()


def test_a_tables_columns_can_be_named(run, folder):
    (folder / "t.tsv").write_text("x\tNN\tthe\tDT\ny\tVBZ\tcat\tNN\nz\tDT\tsleeps\tVBZ\n")
    columns = ["--word-column", 3, "--tag-column", 4]
    report = json.loads(run("evaluate", "t.tsv", "-m", "toy.tagger", "--json", *columns).out)
    assert (report["tokens"], report["accuracy"]) == (3, 1)


def test_folds_take_the_smoothing(run, pytestconfig):
    path = pytestconfig.rootpath / "data" / "sample.tsv"
    out = run("evaluate", path, "--folds", 2, "--smoothing", "add-k", "-k", 0.01, "--json").out
    train = partial(tagger.train, smoothing="add-k")
    wanted, other = (
        cross_validate(partial(train, k=k), tagger.read_corpus(path), 2) for k in (0.01, 1)
    )
    assert json.loads(out)["accuracy"] == wanted.accuracy != other.accuracy


def test_folds_score_the_whole_corpus(run):
    report = json.loads(
        run("evaluate", "gold.txt", "--folds", 2, "--preset", "counts", "--json").out
    )
    assert (report["model"], report["tokens"], report["unknown_tokens"]) == ("2 folds", 8, 2)


def test_a_bare_corpus_name_means_its_test_part(run, nltk_corpora):
    report = json.loads(run("evaluate", "treebank", "--json").out)
    assert report["corpus"] == "treebank:test"
    assert report["sentences"] == len(tagger.read_corpus("treebank:test"))


def test_errors_that_are_only_conventions_are_named(run, folder, nltk_corpora):
    [note] = json.loads(run("evaluate", "treebank", "--json").out)["notes"]
    assert re.match(r"[2-5]\d% of the errors are only conventions.*TO.*pos_tag", note)
    (folder / "web.txt").write_text("We/PRP went/VBD to/IN Rome/NNP ./.\nI/PRP can/NN ./.\n")
    assert "conventions" not in run("evaluate", "web.txt").out


def test_a_universal_model_gets_mapped_tags(run, nltk_corpora):
    corpus = tagger.read_corpus("gold.txt", tagset="universal")
    tagger.train(corpus, preset="counts").save("twelve.tagger")
    report = json.loads(run("evaluate", "gold.txt", "-m", "twelve.tagger", "--json").out)
    assert {row["tag"] for row in report["per_tag"]} == {"DET", "NOUN", "VERB", "."}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.tsv", "missing.tsv: no such file"),
        ("gold.txt -m missing.tagger", "no such model"),
        ("gold.txt -m en-upos", "another tagset than en-upos"),
        ("gold.conllu -m toy.tagger --tagset upos", "another tagset"),
        ("gold.conllu -m en-penn -m en-upos", "tagsets differ"),
        ("gold.txt --folds 3", "cannot cut 2 sentences"),
        ("gold.txt --folds 2 -m toy.tagger", "leave out -m"),
        ("gold.txt --folds 2 --preset best", "unknown preset"),
        ("gold.txt --preset counts", "add --folds"),
        ("gold.txt --smoothing none", "--smoothing says what --folds trains"),
        ("gold.txt --folds 2 -k 2", "add --smoothing add-k"),
        ("gold.txt --folds 2 --smoothing good", "unknown smoothing"),
        ("gold.txt --errors gold.txt", "overwritten"),
        ("gold.txt --errors gold.conllu", "would be lost"),
        ("gold.txt --errors errors.xlsx", "ends in .csv"),
        ("gold.txt --errors a.csv --html a.csv", "the same file"),
        ("gold.txt -m toy.tagger --from-text", "needs CoNLL-U"),
        ("gold.txt --html gold.txt", "overwritten"),
        ("gold.txt -m toy.tagger --html toy.tagger", "overwritten"),
        ("gold.txt --html nowhere/page.html", "no folder"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(run, folder, arguments, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, out, err = run("evaluate", *arguments.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_text_that_a_model_was_refined_on_is_counted_and_named(run, folder):
    (folder / "raw.txt").write_text("the wombat sleeps.\n")
    options = ["-m", "toy.tagger", "-o", "new.tagger", "--method", "textbook", "--steps", 2]
    assert run("refine", folder / "raw.txt", *options).status == 0
    out = run("evaluate", "gold.txt", "-m", "toy.tagger", "-m", "new.tagger").out
    scores = rows(out.split("\n\n")[1])
    assert scores["Sentences seen in refinement"] == ["0 (0.0%)", "1 (50.0%)"]
    assert scores["Accuracy on unseen sentences"] == ["75.00%", "n/a"]
    history = "on raw.txt (4 tokens): textbook Baum-Welch, 2 steps kept"
    assert history in run("info", "-m", "new.tagger").out
