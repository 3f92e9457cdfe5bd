"""`tagger tag`"""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagger.cli.command import Command
from tagger.cli.options import (
    ModelChoice,
    choose_model,
    destination_option,
    encoding_option,
    input_option,
    jobs_option,
    lexicon_option,
    open_workers,
    overwrite_option,
    scheduler_option,
    tag_column_option,
    tag_model_option,
    text_column_option,
    word_column_option,
)
from tagger.system.errors import TaggerError
from tagger.system.replacing import check_name

if TYPE_CHECKING:
    from tagger.files.inputs import Input
    from tagger.files.job import Options
    from tagger.files.tagging import Progress

logger = logging.getLogger(__name__)

_PROGRESS_FROM_BYTES = 4_000_000


@click.command(cls=Command)
@click.argument(
    "files",
    nargs=-1,
    metavar="[FILE]...",
    help="Files, folders or corpus names. None, or -, is standard input.",
)
@tag_model_option
@destination_option
@input_option
@text_column_option
@word_column_option
@tag_column_option
@click.option(
    "--format",
    "format_",
    metavar="FORMAT",
    help="slash, underscore, tsv, csv, conllu, vertical, jsonl, html, or tokens (the words "
    "alone). By default it follows OUT, or the input.",
)
@click.option("--fields", metavar="NAMES", help="Add any of lemma,upos,xpos,feats.")
@click.option("--confidence", is_flag=True, help="Add each tag's probability.")
@lexicon_option
@click.option(
    "--keep-tags", is_flag=True, help="Keep the input's tags and fill only those that are _."
)
@click.option(
    "--least-sure",
    type=click.IntRange(1),
    metavar="N",
    help="Write only the N sentences most worth correcting.",
)
@encoding_option
@jobs_option
@scheduler_option
@overwrite_option
def tag(
    files: Sequence[str],
    model: str | None,
    output: str | None,
    kind: str | None,
    text_column: str | None,
    word_column: str | None,
    tag_column: str | None,
    format_: str | None,
    fields: str | None,
    confidence: bool,
    lexicon: Path | None,
    keep_tags: bool,
    least_sure: int | None,
    encoding: str,
    jobs: int,
    scheduler: str | None,
    overwrite: bool,
) -> None:
    """Tag text, files or folders.

    \b
    Examples:
      echo "Time flies like an arrow." | tagger tag
      tagger tag novel.txt --confidence -o novel.tsv
      tagger tag reviews.csv --text-column review -o tagged.csv
      tagger tag roman.txt -m de --fields lemma -o roman.csv
      tagger tag messages.jsonl -m auto -o tagged.jsonl
      tagger tag draft.conllu -m en-upos --keep-tags -o filled.conllu
      tagger tag articles/ --format jsonl --jobs 4 -o tagged/
    """
    from tagger.files.inputs import find_inputs
    from tagger.files.job import Options
    from tagger.formats.kinds import format_by_suffix

    inputs = find_inputs(
        files,
        kind=kind,
        encoding=encoding,
        word_column=word_column,
        tag_column=tag_column,
        text_column=text_column,
    )
    if output not in (None, "-") and not _is_folder(output, inputs):
        # With --format, .xml is the user's name for a vertical file.
        is_xml = format_ and Path(output).suffix.lower() == ".xml"
        by_suffix = None if is_xml else format_by_suffix(output)
        format_ = format_ or by_suffix
    names = (name.strip().lower() for name in (fields or "").split(","))
    options = Options(
        format=format_,
        confidence=confidence,
        keep_tags=keep_tags,
        fields=tuple(dict.fromkeys(filter(None, names))),
        least_sure=least_sure,
    )
    choice = choose_model(model, lexicon, encoding)
    run_job(
        files, inputs, options, choice, output, jobs=jobs, scheduler=scheduler, overwrite=overwrite
    )


def run_job(
    files: Sequence[str] | None,
    inputs: Sequence["Input"],
    options: "Options",
    choice: ModelChoice,
    output: str | None,
    *,
    jobs: int,
    scheduler: str | None,
    overwrite: bool,
) -> None:
    """Tag the `inputs`, which were found from the arguments `files`. `tagger find` shares this."""
    from tagger.files.destinations import OneFile, Stream
    from tagger.files.result_folder import ResultFolder
    from tagger.files.tagging import Destination, tag_files

    path = None if output in (None, "-") else Path(output)
    destination: Destination
    if path is None:
        inputs = _without_standard_output(inputs)
        destination = Stream(sys.stdout.buffer)
    elif _is_folder(str(output), inputs):
        destination = ResultFolder(path, overwrite)
    else:
        check_name(path, [*choice.files, *(each.source for each in inputs)])
        folders = [Path(each) for each in files or [] if Path(each).is_dir()]
        destination = OneFile(path, folders, overwrite)
    with (
        open_workers(jobs, scheduler, may_fork=True) as workers,
        _progress_bar(inputs, path) as progress,
    ):
        tag_files(
            choice.model,
            inputs,
            destination,
            options,
            is_default_model=choice.is_default,
            workers=workers,
            progress=progress,
        )


def _is_folder(output: str, inputs: Sequence["Input"]) -> bool:
    path = Path(output)
    is_new_name = inputs[0].is_in_folder and not path.suffix and not path.exists()
    return output.endswith(("/", os.sep)) or path.is_dir() or is_new_name


def _without_standard_output(inputs: Sequence["Input"]) -> list["Input"]:
    """Reading back what is being written would go on until the disk is full."""
    if sys.stdout is None:
        raise TaggerError("standard output is closed; name a file with -o")
    try:
        output = os.fstat(sys.stdout.fileno())
    except OSError:  # Standard output need not be a file at all.
        return list(inputs)
    kept = []
    for each in inputs:
        if not (each.is_file and os.path.samestat(output, each.path.stat())):
            kept.append(each)
        elif output.st_size or len(inputs) == 1:
            raise TaggerError(f"{each.name} is both input and output; write to another file")
        else:  # `tagger tag notes/ > notes/all.txt`
            logger.warning(f"skipped {each.name} (the output goes there)")
    return kept


@contextmanager
def _progress_bar(inputs: Sequence["Input"], output: Path | None) -> Iterator["Progress | None"]:
    is_watched = sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
    total = is_watched and sum(each.path.stat().st_size for each in inputs if each.is_file)
    if total < _PROGRESS_FROM_BYTES:
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit="B", unit_scale=True, leave=False) as bar:
        yield bar.update
