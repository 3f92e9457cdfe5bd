"""The scores of one or more models on a corpus, as text, JSON, CSV and a page."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from tagger.api.classic_penn import to_classic
from tagger.evaluation import excerpts
from tagger.evaluation.comparison import Comparison, compare
from tagger.evaluation.from_text import TextScores
from tagger.evaluation.scores import Scores
from tagger.evaluation.tables import table
from tagger.formats.delimited import defused
from tagger.pages.labels import percent, points
from tagger.pages.rendering import render
from tagger.pages.tag_names import meaning_of

CSV_START = b"file,line,sent_id,word,gold,predicted,"

_TAGS_IN_TEXT = 50
_ROWS_IN_TEXT = 10  # of confusions, and of differences between models
_MOST_SEEN = 0.05  # of tokens. A few short sentences, such as "Thanks!", recur in any corpus.
_MOST_CONVENTIONS = 0.1  # of errors may be due to another convention before the report says so
_SIGNIFICANT = 0.05  # a p-value


@dataclass(frozen=True)
class Report:
    scores: Sequence[Scores]
    from_text: Sequence[TextScores] = ()  # for each model, or for none
    lexicon: str | None = None  # the name of the file that steered the models
    language: str | None = None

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
        later = [model | asdict(comparison) for model, comparison in others]
        return models[0] | {"notes": self.notes(), "others": later}

    def to_html(self, errors_file: str | None = None) -> str:
        """`errors_file` names the CSV file that has all the errors, if one was written."""
        first, confusions = self.scores[0], [c for s in self.scores for c in s.confusions]
        # All heat maps share their tags and their scale, so that they can be compared by eye.
        mapped = excerpts.most_confused(confusions)
        later = zip(self.scores[1:], self.comparisons, strict=True)
        return render(
            "report",
            f"Evaluation on {first.corpus}",
            language=self.language,
            notes=self.notes(),
            verdicts=self.verdicts(),
            headlines=self.headlines(),
            errors_file=errors_file,
            folder=excerpts.common_folder(first.predictions),
            heat_map_tags=sorted(mapped),
            hottest=max((confusion.tokens for confusion in confusions), default=0),
            models=[
                excerpts.excerpt_of_errors(f"model-{n}", s, mapped)
                for n, s in enumerate(self.scores, 1)
            ],
            comparisons=[excerpts.versus(first.predictions, *each) for each in later],
            tags=sorted({r.tag for s in self.scores for r in s.per_tag if meaning_of(r.tag)}),
        )

    def errors_csv(self) -> str:
        """A row for each error of each model. Among several, it names those that are right."""
        names = ["file", "line", "sent_id", "word", "gold", "predicted", "confidence", "known"]
        names += ["before", "after", "model"]
        names += ["lexicon"] if self.lexicon else []
        names += ["right_with"] if self.comparisons else []
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(names)
        for scores in self.scores:
            for token, error in zip(scores.predictions.wrong, scores.errors, strict=True):
                row = vars(error) | {"model": scores.model, "lexicon": self.lexicon}
                right = (other.model for other in self.scores if other.predictions.right[token])
                row["right_with"] = ", ".join(right)
                row["confidence"] = round(error.confidence, 4)
                row["before"], row["after"] = error.before.strip(), error.after.strip()
                cells = (row[name] for name in names)
                writer.writerow(defused(cell) if isinstance(cell, str) else cell for cell in cells)
        return text.getvalue()

    def to_text(self) -> str:
        first = self.scores[0]
        size = f"{first.corpus}: {first.sentences:,} sentences, {first.tokens:,} tokens"
        blocks = ["\n".join([size, *self.notes(), *self.verdicts()]), table(self.headlines())]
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
            if (classic := _classic_accuracy(scores)) is not None:
                share = (classic - scores.accuracy) / (1 - scores.accuracy)
                if share > _MOST_CONVENTIONS:
                    notes.append(
                        f"{share:.0%} of the errors are only conventions: this corpus has the "
                        f"classic Penn tags, and {scores.model} those of English-EWT, which differ "
                        "in TO, the tag ':' and hyphenated words. In the classic tags, which "
                        f"tagger.pos_tag gives, it scores {percent(classic)}."
                    )
        return notes

    def verdicts(self) -> list[str]:
        """For each later model, a sentence on whether it or the first is the better."""
        verdicts = []
        for scores, comparison in zip(self.scores[1:], self.comparisons, strict=True):
            names = self.scores[0].model, scores.model
            worse, better = names if comparison.difference > 0 else reversed(names)
            by = f"by {100 * abs(comparison.difference):.2f} points"
            p = _p_value(comparison.p_value)
            if comparison.difference == 0:
                verdicts.append(f"{better} and {worse} are equally accurate.")
            elif comparison.p_value < _SIGNIFICANT:
                verdicts.append(f"{better} is better than {worse}, {by} ({p}).")
            else:
                verdicts.append(f"{better} is ahead of {worse} {by}, which may be chance ({p}).")
        return verdicts

    def headlines(self) -> list[list[str]]:
        """A header row of models, then a row for each measure."""

        def row(label: str, cell: Callable[[Scores], str]) -> list[str]:
            return [label, *map(cell, self.scores)]

        def shares(labels: dict[str, str]) -> list[list[str]]:
            """Rows for those of these measures that some model has."""
            rows = []
            for label, attribute in labels.items():
                values = [getattr(scores, attribute) for scores in self.scores]
                if any(value is not None for value in values):
                    rows.append([label, *map(percent, values)])
            return rows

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


def _classic_accuracy(scores: Scores) -> float | None:
    """If the bundled Penn model made errors: its accuracy once its tags are the classic ones."""
    if scores.model != "en-penn" or not scores.confusions:
        return None
    tagged = scores.predictions
    pairs = list(zip(tagged.words, tagged.predicted, strict=True))
    classic = [tag for a, b in pairwise(tagged.offsets) for _, tag in to_classic(pairs[a:b])]
    return float(np.mean((tagged.gold == np.array(classic, object))[tagged.scored]))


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
