"""`tagger evaluate`"""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.options import (
    EncodingOption,
    LexiconOption,
    load_model,
    refuse_overwriting,
    tagset_of,
)
from tagger.errors import TaggerError

if TYPE_CHECKING:
    from tagger.api import Tagger
    from tagger.corpora.corpus import Corpus
    from tagger.evaluation.report import Report


def evaluate(
    source: Annotated[
        str,
        typer.Argument(
            metavar="CORPUS",
            help="A tagged file or folder, or a corpus name, which alone means its :test part.",
        ),
    ],
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A model file, or en-penn (the default) or en-upos. Repeat it to compare models.",
        ),
    ] = None,
    folds: Annotated[
        int | None,
        typer.Option(metavar="K", min=2, help="Cross-validate on the whole corpus, with no MODEL."),
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What --folds trains: counts, fast or accurate."),
    ] = None,
    tagset: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="upos, xpos or universal. By default, the model's."),
    ] = None,
    from_text: Annotated[
        bool,
        typer.Option(
            "--from-text", help="Also score the whole pipeline on CoNLL-U's running text."
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a page with the errors in their sentences."),
    ] = None,
    lexicon: LexiconOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Score models against a tagged corpus.

    \b
    Examples:
      tagger evaluate data/sample.tsv --html report.html
      tagger evaluate brown -m brown.tagger -m better.tagger
      tagger evaluate data/sample.tsv --folds 5
    """
    from tagger.atomic import atomic_write
    from tagger.corpora.corpus import read_corpus

    refuse_overwriting(html, [source, lexicon, *(names or [])])
    read = partial(read_corpus, source, encoding=encoding)
    if folds:
        if names or lexicon or from_text:
            raise TaggerError(
                "--folds trains models of its own; leave out -m, --lexicon and --from-text"
            )
        report = _cross_validated(read(tagset=tagset), folds, preset or "accurate")
    elif preset:
        raise TaggerError("--preset says what --folds trains; add --folds, or leave it out")
    else:
        models = _load(names or ["en-penn"], lexicon, encoding)
        corpus = read(tagset=tagset or tagset_of(models), default_part="test")
        report = _scored(models, corpus, from_text)

    if html:
        from tagger.evaluation.report_page import report_page

        with atomic_write(html) as file:
            file.write(report_page(report).encode(errors="replace"))
    print(json.dumps(report.to_json(), indent=2) if as_json else report.to_text())


def _load(names: Sequence[str], lexicon: Path | None, encoding: str) -> list["Tagger"]:
    models = [load_model(name, lexicon, encoding) for name in names]
    if len({model.name for model in models}) < len(models):  # old/x.tagger and new/x.tagger
        return [replace(model, name=name) for model, name in zip(models, names, strict=True)]
    return models


def _scored(models: Sequence["Tagger"], corpus: "Corpus", from_text: bool) -> "Report":
    from tagger import evaluation
    from tagger.evaluation.from_text import evaluate_from_text
    from tagger.evaluation.report import Report

    text_scores = [evaluate_from_text(model, corpus) for model in models] if from_text else []
    return Report([evaluation.evaluate(model, corpus) for model in models], text_scores)


def _cross_validated(corpus: "Corpus", folds: int, preset: str) -> "Report":
    from tagger.evaluation import cross_validate
    from tagger.evaluation.report import Report
    from tagger.training.train import train

    return Report([cross_validate(partial(train, preset=preset, progress=True), corpus, folds)])
