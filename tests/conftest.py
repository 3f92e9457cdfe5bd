import hashlib
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# Numba's cache misses edits to helpers in other files, so tests get one per state of the kernels.
_sources = (path.read_bytes() for path in sorted((ROOT / "tagger").rglob("*.py")))
_kernels = b"".join(text for text in _sources if b"@kernel" in text or b"@intrinsic" in text)
_cache = ROOT / "build" / "numba" / hashlib.sha256(_kernels).hexdigest()[:12]
os.environ.setdefault("NUMBA_CACHE_DIR", str(_cache))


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
