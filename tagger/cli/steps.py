"""How `refine` and `train --unlabeled` report their steps."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.options import refuse_overwriting
from tagger.errors import TaggerError

if TYPE_CHECKING:
    from tagger.training.refine.steps import Refinement, Step

DevOption = Annotated[
    str | None,
    typer.Option(
        "--dev",
        metavar="CORPUS",
        help="Tagged sentences to score each step on. A bare corpus name means its :dev part.",
    ),
]
ReportOption = Annotated[
    Path | None, typer.Option("--report", metavar="FILE", help="Save each step's scores as JSON.")
]
OutputOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
]

LIKELIHOOD = (
    "the members' mean per token, in nats, on a sample of the text, relative to a model that "
    "ignores word order"
)


def check_outputs(output: Path, report: Path | None, inputs: Sequence[str | Path | None]) -> None:
    refuse_overwriting(output, inputs)
    refuse_overwriting(report, inputs)
    if report and report.resolve() == output.resolve():
        raise TaggerError(f"{report}: -o and --report name the same file; choose another name")


class StepPrinter:
    def __init__(self) -> None:
        self._count = 0

    def __call__(self, step: "Step") -> None:
        if not self._count:
            heading = "  held-out accuracy" * (step.accuracy is not None)
            print(f"step           log-likelihood{heading}")
        accuracy = "" if step.accuracy is None else f"{step.accuracy:19.2%}"
        print(f"{self._count:<2} {step.name:<11} {step.log_likelihood:14.4f}{accuracy}", flush=True)
        self._count += 1


def conclude(refinement: "Refinement", report: Path | None) -> None:
    from tagger.atomic import atomic_write

    _, steps, kept, tokens = refinement
    before, after = steps[0].accuracy, steps[kept].accuracy
    print(f"Log-likelihood is {LIKELIHOOD}.")
    if not kept:
        print("Nothing was gained: the model saved tags exactly as the starting one does.")
    elif before is None or after is None:
        print(f"Kept step {kept}. No step was scored: --dev would show what was gained.")
    else:
        print(f"Kept step {kept}, which has {(after - before) / (1 - before):.1%} fewer errors.")
    if report:
        scores = [{"step": number, **step._asdict()} for number, step in enumerate(steps)]
        facts = {"tokens": tokens, "kept": kept, "log_likelihood_is": LIKELIHOOD, "steps": scores}
        with atomic_write(report) as file:
            file.write(json.dumps(facts, indent=2).encode() + b"\n")
