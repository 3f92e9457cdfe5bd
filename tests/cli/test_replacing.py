"""What each command and option that writes may replace."""

import gzip
from pathlib import Path

import pytest

from tagger.cli.app import app
from tagger.formats.kinds import WRITERS

CORPUS = "the\tDT\ncat\tNN\nsleeps\tVBZ\n.\t.\n\na\tDT\ndog\tNN\nwalked\tVBD\n.\t.\n\n" * 3
TEXT = "The cat walked, and a dog sleeps.\n"
TRAIN = "train gold.tsv --preset counts"

# Each ends with the option that writes, and its file.
WRITING = [
    *(f"tag a.txt --format {name} --output out{w.suffixes[0]}" for name, w in WRITERS.items()),
    "tag a.txt --output out.txt.gz",
    "tag a.txt --least-sure 1 --output out.tsv",
    *(f"tag records.csv --output out.{suffix}" for suffix in ("csv", "tsv", "jsonl")),
    *(f"find NOUN a.txt --output out.{end}" for end in ("txt", "csv", "jsonl", "html", "tsv.gz")),
    "find NOUN a.txt --count word --output out.txt",
    f"{TRAIN} --output out.tagger",
    f"{TRAIN} --unlabeled a.txt -o m.tagger --report out.json",
    "update gold.tsv -m toy.tagger --output out.tagger",
    "refine a.txt -m toy.tagger --steps 1 --output out.tagger",
    "refine a.txt -m toy.tagger --steps 1 -o m.tagger --report out.html",
    "evaluate gold.tsv -m toy.tagger --html out.html",
    "evaluate gold.tsv -m toy.tagger --errors out.csv",
    "explain cats -m toy.tagger --html out.html",
]  # fmt: skip
# Options whose value may be a file, but is never written.
READING = {"--model", "--lexicon", "--dictionary", "--unlabeled", "--silver", "--dev"}
NO_FILES = {"NAME", "NAMES", "KIND", "FORMAT", "ADDRESS", "C", "N", "K"}  # by their placeholders

USERS_OWN = {
    ".html": '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n<title>My goats</title>',
    ".csv": "id,text\n1,My goats are well.\n",
    ".tsv": "id\ttext\n1\tMy goats are well.\n",
    ".jsonl": '{"text": "My goats are well."}\n',
    ".json": '{\n  "goats": 3\n}\n',
}


@pytest.fixture(autouse=True)
def files(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy.save("toy.tagger")
    Path("gold.tsv").write_text(CORPUS)
    Path("a.txt").write_text(TEXT)
    Path("records.csv").write_text(f'id,text\n1,"{TEXT.strip()}"\n')


def test_every_option_that_may_write_is_tested_here():
    options = {
        (name, max(option.opts, key=len))
        for name, command in app.commands.items()
        for option in command.params
        if option.opts[0].startswith("-") and not option.is_flag and option.metavar not in NO_FILES
    }
    tested = {(line.split()[0], line.split()[-2]) for line in WRITING}
    assert {(name, option) for name, option in options if option not in READING} == tested


@pytest.mark.parametrize("line", WRITING)
def test_an_output_replaces_itself_but_not_the_users_file(run, line):
    path = Path(line.split()[-1])
    own = USERS_OWN.get(
        path.suffix, "Dear Sir, my goats are well.\nYours, and/or theirs.\n"
    ).encode()
    own = gzip.compress(own) if path.suffix == ".gz" else own
    path.write_bytes(own)
    status, _, err = run(*line.split())
    assert (status, path.read_bytes()) == (1, own)
    assert f"{path} is not" in err
    assert "--overwrite" in err

    assert run(*line.split(), "--overwrite").status == 0
    assert path.read_bytes() != own
    assert run(*line.split()).status == 0
    path.write_bytes(b"")
    assert run(*line.split()).status == 0
    assert path.read_bytes()


@pytest.mark.parametrize("name", ["out.txt", "out.txt.xz"])
def test_a_result_that_looks_like_any_text_replaces_only_itself(run, name):
    command = ["tag", "--format", "tokens", "-o", name]
    assert run(*command, stdin="Dogs bark") == run(*command, stdin="Dogs bark") == (0, "", "")
    first = Path(name).read_bytes()
    for other in "Dogs", "Cats bark", "Dogs bark\n\nat night", "":
        assert "--overwrite" in run(*command, stdin=other).err
        assert Path(name).read_bytes() == first


def test_the_users_file_is_refused_before_much_work_is_done(run, monkeypatch):
    monkeypatch.setattr("tagger.files.blocks.BLOCK_CHARACTERS", 1000)
    Path("big.txt").write_bytes(b"A bird jumped.\n\n" * 20_000 + b"\xff")
    assert "a.txt is not an earlier result" in run("tag", "big.txt", "-o", "a.txt").err


@pytest.mark.parametrize("name", ["round.tsv", "round.csv", "round.conllu.gz"])
def test_a_corrected_draft_is_kept(run, name):
    command = ["tag", "a.txt", "--least-sure", 1, "-o", name]
    run(*command)
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith(".gz") else (bytes, bytes)
    corrected = pack(unpack(Path(name).read_bytes()).replace(b"VBD", b"VBN"))
    Path(name).write_bytes(corrected)
    status, _, err = run(*command)
    assert (status, Path(name).read_bytes()) == (1, corrected)
    assert "may hold corrections" in err
    assert run(*command, "--overwrite").status == 0
    assert b"VBD" in unpack(Path(name).read_bytes())


@pytest.mark.parametrize(
    "line",
    [
        "tag big.txt.gz a.txt -o all.tsv",
        "refine big.txt.gz a.txt -m toy.tagger --steps 1 -o all.tagger",
    ],
)
def test_a_partial_result_does_not_replace_a_whole_one(run, line):
    packed, path = gzip.compress(b"A bird jumped.\n\n" * 50), Path(line.split()[-1])
    Path("big.txt.gz").write_bytes(packed)
    assert run(*line.split()).status == 0
    whole = path.read_bytes()
    Path("big.txt.gz").write_bytes(packed[:-12])
    status, _, err = run(*line.split())
    assert (status, path.read_bytes()) == (1, whole)
    assert f"{path} is kept" in err
    assert "big.txt.gz: this is not a whole" in err
    assert run(*line.split(), "--overwrite").status == 1
    assert path.read_bytes() != whole
