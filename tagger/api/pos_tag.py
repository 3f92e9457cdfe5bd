"""Stand-ins for `nltk.pos_tag` and `nltk.pos_tag_sents`, which need neither NLTK nor its data."""

from collections.abc import Iterable

from tagger.api import Tagger, load
from tagger.api.classic_penn import FRAGMENTS, UNIVERSAL_OF, to_classic
from tagger.errors import TaggerError

Tagged = list[tuple[str, str]]


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> Tagged:
    """Tag one English sentence with the classic Penn Treebank tags, or the universal twelve."""
    return pos_tag_sents([tokens], tagset, lang)[0]


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[Tagged]:
    """Like `pos_tag` for each sentence, and many times faster."""
    if lang != "eng":  # NLTK raises the same, so callers may be catching it.
        raise NotImplementedError(
            f"pos_tag knows only lang='eng', not {lang!r}; make another model with tagger.train"
        )
    if tagset and tagset != "universal":
        raise TaggerError(f"pos_tag has no tagset {tagset!r}; give 'universal', or None for Penn")
    model = load("en-penn")
    tagged = [to_classic(_without_fragments(model, s)) for s in model.tag_sents(sentences)]
    if tagset:
        return [[(word, UNIVERSAL_OF[tag]) for word, tag in sentence] for sentence in tagged]
    return tagged


def _without_fragments(model: Tagger, sentence: Tagged) -> Tagged:
    if not any(tag in FRAGMENTS for _, tag in sentence):
        return sentence
    whole_words = set(model.tags) - FRAGMENTS
    fixed = [whole_words if tag in FRAGMENTS else tag for _, tag in sentence]
    return model.tag([word for word, _ in sentence], fixed)
