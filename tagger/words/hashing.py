"""Moved to `tagger.jit.hashing`."""

from tagger.jit.hashing import *  # noqa: F403
