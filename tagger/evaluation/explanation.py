"""Why a model tagged a text as it did: each word's candidates and evidence, and the best paths."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from tagger.evaluation.tables import table
from tagger.pages.labels import COLUMN_LABELS, clipped, probability
from tagger.text.keys import MARKUP

if TYPE_CHECKING:
    from tagger.api import Tagger

_TAGS_IN_TEXT = 4


class ExplainedWord(NamedTuple):
    text: str
    tag: str
    posteriors: Sequence[tuple[str, float]]  # P(tag | sentence), likeliest first
    prior: Sequence[tuple[str, float]]  # P(tag | word), likeliest first
    source: str  # of the prior
    times_seen: int
    columns: Mapping[str, str]  # lemma, upos, xpos and feats, if the model has more than its tags

    @property
    def evidence(self) -> str:
        return f"{self.source} ({self.times_seen:,}×)" if self.times_seen else self.source


class Explanation(NamedTuple):
    """One sentence."""

    words: Sequence[ExplainedWord]
    paths: Sequence[tuple[list[str], float]]  # tags and their probability, likeliest first

    def to_text(self) -> str:
        words = [["word", "tag", "in this sentence", "the word alone", "evidence"]]
        words += [
            [clipped(w.text), w.tag, _ranking(w.posteriors), _ranking(w.prior), w.evidence]
            for w in self.words
        ]
        paths = [["best paths", *(clipped(word.text) for word in self.words)]]
        paths += [[f"{probability(p):>6}", *tags] for tags, p in self.paths]
        tables = [words, paths]
        if names := self.words[0].columns:
            rows = [[clipped(w.text), *w.columns.values()] for w in self.words]
            tables.append([["word", *(COLUMN_LABELS[name] for name in names)], *rows])
        return "\n\n".join(table(rows, left=len(rows[0])) for rows in tables)


def explain(model: "Tagger", text: str, n_best: int = 3) -> list[Explanation]:
    """An explanation for each sentence of a running text."""
    sentences = model.tokenizer.split(text)
    keys = sentences.keys
    decoding = model.decode(keys, sentences.lengths, confidence=True)
    without_lexicon = replace(model, user_lexicon={}) if model.user_lexicon else model
    names = [name for name in COLUMN_LABELS if name in model.columns]
    columns = model.annotate(sentences, decoding, names) if len(names) > 1 else {}

    def explained(i: int) -> ExplainedWord:
        written, used = decoding.written_keys[i], decoding.keys[i]
        if keys[i] == MARKUP:
            evidence = model.evidence(used)._replace(source="markup", count=0)
        elif used == written or written in model.user_lexicon:
            evidence = model.evidence(written)
        else:  # In a headline the model looks a word up under its usual casing.
            evidence = without_lexicon.evidence(used)
            if evidence.count:
                evidence = evidence._replace(source="another casing")
        return ExplainedWord(
            sentences.words[i],
            decoding.tags[i],
            decoding.alternatives(i),
            evidence.prior,
            evidence.source,
            evidence.count,
            {name: values[i] for name, values in columns.items()},
        )

    return [
        Explanation(list(map(explained, range(start, end))), model.n_best(keys[start:end], n_best))
        for start, end in pairwise(accumulate(sentences.lengths, initial=0))
    ]


def _ranking(tags: Sequence[tuple[str, float]]) -> str:
    shown = [(tag, p) for tag, p in tags[:_TAGS_IN_TEXT] if p >= 0.0005] or tags[:1]
    return "  ".join(f"{tag} {probability(p)}" for tag, p in shown)
