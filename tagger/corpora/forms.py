"""The two forms of a tagged sentence in Python: (words, tags), and NLTK's list of (word, tag).

A sentence of two words is two by two in both, so the form is decided once for a whole corpus.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tagger.formats.parsed import TRACE
from tagger.system.errors import TaggerError

_COLUMNS, _PAIRS = "(words, tags)", "a list of (word, tag)"


class TaggedSentence(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str | None]  # None leaves a word untagged


def tagged_sentences(sentences: Iterable[Any]) -> Iterator[TaggedSentence]:
    """Checked, and without traces."""
    given = [_listed(sentence, number) for number, sentence in enumerate(sentences, 1)]
    form = _form_of_corpus(given)
    for number, sentence in enumerate(given, 1):
        pairs = sentence
        if sentence and (form == _COLUMNS or isinstance(sentence, TaggedSentence)):
            words, tags = sentence
            if len(words) != len(tags):
                raise TaggerError(f"sentence {number}: {len(words)} words but {len(tags)} tags")
            pairs = list(zip(words, tags, strict=True))
        for word, tag in pairs:
            if not (_is_text(word) and (tag is None or _is_text(tag))):
                raise TaggerError(
                    f"sentence {number}: {(word, tag)!r} is not a word and its tag; "
                    "both are non-empty strings, or the tag is None"
                )
        kept = [pair for pair in pairs if pair[1] != TRACE]
        yield TaggedSentence([word for word, _ in kept], [tag for _, tag in kept])


def _listed(sentence: Any, number: int) -> Sequence[Any]:
    """Turns iterators into lists, but keeps tuples, since they can show the form."""

    def listed(items: Any) -> Any:
        if isinstance(items, str) or not isinstance(items, Iterable):
            raise TaggerError(f"sentence {number}: expected {_COLUMNS} or {_PAIRS}")
        return items if isinstance(items, list | tuple) else list(items)

    rows = [listed(row) for row in listed(sentence)]
    if len(rows) != 2 and any(len(row) != 2 for row in rows):
        raise TaggerError(f"sentence {number}: expected {_COLUMNS} or {_PAIRS}")
    if isinstance(sentence, TaggedSentence):
        return TaggedSentence(*rows)
    return tuple(rows) if isinstance(sentence, tuple) else rows


def _form_of_corpus(sentences: Sequence[Sequence[Any]]) -> str:
    plain = {n: s for n, s in enumerate(sentences, 1) if s and not isinstance(s, TaggedSentence)}
    first_in: dict[str, int] = {}
    for number, sentence in plain.items():
        if form := _form_of(sentence):
            first_in.setdefault(form, number)
    if len(first_in) > 1:
        one, other = (f"sentence {number} is {form}" for form, number in first_in.items())
        raise TaggerError(f"{one}, but {other}; give every sentence in one form")
    if first_in:
        return next(iter(first_in))
    for number, sentence in plain.items():  # Each has two words, so only the brackets can tell.
        if not (isinstance(sentence, list) and all(isinstance(row, tuple) for row in sentence)):
            raise TaggerError(
                f"sentence {number}: {sentence!r} could be {_COLUMNS} or {_PAIRS}; "
                "write it as ([word, word], [tag, tag]) or as [(word, tag), (word, tag)]"
            )
    return _PAIRS


def _form_of(sentence: Sequence[Any]) -> str | None:
    if len(sentence) != 2:
        return _PAIRS
    is_two_lists = isinstance(sentence, tuple) and all(isinstance(row, list) for row in sentence)
    return _COLUMNS if is_two_lists or any(len(row) != 2 for row in sentence) else None


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value)
