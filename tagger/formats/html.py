"""Moved to tagger.pages."""

from tagger.pages.tagged_text import notebook_fragment

__all__ = ["notebook_fragment"]
