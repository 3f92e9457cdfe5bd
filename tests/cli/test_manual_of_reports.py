"""The manual's pages on evaluating, inspecting and integrations run as they are printed."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


def code_of(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return "".join(re.findall(f"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.mark.parametrize("page", ["evaluating", "inspecting", "integrations"])
def test_the_code_prints_what_its_comments_say(page, capsys):
    code = code_of(page, "python")
    promised = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
    exec(code, {})
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


@pytest.mark.parametrize("page", ["evaluating", "inspecting"])
def test_the_commands_succeed(page, run):
    lines = code_of(page, "sh").splitlines()
    assert lines
    for line in lines:
        match shlex.split(line):
            case ["printf", text, ">", name]:
                Path(name).write_text(text.replace("\\n", "\n"))
            case ["echo", text, "|", "tagger", *arguments]:
                assert run(*arguments, stdin=text).status == 0, line
            case program, *arguments:
                assert (program, run(*arguments).status) == ("tagger", 0), line
