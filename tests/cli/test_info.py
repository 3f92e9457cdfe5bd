import json
import re

import tagger


def facts(out):
    return dict(re.findall(r"^(\S.*?) {2,}(.*)$", out, re.MULTILINE))


def test_what_a_model_is_and_was_trained_on(run, tmp_path):
    corpus, path = tmp_path / "pets.txt", tmp_path / "pets.tagger"
    corpus.write_text("the/DT cat/NN sleeps/VBZ\nthe/DT dog/NN\n")
    tagger.train(tagger.read_corpus(corpus), preset="counts").save(path)
    status, out, err = run("info", "-m", path)
    assert (status, err) == (0, "")
    expected = {
        "name": "pets.tagger",
        "preset": "counts",
        "trained on": "pets.txt",
        "sentences": "2",
        "tokens": "5",
        "labelled words": "4",
        "refined": "no",
        "tags": "3: DT NN VBZ",
    }
    assert expected.items() <= facts(out).items()
    as_json = run("info", "-m", path, "--json").out
    assert json.loads(as_json)["file_bytes"] == path.stat().st_size
    assert tmp_path.name not in out + as_json


def test_each_refinement_has_a_line(run, monkeypatch):
    refined = [
        {"text": ["a.txt", "b.txt"], "tokens": 12000, "method": "anchored", "steps": 1},
        {"text": [], "tokens": 9, "method": "textbook", "steps": 0},
    ]
    described = tagger.load().describe() | {"refined": refined}
    monkeypatch.setattr(tagger.Tagger, "describe", lambda _: described)
    assert (
        "refined             on a.txt, b.txt (12,000 tokens): anchored Baum-Welch, 1 step kept\n"
        "                    on unnamed text (9 tokens): textbook Baum-Welch, no step kept\n"
    ) in run("info").out


def test_the_default_is_the_bundled_penn_model(run):
    shown = facts(run("info").out)
    assert (shown["name"], shown["tagset"]) == ("en-penn", "xpos")
    assert re.fullmatch(r"\d+\.\d+ MB", shown["file size"])


def test_a_file_that_is_no_model_gets_one_line(run, tmp_path):
    (tmp_path / "notes.txt").write_text("Hello")
    status, out, err = run("info", "-m", tmp_path / "notes.txt")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "notes.txt" in err
