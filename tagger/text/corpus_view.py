"""What is known of each word from one source: the gold corpus or the silver text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from tagger.text.keys import fold_case, key_of
from tagger.text.sentences import WrittenSentence

Tag = str | None


@dataclass(frozen=True)
class CorpusView:
    """Sentences as keys, with each one's tags and its running text, if it has that."""

    sentences: Sequence[Sequence[str]]
    tags: Sequence[Sequence[Tag]]
    written: Sequence[WrittenSentence | None]

    @staticmethod
    def of(
        sentences: Sequence[Sequence[str]],
        tags: Sequence[Sequence[Tag]] | None,
        written: Sequence[WrittenSentence | None] | None,
    ) -> "CorpusView":
        key = {word: key_of(word) for word in set(chain.from_iterable(sentences))}
        return CorpusView(
            [list(map(key.__getitem__, words)) for words in sentences],
            tags or [[None] * len(words) for words in sentences],
            written or [None] * len(sentences),
        )

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.sentences))

    @cached_property
    def pairs(self) -> Counter[tuple[str, str]]:
        """Of neighbouring words."""
        return Counter(chain.from_iterable(map(pairwise, self.sentences)))

    @cached_property
    def tags_of(self) -> dict[str, Counter[Tag]]:
        """By case-folded key."""
        words, tags = chain.from_iterable(self.sentences), chain.from_iterable(self.tags)
        tags_of: defaultdict[str, Counter[Tag]] = defaultdict(Counter)
        for (key, tag), count in Counter(zip(words, tags, strict=True)).items():
            tags_of[fold_case(key)][tag] += count
        return dict(tags_of)

    @cached_property
    def shown(self) -> list[tuple[Sequence[str], WrittenSentence]]:
        """The sentences that have running text."""
        return [(k, text) for k, text in zip(self.sentences, self.written, strict=True) if text]

    def multiwords(self) -> Iterator[tuple[str, tuple[str, ...], tuple[Tag, ...]]]:
        """Each multiword token's key, its words and their tags."""
        for keys, tags, written in zip(self.sentences, self.tags, self.written, strict=True):
            if written is None:
                continue
            for first, count in written.multiwords:
                stop = first + count
                token = written.text[written.spans[first][0] : written.spans[stop - 1][1]]
                yield key_of(token), tuple(keys[first:stop]), tuple(tags[first:stop])
