"""NLTK's corpora by name. NLTK's own readers are the oracle, and its downloader is a mock."""

import os
import re
import subprocess
import threading
from pathlib import Path
from urllib.error import URLError
from zipfile import ZipFile

import nltk
import pytest
from nltk.corpus.reader import CorpusReader, TaggedCorpusReader
from nltk.corpus.util import LazyCorpusLoader
from nltk.downloader import Downloader

from tagger import TaggerError, read_corpus
from tagger.corpora import nltk_data


def pairs(corpus):
    return [list(zip(*sentence, strict=True)) for sentence in corpus]


@pytest.mark.parametrize(
    ("name", "part", "remainders", "tagset"),
    [
        ("brown", "dev", [8], "universal"),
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


def test_by_path_as_by_name(nltk_corpora, tmp_path, caplog):
    """The Treebank's folder holds its text in four formats."""
    name = "treebank"
    folder = next(filter(Path.is_dir, (Path(p, "corpora", name) for p in nltk.data.path)), None)
    if folder is None:
        archives = (Path(place, "corpora", f"{name}.zip") for place in nltk.data.path)
        with ZipFile(next(filter(Path.exists, archives))) as archive:
            archive.extractall(tmp_path)
        folder = tmp_path / name
    assert pairs(read_corpus(f"{folder}:test")) == pairs(read_corpus(f"{name}:test"))
    assert "README" in caplog.text


def test_tags_with_their_features_are_mapped(nltk_corpora, read):
    text = "El/da0ms0 gato/ncms000 duerme/vmip3s0 9/Z ./Fp"
    (sentence,) = read("cess.txt", text, tagset="universal")
    assert [tag for _, tag in sentence] == ["DET", "NOUN", "VERB", "NUM", "."]


def test_an_unmapped_tag_is_named(nltk_corpora, read, caplog):
    nltk.tag.map_tag("en-brown", "universal", "ZZQ")  # NLTK's own map now has an X for it.
    sentences = read("a.txt", "the/at goat/nn ran/vbd ./.\n" * 9 + "blip/zzq", tagset="universal")
    assert sentences[-1] == [("blip", "X")]
    assert "lacks became X: ZZQ (1)" in caplog.text


@pytest.fixture
def install(tmp_path, monkeypatch):
    """install("indian", {"hindi.pos": text}) puts a package in NLTK's only folder."""
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "data")])
    monkeypatch.setattr(nltk_data, "_download", lambda name: False)

    def install(name, files):
        folder = tmp_path / "data" / "corpora" / name
        folder.mkdir(parents=True)
        for file, text in files.items():
            (folder / file).write_text(text)
        monkeypatch.setitem(vars(nltk.corpus), name, LazyCorpusLoader(name, CorpusReader, ".*"))
        return folder

    return install


def test_a_shared_task_keeps_its_official_parts_and_gives_any_column(install):
    install("conll2000", {"train.txt": "We PRP B-NP\nwon VBD B-VP\n\n" * 20, "test.txt": "Hi UH O"})
    assert pairs(read_corpus("conll2000:train")) == [[("We", "PRP"), ("won", "VBD")]] * 20
    for column in (3, "3", "chunk"):
        assert pairs(read_corpus("conll2000:test", tag_column=column)) == [[("Hi", "O")]]
    with pytest.raises(TaggerError, match="no dev part"):
        read_corpus("conll2000:dev")
    with pytest.raises(TaggerError, match="brown is not a table"):
        read_corpus("brown", tag_column=3)


def test_a_name_is_one_language(install):
    names = [f"{language}.{end}" for language in ("esp", "ned") for end in ("train", "testa")]
    install("conll2002", {name: f"-DOCSTART- -DOCSTART- O\n{name} N O\n" for name in names})
    assert pairs(read_corpus("conll2002_ned:dev")) == [[("ned.testa", "N")]]
    assert pairs(read_corpus("conll2002_esp", default_part="train")) == [[("esp.train", "N")]]
    for name in ("conll2002", "conll2007:train", "indian", "universal_treebanks"):
        with pytest.raises(TaggerError, match="several languages; choose from"):
            read_corpus(name)
    with pytest.raises(TaggerError, match="no such file, folder or corpus"):
        read_corpus("ptb")


@pytest.mark.skipif(os.name != "posix", reason="the cure is a shell command")
@pytest.mark.parametrize("fault", ["writable", "linked"])
def test_data_that_nltk_refuses_gets_its_reason_and_a_cure(install, tmp_path, monkeypatch, fault):
    folder = install("conll2000", {"train.txt": "Hi UH O"})
    if fault == "writable":
        folder.chmod(0o777)
    else:
        (tmp_path / "cached").hardlink_to(folder / "train.txt")
    with pytest.raises(TaggerError, match=f"installed, but NLTK refuses it .*{fault}") as caught:
        read_corpus("conll2000")

    cure = re.search("`(.*)`", str(caught.value))[1]
    subprocess.run(cure, shell=True, check=True, env=os.environ | {"HOME": str(tmp_path)})
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])
    loader = LazyCorpusLoader("conll2000", CorpusReader, ".*")
    monkeypatch.setitem(vars(nltk.corpus), "conll2000", loader)
    assert pairs(read_corpus("conll2000")) == [[("Hi", "UH")]]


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
        monkeypatch.setattr(nltk_data, "CONNECT_SECONDS", 0.05)
    with pytest.raises(TaggerError, match=r"nltk\.downloader mac_morpho.*conda-forge.*NLTK_DATA"):
        read_corpus("mac_morpho")
    finished.set()
    assert downloads == ["mac_morpho"] * (network == "fails midway")
