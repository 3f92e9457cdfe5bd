"""The models that come with the package: their names and their files."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from tagger.model.parameters import Parameters
from tagger.modelfile import archive
from tagger.system.replacing import digest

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
    return _read(model.path).with_tag_column(model.tag_column)


@cache
def checksum_of(model: Bundled) -> str:
    """Tells this install's copy of the model from that of another release."""
    return digest(model.path)


_read = cache(archive.read)
