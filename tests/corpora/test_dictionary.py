import bz2

import pytest

from tagger import TaggerError
from tagger.corpora.corpus import as_corpus
from tagger.corpora.dictionary import as_dictionary

CORPUS = as_corpus([[("geese", "NOUN"), ("fled", "VERB")]])
ROWS = [("geese", "goose", "NOUN"), ("née", "naître", "VERB")]


@pytest.fixture
def rows_of(tmp_path):
    def rows_of(content):
        (tmp_path / "words.tsv").write_bytes(content.encode())
        return [row[:3] for row in as_dictionary(tmp_path / "words.tsv", CORPUS)]

    return rows_of


@pytest.mark.parametrize(
    "content",
    [
        "word\tlemma\tupos\ngeese\tgoose\tNOUN\nnée\tnaître\tVERB\n",
        "\ufeffWord\tLemma\tTag\t\r\n\r\n geese \tgoose\tNOUN\t\r\n\t\t\r\nnée\tnaître\tVERB",
        'upos,note,lemma,word\nNOUN,"a, b",goose,geese\nVERB,,"naître",née\n,,,\n',
        "sep=;\nword;lemma;xpos\ngeese;goose;NOUN\nnée;naître;VERB\n",
        "# Mine\nword lemma tag\ngeese goose NOUN\nword lemma tag\nnée naître VERB\n",
    ],
)
def test_ways_to_write_it(rows_of, content):
    assert rows_of(content) == ROWS


def test_paths_and_rows_can_be_mixed(tmp_path):
    path = tmp_path / "words.tsv.bz2"
    path.write_bytes(bz2.compress(b"word\tlemma\ttag\ngeese\tgoose\tNOUN\n"))
    rows = as_dictionary([str(path), ROWS[1]], CORPUS)
    assert [row[:3] for row in rows] == ROWS
    assert as_dictionary(rows, CORPUS) == rows


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("mice", "'mice' has no lemma"),
        ("mice\tmouse", "'mice' has no upos"),
        ("\tmouse\tNOUN", "'mouse\\tNOUN' has no word"),
        ("mice\tmouse\tNOUN\tVERB", "'mice\\tmouse\\tNOUN\\tVERB' has more cells"),
        ("mice\tmouse\tNoun", "the corpus has no upos 'Noun'; did you mean NOUN?"),
        ("mice\tmouse\tADJ", "the corpus has no upos 'ADJ'; it has NOUN, VERB"),
    ],
)
def test_a_bad_row_is_named(rows_of, line, problem):
    with pytest.raises(TaggerError) as caught:
        rows_of(f"word\tlemma\tupos\ngeese\tgoose\tNOUN\n\n{line}\n")
    assert f"words.tsv, line 4: {problem}" in str(caught.value)


@pytest.mark.parametrize("content", ["", "geese\tgoose\tNOUN\n", "word\tlemma\ngeese\tgoose\n"])
def test_the_headings_are_needed(rows_of, content):
    with pytest.raises(TaggerError, match="line 1: a dictionary starts with the headings"):
        rows_of(content)


@pytest.mark.parametrize("row", [("mice", "mouse"), ("mice", None, "NOUN"), 7])
def test_a_bad_python_row_is_named(row):
    with pytest.raises(TaggerError, match="dictionary row 2 is"):
        as_dictionary([ROWS[0], row], CORPUS)
