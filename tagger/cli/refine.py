"""`tagger refine`"""

from collections.abc import Sequence
from pathlib import Path

import click

from tagger.cli.command import Command
from tagger.cli.options import (
    encoding_option,
    input_option,
    jobs_option,
    load_model,
    model_option,
    open_workers,
    overwrite_option,
    scheduler_option,
    tag_column_option,
    tagset_of,
    text_column_option,
    word_column_option,
)
from tagger.cli.steps import (
    StepPrinter,
    check_outputs,
    conclude,
    dev_option,
    output_option,
    report_option,
    warn_of_unused_tags,
)


@click.command(cls=Command)
@output_option
@click.argument(
    "sources",
    nargs=-1,
    metavar="[FILE]...",
    help="Untagged files or folders, or a corpus name. None, or -, is standard input.",
)
@model_option
@input_option
@text_column_option
@word_column_option
@tag_column_option
@dev_option
@click.option(
    "--method",
    default="anchored",
    metavar="NAME",
    help="anchored, or textbook: plain Baum-Welch, which harms a tagger and is for study.",
)
@click.option("--steps", type=int, metavar="N", help="By default 3, or 5 of the textbook's.")
@report_option
@jobs_option
@scheduler_option
@encoding_option
@overwrite_option
def refine(
    output: Path,
    sources: Sequence[str],
    name: str,
    kind: str | None,
    text_column: str | None,
    word_column: str | None,
    tag_column: str | None,
    dev: str | None,
    method: str,
    steps: int | None,
    report: Path | None,
    jobs: int,
    scheduler: str | None,
    encoding: str,
    overwrite: bool,
) -> None:
    """Improve a model with untagged text.

    \b
    Examples:
      tagger refine reviews.txt -o reviews.tagger
      tagger refine reviews.csv --text-column review -o reviews.tagger
      tagger refine letters/ -m mine.tagger -o better.tagger --dev checked.conllu
    """
    from tagger.api import model_path
    from tagger.corpora.corpus import read_corpus
    from tagger.files.shards import unlabeled_shards
    from tagger.training.refine.progress import ShowingProgress
    from tagger.training.refine.steps import check_method, refine_shards

    check_method(method, steps)
    sources = sources or ["-"]
    check_outputs(output, report, [*sources, model_path(name), dev], overwrite=overwrite)
    model = load_model(name)
    held_out = None
    if dev:
        held_out = read_corpus(
            dev,
            tagset=tagset_of([model]),
            encoding=encoding,
            default_part="dev",
            word_column=word_column,
            tag_column=tag_column,
        )
    text = unlabeled_shards(
        sources,
        kind=kind,
        encoding=encoding,
        word_column=word_column,
        text_column=text_column,
        protected=None if overwrite else output,
    )
    # Files that cannot be read are named on leaving `text`, once the model is saved.
    with open_workers(jobs, scheduler) as workers, text as shards:
        warn_of_unused_tags(shards, "`tagger update` learns from tags")
        refinement = refine_shards(
            model,
            shards,
            held_out,
            ShowingProgress(workers),
            method=method,
            steps=steps,
            sources=sources,
            on_step=StepPrinter(),
        )
        refinement.model.save(output, overwrite=overwrite)
        conclude(refinement, report)
