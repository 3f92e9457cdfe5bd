import json

import pytest

import tagger
from tagger.training import train as supervised
from tests import language


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, invented):
    monkeypatch.chdir(tmp_path)
    for name, count, seed in (("train.tsv", 400, 1), ("dev.tsv", 300, 3)):
        blocks = ("".join(f"{w}\t{t}\n" for w, t in s) for s in language.sentences(count, seed))
        (tmp_path / name).write_text("\n".join(blocks))
    lines = map(" ".join, language.untagged(language.sentences(3000, seed=2)))
    (tmp_path / "raw.txt").write_text("\n".join(lines))
    invented.save("start.tagger")


def test_train_refine_evaluate_and_tag(run, tmp_path):
    trained = run(
        "train", tmp_path / "train.tsv", "-o", "a.tagger", "--preset", "fast", "--seed", 3
    )
    assert trained == (0, f"a.tagger: 8 tags, learnt from {TOKENS:,} tokens\n", "")
    refined = run(
        "refine", tmp_path / "raw.txt", "--input", "tokens", "-m", "a.tagger", "-o", "b.tagger"
    )
    assert "No step was scored" in refined.out

    facts = tagger.load("b.tagger").describe()
    assert (facts["preset"], facts["seed"], facts["trained_on"]) == ("fast", 3, ["train.tsv"])
    assert facts["refined"][0]["text"] == ["raw.txt"]
    before, after = (
        json.loads(run("evaluate", "dev.tsv", "-m", name, "--json").out)["accuracy"]
        for name in ("a.tagger", "b.tagger")
    )
    assert after > before
    assert run("tag", "-m", "b.tagger", stdin="mi zorix").out == "mi/PRON zorix/ADV\n"


TOKENS = sum(map(len, language.sentences(400, seed=1)))


@pytest.mark.parametrize(
    "command",
    [
        ["refine", "raw.txt", "-m", "start.tagger", "--dev", "dev.tsv"],
        ["train", "train.tsv", "--unlabeled", "raw.txt", "--dev", "dev.tsv"],
        ["train", "train.tsv", "--unlabeled", "raw.txt"],
    ],
)
def test_each_step_is_printed_and_saved(run, tmp_path, command):
    status, out, _ = run(
        *command, "--input", "tokens", "-o", "new.tagger", "--report", "steps.json"
    )
    report = json.loads((tmp_path / "steps.json").read_text())
    assert status == 0
    assert f"Kept step {report['kept']}, which has" in out
    assert "relative to a model that ignores word order" in out
    assert len(report["steps"]) >= 3
    for step, line in zip(report["steps"], out.splitlines()[1:], strict=False):
        figures = f"{step['log_likelihood']:.4f}", f"{step['accuracy']:.2%}"
        assert line.split() == [str(step["step"]), step["name"], *figures]


def test_it_says_when_nothing_was_gained(run):
    status, out, err = run("refine", "-m", "start.tagger", "-o", "new.tagger", stdin="Quux zork.")
    assert status == 0
    assert "Nothing was gained" in out
    assert "fit to learn from" in err
    assert tagger.load("new.tagger").describe()["refined"][0]["text"] == ["standard input"]


def test_a_bundled_model_is_refined_by_default(run):
    text = "We planted a zorbly in the garden. The zorbly grew fast. I like that zorbly."
    assert run("refine", "-o", "new.tagger", stdin=text).status == 0
    evidence = tagger.load("new.tagger").evidence("zorbly")
    assert evidence.source == "unlabelled text"
    assert dict(evidence.prior)["NN"] > dict(tagger.load().evidence("zorbly").prior)["NN"]


def test_train_scores_dev_and_takes_textbook_smoothing(run):
    _, out, _ = run(
        "train",
        "train.tsv",
        "-o",
        "k.tagger",
        "--smoothing",
        "add-k",
        "-k",
        0.5,
        "--dev",
        "dev.tsv",
    )
    model = tagger.load("k.tagger")
    assert model.describe()["smoothing"] == "add-k, k = 0.5"
    assert f"held-out accuracy: {unseen_accuracy(model):.2%}" in out


def unseen_accuracy(model):
    dev = tagger.read_corpus("dev.tsv")
    is_seen = model.has_seen(sentence.words for sentence in dev).labeled
    return tagger.evaluate(model, dev.select((~is_seen).nonzero()[0])).accuracy


@pytest.mark.parametrize(
    "command", ["train train.tsv --preset counts", "refine raw.txt --input tokens -m start.tagger"]
)
def test_training_sentences_among_the_held_out_are_not_scored(run, tmp_path, command):
    some = "\n\n".join((tmp_path / "train.tsv").read_text().split("\n\n")[:200])
    (tmp_path / "mixed.tsv").write_text(f"{some}\n\n" + (tmp_path / "dev.tsv").read_text())
    _, out, err = run(*command.split(), "--dev", "mixed.tsv", "-o", "new.tagger")
    assert f"{unseen_accuracy(tagger.load('new.tagger')):.2%}" in out
    assert "which the training data has too" in err


