"""Options that several commands share, and what they stand for."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagger.errors import TaggerError
from tagger.files.workers import LocalWorkers, Workers

if TYPE_CHECKING:
    from tagger.api import Tagger

ModelOption = Annotated[
    str,
    typer.Option("--model", "-m", metavar="MODEL", help="A model file, or en-penn or en-upos."),
]
EncodingOption = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="The encoding of the files to be read.")
]
InputOption = Annotated[
    str | None,
    typer.Option(
        "--input",
        metavar="KIND",
        help="What untagged input is: text (running text, the default), lines (a sentence a "
        "line), tokens (a tokenised sentence a line), tsv (a token a line) or conllu.",
    ),
]
TagsetOption = Annotated[
    str | None,
    typer.Option(
        "--tagset",
        metavar="NAME",
        help="upos (the default) or xpos for CoNLL-U; universal for Penn or Brown tags.",
    ),
]
JobsOption = Annotated[
    int, typer.Option("--jobs", "-j", metavar="N", min=1, help="How many processes to use.")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
]
LexiconOption = Annotated[
    Path | None,
    typer.Option("--lexicon", metavar="FILE", help="A word and its allowed tags on each line."),
]


@contextmanager
def open_workers(jobs: int, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield LocalWorkers(jobs)
        return
    if jobs != 1:
        raise TaggerError("--jobs is for this machine and --scheduler for a cluster; give only one")
    from tagger.files.dask import connect

    # Dask logs a traceback for each lost connection, and ours is the message that helps.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with connect(scheduler) as workers:
        yield workers


def load_model(
    name: str, lexicon: str | os.PathLike[str] | None = None, encoding: str = "utf-8"
) -> "Tagger":
    from tagger.api import load
    from tagger.corpora.lexicon import read_lexicon

    model = load(name)
    if lexicon is None:
        return model
    return model.with_lexicon(read_lexicon(lexicon, model.tags, encoding))


def tagset_of(models: Sequence["Tagger"]) -> str | None:
    """The tagset in which to read a corpus that these models are scored on."""
    from tagger.formats.tagsets import conllu_tagset

    recorded = {model.tagset: model.name for model in models if model.tagset}
    if len(recorded) > 1:
        listed = ", ".join(f"{name} has {tagset}" for tagset, name in recorded.items())
        raise TaggerError(f"the models' tagsets differ ({listed}); evaluate them one at a time")
    tagset = next(iter(recorded), conllu_tagset(None, models[0].tags))
    # CoNLL-U is read as upos anyway. Other corpora keep their tags, which a refusal can then list.
    return None if tagset == "upos" else tagset


def refuse_overwriting(
    output: str | os.PathLike[str] | None, inputs: Iterable[str | os.PathLike[str] | None]
) -> None:
    """Before any long work: `output` must have a folder to go in, and be none of the inputs."""
    from tagger.formats.folders import Folder

    if output is None:
        return
    path = Path(output)
    if path.is_dir():
        raise TaggerError(f"{path} is a folder; name a file to write")
    if not path.absolute().parent.is_dir():
        raise TaggerError(f"{path}: there is no folder {path.parent}; make it first")
    if not path.is_file():
        return
    for source in (os.fspath(each) for each in inputs if each):
        if not Path(source).exists():
            source = source.rpartition(":")[0] or source  # corpus.conllu:train
        with suppress(OSError):  # Whatever reads the input will say what is wrong with it.
            if source == "-":
                statuses = [os.fstat(sys.stdin.fileno())]
            else:
                files = Folder(Path(source)).files if Path(source).is_dir() else [Path(source)]
                statuses = [file.stat() for file in files]
            if any(os.path.samestat(status, path.stat()) for status in statuses):
                raise TaggerError(
                    f"{path} is an input and would be overwritten; choose another name"
                )
