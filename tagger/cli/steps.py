"""What `refine` and `train --unlabeled` share: their outputs, and how they report their steps."""

import json
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagger.cli.options import files_read
from tagger.system.atomic import atomic_write
from tagger.system.errors import TaggerError
from tagger.system.replacing import check_model_output, check_report_output

if TYPE_CHECKING:
    from tagger.files.shards import Shard
    from tagger.training.refine.steps import Refinement, Step

logger = logging.getLogger(__name__)

dev_option = click.option(
    "--dev",
    metavar="CORPUS",
    help="Held-out tagged sentences to score on. A bare corpus name means its :dev part.",
)
report_option = click.option(
    "--report",
    type=Path,
    metavar="FILE",
    help="Save each step's scores as JSON, or plot them in .html.",
)
output_option = click.option(
    "--output", "-o", type=Path, required=True, metavar="MODEL", help="The model file to write."
)

LIKELIHOOD = (
    "the members' mean per token, in nats, on a sample of the text, relative to a model that "
    "ignores word order"
)
_JSON_REPORT = b'{\n  "tokens":'  # how a report in JSON begins


def check_outputs(
    output: Path, report: Path | None, sources: Sequence[str | Path | None], *, overwrite: bool
) -> None:
    inputs = list(files_read(sources))
    check_model_output(output, inputs, overwrite=overwrite)
    begins = None if report and _is_page(report) else _JSON_REPORT
    check_report_output(report, inputs, begins=begins, overwrite=overwrite)
    if report and report.resolve() == output.resolve():
        raise TaggerError(f"{report}: -o and --report name the same file; choose another name")


def warn_of_unused_tags(shards: Iterable["Shard"], cure: str) -> None:
    """Refinement reads only words, and whoever gives it corrected tags expects more."""
    first_blocks = {b.input: b for shard in reversed([*shards]) for b in reversed(shard.blocks)}
    tagged = sorted(
        input_.name
        for input_, stored in first_blocks.items()
        if stored.reader.has_tags
        and any(any(sentence.tags) for sentence in stored.reader.parse(stored.load().text))
    )
    if tagged:
        others = f" and {len(tagged) - 1:,} more" if len(tagged) > 1 else ""
        logger.warning(f"{tagged[0]}{others}: only the words are read, and not their tags; {cure}")


class StepPrinter:
    def __init__(self) -> None:
        self._count = 0

    def __call__(self, step: "Step") -> None:
        if not self._count:
            heading = "" if step.accuracy is None else "  held-out accuracy"
            print(f"step           log-likelihood{heading}")
        accuracy = "" if step.accuracy is None else f"{step.accuracy:19.2%}"
        print(f"{self._count:<2} {step.name:<11} {step.log_likelihood:14.4f}{accuracy}", flush=True)
        self._count += 1


def conclude(refinement: "Refinement", report: Path | None) -> None:
    _, steps, kept, _ = refinement
    before, after = steps[0].accuracy, steps[kept].accuracy
    print(f"Log-likelihood is {LIKELIHOOD}.")
    if not kept:
        print("Nothing was gained: the model saved tags exactly as the starting one does.")
    elif before is None or after is None:
        print(f"Kept step {kept}. No step was scored: --dev would show what was gained.")
    else:
        print(f"Kept step {kept}, which has {(after - before) / (1 - before):.1%} fewer errors.")
    if report:
        with atomic_write(report) as file:
            file.write((_as_page if _is_page(report) else _as_json)(refinement).encode())


def _is_page(report: Path) -> bool:
    return report.suffix.lower() in (".html", ".htm")


def _as_page(refinement: "Refinement") -> str:
    from tagger.pages.steps import steps_page

    _, steps, kept, tokens = refinement
    return steps_page(steps, kept=kept, tokens=tokens, likelihood_is=LIKELIHOOD)


def _as_json(refinement: "Refinement") -> str:
    _, steps, kept, tokens = refinement
    scores = [{"step": number, **step._asdict()} for number, step in enumerate(steps)]
    facts = {"tokens": tokens, "kept": kept, "log_likelihood_is": LIKELIHOOD, "steps": scores}
    return json.dumps(facts, indent=2) + "\n"
