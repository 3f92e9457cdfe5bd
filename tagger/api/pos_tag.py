"""Stand-ins for `nltk.pos_tag` and `nltk.pos_tag_sents`, which need neither NLTK nor its data."""

from collections.abc import Iterable
from operator import itemgetter

from tagger.api import Tagger, load
from tagger.api.classic_penn import FRAGMENTS, UNIVERSAL_OF, to_classic
from tagger.system.errors import TaggerError

Tagged = list[tuple[str, str]]


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> Tagged:
    """Tag one English sentence with the classic Penn Treebank tags, or the universal twelve."""
    model = _model(tagset, lang)
    return _converted(model, model.tag(tokens), tagset)


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[Tagged]:
    """Like `pos_tag` for each sentence, and faster."""
    model = _model(tagset, lang)
    return [_converted(model, sentence, tagset) for sentence in model.tag_sents(sentences)]


def _model(tagset: str | None, lang: str) -> Tagger:
    if lang != "eng":  # NLTK raises the same, so callers may be catching it.
        raise NotImplementedError(
            f"pos_tag knows only lang='eng', not {lang!r}; make another model with tagger.train"
        )
    if tagset and tagset != "universal":
        raise TaggerError(f"pos_tag has no tagset {tagset!r}; give 'universal', or None for Penn")
    return load("en-penn")


def _converted(model: Tagger, sentence: Tagged, tagset: str | None) -> Tagged:
    """With classic or universal tags. A word that was tagged as a fragment is tagged again."""
    if not FRAGMENTS.isdisjoint(map(itemgetter(1), sentence)):
        whole_words = set(model.tags) - FRAGMENTS
        fixed = [whole_words if tag in FRAGMENTS else tag for _, tag in sentence]
        sentence = model.tag([word for word, _ in sentence], fixed)
    classic = to_classic(sentence)
    return [(word, UNIVERSAL_OF[tag]) for word, tag in classic] if tagset else classic
