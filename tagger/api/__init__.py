"""What a Python user calls: the `Tagger`, its results, and `pos_tag`."""

from tagger.api.bundled import BUNDLED, LANGUAGES
from tagger.api.loading import load, model_path
from tagger.api.results import Evidence, TaggedText, Token
from tagger.api.tagger import Tagger
from tagger.model.result import Decoding
from tagger.model.seen import SeenFlags

__all__ = [
    "BUNDLED",
    "LANGUAGES",
    "Decoding",
    "Evidence",
    "SeenFlags",
    "TaggedText",
    "Tagger",
    "Token",
    "load",
    "model_path",
]
