"""The `tagger` command and its subcommands."""

import sys

import click

from tagger.cli import evaluate, explain, find, info, models, refine, tag, train, update
from tagger.cli.compile import compile_kernels
from tagger.system.errors import TaggerError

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
    compile_kernels,
)
_PRINT_THEIR_RESULTS = ("compile", "evaluate", "explain", "info", "models")
_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100, "show_default": True}


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """The commonest first. Click would sort them."""
        return list(self.commands)


@click.group(cls=_Group, commands=_COMMANDS, context_settings=_SETTINGS)
@click.version_option(package_name="hmm-tagger", message="tagger %(version)s")
@click.pass_context
def app(context: click.Context) -> None:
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
