import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from tagger.api import BUNDLED
from tagger.cli import main

COMMANDS = (
    "tag",
    "find",
    "models",
    "compile",
    "train",
    "refine",
    "evaluate",
    "explain",
    "info",
    "update",
)


def test_version(run):
    assert run("--version") == (0, f"tagger {version('hmm-tagger')}\n", "")


def test_models_lists_every_name_without_reading_a_model(run, monkeypatch):
    monkeypatch.setattr("tagger.modelfile.archive.READERS", dict.fromkeys([1, 2, 3]))
    rows = [line.split() for line in run("models").out.partition("\n\n")[0].splitlines()]
    assert rows[0] == ["name", "language", "tag", "columns", "size", "licence"]
    assert [row[0] for row in rows[1:]] == list(BUNDLED)
    assert ["de-stts", "German", "xpos"] in [row[:3] for row in rows]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_an_example(run, command):
    assert f"\n  {command} " in run("--help").out
    status, out, _ = run(command, "--help")
    assert status == 0
    assert f"tagger {command}" in out.partition("Example")[2]
    assert not re.search(r"\b(str|int|float|list)\b[>\[\]]|[{}]", out)


@pytest.mark.parametrize(
    "arguments", ["tag -m a --model b", "train x -o a -ob", "refine --dev a --dev=b"]
)
def test_a_second_value_is_refused_and_not_put_in_place_of_the_first(run, arguments):
    status, _, err = run(*arguments.split())
    assert status == 1
    assert "is given 2 times" in err


@pytest.mark.parametrize("arguments", ["info", "explain Hi", "evaluate data/sample.tsv", "tag"])
def test_closed_standard_output_gets_one_line(monkeypatch, capsys, arguments):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(arguments.split()) == 1
    assert re.fullmatch("tagger: standard output is closed.*\n", capsys.readouterr().err)


def test_closed_standard_input_gets_one_line(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sys, "stdin", None)
    (tmp_path / "old.tagger").touch()
    assert main(["refine", "-o", str(tmp_path / "old.tagger")]) == 1
    assert re.fullmatch("tagger: .*standard input is closed.*\n", capsys.readouterr().err)


def test_with_standard_error_closed_messages_stay_out_of_the_results(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["tag", "no such file"]) == 1
    sys.stderr.close()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("arguments", [["tags"], ["tag", "--colour"], ["tag", "--jobs=0"]])
def test_wrong_usage(run, arguments):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert arguments[-1].removesuffix("=0") in err


def imported_by_tagging():
    command = [sys.executable, "-X", "importtime", "-m", "tagger", "tag"]
    done = subprocess.run(command, input="The dog.", capture_output=True, text=True, check=True)
    assert done.stdout == "The/DT dog/NN ./.\n"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    return imported


def test_tagging_imports_no_slow_library():
    slow = {"nltk", "sklearn", "jinja2", "tqdm", "distributed"}
    assert not imported_by_tagging() & slow
    # That run may have had to compile, for which Numba imports SciPy's linear algebra.
    assert not imported_by_tagging() & {*slow, "scipy.linalg"}
