import pytest


@pytest.fixture
def model(toy, tmp_path):
    toy.save(tmp_path / "toy.tagger")
    return tmp_path / "toy.tagger"


def test_words_then_paths(run, model):
    status, out, err = run("explain", "the wombat sleeps.", "-m", model, "--n-best", 1)
    assert (status, err) == (0, "")
    words, paths = ([line.split() for line in part.splitlines()[1:]] for part in out.split("\n\n"))
    assert [row[:2] for row in words] == [
        ["the", "DT"],
        ["wombat", "NN"],
        ["sleeps", "VBZ"],
        [".", "."],
    ]
    assert words[0][-2:] == ["counts", "(2×)"]
    assert words[1][-1] == "spelling"
    assert [row[1:] for row in paths] == [["DT", "NN", "VBZ", "."]]


def test_the_text_needs_no_quotes(run):
    quoted = run("explain", "They can fish.")
    assert "MD" in quoted.out
    assert run("explain", "They", "can", "fish.") == quoted


def test_a_lexicon_and_a_page(run, model, tmp_path):
    lexicon, page = tmp_path / "words.txt", tmp_path / "trellis.html"
    lexicon.write_text("cat VBD\n")
    out = run("explain", "the cat", "-m", model, "--lexicon", lexicon, "--html", page).out
    assert out.splitlines()[2].split()[:2] == ["cat", "VBD"]
    assert "your lexicon" in out
    assert "your lexicon" in page.read_text(encoding="utf-8")


def test_an_unknown_tag_in_the_lexicon_names_its_line(run, model, tmp_path):
    (tmp_path / "words.txt").write_text("cat NN\ndog NOUN\n")
    status, _, err = run("explain", "the cat", "-m", model, "--lexicon", tmp_path / "words.txt")
    assert status == 1
    assert "NOUN" in err
    assert "2" in err.partition("words.txt")[2]


@pytest.mark.parametrize("text", ["", " \n"])
def test_no_words_is_an_error(run, model, text):
    status, out, err = run("explain", text, "-m", model)
    assert (status, out) == (1, "")
    assert "no words" in err
