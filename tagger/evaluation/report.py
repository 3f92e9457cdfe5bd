"""The scores of one or more models on a corpus, as JSON and as text."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tagger.evaluation.scores import Comparison, Scores, compare
from tagger.evaluation.tables import percent, table

if TYPE_CHECKING:
    from tagger.evaluation.from_text import TextScores

_TAGS_IN_TEXT = 50
_CONFUSIONS_IN_TEXT = 10


@dataclass(frozen=True)
class Report:
    scores: Sequence[Scores]
    from_text: Sequence["TextScores"] = ()  # for each model, or for none

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Each later model against the first."""
        return [compare(self.scores[0], other) for other in self.scores[1:]]

    def to_json(self) -> dict[str, Any]:
        """The first model's scores, with those of any further models under "others"."""
        models = [scores.to_json() for scores in self.scores]
        for model, text_scores in zip(models, self.from_text, strict=False):
            model["from_text"] = text_scores.to_json()
        others = zip(models[1:], self.comparisons, strict=True)
        return models[0] | {"others": [model | asdict(versus) for model, versus in others]}

    def to_text(self) -> str:
        first = self.scores[0]
        blocks = [
            f"{first.corpus}: {first.sentences:,} sentences, {first.tokens:,} tokens",
            table(self.headlines()),
        ]
        for scores in self.scores:
            of_model = f" of {scores.model}" if len(self.scores) > 1 else ""
            blocks.append(f"Scores by tag{of_model}\n{_tag_table(scores)}")
            if scores.confusions:
                blocks.append(f"Top confusions{of_model}\n{_confusion_table(scores)}")
        return "\n\n".join(blocks)

    def headlines(self) -> list[list[str]]:
        """A header row of models, then a row for each measure."""

        def row(label: str, cell: Callable[[Scores], str]) -> list[str]:
            return [label, *map(cell, self.scores)]

        rows = [
            row("", lambda s: s.model),
            row("Accuracy", lambda s: percent(s.accuracy)),
            row("95% interval", lambda s: " to ".join(map(percent, s.interval))),
        ]
        if self.comparisons:
            differences = [f"{100 * c.difference:+.2f} points" for c in self.comparisons]
            rows.append(["Against the first model", "", *differences])
            rows.append(["Paired test", "", *(_p_value(c.p_value) for c in self.comparisons)])
        rows += [
            row("Accuracy on known words", lambda s: percent(s.known_accuracy)),
            row("Accuracy on unknown words", lambda s: percent(s.unknown_accuracy)),
            row("Accuracy on whole sentences", lambda s: percent(s.sentence_accuracy)),
            row("Most-frequent-tag baseline", lambda s: percent(s.baseline_accuracy)),
            row("Calibration error", lambda s: percent(s.calibration_error)),
            row("Tokens of unknown words", lambda s: _share(s.unknown_tokens, s.tokens)),
            row(
                "Sentences seen in training",
                lambda s: _share(s.sentences_seen_in_training, s.sentences),
            ),
            row("Sentences seen in refinement", _seen_in_refinement),
        ]
        if any(s.sentences_seen_in_training or s.sentences_seen_in_refinement for s in self.scores):
            rows.append(row("Accuracy on unseen sentences", lambda s: percent(s.unseen_accuracy)))
        if self.from_text:
            for unit in ("words", "sentences", "tags"):
                cells = (percent(getattr(scores, unit).f1) for scores in self.from_text)
                rows.append([f"From running text: F1 of {unit}", *cells])
        return rows


def _tag_table(scores: Scores) -> str:
    rows = [
        [row.tag, f"{row.tokens:,}", *map(percent, (row.precision, row.recall, row.f1))]
        for row in scores.per_tag[:_TAGS_IN_TEXT]
    ]
    rest = len(scores.per_tag) - len(rows)
    more = f"\nand {rest:,} rarer tags, which --json and --html list" if rest else ""
    return table([["tag", "tokens", "precision", "recall", "F1"], *rows]) + more


def _confusion_table(scores: Scores) -> str:
    errors = sum(row.tokens for row in scores.confusions)
    rows = [
        [row.gold, row.predicted, f"{row.tokens:,}", percent(row.tokens / errors)]
        for row in scores.confusions[:_CONFUSIONS_IN_TEXT]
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
