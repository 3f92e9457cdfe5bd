"""`-m auto`, and what becomes of other languages when no model is named."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tagger.files import blocks, languages

TEXTS = {
    "en": "The old ferry leaves at noon, so we should buy our tickets before breakfast.",
    "de": "Die alte Fähre legt mittags ab, deshalb kaufen wir die Fahrkarten vor dem Frühstück.",
    "fr": "Le vieux bac part à midi, alors nous achèterons les billets au guichet du port demain.",
    "tr": "Eski vapur öğlen kalkıyor, bu yüzden biletlerimizi kahvaltıdan önce almamız gerekiyor.",
}


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for code, text in TEXTS.items():
        Path("texts", f"{code}.txt").write_text(text, "utf-8")


def write_records(texts):
    lines = (json.dumps({"id": n, "text": TEXTS.get(text, text)}) for n, text in enumerate(texts))
    Path("records.jsonl").write_text("\n".join(lines))


def objects(out):
    return [json.loads(line) for line in out.splitlines()]


def test_each_file_gets_its_own_model_and_one_in_no_bundled_language_is_named(run):
    options = ["--format", "jsonl", "--fields", "lemma"]
    status, _, err = run("tag", "texts", "-m", "auto", *options, "-o", "out/")
    assert (status, err.count("\n")) == (1, 1)
    assert "tr.txt: this is Turkish" in err
    assert not Path("out/tr.jsonl").exists()
    for code in ("en", "de", "fr"):
        [alone] = objects(run("tag", f"texts/{code}.txt", "-m", code, *options).out)
        assert objects(Path(f"out/{code}.jsonl").read_text("utf-8")) == [alone | {"language": code}]
    assert "skipped 3 files" in run("tag", "texts", "-m", "auto", *options, "-o", "out/").err


def test_each_record_gets_its_own_model(run, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 400)
    codes = ["de", "en", "", "fr", "tr", "de", "fr"]
    write_records(codes)
    options = ["records.jsonl", "--fields", "lemma", "--confidence"]
    status, out, err = run("tag", *options, "-m", "auto")
    assert status == 0
    assert (
        "left untagged 1 record in no bundled language (1 Turkish): records.jsonl record 5" in err
    )
    alone = {code: objects(run("tag", *options, "-m", code).out) for code in ("en", "de", "fr")}
    for n, (code, record) in enumerate(zip(codes, objects(out), strict=True)):
        assert record["tokens"] == (alone[code][n]["tokens"] if code in alone else [])
        assert (record["language"] or None) == (code if code in alone else None)
    assert run("tag", *options, "-m", "auto", "--jobs", 2) == (status, out, err)


def test_a_short_record_takes_the_language_of_those_around_it(run):
    write_records(["de", "de", "Super", "5/5", "de"])
    rows = csv.DictReader(
        io.StringIO(run("tag", "records.jsonl", "-m", "auto", "--format", "csv").out)
    )
    assert [row["language"] for row in rows] == ["de"] * 5


def test_only_the_models_needed_are_loaded():
    script = """if True:
        import tagger.cli, tagger.api.bundled as bundled
        read = bundled._unpacked
        bundled._unpacked = lambda path: print("read", path.name) or read(path)
        tagger.cli.main(["tag", "texts/de.txt", "-m", "auto"])"""
    root = str(Path(blocks.__file__).parents[2])
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {root!r})\n{script}"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.decode().splitlines()
    assert {line for line in lines if line.startswith("read ")} == {"read de.tagger"}


@pytest.mark.parametrize("options", [[], ["--input", "lines"], ["--least-sure", "1"]])
def test_another_bundled_language_is_refused_unless_english_is_asked_for(run, options):
    status, out, err = run("tag", "texts/de.txt", *options)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "de.txt: this is German" in err
    assert "-m de" in err
    assert run("tag", "texts/de.txt", *options, "-m", "en-penn").status == 0


def test_tagged_files_and_records_are_refused_too(run):
    run("tag", "texts/fr.txt", "-m", "fr", "-o", "fr.conllu")
    write_records(["fr"] * 3)
    for name in ("fr.conllu", "records.jsonl"):
        status, _, err = run("tag", name)
        assert (status, "-m fr" in err) == (1, True)


@pytest.mark.parametrize(("title", "body"), [("en", "de"), ("de", "en")])
def test_a_file_is_judged_by_more_than_its_first_paragraph(run, monkeypatch, title, body):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 5000)
    Path("a.txt").write_text(f"{TEXTS[title]}\n\n" + f"{TEXTS[body]}\n" * 100, "utf-8")
    assert run("tag", "a.txt").status == (body != "en")
    tagged = objects(run("tag", "a.txt", "-m", "auto", "--format", "jsonl").out)
    assert {each["language"] for each in tagged} == {body}


def test_foreign_records_among_english_ones_are_counted(run):
    write_records(["de", "en", "fr", "de"])
    status, out, err = run("tag", "records.jsonl")
    assert (status, out) == run("tag", "records.jsonl", "-m", "en-penn")[:2]
    assert err.count("\n") == 1
    assert "3 records in another language (2 German, 1 French)" in err
    assert "-m auto" in err


def test_no_english_sentence_is_refused_and_few_need_the_detector(run, ud, monkeypatch):
    lines = ud("en_ewt-ud-dev").read_text("utf-8").splitlines()
    write_records([line[9:] for line in lines if line.startswith("# text = ")])
    guess, guesses = languages.guess_language, []
    monkeypatch.setattr(
        languages, "guess_language", lambda text: guesses.append(guess(text)) or guesses[-1]
    )
    assert run("tag", "records.jsonl", "--format", "slash").status == 0
    assert len(guesses) < 10
    assert not [each for each in guesses if each.is_plain and each.code != "en"]


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("tag texts/de.txt --least-sure 1", "name it with -m"),
        ("tag texts/de.txt --lexicon texts/en.txt", "name it with -m"),
        ("refine texts/de.txt -o m.tagger", "name one model"),
    ],
)
def test_what_needs_one_model_refuses_auto(run, line, cure):
    status, _, err = run(*line.split(), "-m", "auto")
    assert (status, cure in err) == (1, True)
