"""The manual's examples run as they are printed, and its links lead somewhere."""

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
    text = (ROOT / "docs" / f"{page}.md").resolve().read_text(encoding="utf-8")
    return "".join(re.findall(f"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.mark.parametrize(
    "page", ["../README", "adapting", "evaluating", "files", "inspecting", "integrations", "text"]
)
def test_the_code_prints_what_its_comments_say(page, capsys):
    code = code_of(page, "python")
    promised = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
    exec(code, {})
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


@pytest.mark.parametrize(
    "page", ["adapting", "english", "evaluating", "files", "inspecting", "model"]
)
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


def test_every_link_has_its_file_and_heading():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *ROOT.glob("[dt]*/**/README.md")]
    links = [
        (p, link)
        for p in pages
        for link in re.findall(r"\]\((?!http)(.*?)\)", p.read_text("utf-8"))
    ]
    assert len(links) > 30
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.is_file(), (page.name, link)
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in anchors, (page.name, link)