def test_a_report_can_be_a_page_and_replaces_an_earlier_one(run, tmp_path):
    command = ["refine", "-m", "start.tagger", "-o", "new.tagger", "--report"]
    for name in ("steps.html", "steps.html", "steps.json", "steps.json"):
        assert run(*command, name, stdin="Quux zork.").status == 0
    assert "<svg" in (tmp_path / "steps.html").read_text()


def test_overwrite_lets_a_model_replace_a_corpus(run):
    assert run("train", "train.tsv", "--preset=counts", "-o", "dev.tsv", "--overwrite").status == 0
    assert tagger.load("dev.tsv").tags


def test_columns_are_named_for_every_table(run, tmp_path):
    for name in ("train.tsv", "dev.tsv"):
        rows = [line.split("\t") for line in (tmp_path / name).read_text().splitlines()]
        lines = ("\t".join(["x", *row[::-1]]) if row[0] else "" for row in rows)
        (tmp_path / f"odd-{name}").write_text("\n".join(lines))
    options = ["--preset", "counts", "-o", "new.tagger"]
    columns = ["--word-column", 3, "--tag-column", 2]
    assert run("train", "odd-train.tsv", "--dev", "odd-dev.tsv", *columns, *options).out == (
        run("train", "train.tsv", "--dev", "dev.tsv", *options).out
    )


def test_silver_corpora_are_joined_and_kept_apart_from_the_gold(run, monkeypatch, invented):
    given = []
    monkeypatch.setattr(
        supervised, "train", lambda gold, silver, **_: given.extend([gold, silver]) or invented
    )
    run("train", "train.tsv", "--silver", "dev.tsv:train", "--silver", "dev.tsv:test", "-o", "new")
    assert [each.sources for each in given] == [("train.tsv",), ("dev.tsv:train", "dev.tsv:test")]


def test_refining_on_tagged_text_points_to_update(run):
    status, _, err = run("refine", "dev.tsv", "-m", "start.tagger", "-o", "new.tagger", "--steps=1")
    assert status == 0
    assert "dev.tsv: only the words are read, and not their tags; `tagger update`" in err


def test_records_are_refined_on_and_an_unreadable_file_beside_them_is_named(run, tmp_path):
    lines = (tmp_path / "raw.txt").read_text().splitlines()[:300]
    (tmp_path / "mix").mkdir()
    rows = (f'{number},"{line}"\n' for number, line in enumerate(lines))
    (tmp_path / "mix" / "a.csv").write_text("id,review\n" + "".join(rows))
    (tmp_path / "mix" / "paper.pdf").write_text("%PDF-1.7")
    status, _, err = run("refine", "mix", "--text-column=review", "-m", "start.tagger", "-o", "new")
    assert (status, "paper.pdf" in err, "their tags" in err) == (1, True, False)
    (record,) = tagger.load("new").describe()["refined"]
    assert record["tokens"] == len(" ".join(lines).split())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train train.tsv -o train.tsv", "is an input"),
        ("train -o dev.tsv train.tsv", "dev.tsv is not a model"),
        ("train train.tsv:train -o train.tsv --overwrite", "is an input"),
        ("train train.tsv --silver dev.tsv -o dev.tsv --overwrite", "is an input"),
        ("train train.tsv --dev train.tsv:dev -o new.tagger", "it is not held out"),
        ("train train.tsv --silver dev.tsv --dev dev.tsv -o new.tagger", "it is not held out"),
        ("refine -m start.tagger -o raw.txt dev.tsv", "raw.txt is not a model"),
        ("refine -o new.tagger --report dev.tsv raw.txt", "not an earlier report"),
        ("refine -o new.tagger --report start.tagger raw.txt", "not an earlier report"),
        ("train train.tsv -o no/new.tagger", "there is no folder"),
        ("train missing.tsv -o new.tagger", "missing.tsv: no such file"),
        ("train raw.txt -o new.tagger", "raw.txt"),
        ("train train.tsv -o new.tagger -k 2", "add --smoothing add-k"),
        ("train train.tsv -o new.tagger --preset best", "unknown preset"),
        ("train train.tsv -o new.tagger --input tokens", "add --unlabeled"),
        ("train train.tsv -o new.tagger --unlabeled missing.txt", "missing.txt"),
        ("refine raw.txt -m start.tagger -o start.tagger", "is an input"),
        ("refine raw.txt -m start.tagger -o raw.txt", "is an input"),
        ("refine raw.txt -m start.tagger -o new.tagger --report new.tagger", "the same file"),
        ("refine raw.txt -m start.tagger -o new.tagger --dev train.tsv", "training data"),
        ("refine raw.txt -o new.tagger --dev dev.tsv", "tagset"),
        ("refine -m start.tagger -o new.tagger", "text is empty"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(run, tmp_path, command, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, err = run(*command.split())
    assert (status, err.count("\n")) == (1, 1)
    assert message in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
