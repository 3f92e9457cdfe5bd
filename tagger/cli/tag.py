"""`tagger tag`"""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.cli.options import (
    EncodingOption,
    InputOption,
    JobsOption,
    LexiconOption,
    ModelOption,
    OverwriteOption,
    SchedulerOption,
    load_model,
    open_workers,
)
from tagger.errors import TaggerError
from tagger.output import check_output

if TYPE_CHECKING:
    from tagger.files.inputs import Input
    from tagger.files.results import Progress

logger = logging.getLogger(__name__)

_PROGRESS_FROM_BYTES = 4_000_000
_OTHER_SPELLINGS = {"json": "jsonl", "conll": "conllu", "htm": "html"}


def tag(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE",
            help="Files, folders or corpus names. None, or -, is standard input.",
            show_default=False,
        ),
    ] = None,
    model: ModelOption = "en-penn",
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A file, or FOLDER/ for a result per input file."
        ),
    ] = None,
    kind: InputOption = None,
    format_: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="slash, tsv, conllu, jsonl or html. By default it follows OUT, or the input.",
        ),
    ] = None,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add each tag's probability.")
    ] = False,
    lexicon: LexiconOption = None,
    keep_tags: Annotated[
        bool,
        typer.Option("--keep-tags", help="Keep the input's tags and fill only those that are _."),
    ] = False,
    encoding: EncodingOption = "utf-8",
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Tag text, files or folders.

    \b
    Examples:
      echo "Time flies like an arrow." | tagger tag
      tagger tag novel.txt --confidence -o novel.tsv
      tagger tag draft.conllu -m en-upos --keep-tags -o filled.conllu
      tagger tag articles/ --format jsonl --jobs 4 -o tagged/
    """
    from tagger.atomic import atomic_write
    from tagger.files.folder import tag_to_folder
    from tagger.files.inputs import find_inputs
    from tagger.files.stream import tag_to_stream
    from tagger.files.tagging import FORMATS, Options
    from tagger.formats.folders import raise_all

    inputs = find_inputs(files or [], kind=kind, encoding=encoding)
    path = None if output in (None, "-") else Path(output)
    is_folder = path is not None and (
        str(output).endswith(("/", os.sep))
        or path.is_dir()
        or (inputs[0].is_in_folder and not path.suffix and not path.exists())
    )
    if path is None:
        inputs = _without_standard_output(inputs)
    elif not is_folder:
        check_output(path, [model, lexicon, *(each.source for each in inputs)], overwrite=overwrite)
        suffix = path.suffix[1:].lower()
        suffix = _OTHER_SPELLINGS.get(suffix, suffix)
        format_ = format_ or (suffix if suffix in FORMATS else None)
    options = Options(format=format_, confidence=confidence, keep_tags=keep_tags)
    tagger = load_model(model, lexicon, encoding)
    if jobs > 1:  # Compile here, once, rather than in every worker.
        tagger.decode(["Hi"], [1], confidence=confidence or format_ == "html")

    with open_workers(jobs, scheduler) as workers, _progress_bar(inputs, path) as progress:
        if path is None:
            stdout = sys.stdout.buffer
            raise_all(
                tag_to_stream(tagger, inputs, stdout, options, workers=workers, progress=progress)
            )
        elif is_folder:
            tag_to_folder(
                tagger,
                inputs,
                path,
                options,
                workers=workers,
                progress=progress,
                overwrite=overwrite,
            )
        else:
            with atomic_write(path) as file:
                problems = tag_to_stream(
                    tagger, inputs, file, options, workers=workers, progress=progress
                )
            _note_if_among_inputs(path, files or [])
            raise_all(problems)


def _note_if_among_inputs(path: Path, sources: Sequence[str]) -> None:
    """So that the next run on that folder does not take this result for input."""
    from tagger.formats.journal import Entry, Journal
    from tagger.output import digest

    folders = (Path(source).resolve() for source in sources if Path(source).is_dir())
    if path.is_file() and any(map(path.resolve().is_relative_to, folders)):
        Journal(path.parent).add(Entry(path.name, digest(path), "."))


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
        if not (each.is_file and os.path.samestat(output, Path(each.source).stat())):
            kept.append(each)
        elif output.st_size or len(inputs) == 1:
            raise TaggerError(f"{each.name} is both input and output; write to another file")
        else:  # `tagger tag notes/ > notes/all.txt`
            logger.warning(f"skipped {each.name} (the output goes there)")
    return kept


@contextmanager
def _progress_bar(inputs: Sequence["Input"], output: Path | None) -> Iterator["Progress | None"]:
    is_watched = sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
    total = is_watched and sum(Path(each.source).stat().st_size for each in inputs if each.is_file)
    if total < _PROGRESS_FROM_BYTES:
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit="B", unit_scale=True, leave=False) as bar:
        yield bar.update
