"""Tagging files: input is cut into blocks, workers tag them, and the results are put in order."""

from tagger.pipeline.folder import tag_to_folder
from tagger.pipeline.stream import tag_to_stream
from tagger.pipeline.tagging import FORMATS, Options

__all__ = ["FORMATS", "Options", "tag_to_folder", "tag_to_stream"]
