"""`tagger train`"""

from functools import partial
from typing import Annotated

import typer

from tagger.cli.options import EncodingOption, InputOption, TagsetOption
from tagger.cli.steps import (
    DevOption,
    OutputOption,
    ReportOption,
    StepPrinter,
    check_outputs,
    conclude,
)
from tagger.errors import TaggerError
from tagger.files.workers import LocalWorkers


def train(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="CORPUS",
            help="Tagged files or folders, or corpus names, which alone mean their :train part.",
        ),
    ],
    output: OutputOption,
    tagset: TagsetOption = None,
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="counts, fast or accurate.")
    ] = "accurate",
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same file.")] = 0,
    smoothing: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="spelling, or add-k or none for the textbook's plain estimates."
        ),
    ] = "spelling",
    k: Annotated[
        float | None, typer.Option("--k", "-k", metavar="K", help="The k of add-k; by default 1.")
    ] = None,
    unlabeled: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Then refine on this untagged text. May be repeated."),
    ] = None,
    kind: InputOption = None,
    dev: DevOption = None,
    report: ReportOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Train a model on tagged corpora.

    \b
    Examples:
      tagger train brown -o brown.tagger
      tagger train mine.conllu --unlabeled letters/ -o mine.tagger
      tagger train treebank --smoothing add-k -k 0.1 -o textbook.tagger
    """
    from tagger.corpora.corpus import Corpus, read_corpus
    from tagger.evaluation import evaluate
    from tagger.files.shards import unlabeled_shards
    from tagger.training import train as supervised
    from tagger.training.refine.held_out import train_and_refine
    from tagger.training.refine.progress import ShowingProgress

    if k is not None and smoothing != "add-k":
        raise TaggerError("-k is the k of add-k; add --smoothing add-k, or leave it out")
    if not unlabeled and (kind or report):
        raise TaggerError("--input and --report are about untagged text; add --unlabeled FILE")
    k = 1.0 if k is None else k
    supervised.check_options(preset, seed, smoothing, k)
    check_outputs(output, report, [*sources, *(unlabeled or []), dev])

    read = partial(read_corpus, tagset=tagset, encoding=encoding)
    corpus = Corpus.join(read(source, default_part="train") for source in dict.fromkeys(sources))
    held_out = read(dev, default_part="dev") if dev else None
    learn = partial(
        supervised.train, preset=preset, seed=seed, smoothing=smoothing, k=k, progress=True
    )
    if unlabeled:
        with unlabeled_shards(unlabeled, kind=kind, encoding=encoding) as shards:
            workers = ShowingProgress(LocalWorkers())
            refinement = train_and_refine(
                learn, corpus, shards, held_out, workers, sources=unlabeled, on_step=StepPrinter()
            )
        model = refinement.model
    else:
        model = learn(corpus)
    model.save(output)
    facts = model.describe()
    print(f"{output}: {len(model.tags):,} tags, learnt from {facts['tokens']:,} tokens")
    if unlabeled:
        conclude(refinement, report)
    elif held_out:
        print(f"held-out accuracy: {evaluate(model, held_out).accuracy:.2%}")
