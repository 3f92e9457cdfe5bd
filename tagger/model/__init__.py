"""The tagging model: counts in a file, probabilities derived from them, and the `Tagger`."""

from tagger.model.loading import BUNDLED, load, model_path
from tagger.model.results import Decoding, Evidence, TaggedText, Token
from tagger.model.seen import Seen
from tagger.model.tagger import Tagger

__all__ = [
    "BUNDLED",
    "Decoding",
    "Evidence",
    "Seen",
    "TaggedText",
    "Tagger",
    "Token",
    "load",
    "model_path",
]
