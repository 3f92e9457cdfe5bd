"""Finding a model by its name or path."""

import os
from functools import cache
from pathlib import Path

from tagger.api.tagger import Tagger
from tagger.modelfile import archive
from tagger.system.errors import ModelFileError

_TAG_COLUMNS = {"en-penn": "xpos", "en-upos": "upos"}  # two views of one file
BUNDLED = tuple(_TAG_COLUMNS)
PRETRAINED = Path(__file__).parents[1] / "pretrained"


def load(model: str | os.PathLike[str] = BUNDLED[0]) -> Tagger:
    """A bundled model by its name, or a saved one by its path."""
    if model in BUNDLED:
        return _bundled(model)
    path = model_path(model)
    if not path.is_file():
        raise ModelFileError(
            f"{path}: no such model file; give a file made by `tagger train`, "
            f"or one of {', '.join(BUNDLED)}"
        )
    return Tagger(archive.read(path), path.name)


def model_path(model: str | os.PathLike[str]) -> Path:
    return PRETRAINED / "english.tagger" if model in BUNDLED else Path(model)


@cache
def _bundled(name: str) -> Tagger:
    return Tagger(archive.read(model_path(name)).with_tag_column(_TAG_COLUMNS[name]), name)
