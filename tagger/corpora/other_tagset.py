"""The one check that sentences are tagged in the same tagset as a model or another corpus.

Tagsets share many names, so the wrong one gives a score or a model that looks real. But a tag
that the reference lacks proves little, since a small corpus has not met every rare tag of its own
tagset. Two things do give another tagset away: new tags on words that the reference knows, and a
new tag that is so common that the reference would surely have met it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, Protocol

from tagger.system.errors import TaggerError

_HARMLESS_SHARE = 0.05  # of the tokens may always have new tags
_COMMON_USES = 10  # A tag is common if a corpus of the reference's size would have it this often.
_TAGS_LISTED = 12


class Sentence(Protocol):
    @property
    def words(self) -> Sequence[str]: ...
    @property
    def tags(self) -> Sequence[str | None]: ...


class Reference(NamedTuple):
    """The model or corpus whose tagset is expected."""

    name: str
    tags: Collection[str]
    vocabulary: Mapping[str, int]  # how often it has each word

    @staticmethod
    def of(name: str, sentences: Collection[Sentence]) -> "Reference":
        words = Counter(chain.from_iterable(sentence.words for sentence in sentences))
        return Reference(name, count_tags(sentences), words)


def count_tags(sentences: Iterable[Sentence]) -> Counter[str]:
    return Counter(filter(None, chain.from_iterable(sentence.tags for sentence in sentences)))


def refuse_another_tagset(
    name: str,
    sentences: Collection[Sentence],
    reference: Reference,
    *,
    cure: str,
    may_add_tags: bool = False,
) -> None:
    """`may_add_tags` is for sentences to learn from, in which a few new tags may well be meant."""
    counts = count_tags(sentences)
    new = Counter({tag: count for tag, count in counts.items() if tag not in reference.tags})
    if new.total() <= _HARMLESS_SHARE * counts.total():
        return
    share = new.total() / counts.total()
    tokens = (pair for s in sentences for pair in zip(s.words, s.tags, strict=True))
    on_known = Counter(tag for word, tag in tokens if tag and word in reference.vocabulary)
    share_on_known = sum(on_known[tag] for tag in new) / on_known.total() if on_known else share

    if may_add_tags:
        retags_known_words = len(new.keys() & on_known) >= 4 and share_on_known > 0.2
        has_little_in_common = len(new) > 1 and counts.total() >= 20 and share > 0.75
        is_another = retags_known_words or has_little_in_common
    else:
        # One use shows that a tag exists, but not how common it is, so one is taken off.
        scale = sum(reference.vocabulary.values()) / counts.total()
        common = sum(count for count in new.values() if (count - 1) * scale >= _COMMON_USES)
        is_another = share_on_known > 0.5 or common > _HARMLESS_SHARE * counts.total()
    if is_another:
        listed = " ".join(tag for tag, _ in new.most_common(_TAGS_LISTED))
        more = f" and {len(new) - _TAGS_LISTED} more" if len(new) > _TAGS_LISTED else ""
        raise TaggerError(
            f"{name}: in another tagset than {reference.name}, which lacks the tags of "
            f"{share:.0%} of its tokens ({listed}{more}); {cure}"
        )


def refuse_mixed_tagsets(sources: Mapping[str, Collection[Sentence]]) -> None:
    """Check each of several files or corpora, by name, against the one with most tagged words."""
    tags = {name: count_tags(sentences) for name, sentences in sources.items()}
    largest = max(tags, key=lambda name: tags[name].total(), default="")
    # Known words are no guide here: one file of Brown cites so many words, as AT-NC and the like,
    # that it would seem to have a tagset of its own.
    reference = Reference(largest, tags.get(largest, ()), vocabulary={})
    for name, sentences in sources.items():
        cure = "give corpora in one tagset"
        refuse_another_tagset(name, sentences, reference, cure=cure, may_add_tags=True)
