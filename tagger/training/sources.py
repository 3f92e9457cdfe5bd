"""What training reads: a list of sources, each with a weight and what it may teach.

The first source is the *gold* one, which people labelled. It alone decides the tagset, the lemmas,
where sentences end, and which words are known. *Silver* text was labelled by another model.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Flag, auto

from tagger.corpora.corpus import Corpus

GOLD_WEIGHT = 4  # Beside silver text, a gold sentence counts this many times.


class Teaches(Flag):
    TAGS = auto()  # with their features
    WORD_BOUNDARIES = auto()


EVERYTHING = Teaches.TAGS | Teaches.WORD_BOUNDARIES


@dataclass(frozen=True)
class Source:
    corpus: Corpus
    teaches: Teaches
    weight: int = 1  # how many times each of its sentences is counted


def sources_of(
    corpus: Corpus, silver: Corpus | None, gold_weight: int = GOLD_WEIGHT
) -> list[Source]:
    """Sentences without any tag show only where words end."""
    tagged = [i for i, sentence in enumerate(corpus) if any(sentence.tags)]
    untagged = [i for i, sentence in enumerate(corpus) if not any(sentence.tags)]
    weight = 1 if silver is None else gold_weight
    sources = [Source(corpus.select(tagged), EVERYTHING, weight)]
    if untagged:
        sources.append(Source(corpus.select(untagged), Teaches.WORD_BOUNDARIES, weight))
    if silver is not None:
        sources.append(Source(silver, EVERYTHING))
    return sources


def teaching(sources: Sequence[Source], lesson: Teaches) -> list[Source]:
    return [source for source in sources if lesson in source.teaches]


def joined(sources: Sequence[Source]) -> Corpus | None:
    corpora = [source.corpus for source in sources]
    return Corpus.join(corpora) if len(corpora) > 1 else next(iter(corpora), None)
