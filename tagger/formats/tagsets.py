"""The well-known tagsets, as far as reading and writing files needs them."""

from collections.abc import Collection

from tagger.model.labels import UPOS

TAGSETS = ("upos", "xpos", "universal")

UNIVERSAL = frozenset({
    "ADJ", "ADP", "ADV", "CONJ", "DET", "NOUN", "NUM", "PRON", "PRT", "VERB", "X", ".",
})  # fmt: skip
_PENN_WORD_TAGS = frozenset({
    "CC", "CD", "DT", "IN", "JJ", "JJR", "JJS", "MD", "NN", "NNP", "NNPS", "NNS", "PRP", "PRP$",
    "RB", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WRB",
})  # fmt: skip
# Strings that are far likelier to be tags than words.
FAMILIAR_TAGS = (UPOS | UNIVERSAL | _PENN_WORD_TAGS) - {".", "X"}


def is_lower_case_brown(tags: Collection[str]) -> bool:
    """Brown's files have their tags in lower case, which NLTK and the literature capitalise."""
    has_own_tags = {"at", "nn"} <= set(tags) or any(tag.endswith(("-tl", "-hl")) for tag in tags)
    return has_own_tags and all(tag == tag.lower() for tag in tags)
