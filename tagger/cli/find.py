"""`tagger find`"""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from tagger.cli.command import Command
from tagger.cli.options import (
    choose_model,
    destination_option,
    encoding_option,
    input_option,
    jobs_option,
    lexicon_option,
    overwrite_option,
    scheduler_option,
    tag_column_option,
    tag_model_option,
    text_column_option,
    word_column_option,
)
from tagger.cli.tag import run_job
from tagger.system.errors import TaggerError

_MOST_CONTEXT = 1000


@click.command(cls=Command)
@click.argument(
    "pattern",
    metavar="PATTERN",
    help='Tags, "words", [lemma="run" & upos!="NOUN"], [] for any word, and noun_phrase, '
    "with | ( ) ? * + and counted repeats. A value is a regular expression, and %c after "
    "it ignores case.",
)
@click.argument(
    "files",
    nargs=-1,
    metavar="[FILE]...",
    help="Whatever `tagger tag` takes. A file that is tagged already keeps its tags.",
)
@tag_model_option
@click.option("--count", metavar="NAME", help="word or lemma: count the matches by that.")
@click.option(
    "--context",
    type=click.IntRange(0, _MOST_CONTEXT),
    default=5,
    metavar="N",
    help="Words to show on each side.",
)
@destination_option
@click.option(
    "--format",
    "format_",
    metavar="FORMAT",
    help="text, csv, tsv, jsonl or html. By default it follows OUT.",
)
@input_option
@text_column_option
@word_column_option
@tag_column_option
@lexicon_option
@encoding_option
@jobs_option
@scheduler_option
@overwrite_option
def find(
    pattern: str,
    files: Sequence[str],
    model: str | None,
    count: str | None,
    context: int,
    output: str | None,
    format_: str | None,
    kind: str | None,
    text_column: str | None,
    word_column: str | None,
    tag_column: str | None,
    lexicon: Path | None,
    encoding: str,
    jobs: int,
    scheduler: str | None,
    overwrite: bool,
) -> None:
    """Show a pattern's matches in context, or count them.

    \b
    Examples:
      tagger find 'ADJ+ NOUN' novel.txt
      tagger find VERB novels/ --count lemma -o verbs.csv
      tagger find '[lemma="give"] []? "up"' novels/ -o give-up.html
      tagger find noun_phrase reviews.csv --text-column review -m auto --count word
    """
    from tagger.files.inputs import find_inputs
    from tagger.files.job import Options
    from tagger.files.search import Search
    from tagger.files.search_checks import check_pattern, has_records
    from tagger.formats.kinds import format_by_suffix
    from tagger.formats.listings import LISTING_FORMATS, Alignment

    if count not in (None, "word", "lemma"):
        raise TaggerError(f"--count takes word or lemma, not {count!r}")
    by_suffix = format_by_suffix(output) if output else None
    if (format_ := format_ or by_suffix or "text") not in LISTING_FORMATS:
        raise TaggerError(
            f"matches cannot be written as {format_}; choose from {', '.join(LISTING_FORMATS)}"
        )
    inputs = find_inputs(
        files,
        kind=kind,
        encoding=encoding,
        word_column=word_column,
        tag_column=tag_column,
        text_column=text_column,
    )
    inputs = [each._replace(choice=each.choice._replace(needs_columns=True)) for each in inputs]
    choice = choose_model(model, lexicon, encoding)
    check_pattern(pattern, choice.model, inputs)
    is_watched = output in (None, "-") and sys.stdout is not None and sys.stdout.isatty()
    screen = shutil.get_terminal_size().columns if is_watched else None
    search = Search(
        pattern=pattern,
        named=tuple(choice.model.parameters.patterns.items()) if choice.model else None,
        is_default_model=choice.is_default,
        name=format_,
        count=count,
        context=context,
        has_records=not count and has_records(inputs, choice.model),
        alignment=Alignment.of((each.name for each in inputs), context, screen),
    )
    options = Options(writer=search, keep_tags=True)
    run_job(
        files, inputs, options, choice, output, jobs=jobs, scheduler=scheduler, overwrite=overwrite
    )
