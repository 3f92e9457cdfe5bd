"""`tagger tag` on folders: into one stream, or into a folder that a later run goes on with."""

import json
import os
from pathlib import Path

import pytest

from tagger import read_corpus

RESULTS = {"a.txt": "The/DT dog/NN slept/VBD in/IN the/DT sun/NN ./.\n", "sub/b.md.txt": "We/PRP\n"}


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes/sub").mkdir(parents=True)
    Path("notes/a.txt").write_text("The dog slept in the sun.")
    Path("notes/sub/b.md").write_text("We")


def contents(folder):
    files = (path for path in Path(folder).rglob("*.*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize("output", ["out/", "out"])
def test_the_output_mirrors_the_input(run, output):
    assert run("tag", "notes", "-o", output) == (0, "", "")
    assert contents("out") == RESULTS


def test_one_stream_names_each_file(run):
    names = ["notes/a.txt", "notes/sub/b.md"]
    lines = run("tag", "notes", "notes/a.txt", "--format", "jsonl").out.splitlines()
    assert [json.loads(line)["file"] for line in lines] == names
    lines = run("tag", "notes", "--format", "conllu").out.splitlines()
    assert [line for line in lines if "id = " in line] == [
        f"# newdoc id = {names[0]}", "# sent_id = 1", f"# newdoc id = {names[1]}", "# sent_id = 2",
    ]  # fmt: skip


def test_conllu_files_without_final_blank_lines_can_follow_each_other(run):
    for name in "ab":
        Path(f"{name}.conllu").write_bytes(f"\ufeff1\t{name}{chr(9) * 8}_".encode())
    out = run("tag", "a.conllu", "b.conllu").out
    assert [part.split("\t")[:2] for part in out.split("\n\n")] == [
        ["# source_file = a.conllu\n1", "a"], ["# source_file = b.conllu\n1", "b"], [""],
    ]  # fmt: skip


def test_what_is_skipped_is_listed_and_nothing_is_tagged_twice(run):
    earlier = ["all.tsv", "all.conllu", "all.txt", "all.jsonl", "all.html", "results/"]
    for name in earlier:
        assert run("tag", "notes", "-o", f"notes/{name}").status == 0
    for name in ("README", ".hidden", "a.txt~"):
        Path("notes", name).write_text("Not to be tagged.")
    status, out, err = run("tag", "notes")
    assert (status, out) == (0, "".join(RESULTS.values()))
    for name in [*earlier, "README", ".hidden", "a.txt~"]:
        assert name.strip("/") in err


def test_every_unreadable_file_is_named_and_the_others_are_done(run):
    Path("notes/0.txt").write_bytes(b"Caf\xe9")
    Path("notes/paper.pdf").write_bytes(b"%PDF-1.7")
    status, _, err = run("tag", "notes", "-o", "out/")
    assert status == 1
    assert "notes/0.txt, line 1" in err
    assert "notes/paper.pdf: this is a PDF" in err
    assert contents("out") == RESULTS


def test_files_tagged_together_give_what_each_gives_alone(run):
    Path("notes/c.tsv").write_text("They\t_\ncan\tVB\nfish\tODD\n")
    Path("notes/d.txt").write_text("")
    Path("notes/e.tsv").write_text("Time\nflies\n")
    options = ["--format", "jsonl", "--confidence"]
    assert run("tag", "notes", *options, "--keep-tags", "-o", "out/").status == 0
    for name in ("a.txt", "c.tsv", "d.txt", "e.tsv"):
        alone = run("tag", f"notes/{name}", *options, *["--keep-tags"] * name.endswith("tsv"))
        assert (alone.status, alone.out) == (0, contents("out")[f"{name[0]}.jsonl"])


def test_two_inputs_never_share_a_result(run):
    Path("notes/a.tsv").write_text("Goats\n")
    assert run("tag", "notes", "--format", "tsv", "-o", "out/").status == 0
    assert [s.words[0] for s in read_corpus("out/a.tsv.tsv")] == ["Goats"]
    assert [s.words[0] for s in read_corpus("out/a.txt.tsv")] == ["The"]
    Path("a.txt").write_text("Another.")
    assert "would both be written" in run("tag", "a.txt", "notes/a.txt", "-o", "out/").err


def test_a_rerun_skips_what_is_finished(run):
    run("tag", "notes", "-o", "out/")
    before = Path("out/a.txt").stat().st_ino
    assert "skipped 2 files" in run("tag", "notes", "-o", "out/").err
    assert Path("out/a.txt").stat().st_ino == before


def test_a_rerun_sees_new_content_of_the_same_size_and_date(run):
    run("tag", "notes", "-o", "out/")
    status = Path("notes/a.txt").stat()
    Path("notes/a.txt").write_text("The cat slept in the sun.")
    os.utime("notes/a.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "skipped 1 file " in run("tag", "notes", "-o", "out/").err
    assert "cat/NN" in contents("out")["a.txt"]


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("The/DT")])
def test_a_rerun_replaces_a_lost_result(run, damage):
    run("tag", "notes", "-o", "out/")
    damage(Path("out/a.txt"))
    run("tag", "notes", "-o", "out/")
    assert contents("out") == RESULTS


@pytest.mark.parametrize(
    "change", [["-m", "en-upos"], ["--confidence"], ["--input", "tokens"], ["--lexicon", "words"]]
)
def test_a_rerun_with_another_model_or_option_skips_nothing(run, change):
    Path("words").write_text("dog NNP")
    command = ["tag", "notes", "--format", "tsv"]
    run(*command, "-o", "out/")
    before = contents("out")
    assert run(*command, *change, "-o", "out/").err == ""
    run(*command, *change, "-o", "fresh/")
    assert contents("out") == contents("fresh") != before
