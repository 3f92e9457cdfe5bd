"""Score the whole pipeline, from running text to tags, by character span."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from tagger.corpora.corpus import Corpus
from tagger.errors import TaggerError
from tagger.evaluation.predictions import name_of, refuse_another_tagset
from tagger.text.sentences import WrittenSentence, running_text

if TYPE_CHECKING:
    from tagger.api import Tagger
    from tagger.api.results import Token


@dataclass(frozen=True)
class SpanScore:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class TextScores:
    words: SpanScore
    sentences: SpanScore
    tags: SpanScore  # a word with both the right span and the right tag

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def evaluate_from_text(model: "Tagger", corpus: Corpus) -> TextScores:
    """Rebuild the corpus's running text, tag it, and compare the result with the corpus."""
    refuse_another_tagset(model, corpus)
    return score_pipeline(model.tag_text, corpus)


def _written(corpus: Corpus) -> list[WrittenSentence]:
    written = [sentence for sentence in corpus.written or () if sentence]
    if not written or len(written) < len(corpus):
        lacking = f" for {len(corpus) - len(written):,} of its sentences" if written else ""
        raise TaggerError(
            f"{name_of(corpus)}: has no running text{lacking}; "
            "--from-text needs CoNLL-U with `# text =` comments that match its words"
        )
    return written


def score_pipeline(
    tag_text: Callable[[str], Iterable[Sequence["Token"]]], corpus: Corpus
) -> TextScores:
    """Score any function from running text to sentences of tokens."""
    written = _written(corpus)
    text, offsets = running_text(written)
    gold = [
        [
            ((offset + start, offset + end), tag)
            for (start, end), tag in zip(shown.spans, sentence.tags, strict=True)
        ]
        for sentence, shown, offset in zip(corpus, written, offsets, strict=True)
    ]
    found = [[((t.start, t.end), t.tag) for t in sentence] for sentence in tag_text(text)]
    gold_words = [word for sentence in gold for word in sentence]
    found_words = [word for sentence in found for word in sentence]
    untagged = {span for span, tag in gold_words if tag is None}
    return TextScores(
        words=_score((span for span, _ in gold_words), (span for span, _ in found_words)),
        sentences=_score(
            ((words[0][0][0], words[-1][0][1]) for words in gold),
            ((words[0][0][0], words[-1][0][1]) for words in found),
        ),
        tags=_score(
            (word for word in gold_words if word[0] not in untagged),
            (word for word in found_words if word[0] not in untagged),
        ),
    )


def _score(gold: Iterable[Hashable], found: Iterable[Hashable]) -> SpanScore:
    # Counted, since the words of a multiword token may share one span.
    wanted, given = Counter(gold), Counter(found)
    right = (wanted & given).total()
    if not right:
        return SpanScore(0.0, 0.0, 0.0)
    totals = given.total(), wanted.total()
    return SpanScore(right / totals[0], right / totals[1], 2 * right / sum(totals))
