"""A model's tags for a corpus, token by token beside the corpus's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tagger.corpora.corpus import Corpus
from tagger.errors import TaggerError

if TYPE_CHECKING:
    from tagger.api import Tagger

MAX_FOREIGN_SHARE = 0.05  # of gold tokens whose tags the model lacks
_BATCH_SENTENCES = 2000


@dataclass(frozen=True, eq=False)
class Predictions:
    # One entry per token. Strings are held as objects, so one long word costs no more than itself.
    words: NDArray[np.object_]
    gold: NDArray[np.object_]  # None where the corpus has no tag
    predicted: NDArray[np.object_]
    baseline: NDArray[np.object_]  # each word's most frequent tag
    scored: NDArray[np.bool_]  # has a gold tag
    known: NDArray[np.bool_]
    confidence: NDArray[np.float64]
    # One entry per sentence.
    lengths: NDArray[np.int64]
    seen_in_training: NDArray[np.bool_]
    seen_in_refinement: NDArray[np.bool_]
    checked_for_refinement: NDArray[np.bool_]

    @staticmethod
    def join(parts: Sequence["Predictions"]) -> "Predictions":
        names = (field.name for field in fields(Predictions))
        return Predictions(*(np.concatenate([getattr(p, name) for p in parts]) for name in names))

    @property
    def right(self) -> NDArray[np.bool_]:
        return np.asarray(self.gold == self.predicted)

    def per_sentence(self, tokens: NDArray[np.bool_]) -> NDArray[np.int64]:
        """How many of the marked tokens each sentence has."""
        sentence_of = np.repeat(np.arange(len(self.lengths)), self.lengths)
        return np.bincount(sentence_of[tokens], minlength=len(self.lengths))


def predict(model: "Tagger", corpus: Corpus) -> Predictions:
    """Tag the corpus's words. The model is not shown any of its tags."""
    parts = []
    for start in range(0, len(corpus), _BATCH_SENTENCES):
        batch = corpus[start : start + _BATCH_SENTENCES]
        words = list(chain.from_iterable(sentence.words for sentence in batch))
        gold = list(chain.from_iterable(sentence.tags for sentence in batch))
        lengths = [len(sentence.words) for sentence in batch]
        decoding = model.decode(words, lengths, confidence=True)
        seen = model.has_seen(sentence.words for sentence in batch)
        parts.append(
            Predictions(
                words=_objects(words),
                gold=_objects(gold),
                predicted=_objects(decoding.tags),
                baseline=_objects(model.most_frequent_tags(words)),
                scored=np.array([tag is not None for tag in gold], dtype=bool),
                known=np.asarray(decoding.known, dtype=bool),
                confidence=np.asarray(decoding.confidence, dtype=np.float64),
                lengths=np.array(lengths, dtype=np.int64),
                seen_in_training=seen.labeled,
                seen_in_refinement=seen.unlabeled,
                checked_for_refinement=seen.checked,
            )
        )
    return Predictions.join(parts)


def count_gold_tags(corpus: Corpus) -> Counter[str]:
    """Refuses a corpus that has none."""
    counts = Counter(tag for sentence in corpus for tag in sentence.tags if tag is not None)
    if not counts:
        raise TaggerError(f"{name_of(corpus)}: no tagged words to score; give a tagged corpus")
    return counts


def refuse_another_tagset(model: "Tagger", corpus: Corpus) -> None:
    """Tagsets share many names, so the wrong one gives a score that looks real."""
    counts = count_gold_tags(corpus)
    own = set(model.tags)
    foreign = Counter({tag: count for tag, count in counts.items() if tag not in own})
    share = foreign.total() / counts.total()
    if share > MAX_FOREIGN_SHARE:
        listed = " ".join(tag for tag, _ in foreign.most_common(12))
        more = f" and {len(foreign) - 12} more" if len(foreign) > 12 else ""
        raise TaggerError(
            f"{name_of(corpus)}: in another tagset than {model.name}, which lacks the tags of "
            f"{share:.0%} of its tokens ({listed}{more}); choose another model or --tagset"
        )


def name_of(corpus: Corpus) -> str:
    sources = corpus.sources
    if len(sources) > 3:
        return f"{sources[0]} and {len(sources) - 1:,} more files"
    return ", ".join(sources) or "the corpus"


def _objects(values: Sequence[Any]) -> NDArray[np.object_]:
    return np.array(values, dtype=object)
