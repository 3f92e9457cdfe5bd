"""The second stage of tagging: given each word's state, its lemma and the remaining columns.

A *bundle* is one row of those columns, such as XPOS and FEATS, that the corpus had with a state.
An *analysis* is a bundle with a lemma. `candidates`, `lemmas` and `bundles` find a word's likely
analyses without looking at its neighbours, so that is done once for each word and cached. `chain`
then chooses among them in context.

Model files hold weights by the hashes of features, so a feature's number and meaning never change.
"""

from tagger.morphology.stored import Morphology

__all__ = ["Morphology"]
