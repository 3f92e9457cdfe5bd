"""Finding a model by its name or path."""

import os
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from tagger.api.bundled import (
    BUNDLED,
    DEFAULT,
    Bundled,
    analyser_tables_of,
    checksum_of,
    derived_of,
    parameters_of,
    tokenizer_tables_of,
)
from tagger.api.columns import Annotator
from tagger.api.tagger import Tagger
from tagger.model.decode import Decoder
from tagger.modelfile import archive
from tagger.system.errors import ModelFileError
from tagger.text.tokenizer import Tokenizer


def load(model: str | os.PathLike[str] = DEFAULT) -> Tagger:
    """A bundled model by its name, or a saved one by its path."""
    if isinstance(model, str) and model in BUNDLED:
        return _load_bundled(model)
    path = Path(model)
    if not path.is_file():
        raise ModelFileError(
            f"{path}: no such model file; give a file made by `tagger train`, "
            f"or one of {', '.join(BUNDLED)}"
        )
    return Tagger(archive.read(path), path.name)


def model_path(model: str | os.PathLike[str]) -> Path:
    return BUNDLED[model].path if isinstance(model, str) and model in BUNDLED else Path(model)


class _BundledTagger(Tagger):
    """It is pickled as its name, and another process reads it from its own install."""

    @cached_property
    def decoder(self) -> Decoder:
        bundled = self._unchanged
        return Decoder(self.parameters, self.pruning, bundled and derived_of(bundled))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        bundled = None if self.whole_words else self._unchanged
        return self._new_tokenizer(bundled and tokenizer_tables_of(bundled, self._new_tokenizer))

    @cached_property
    def _annotator(self) -> Annotator:
        bundled = self._unchanged
        return self._new_annotator(bundled and partial(analyser_tables_of, bundled))

    @property
    def _unchanged(self) -> Bundled | None:
        """Which bundled model this is, unless its parameters or its name were replaced."""
        bundled = BUNDLED.get(self.name)
        return bundled if bundled and self.parameters is parameters_of(bundled) else None

    def __reduce_ex__(self, protocol: Any) -> Any:
        if not (bundled := self._unchanged):
            return super().__reduce_ex__(protocol)
        settings = self.__getstate__()
        del settings["parameters"]
        return _unpickle, (checksum_of(bundled), settings)


@cache
def _load_bundled(name: str) -> Tagger:
    return _BundledTagger(parameters_of(BUNDLED[name]), name)


def _unpickle(checksum: str, settings: dict[str, Any]) -> Tagger:
    name = settings["name"]
    if name not in BUNDLED or checksum_of(BUNDLED[name]) != checksum:
        raise ModelFileError(
            f"the model {name} here is not the one that was pickled; install the same release "
            "of hmm-tagger on every machine, and keep a model with `save`"
        )
    model = _load_bundled(name)
    is_unchanged = all(getattr(model, field) == value for field, value in settings.items())
    return model if is_unchanged else replace(model, **settings)
