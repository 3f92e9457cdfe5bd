import subprocess
import sys
from importlib.metadata import version

import pytest

COMMANDS = ("tag", "train", "refine", "evaluate", "explain", "info")


def test_version(run):
    assert run("--version") == (0, f"tagger {version('hmm-tagger')}\n", "")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_an_example(run, command):
    assert f"\n  {command} " in run("--help").out
    status, out, _ = run(command, "--help")
    assert status == 0
    assert f"tagger {command}" in out.partition("Example")[2]


@pytest.mark.parametrize("arguments", [["tags"], ["tag", "--colour"], ["tag", "--jobs=0"]])
def test_wrong_usage(run, arguments):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert arguments[-1].removesuffix("=0") in err


def test_tagging_imports_no_slow_library():
    command = [sys.executable, "-X", "importtime", "-m", "tagger", "tag"]
    done = subprocess.run(command, input="The dog.", capture_output=True, text=True, check=True)
    assert done.stdout == "The/DT dog/NN ./.\n"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"nltk", "sklearn", "scipy.linalg", "jinja2", "tqdm", "distributed"}
