"""`tagger update`"""

from collections.abc import Sequence
from pathlib import Path

import click

from tagger.cli.command import Command
from tagger.cli.options import (
    encoding_option,
    files_read,
    load_model,
    model_option,
    overwrite_option,
    tag_column_option,
    tagset_of,
    word_column_option,
)
from tagger.cli.steps import output_option
from tagger.system.errors import counted
from tagger.system.replacing import check_model_output


@click.command(cls=Command)
@click.argument(
    "sources",
    nargs=-1,
    required=True,
    metavar="CORPUS...",
    help="Tagged or partly tagged files or folders.",
)
@output_option
@model_option
@word_column_option
@tag_column_option
@encoding_option
@overwrite_option
def update(
    sources: Sequence[str],
    output: Path,
    name: str,
    word_column: str | None,
    tag_column: str | None,
    encoding: str,
    overwrite: bool,
) -> None:
    """Add corrected sentences to a model, without its corpus.

    \b
    Examples:
      tagger update fixed.conllu -o mine.tagger
      tagger update round2.tsv -m round1.tagger -o round2.tagger
    """
    from tagger.api import model_path
    from tagger.corpora.corpus import Corpus, read_corpus
    from tagger.training.update import steps as updating

    check_model_output(output, files_read([*sources, model_path(name)]), overwrite=overwrite)
    model = load_model(name)
    corpus = Corpus.join(
        read_corpus(
            source,
            tagset=tagset_of([model]),
            encoding=encoding,
            default_part="train",
            word_column=word_column,
            tag_column=tag_column,
        )
        for source in dict.fromkeys(sources)
    )
    updated = updating.update(model, corpus)
    updated.save(output, overwrite=overwrite)

    steps = [each.parameters.history.get("updated", []) for each in (model, updated)]
    sentences = sum(step["sentences"] for step in steps[1][len(steps[0]) :])
    words = len(updated.vocabulary.keys() - model.vocabulary.keys())
    tags = [tag for tag in updated.tags if tag not in model.tags]
    learnt = f"learnt from {counted(sentences, 'sentence')}, with {counted(words, 'new word')}"
    print(f"{output}: {learnt}" + (f"; new tags: {' '.join(tags)}" if tags else ""))
