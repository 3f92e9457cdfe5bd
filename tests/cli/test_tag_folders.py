"""`tagger tag` on folders: into one stream, or into a folder that a later run goes on with."""

import json
import os
import shutil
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


def test_a_rerun_replaces_a_lost_result(run):
    run("tag", "notes", "-o", "out/")
    Path("out/a.txt").unlink()
    run("tag", "notes", "-o", "out/")
    assert contents("out") == RESULTS


@pytest.mark.parametrize("history", ["the user's own", "corrected", "of another input"])
def test_only_our_untouched_result_of_the_same_input_is_replaced(run, history):
    Path("other").mkdir()
    Path("other/a.txt").write_text("Goats")
    Path("out").mkdir()
    if history != "the user's own":
        run("tag", "notes" if history == "corrected" else "other", "-o", "out/")
    if history != "of another input":
        Path("out/a.txt").write_text("Goats/NNS\n")
    status, _, err = run("tag", "notes", "-o", "out/")
    assert (status, contents("out")) == (1, RESULTS | {"a.txt": "Goats/NNS\n"})
    assert "out/a.txt was changed, or is not our result for notes/a.txt" in err
    assert run("tag", "notes", "-o", "out/", "--overwrite").status == 0
    assert contents("out") == RESULTS


def test_results_stay_ours_when_the_project_is_copied(run, monkeypatch):
    run("tag", "notes", "-o", "out/")
    for name in ("notes", "out"):
        shutil.copytree(name, f"copy/{name}", copy_function=shutil.copy)
    monkeypatch.chdir("copy")
    Path("notes/a.txt").write_text("We")
    assert run("tag", "notes", "-o", "out/").status == 0
    assert contents("out")["a.txt"] == "We/PRP\n"


@pytest.mark.parametrize("change", [[], ["-m", "en-upos"]])
def test_a_rerun_with_an_encoding_garbles_no_finished_file(run, change):
    Path("notes/a.txt").write_bytes("café".encode())
    Path("notes/old.txt").write_bytes("café".encode("cp1252"))
    status, _, err = run("tag", "notes", "-o", "out/")
    assert (status, "old.txt" in err, "a.txt" in err) == (1, True, False)
    assert run("tag", "notes", "-o", "out/", "--encoding", "cp1252", *change).status == 0
    assert [Path("out", name).read_text("utf-8")[:5] for name in ("a.txt", "old.txt")] == [
        "café/", "café/",
    ]  # fmt: skip


def test_one_file_of_results_is_written_in_spite_of_a_pdf(run):
    Path("notes/paper.pdf").write_bytes(b"%PDF-1.7")
    status, _, err = run("tag", "notes", "-o", "all.txt")
    assert (status, Path("all.txt").read_text()) == (1, "".join(RESULTS.values()))
    assert "notes/paper.pdf: this is a PDF" in err


def test_a_file_that_fails_late_leaves_no_result(run, monkeypatch):
    monkeypatch.setattr("tagger.files.blocks.BLOCK_CHARACTERS", 10_000)
    Path("notes/0.txt").write_bytes(b"We left.\n\n" * 8000 + b"\xff")
    assert run("tag", "notes", "-o", "out/").status == 1
    assert contents("out") == RESULTS


def test_nothing_is_skipped_for_what_it_holds_or_for_a_name_that_is_only_alike(run):
    names = {"license-plate-study.txt", "contributing-factors.txt", "answer.txt"}
    for name in names:
        Path("notes", name).write_text("N/A")
    assert run("tag", "notes", "-o", "out/") == (0, "", "")
    assert set(contents("out")) == names | set(RESULTS)


def test_a_folder_that_once_took_results_is_still_read(run):
    run("tag", "notes/sub", "--format", "tsv", "-o", "notes/sub/")
    assert run("tag", "notes").out == "".join(RESULTS.values())


def test_a_folder_of_results_is_a_corpus(run):
    run("tag", "notes", "--format", "tsv", "-o", "out/")
    assert [sentence.words[0] for sentence in read_corpus("out")] == ["The", "We"]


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
