"""The `tagger` command and its subcommands."""

import sys
from typing import Annotated

import typer

from tagger.cli import evaluate, explain, find, info, models, refine, tag, train, update
from tagger.cli.command import Command
from tagger.cli.compile import compile_kernels
from tagger.system.errors import TaggerError

_PRINT_THEIR_RESULTS = ("compile", "evaluate", "explain", "info", "models")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_COMMANDS = (
    tag.tag,
    find.find,
    train.train,
    update.update,
    refine.refine,
    evaluate.evaluate,
    explain.explain,
    info.info,
    models.models,
)
for command in _COMMANDS:
    app.command(cls=Command)(command)
app.command("compile", cls=Command)(compile_kernels)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"tagger {version('hmm-tagger')}")
        raise typer.Exit


@app.callback()
def _before_each_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Tag words with their parts of speech, using hidden Markov models.

    \b
    Examples:
      echo "Time flies like an arrow." | tagger tag
      tagger find 'ADJ NOUN' novel.txt --count lemma
      tagger train brown -o brown.tagger
      tagger evaluate brown -m brown.tagger
    """
    if sys.stdout is None and context.invoked_subcommand in _PRINT_THEIR_RESULTS:
        raise TaggerError("standard output is closed; send it to a file, or to /dev/null")
