"""Options that several commands share, and what they stand for."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from tagger.files.workers import LocalWorkers, Workers
from tagger.system.errors import TaggerError

if TYPE_CHECKING:
    from tagger.api import Tagger

AUTO = "auto"
_MODEL_HELP = "A model file, or a bundled model such as en-upos or de (see `tagger models`)."

model_option = click.option(
    "--model", "-m", "name", default="en-penn", metavar="MODEL", help=_MODEL_HELP
)
tag_model_option = click.option(
    "--model",
    "-m",
    metavar="MODEL",
    help=f"{_MODEL_HELP} auto chooses one for each file or record. By default en-penn, and "
    "text that is plainly in another language is refused.",
)
destination_option = click.option(
    "--output", "-o", metavar="OUT", help="A file, or FOLDER/ for a result per input file."
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace files that would otherwise be kept safe."
)
word_column_option = click.option(
    "--word-column", metavar="C", help="A table's words: a heading, or a number from 1."
)
tag_column_option = click.option(
    "--tag-column", metavar="C", help="A table's tags: a heading, or a number from 1."
)
text_column_option = click.option(
    "--text-column",
    metavar="NAME",
    help="The text of CSV, TSV or JSON Lines records. A column called text needs no option.",
)
encoding_option = click.option(
    "--encoding", default="utf-8", metavar="NAME", help="The encoding of the files to be read."
)
input_option = click.option(
    "--input",
    "kind",
    metavar="KIND",
    help="What the input is: text (running text, the default), lines (a sentence a "
    "line), tokens (a tokenised sentence a line), tsv, csv, jsonl, conllu, vertical, slash, "
    "underscore or trees. A file's suffix mostly says so.",
)
tagset_option = click.option(
    "--tagset",
    metavar="NAME",
    help="upos (the default) or xpos for CoNLL-U; universal for Penn or Brown tags.",
)
k_option = click.option("--k", "-k", type=float, metavar="K", help="The k of add-k; by default 1.")
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="How many processes to use.",
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
lexicon_option = click.option(
    "--lexicon",
    type=Path,
    metavar="FILE",
    help="Your own words, each kept whole: a word and its allowed tags on each line, a "
    "table of words and lemmas, or a jieba dictionary.",
)


@contextmanager
def open_workers(jobs: int, scheduler: str | None, *, may_fork: bool = False) -> Iterator[Workers]:
    if scheduler is None:
        yield LocalWorkers(jobs, may_fork=may_fork)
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

    if name == AUTO:
        raise TaggerError(f"-m {AUTO} is for `tag` and `find`; name one model, as in -m de")
    model = load(name)
    if lexicon is None:
        return model
    from tagger.corpora.lexicon import read_user_lexicon

    return model.with_lexicon(*read_user_lexicon(lexicon, model.parameters, encoding))


class ModelChoice(NamedTuple):
    """What -m and --lexicon stand for, in the commands that tag files."""

    model: "Tagger | None"  # None for -m auto
    is_default: bool = False
    files: Sequence[Path | None] = ()  # that were read, and so must not be written


def choose_model(name: str | None, lexicon: Path | None, encoding: str) -> ModelChoice:
    from tagger.api import model_path
    from tagger.api.bundled import DEFAULT

    if name == AUTO:
        if lexicon:
            raise TaggerError(f"a lexicon is for one model; name it with -m, in place of {AUTO}")
        return ModelChoice(None)
    model = load_model(name or DEFAULT, lexicon, encoding)
    return ModelChoice(model, name is None, [model_path(name or DEFAULT), lexicon])


def tagset_of(models: Sequence["Tagger"]) -> str | None:
    """The tagset in which to read a corpus that these models are scored on."""
    from tagger.model.labels import conllu_tagset

    recorded = {model.tagset: model.name for model in models if model.tagset}
    if len(recorded) > 1:
        listed = ", ".join(f"{name} has {tagset}" for tagset, name in recorded.items())
        raise TaggerError(f"the models' tagsets differ ({listed}); evaluate them one at a time")
    tagset = next(iter(recorded), conllu_tagset(None, models[0].tags))
    # CoNLL-U is read as upos anyway. Other corpora keep their tags, which a refusal can then list.
    return None if tagset == "upos" else tagset


def files_read(sources: Iterable[str | os.PathLike[str] | None]) -> Iterator[str | Path]:
    """The files that these arguments stand for, as `tagger.system.replacing`'s checks want them."""
    from tagger.system.walking import Folder

    for source in (os.fspath(each) for each in sources if each):
        if not Path(source).exists():
            source = source.rpartition(":")[0] or source  # corpus.conllu:train
        if Path(source).is_dir():
            with suppress(OSError):  # Whatever reads the folder will say what is wrong with it.
                yield from Folder(Path(source)).files
        else:
            yield source
