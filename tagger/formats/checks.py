"""Signs that a corpus was misread or mistyped."""

import difflib
import logging
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from tagger.formats.documents import Document
from tagger.formats.parsed import error_at, excerpt
from tagger.formats.table import misreading
from tagger.formats.tagsets import FAMILIAR_TAGS, UPOS

logger = logging.getLogger(__name__)

_SAMPLE_TOKENS = 2000


def check_tags(documents: Sequence[Document], tags: Counter[str]) -> None:
    """Refuse tags that cannot be tags, and name those that look like slips."""
    for document in documents:
        _refuse_misreading(document)
    for tag in tags:
        if len(tag.split()) != 1 or not tag.isprintable():
            problem = f"the tag {excerpt(tag)} holds a space or an invisible character; retype it"
            raise error_at(*_first_use(tag, documents), problem)

    commonest_spelling = {_bare(tag): tag for tag, _ in reversed(tags.most_common())}
    standard = sorted(UPOS & tags.keys())
    for tag, count in tags.items():
        meant = commonest_spelling[_bare(tag)]
        if meant == tag and len(tag) > 2 and tag not in FAMILIAR_TAGS:
            meant = next(iter(difflib.get_close_matches(tag.upper(), standard, 1, 0.74)), tag)
        if count <= max(1, tags[meant] / 20) and 3 * count <= tags[meant]:
            name, line = _first_use(tag, documents)
            logger.warning(
                f"{name}, line {line}: the tag {tag!r} is likely a slip for {meant!r} "
                f"({count} against {tags[meant]} uses)"
            )


def _refuse_misreading(document: Document) -> None:
    tokens = (pair for s in document.sentences for pair in zip(s.words, s.tags, strict=True))
    pairs = [(word, tag) for word, tag in islice(tokens, _SAMPLE_TOKENS) if tag]
    if not pairs:
        return
    words, tags = zip(*pairs, strict=True)
    problem = misreading(words, tags)
    copies = sum(len(word) > 1 and word.islower() and word == tag for word, tag in pairs)
    if not problem and len(set(tags)) > 3 and 4 * copies > len(pairs):
        problem = "the tags repeat the words, as lemmas do; put the tag right after the word"
    if problem:
        raise error_at(document.name, document.sentences[0].lines[0], problem)


def _bare(tag: str) -> str:
    return tag.upper().strip(".,;\"'") or tag


def _first_use(tag: str, documents: Sequence[Document]) -> tuple[str, int]:
    return next(
        (document.name, sentence.lines[sentence.tags.index(tag)])
        for document in documents
        for sentence in document.sentences
        if tag in sentence.tags
    )
