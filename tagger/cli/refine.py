"""`tagger refine`"""

from typing import Annotated

import typer

from tagger.cli.options import (
    EncodingOption,
    InputOption,
    JobsOption,
    ModelOption,
    OverwriteOption,
    SchedulerOption,
    TagColumnOption,
    TextColumnOption,
    WordColumnOption,
    load_model,
    open_workers,
    tagset_of,
)
from tagger.cli.steps import (
    DevOption,
    OutputOption,
    ReportOption,
    StepPrinter,
    check_outputs,
    conclude,
    warn_of_unused_tags,
)


def refine(
    output: OutputOption,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE",
            help="Untagged files or folders, or a corpus name. None, or -, is standard input.",
        ),
    ] = None,
    name: ModelOption = "en-penn",
    kind: InputOption = None,
    text_column: TextColumnOption = None,
    word_column: WordColumnOption = None,
    tag_column: TagColumnOption = None,
    dev: DevOption = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="anchored, or textbook: plain Baum-Welch, which harms a tagger and is for study.",
        ),
    ] = "anchored",
    steps: Annotated[
        int | None, typer.Option(metavar="N", help="By default 3, or 5 of the textbook's.")
    ] = None,
    report: ReportOption = None,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    encoding: EncodingOption = "utf-8",
    overwrite: OverwriteOption = False,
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
