"""The second stage of tagging: given each word's state, its lemma and the remaining columns.

A *bundle* is one row of those columns, such as XPOS and FEATS, that the corpus had with a state.
An *analysis* is a bundle with a lemma. An *entry* of the lexicon is a word with a state, an
analysis and a count. A state's *group* is its universal part of speech.

`candidates`, `lemmas` and `bundles` find a word's likely analyses without looking at its
neighbours, so `analyser` does that once for each word and caches it. `chain` then chooses among
them in context. `training` learns all of it.
"""

from tagger.morphology.stored import Morphology

__all__ = ["Morphology"]
