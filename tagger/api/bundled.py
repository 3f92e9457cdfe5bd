"""The models that come with the package: their names and their files."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tagger.jit.table_cache import cached_tables, optional_tables
from tagger.model.parameters import Parameters
from tagger.model.tables import Derived, derive
from tagger.modelfile import archive
from tagger.text.packed import pack
from tagger.text.tokenizer import Tokenizer, TokenizerTables

if TYPE_CHECKING:
    from tagger.morphology.analyser import AnalyserTables

PRETRAINED = Path(__file__).parents[1] / "pretrained"
LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pt", "ru", "zh")
DEFAULT = "en-penn"


class Bundled(NamedTuple):
    """A language has one file. Its names differ in which column they give as the tag."""

    language: str
    tag_column: str

    @property
    def path(self) -> Path:
        return PRETRAINED / f"{self.language}.tagger"


BUNDLED = {
    "en-penn": Bundled("en", "xpos"),
    "en-upos": Bundled("en", "upos"),
    **{language: Bundled(language, "upos") for language in LANGUAGES},
    "de-stts": Bundled("de", "xpos"),
}


@cache
def parameters_of(model: Bundled) -> Parameters:
    return _unpacked(model.path).with_tag_column(model.tag_column)


def derived_of(model: Bundled) -> Derived:
    return _derived(model.path)


def tokenizer_tables_of(
    model: Bundled, tokenizer: Callable[[], Tokenizer]
) -> TokenizerTables | None:
    def make() -> TokenizerTables:
        lexicon = _unpacked(model.path).lexicon
        by_frequency = np.argsort(-lexicon.frequencies, kind="stable")
        return tokenizer().tables_for(pack(lexicon.words).take(by_frequency))

    return optional_tables(_name(model.path, "tokenizer"), make)


def analyser_tables_of(model: Bundled) -> "AnalyserTables | None":
    from tagger.morphology.analyser import analyse_in_advance

    morphology = _unpacked(model.path).morphology
    assert morphology
    return optional_tables(_name(model.path, "analyser"), partial(analyse_in_advance, morphology))


def checksum_of(model: Bundled) -> str:
    """Tells this install's copy of the model from that of another release."""
    return _checksum(model.path)


# Unpacking a model and deriving its tables take most of a start, so both are kept on disk. A user's
# own model is not, since it may be private.


def _name(path: Path, part: str) -> str:
    return f"{path.stem}-{_checksum(path)}-{part}"


@cache
def _unpacked(path: Path) -> Parameters:
    return cached_tables(_name(path, "parameters"), partial(archive.read, path))


@cache
def _derived(path: Path) -> Derived:
    return cached_tables(_name(path, "decoder"), lambda: derive(_unpacked(path)))


_checksum = cache(archive.checksum)
