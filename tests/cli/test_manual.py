"""Each page of the manual runs from top to bottom and gives what it says, and its links work.

In a `python` block, a comment after `print(...)` is what it prints. A `text` block quotes lines of
the output of the `sh` block before it. Blocks of any other kind, such as `console`, are not run.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(str(p.relative_to(ROOT)) for p in (ROOT / "docs").rglob("*.md"))]
RUNNABLE = [p for p in PAGES if re.search("```(sh|python)\n", (ROOT / p).read_text("utf-8"))]
PERCENTAGE = re.compile(r"([\d.]+)%")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


def comparable(line):
    """Its words, and its percentages apart, since training differs a little between processors."""
    return PERCENTAGE.sub("%", line).split(), list(map(float, PERCENTAGE.findall(line)))


def is_as_promised(line, promised):
    words, percentages = comparable(promised)
    return comparable(line) == (words, pytest.approx(percentages, abs=1))


def run_command(line, run):
    match shlex.split(line):
        case ["printf", text, ">", name]:
            Path(name).write_text(text.replace("\\n", "\n"), "utf-8")
            return ""
        case ["echo", text, "|", "tagger", *arguments]:
            outcome = run(*arguments, stdin=text)
        case ["tagger", *arguments, ">", _] | ["tagger", *arguments]:
            outcome = run(*arguments)
        case _:
            pytest.fail(f"cannot run {line}")
    assert outcome.status == 0, (line, outcome.err)
    return outcome.out


@pytest.mark.parametrize("page", RUNNABLE)
def test_the_page_gives_what_it_says(page, run, capsys, request):
    text, names, output = (ROOT / page).read_text("utf-8"), {}, []
    if re.search("tagger (train|evaluate) (brown|treebank|conll2000)", text):
        request.getfixturevalue("nltk_corpora")
    for treebank in set(re.findall(r"tr_imst-ud-\w+", text)):
        shutil.copy(request.getfixturevalue("ud")(treebank), ".")

    for kind, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if kind == "python":
            exec(code, names)
            printed = capsys.readouterr().out.splitlines()
            promised = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
            assert len(printed) == len(promised)
            assert all(map(is_as_promised, printed, promised)), printed
        elif kind == "sh":
            output = "".join(run_command(line, run) for line in code.splitlines()).splitlines()
        elif kind == "text":
            for promised in code.splitlines():
                assert any(is_as_promised(line, promised) for line in output), output[:20]


def test_every_link_has_its_file_and_heading():
    others = ["CHANGELOG.md", "data/README.md", *(ROOT / "tagger" / "pretrained").glob("*.md")]
    links = [
        (page, link)
        for page in (ROOT / name for name in [*PAGES, *others])
        for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text("utf-8"))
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


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in PAGES[1:] if f"({Path(page).as_posix()})" not in readme] == []


def test_the_manual_names_every_option(run):
    manual = "".join((ROOT / page).read_text("utf-8") for page in PAGES)
    commands = re.findall(r"^  (\w+)  ", run("--help").out.partition("Commands:")[2], re.MULTILINE)
    assert len(commands) > 5
    for command in commands:
        assert f"tagger {command}" in manual
        for names in re.findall(r"^  (-\S+)(?:, (--\S+))?", run(command, "--help").out, re.M):
            assert any(name and name.rstrip(",") in manual for name in names), (command, names)
