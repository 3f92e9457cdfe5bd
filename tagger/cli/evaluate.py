"""`tagger evaluate`"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tagger.cli.command import Command
from tagger.cli.options import (
    encoding_option,
    files_read,
    k_option,
    lexicon_option,
    load_model,
    overwrite_option,
    tag_column_option,
    tagset_of,
    word_column_option,
)
from tagger.system.errors import TaggerError

if TYPE_CHECKING:
    from tagger.api import Tagger
    from tagger.corpora.corpus import Corpus
    from tagger.evaluation.report import Report


@click.command(cls=Command)
@click.argument(
    "source",
    metavar="CORPUS",
    help="A tagged file or folder, or a corpus name, which alone means its :test part.",
)
@click.option(
    "--model",
    "-m",
    "names",
    multiple=True,
    metavar="MODEL",
    help="A model file, or a bundled one such as en-penn or de. Repeat it to compare.",
)
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="N",
    help="Cross-validate on the whole corpus, with no MODEL.",
)
@click.option("--preset", metavar="NAME", help="What --folds trains: counts, fast or accurate.")
@click.option("--smoothing", metavar="NAME", help="How --folds smooths: spelling, add-k or none.")
@k_option
@click.option("--tagset", metavar="NAME", help="upos, xpos or universal. By default, the model's.")
@word_column_option
@tag_column_option
@click.option(
    "--from-text", is_flag=True, help="Also score the whole pipeline on CoNLL-U's running text."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option(
    "--html",
    type=Path,
    metavar="FILE",
    help="Also write a page with the errors in their sentences.",
)
@click.option(
    "--errors",
    type=Path,
    metavar="FILE.csv",
    help="Also write every error, with its file and line.",
)
@lexicon_option
@encoding_option
@overwrite_option
def evaluate(
    source: str,
    names: Sequence[str],
    folds: int | None,
    preset: str | None,
    smoothing: str | None,
    k: float | None,
    tagset: str | None,
    word_column: str | None,
    tag_column: str | None,
    from_text: bool,
    as_json: bool,
    html: Path | None,
    errors: Path | None,
    lexicon: Path | None,
    encoding: str,
    overwrite: bool,
) -> None:
    """Score models against a tagged corpus.

    \b
    Examples:
      tagger evaluate data/sample.tsv --html report.html --errors errors.csv
      tagger evaluate brown -m brown.tagger -m better.tagger
      tagger evaluate data/sample.tsv --folds 5 --smoothing add-k -k 0.1
    """
    from tagger.corpora.corpus import read_corpus
    from tagger.system.atomic import atomic_write

    _check_outputs(html, errors, list(files_read([source, lexicon, *names])), overwrite)
    read = partial(
        read_corpus, source, encoding=encoding, word_column=word_column, tag_column=tag_column
    )
    training = {"preset": preset, "smoothing": smoothing, "k": k}
    training = {name: value for name, value in training.items() if value is not None}
    if folds:
        if names or lexicon or from_text:
            raise TaggerError(
                "--folds trains models of its own; leave out -m, --lexicon and --from-text"
            )
        if k is not None and smoothing != "add-k":
            raise TaggerError("-k is the k of add-k; add --smoothing add-k, or leave it out")
        report = _cross_validated(read(tagset=tagset), folds, training)
    elif training:
        option = next(iter(training))
        raise TaggerError(f"--{option} says what --folds trains; add --folds, or leave it out")
    else:
        models = _load(names or ["en-penn"], lexicon, encoding)
        corpus = read(tagset=tagset or tagset_of(models), default_part="test")
        report = replace(
            _scored(models, corpus, from_text), lexicon=lexicon.name if lexicon else None
        )

    if errors:
        with atomic_write(errors) as file:
            file.write(report.errors_csv().encode(errors="replace"))
    if html:
        page = report.to_html(errors.name if errors else None)
        with atomic_write(html) as file:
            file.write(page.encode(errors="replace"))
    print(json.dumps(report.to_json(), indent=2) if as_json else report.to_text())


def _check_outputs(
    html: Path | None, errors: Path | None, inputs: Sequence[str | Path], overwrite: bool
) -> None:
    from tagger.evaluation.report import CSV_START
    from tagger.system.replacing import check_report_output

    check_report_output(html, inputs, overwrite=overwrite)
    check_report_output(errors, inputs, begins=CSV_START, overwrite=overwrite)
    if html and errors and html.resolve() == errors.resolve():
        raise TaggerError(f"{html}: --html and --errors name the same file; choose another name")
    if errors and errors.suffix.lower() not in ("", ".csv"):
        raise TaggerError(f"{errors}: --errors writes CSV; give a name that ends in .csv")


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
    scores = [evaluation.evaluate(model, corpus) for model in models]
    return Report(scores, text_scores, language=models[0].parameters.language)


def _cross_validated(corpus: "Corpus", folds: int, training: Mapping[str, Any]) -> "Report":
    from tagger.evaluation import cross_validate
    from tagger.evaluation.report import Report
    from tagger.training.train import train

    return Report([cross_validate(partial(train, progress=True, **training), corpus, folds)])
