"""`tagger update`"""

from typing import Annotated

import typer

from tagger.cli.options import (
    EncodingOption,
    ModelOption,
    OverwriteOption,
    TagColumnOption,
    WordColumnOption,
    files_read,
    load_model,
    tagset_of,
)
from tagger.cli.steps import OutputOption
from tagger.system.errors import counted
from tagger.system.replacing import check_model_output


def update(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="CORPUS", help="Tagged or partly tagged files or folders."),
    ],
    output: OutputOption,
    name: ModelOption = "en-penn",
    word_column: WordColumnOption = None,
    tag_column: TagColumnOption = None,
    encoding: EncodingOption = "utf-8",
    overwrite: OverwriteOption = False,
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
