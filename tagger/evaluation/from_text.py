"""Score the whole pipeline, from running text to tags, as Universal Dependencies' scorer does.

Two words match if they have the same span. Where either side has a multiword token, whose words
need have no spans of their own, they match by their forms, in order.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tagger.corpora.corpus import Corpus
from tagger.evaluation.predictions import name_of, refuse_unscorable
from tagger.system.errors import TaggerError
from tagger.text.sentences import WrittenSentence, running_text

if TYPE_CHECKING:
    from tagger.api import Tagger

Span = tuple[int, int]

# The only features that the scorer counts.
_UNIVERSAL_FEATURES = frozenset(
    ["Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender",
     "Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex",
     "Tense", "VerbForm", "Voice"]
)  # fmt: skip


class Word(NamedTuple):
    form: str
    span: Span  # of its token
    tag: str | None
    lemma: str | None = None
    feats: str | None = None
    in_multiword: bool = False


@dataclass(frozen=True)
class SpanScore:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class TextScores:
    words: SpanScore
    sentences: SpanScore
    tags: SpanScore  # a word that is both found and tagged right
    lemmas: SpanScore | None = None  # if both the model and the corpus have them
    feats: SpanScore | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: score for name, score in asdict(self).items() if score}


def evaluate_from_text(model: "Tagger", corpus: Corpus) -> TextScores:
    """Rebuild the corpus's running text, tag it, and compare the result with the corpus."""
    refuse_unscorable(model, corpus)
    columns = [name for name in ("lemma", "feats") if name in model.columns and corpus.column(name)]

    def pipeline(text: str) -> Iterator[list[Word]]:
        split = model.tokenizer.split(text)
        decoding = model.decode(split.keys, split.lengths)
        spans = zip(np.asarray(split.starts).tolist(), np.asarray(split.ends).tolist(), strict=True)
        multiwords = np.asarray(split.multiwords).tolist()
        values = model.annotate(split, decoding, columns)
        words = iter(_words(split.words, spans, multiwords, decoding.tags, values))
        return (list(islice(words, length)) for length in split.lengths)

    return score_pipeline(pipeline, corpus, columns)


def score_pipeline(
    pipeline: Callable[[str], Iterable[Sequence[Word]]], corpus: Corpus, columns: Sequence[str] = ()
) -> TextScores:
    """Score any function from running text to sentences. `columns` may name lemma and feats."""
    written = _written(corpus)
    text, offsets = running_text(written)
    gold_columns = {name: corpus.column(name) or [] for name in columns}
    gold = []
    for i, (sentence, shown, offset) in enumerate(zip(corpus, written, offsets, strict=True)):
        spans = ((offset + start, offset + end) for start, end in shown.spans)
        values = {name: column[i] for name, column in gold_columns.items()}
        gold.append(_words(sentence.words, spans, shown.multiwords, sentence.tags, values))
    found = list(pipeline(text))

    gold_words, found_words = list(chain(*gold)), list(chain(*found))
    pairs = list(_matches(gold_words, found_words))
    totals = len(found_words), len(gold_words)
    gold_sentences, found_sentences = (
        {(words[0].span[0], words[-1].span[1]) for words in side} for side in (gold, found)
    )
    same_sentences = len(gold_sentences & found_sentences)
    # A word that the corpus leaves untagged counts only as a word.
    tagged = (
        len(found_words) - sum(word.tag is None for word, _ in pairs),
        sum(word.tag is not None for word in gold_words),
    )
    lemmas = sum(word.lemma in (None, other.lemma) for word, other in pairs)
    feats = sum(_universal(word.feats) == _universal(other.feats) for word, other in pairs)
    return TextScores(
        words=_score(len(pairs), *totals),
        sentences=_score(same_sentences, len(found_sentences), len(gold_sentences)),
        tags=_score(sum(word.tag == other.tag for word, other in pairs), *tagged),
        lemmas=_score(lemmas, *totals) if "lemma" in columns else None,
        feats=_score(feats, *totals) if "feats" in columns else None,
    )


def _written(corpus: Corpus) -> list[WrittenSentence]:
    written = [sentence for sentence in corpus.written or () if sentence]
    if not written or len(written) < len(corpus):
        lacking = f" for {len(corpus) - len(written):,} of its sentences" if written else ""
        raise TaggerError(
            f"{name_of(corpus)}: has no running text{lacking}; "
            "--from-text needs CoNLL-U with `# text =` comments that match its words"
        )
    return written


def _words(
    forms: Sequence[str],
    spans: Iterable[Span],
    multiwords: Iterable[Sequence[int]],
    tags: Sequence[str | None],
    columns: Mapping[str, Sequence[str | None]],
) -> list[Word]:
    lemmas, feats = (columns.get(name, [None] * len(forms)) for name in ("lemma", "feats"))
    words = list(map(Word, forms, spans, tags, lemmas, feats))
    for first, count in multiwords:
        parts = words[first : first + count]
        span = parts[0].span[0], parts[-1].span[1]
        words[first : first + count] = [p._replace(span=span, in_multiword=True) for p in parts]
    return words


def _matches(gold: list[Word], found: list[Word]) -> Iterator[tuple[Word, Word]]:
    """Each gold word that was found, with the word that it was found as."""
    # The stretches of text that multiword tokens cover, merged where the two sides' overlap.
    stretches: list[Span] = [(-1, -1)]
    for start, end in sorted({word.span for word in gold + found if word.in_multiword}):
        if start < stretches[-1][1]:
            stretches[-1] = stretches[-1][0], max(end, stretches[-1][1])
        else:
            stretches.append((start, end))

    # Words can match only within a group: those in one stretch, or else those with one span.
    groups: defaultdict[Span, tuple[list[Word], list[Word]]] = defaultdict(lambda: ([], []))
    for side, words in enumerate([gold, found]):
        for word in words:
            stretch = stretches[bisect_right(stretches, word.span[0], key=lambda s: s[0]) - 1]
            groups[stretch if word.span[1] <= stretch[1] else word.span][side].append(word)

    for wanted, given in groups.values():
        forms = [word.form.lower() for word in wanted], [word.form.lower() for word in given]
        if forms[0] == forms[1]:
            yield from zip(wanted, given, strict=True)
            continue
        for i, j, size in SequenceMatcher(None, *forms, autojunk=False).get_matching_blocks():
            yield from zip(wanted[i : i + size], given[j : j + size], strict=True)


def _universal(feats: str | None) -> set[str]:
    pairs = (feats or "").split("|")
    return {pair for pair in pairs if pair.partition("=")[0] in _UNIVERSAL_FEATURES}


def _score(right: int, found: int, gold: int) -> SpanScore:
    if not right:
        return SpanScore(0.0, 0.0, 0.0)
    return SpanScore(right / found, right / gold, 2 * right / (found + gold))
