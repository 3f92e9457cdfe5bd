"""Files that are named train, dev and test are those parts."""

import pytest

from tagger import TaggerError, read_corpus
from tagger.corpora.parts import official_parts


@pytest.mark.parametrize(
    ("names", "parts"),
    [
        ("xx_a-ud-dev.conllu xx_a-ud-test.conllu xx_a-ud-train-l.conllu", "dev test train"),
        ("Train.tsv valid.tsv.gz extra.tsv", "train dev train"),
        ("train/test-ride.txt test/a.txt", "train test"),
        ("esp.testa esp.testb esp.train", "dev test train"),
        ("mine_train_1.tsv mine_test.tsv more.tsv", "train test train"),
        ("a.tsv test.tsv", "train test"),
        ("a.tsv driving-test.tsv", ""),
        ("contest.tsv devon.tsv trains.tsv", ""),
    ],
)
def test_which_names_are_parts(names, parts):
    assert official_parts(names.split()) == (parts.split() or None)


@pytest.fixture
def treebank(tmp_path):
    for part in ("train", "test"):
        row = "\t".join(["1", part, "_", "NOUN", *"______"])
        (tmp_path / f"xx_a-ud-{part}.conllu").write_text(f"{row}\n\n" * 20)
    return tmp_path


def words(source, **options):
    return [sentence.words[0] for sentence in read_corpus(source, **options)]


def test_a_treebanks_folder(treebank, caplog):
    assert words(f"{treebank}:train") == words(treebank, default_part="train") == ["train"] * 20
    assert words(f"{treebank}:test") == words(treebank, default_part="test") == ["test"] * 20
    assert words(f"{treebank}:all", default_part="train") == words(treebank)
    assert len(words(treebank)) == 40
    assert "read only its train part, 1 of 2 files" in caplog.text
    assert read_corpus(treebank, default_part="train").sources == (f"{treebank.name}:train",)


def test_a_part_that_a_treebank_lacks_is_not_cut_from_the_others(treebank):
    with pytest.raises(TaggerError, match=r"no dev part; choose from .*:train, .*:test, .*:all"):
        read_corpus(f"{treebank}:dev")
