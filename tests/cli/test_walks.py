"""The manual's walks run from top to bottom, and give what they say."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def follow(run, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(line):
        words, stdin, target = shlex.split(line), None, None
        if words[0] == "echo":
            _, stdin, _, *words = words
        if words[-2] == ">":
            *words, _, target = words
        outcome = run(*words[1:], stdin=stdin)
        assert (words[0], outcome.status, outcome.err) == ("tagger", 0, ""), line
        if target:
            Path(target).write_text(outcome.out, "utf-8")
        return outcome.out

    def follow(page):
        """A `text` block quotes lines of the output before it. Returns each command's output."""
        text, names, outputs = (DOCS / page).read_text("utf-8"), {}, []
        for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
            if language == "python":
                exec(code, names)
                promised = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
                assert capsys.readouterr().out.splitlines() == promised
            elif language == "sh":
                outputs += map(command, code.splitlines())
            else:
                found = dict(map(label_and_scores, reversed(outputs[-1].splitlines())))
                for label, scores in map(label_and_scores, code.splitlines()):
                    # Training differs a little from one processor to another.
                    assert found[label] == pytest.approx(scores, abs=1), label
        return outputs

    return follow


def label_and_scores(line):
    return line.split("  ")[0], [float(score) for score in re.findall(r"([\d.]+)%", line)]


def test_growing_a_tagger_by_correction(follow, ud, tmp_path):
    for part in ("train", "dev"):
        shutil.copy(ud(f"tr_imst-ud-{part}"), tmp_path)
    assert any("learnt from 100 sentences" in output for output in follow("correcting.md"))


def test_counting_verbs_by_lemma(follow, tmp_path):
    (tmp_path / "novels").mkdir()
    shutil.copytree(DOCS.parent / "data", tmp_path / "data")
    shutil.copy(tmp_path / "data" / "sample.txt", tmp_path / "novels")
    follow("lemmas.md")
    assert "\ncatch,1\n" in Path("verbs.csv").read_text("utf-8")


def test_chunking(follow, nltk_corpora):
    assert '"interest rates"' in follow("chunking.md")[-1]


def test_the_coursework(follow, nltk_corpora):
    follow("coursework.md")
    assert Path("A.csv").read_text("utf-8").startswith("from,.,ADJ,")
