"""`tagger train`"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagger.cli.command import Command
from tagger.cli.options import (
    encoding_option,
    input_option,
    k_option,
    overwrite_option,
    tag_column_option,
    tagset_option,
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
from tagger.files.workers import LocalWorkers
from tagger.system.errors import TaggerError

if TYPE_CHECKING:
    from tagger.api import Tagger


@click.command(cls=Command)
@click.argument(
    "sources",
    nargs=-1,
    required=True,
    metavar="CORPUS...",
    help="Tagged files or folders, or corpus names, which alone mean their :train part.",
)
@output_option
@tagset_option
@word_column_option
@tag_column_option
@click.option(
    "--silver",
    multiple=True,
    metavar="CORPUS",
    help="Also learn from this text, which another tagger labelled. May be repeated.",
)
@click.option(
    "--dictionary",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Lemmas, in a table headed word, lemma, and upos, xpos or tag. May be repeated.",
)
@click.option("--preset", default="accurate", metavar="NAME", help="counts, fast or accurate.")
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed gives the same file.")
@click.option(
    "--smoothing",
    default="spelling",
    metavar="NAME",
    help="spelling, or add-k or none for the textbook's plain estimates.",
)
@k_option
@click.option(
    "--unlabeled",
    multiple=True,
    metavar="FILE",
    help="Then refine on this untagged text. May be repeated.",
)
@input_option
@text_column_option
@dev_option
@report_option
@encoding_option
@overwrite_option
def train(
    sources: Sequence[str],
    output: Path,
    tagset: str | None,
    word_column: str | None,
    tag_column: str | None,
    silver: Sequence[str],
    dictionary: Sequence[Path],
    preset: str,
    seed: int,
    smoothing: str,
    k: float | None,
    unlabeled: Sequence[str],
    kind: str | None,
    text_column: str | None,
    dev: str | None,
    report: Path | None,
    encoding: str,
    overwrite: bool,
) -> None:
    """Train a model on tagged corpora.

    \b
    Examples:
      tagger train brown -o brown.tagger
      tagger train mine.conllu --unlabeled letters/ -o mine.tagger
      tagger train mine.conllu --silver tagged/ -o mine.tagger
      tagger train treebank --smoothing add-k -k 0.1 -o textbook.tagger
    """
    from tagger.corpora.corpus import Corpus, read_corpus
    from tagger.corpora.dictionary import as_dictionary
    from tagger.corpora.held_out import occurs_in, without_seen
    from tagger.evaluation import evaluate
    from tagger.files.shards import unlabeled_shards
    from tagger.training import train as supervised
    from tagger.training.refine.progress import ShowingProgress
    from tagger.training.refine.trial import train_and_refine

    if k is not None and smoothing != "add-k":
        raise TaggerError("-k is the k of add-k; add --smoothing add-k, or leave it out")
    if not unlabeled and (kind or text_column or report):
        raise TaggerError(
            "--input, --text-column and --report are about untagged text; add --unlabeled FILE"
        )
    k = 1.0 if k is None else k
    supervised.TrainingOptions(preset, seed, smoothing, k)  # a check, before the corpora are read
    inputs = [*sources, *silver, *dictionary, *unlabeled, dev]
    check_outputs(output, report, inputs, overwrite=overwrite)

    def read(names: Sequence[str], part: str) -> Corpus:
        return Corpus.join(
            read_corpus(
                name,
                tagset=tagset,
                encoding=encoding,
                default_part=part,
                word_column=word_column,
                tag_column=tag_column,
                allow_untagged=names is sources and len(sources) > 1,
            )
            for name in dict.fromkeys(names)
        )

    corpora = [read(names, "train") for names in (sources, silver) if names]
    held_out = None
    if dev:
        held_out = read([dev], "dev")
        held_out = without_seen(held_out, occurs_in(held_out, corpora))
    learn = partial(
        supervised.train, preset=preset, seed=seed, smoothing=smoothing, k=k, progress=True
    )
    learn = partial(learn, dictionary=as_dictionary(dictionary, corpora[0], encoding))
    if silver:
        learn = partial(learn, silver=corpora[1])
    if not unlabeled:
        model = learn(corpora[0])
        _save(model, output, overwrite)
        if held_out:
            print(f"held-out accuracy: {evaluate(model, held_out).accuracy:.2%}")
        return

    # Files that cannot be read are named on leaving this block, once the model is saved.
    with unlabeled_shards(
        unlabeled,
        kind=kind,
        encoding=encoding,
        word_column=word_column,
        text_column=text_column,
        protected=None if overwrite else output,
    ) as shards:
        warn_of_unused_tags(shards, "to learn from those, give it as a CORPUS or with --silver")
        workers = ShowingProgress(LocalWorkers())
        refinement = train_and_refine(
            learn, corpora[0], shards, held_out, workers, sources=unlabeled, on_step=StepPrinter()
        )
        _save(refinement.model, output, overwrite)
        conclude(refinement, report)


def _save(model: "Tagger", output: Path, overwrite: bool) -> None:
    model.save(output, overwrite=overwrite)
    tokens = model.describe()["tokens"]
    print(f"{output}: {len(model.tags):,} tags, learnt from {tokens:,} tokens")
