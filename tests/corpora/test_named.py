"""NLTK's corpora by name. NLTK's own readers are the oracle, and its downloader is a mock."""

import threading
from pathlib import Path
from urllib.error import URLError
from zipfile import ZipFile

import nltk
import pytest
from nltk.corpus.reader import TaggedCorpusReader
from nltk.corpus.util import LazyCorpusLoader
from nltk.downloader import Downloader

from tagger import TaggerError, read_corpus
from tagger.corpora import named


def pairs(corpus):
    return [list(zip(*sentence, strict=True)) for sentence in corpus]


@pytest.mark.parametrize(
    ("name", "part", "remainders", "tagset"),
    [
        ("brown", "test", [9], None),
        ("brown", "dev", [8], "universal"),
        ("treebank", "train", range(8), None),
        ("treebank", "test", [9], None),
    ],
)
def test_parts_are_nltks_documents(nltk_corpora, name, part, remainders, tagset):
    reader = getattr(nltk.corpus, name)
    files = [file for i, file in enumerate(sorted(reader.fileids())) if i % 10 in remainders]
    expected = [
        [(word.replace("\\/", "/"), tag) for word, tag in sentence if tag != "-NONE-"]
        for sentence in reader.tagged_sents(files, tagset=tagset)
    ]
    corpus = read_corpus(name, tagset=tagset, default_part=part)
    assert pairs(corpus) == expected
    assert (corpus.sources, corpus.tagset) == ((f"{name}:{part}",), tagset)


def test_the_universal_map_never_sees_traces(nltk_corpora):
    own, mapped = (read_corpus("treebank:test", tagset=each) for each in (None, "universal"))
    assert [s.words for s in own] == [s.words for s in mapped]
    assert {"NOUN", "VERB"} < {tag for sentence in mapped for tag in sentence.tags}


@pytest.mark.parametrize("name", ["brown", "treebank"])
def test_by_path_as_by_name(nltk_corpora, tmp_path, caplog, name):
    """The Treebank's folder holds its text in four formats."""
    folder = next(filter(Path.is_dir, (Path(p, "corpora", name) for p in nltk.data.path)), None)
    if folder is None:
        archives = (Path(place, "corpora", f"{name}.zip") for place in nltk.data.path)
        with ZipFile(next(filter(Path.exists, archives))) as archive:
            archive.extractall(tmp_path)
        folder = tmp_path / name
    assert pairs(read_corpus(f"{folder}:test")) == pairs(read_corpus(f"{name}:test"))
    assert "README" in caplog.text


@pytest.fixture
def missing(tmp_path, monkeypatch):
    """mac_morpho is not installed, and the downloader's index loads but has nothing to fetch."""
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    loader = LazyCorpusLoader("mac_morpho", TaggedCorpusReader, r".*\.txt")
    monkeypatch.setitem(vars(nltk.corpus), "mac_morpho", loader)
    monkeypatch.setattr(Downloader, "index", lambda self: None)
    monkeypatch.setattr(Downloader, "download", lambda self, package, **options: False)


def test_a_missing_corpus_is_fetched_once(missing, tmp_path, monkeypatch, caplog):
    def download(self, package, **options):
        (tmp_path / "corpora" / package).mkdir(parents=True)
        (tmp_path / "corpora" / package / "a.txt").write_text("a/ART cabra/N\n")
        return True

    monkeypatch.setattr(Downloader, "download", download)
    for _ in range(2):
        assert pairs(read_corpus("mac_morpho")) == [[("a", "ART"), ("cabra", "N")]]
    assert caplog.messages == ["mac_morpho is not installed, so NLTK's downloader is fetching it"]


@pytest.mark.parametrize("network", ["refuses", "never answers", "fails midway"])
def test_offline_the_message_lists_the_ways_to_get_it(missing, monkeypatch, network):
    finished, downloads = threading.Event(), []

    def index(self):
        if network == "never answers":
            finished.wait()
        if network != "fails midway":
            raise URLError("no network")

    monkeypatch.setattr(Downloader, "index", index)
    monkeypatch.setattr(Downloader, "download", lambda _, name, **__: downloads.append(name))
    if network == "never answers":
        monkeypatch.setattr(named, "CONNECT_SECONDS", 0.05)
    with pytest.raises(TaggerError, match=r"nltk\.downloader mac_morpho.*conda-forge.*NLTK_DATA"):
        read_corpus("mac_morpho")
    finished.set()
    assert downloads == ["mac_morpho"] * (network == "fails midway")
