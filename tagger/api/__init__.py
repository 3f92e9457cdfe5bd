"""What a Python user calls: the `Tagger`, its results, and `pos_tag`."""

from tagger.api.bundled import BUNDLED, LANGUAGES
from tagger.api.loading import load, model_path
from tagger.api.results import Evidence, TaggedText, Token
from tagger.api.tagger import Tagger
from tagger.model.decoding import Decoding
from tagger.model.seen import Seen

__all__ = [
    "BUNDLED",
    "LANGUAGES",
    "Decoding",
    "Evidence",
    "Seen",
    "TaggedText",
    "Tagger",
    "Token",
    "load",
    "model_path",
]
