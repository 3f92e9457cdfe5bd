import json

import pytest

import tagger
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
    assert f"accuracy: {tagger.evaluate(model, tagger.read_corpus('dev.tsv')).accuracy:.2%}" in out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train train.tsv -o train.tsv", "is an input"),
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
