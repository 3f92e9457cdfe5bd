import logging
import os
from pathlib import Path

import pytest

from tagger import TaggerError

# Whether kernels compile, and say so, depends on which tests ran before.
logging.getLogger("tagger.jit.cache").disabled = True


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where every corpus and the browser are meant to be present, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("TAGGER_FORBID_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped, but TAGGER_FORBID_SKIPS is set: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def nltk_corpora():
    """Skip unless Brown, the Treebank sample and the universal tag map are installed."""
    import nltk

    for resource in ("corpora/brown", "corpora/treebank", "taggers/universal_tagset"):
        places = (Path(folder, resource + end) for folder in nltk.data.path for end in ("", ".zip"))
        if not any(place.exists() for place in places):
            pytest.skip(f"needs NLTK's {resource}: set NLTK_DATA")


@pytest.fixture(scope="session")
def ud():
    """ud("en_ewt-ud-dev") is the path of that treebank file, or skips the test."""

    def find(name):
        path = Path(os.environ.get("UD_DATA", "")) / f"{name}.conllu"
        if not path.is_file():
            pytest.skip(f"needs {path.name}: set UD_DATA to its folder")
        return path

    return find


@pytest.fixture(scope="session")
def toy_corpus():
    lines = [
        "the/DT cat/NN sleeps/VBZ ./.",
        "the/DT dog/NN walked/VBD ./.",
        "a/DT bird/NN jumped/VBD ./.",
    ]
    return [[tuple(token.split("/")) for token in line.split()] for line in lines]


@pytest.fixture(scope="session")
def toy(toy_corpus):
    import tagger

    return tagger.train(toy_corpus)


@pytest.fixture(scope="session")
def invented():
    """A model of the invented language, from few labels."""
    import tagger
    from tests import language

    return tagger.train(language.sentences(400, seed=1))


@pytest.fixture
def read(tmp_path):
    """read("a.tsv", content) is that corpus file as lists of (word, tag)."""

    def read(name, content, **options):
        from tagger import read_corpus

        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [list(zip(*sentence, strict=True)) for sentence in read_corpus(path, **options)]

    return read


@pytest.fixture
def refusal(read):
    """The message that such a file gets, which is one line that names it."""

    def refusal(name, content, **options):
        with pytest.raises(TaggerError) as caught:
            read(name, content, **options)
        message = str(caught.value)
        assert name in message
        assert "\n" not in message
        return message

    return refusal
