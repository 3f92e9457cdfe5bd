"""The scores of one or more models on a corpus, as text, JSON and CSV."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tagger.evaluation.comparison import Comparison, compare
from tagger.evaluation.scores import Scores
from tagger.evaluation.tables import percent, points, table
from tagger.formats.delimited import defused

if TYPE_CHECKING:
    from tagger.evaluation.from_text import TextScores

CSV_START = b"file,line,sent_id,word,gold,predicted,"

_TAGS_IN_TEXT = 50
_ROWS_IN_TEXT = 10  # of confusions, and of differences between models
_MOST_SEEN = 0.05  # of tokens. A few short sentences, such as "Thanks!", recur in any corpus.


@dataclass(frozen=True)
class Report:
    scores: Sequence[Scores]
    from_text: Sequence["TextScores"] = ()  # for each model, or for none
    lexicon: str | None = None  # the name of the file that steered the models

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Each later model against the first."""
        return [compare(self.scores[0], other) for other in self.scores[1:]]

    def to_json(self) -> dict[str, Any]:
        """The first model's scores, with those of any further models under "others"."""
        models = [scores.to_json() for scores in self.scores]
        for model in models:
            model["lexicon"] = self.lexicon
        for model, text_scores in zip(models, self.from_text, strict=False):
            model["from_text"] = text_scores.to_json()
        others = zip(models[1:], self.comparisons, strict=True)
        return models[0] | {"others": [model | asdict(versus) for model, versus in others]}

    def errors_csv(self) -> str:
        """A row for each error of each model."""
        names = ["file", "line", "sent_id", "word", "gold", "predicted", "confidence", "known"]
        names += ["before", "after", "model", *["lexicon"] * bool(self.lexicon)]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(names)
        for scores in self.scores:
            for error in scores.errors:
                row = vars(error) | {"model": scores.model, "lexicon": self.lexicon}
                row["confidence"] = round(error.confidence, 4)
                row["before"], row["after"] = error.before.strip(), error.after.strip()
                cells = (row[name] for name in names)
                writer.writerow(defused(cell) if isinstance(cell, str) else cell for cell in cells)
        return text.getvalue()

    def to_text(self) -> str:
        first = self.scores[0]
        size = f"{first.corpus}: {first.sentences:,} sentences, {first.tokens:,} tokens"
        blocks = ["\n".join([size, *self.notes()]), table(self.headlines())]
        for scores, comparison in zip(self.scores[1:], self.comparisons, strict=True):
            if comparison.differences_by_tag:
                differences = _difference_table(comparison)
                blocks.append(f"{scores.model} against {first.model}, by gold tag\n{differences}")
        for scores in self.scores:
            of_model = f" of {scores.model}" if len(self.scores) > 1 else ""
            if scores.per_span_type:
                blocks.append(f"Scores by type of span{of_model}\n{_span_table(scores)}")
            blocks.append(f"Scores by tag{of_model}\n{_tag_table(scores)}")
            if scores.confusions:
                blocks.append(f"Top confusions{of_model}\n{_confusion_table(scores)}")
        return "\n\n".join(blocks)

    def notes(self) -> list[str]:
        """What a reader must know before trusting the scores."""
        notes = []
        if self.lexicon or any(scores.lexicon_words for scores in self.scores):
            notes.append(f"Tagged with the lexicon {self.lexicon or 'that the model was given'}.")
        for scores in self.scores:
            tagged = scores.predictions
            seen = tagged.per_sentence(tagged.scored)[tagged.seen_in_training].sum() / scores.tokens
            if seen > _MOST_SEEN:
                notes.append(
                    f"Not held out: {scores.model} was trained on "
                    f"{scores.sentences_seen_in_training:,} of these sentences."
                )
        return notes

    def headlines(self) -> list[list[str]]:
        """A header row of models, then a row for each measure."""

        def row(label: str, cell: Callable[[Scores], str]) -> list[str]:
            return [label, *map(cell, self.scores)]

        def shares(labels: dict[str, str]) -> list[list[str]]:
            """Rows for those of these measures that some model has."""
            values = {k: [getattr(s, name) for s in self.scores] for k, name in labels.items()}
            return [[k, *map(percent, v)] for k, v in values.items() if v != [None] * len(v)]

        def versus(label: str, cell: Callable[[Comparison], str]) -> list[str]:
            return [label, "", *map(cell, self.comparisons)]

        rows = [row("", lambda s: s.model)]
        # Spans come first, since accuracy by token flatters a chunker.
        rows += shares({"Span F1": "span_f1"})
        rows += shares({"Span precision": "span_precision", "Span recall": "span_recall"})
        rows += [
            row("Accuracy", lambda s: percent(s.accuracy)),
            row("95% interval", lambda s: " to ".join(map(percent, s.interval))),
        ]
        if self.comparisons:
            rows += [
                versus("Against the first model", lambda c: f"{points(c.difference)} points"),
                versus("Paired test", lambda c: _p_value(c.p_value)),
                versus("Tokens that only it gets right", lambda c: f"{c.only_second_right:,}"),
                versus("Tokens that only the first does", lambda c: f"{c.only_first_right:,}"),
            ]
        rows += shares({"Lemmas": "lemma_accuracy", "Features": "feats_accuracy"})
        rows += [
            row("Accuracy on known words", lambda s: percent(s.known_accuracy)),
            row("Accuracy on unknown words", lambda s: percent(s.unknown_accuracy)),
            row("Accuracy on whole sentences", lambda s: percent(s.sentence_accuracy)),
            row("Most-frequent-tag baseline", lambda s: percent(s.baseline_accuracy)),
            row("Calibration error", lambda s: percent(s.calibration_error)),
            row("Tokens of unknown words", lambda s: _share(s.unknown_tokens, s.tokens)),
        ]
        if any(s.tokens_of_unknown_tags for s in self.scores):
            label = "Tokens of tags the model lacks"
            rows.append(row(label, lambda s: _share(s.tokens_of_unknown_tags, s.tokens)))
        rows += [
            row(
                "Sentences seen in training",
                lambda s: _share(s.sentences_seen_in_training, s.sentences),
            ),
            row("Sentences seen in refinement", _seen_in_refinement),
        ]
        if any(s.sentences_seen_in_training or s.sentences_seen_in_refinement for s in self.scores):
            rows.append(row("Accuracy on unseen sentences", lambda s: percent(s.unseen_accuracy)))
        for unit in ("words", "sentences", "tags", "lemmas", "feats"):
            found = [getattr(scores, unit) for scores in self.from_text]
            if any(found):
                label = f"From running text: F1 of {'features' if unit == 'feats' else unit}"
                rows.append([label, *(percent(score and score.f1) for score in found)])
        return rows


