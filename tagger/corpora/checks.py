"""Signs that a corpus was misread or mistyped."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from tagger.corpora.documents import Document
from tagger.corpora.other_tagset import refuse_mixed_tagsets
from tagger.formats.layout import misreading
from tagger.formats.parsed import error_at, excerpt
from tagger.formats.tagsets import FAMILIAR_TAGS

logger = logging.getLogger(__name__)

_SAMPLE_TOKENS = 2000


def check_tags(documents: Sequence[Document], tags: Counter[str]) -> None:
    """Refuse tags that cannot be tags, and name a rare spelling of a common tag."""
    for document in documents:
        _refuse_misreading(document)
    refuse_mixed_tagsets({document.name: document.sentences for document in documents})
    for tag in tags:
        if len(tag.split()) != 1 or not tag.isprintable():
            problem = f"the tag {excerpt(tag)} holds a space or an invisible character; retype it"
            raise error_at(*_first_use(tag, documents), problem)

    commonest_spelling = {_bare(tag): tag for tag, _ in reversed(tags.most_common())}
    strays = _strays(tags)
    for tag, count in tags.items():
        meant = commonest_spelling[_bare(tag)]
        if count <= max(1, tags[meant] / 20) and 3 * count <= tags[meant]:
            name, line = _first_use(tag, documents)
            logger.warning(
                f"{name}, line {line}: the tag {tag!r} is likely a slip for {meant!r} "
                f"({count} against {tags[meant]} uses)"
            )
        elif tag in strays and tag.upper() not in FAMILIAR_TAGS:
            cure = "mend or remove this line or, in a header, write `word` and `tag`"
            problem = f"{excerpt(tag)} is unlike the other tags; {cure}"
            raise error_at(*_first_use(tag, documents), problem)


def _strays(tags: Counter[str]) -> list[str]:
    """A word or a number among well-known tags: a heading, a total or a shifted cell."""
    odd = [tag for tag in tags if tag != tag.upper() or tag[0].isdigit()]
    is_well_known = 2 * sum(tags[tag] for tag in FAMILIAR_TAGS) > tags.total()
    return odd if is_well_known and sum(tags[tag] for tag in odd) <= 2 else []


def _refuse_misreading(document: Document) -> None:
    tokens = (pair for s in document.sentences for pair in zip(s.words, s.tags, strict=True))
    pairs = [(word, tag) for word, tag in islice(tokens, _SAMPLE_TOKENS) if tag]
    if pairs and (problem := misreading(*zip(*pairs, strict=True))):
        raise error_at(document.name, document.sentences[0].lines[0], problem)


def _bare(tag: str) -> str:
    """Without the case, width and stray punctuation in which two spellings may differ."""
    return unicodedata.normalize("NFKC", tag).upper().strip(".,;\"'") or tag


def _first_use(tag: str, documents: Sequence[Document]) -> tuple[str, int]:
    return next(
        (document.name, sentence.lines[sentence.tags.index(tag)])
        for document in documents
        for sentence in document.sentences
        if tag in sentence.tags
    )