def _tag_table(scores: Scores) -> str:
    rows = [
        [row.tag, f"{row.tokens:,}", *map(percent, (row.precision, row.recall, row.f1))]
        for row in scores.per_tag[:_TAGS_IN_TEXT]
    ]
    rest = len(scores.per_tag) - len(rows)
    more = f"\nand {rest:,} rarer tags, which --json and --html list" if rest else ""
    return table([["tag", "tokens", "precision", "recall", "F1"], *rows]) + more


def _span_table(scores: Scores) -> str:
    rows = [
        [row.type, f"{row.spans:,}", *map(percent, (row.precision, row.recall, row.f1))]
        for row in scores.per_span_type
    ]
    return table([["type", "spans", "precision", "recall", "F1"], *rows])


def _difference_table(comparison: Comparison) -> str:
    rows = [
        [
            row.tag,
            *(f"{count:,}" for count in (row.tokens, row.only_second_right, row.only_first_right)),
            f"{row.gain:+,}",
            points(row.f1_difference),
        ]
        for row in comparison.differences_by_tag[:_ROWS_IN_TEXT]
    ]
    return table([["tag", "tokens", "won", "lost", "net", "F1, points"], *rows])


def _confusion_table(scores: Scores) -> str:
    errors = sum(row.tokens for row in scores.confusions)
    rows = [
        [row.gold, row.predicted, f"{row.tokens:,}", percent(row.tokens / errors)]
        for row in scores.confusions[:_ROWS_IN_TEXT]
    ]
    return table([["gold", "predicted", "tokens", "of all errors"], *rows], left=2)


def _seen_in_refinement(scores: Scores) -> str:
    seen, checked = scores.sentences_seen_in_refinement, scores.sentences_checked_for_refinement
    if not checked:
        return "not known"
    if checked < scores.sentences:
        return f"{seen:,} of a sample of {checked:,} ({seen / checked:.1%})"
    return _share(seen, checked)


def _share(part: int, whole: int) -> str:
    return f"{part:,} ({part / whole:.1%})"


def _p_value(p: float) -> str:
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.4f}"
