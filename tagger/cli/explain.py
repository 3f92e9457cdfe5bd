"""`tagger explain`"""

from collections.abc import Sequence
from pathlib import Path

import click

from tagger.cli.command import Command
from tagger.cli.options import (
    encoding_option,
    lexicon_option,
    load_model,
    model_option,
    overwrite_option,
)
from tagger.system.errors import TaggerError


@click.command(cls=Command)
@click.argument(
    "text", nargs=-1, required=True, metavar="TEXT...", help="A sentence or a few, in quotes."
)
@model_option
@click.option(
    "--n-best",
    type=click.IntRange(1, 1000),
    default=3,
    metavar="K",
    help="How many of the best paths to show.",
)
@click.option("--html", type=Path, metavar="FILE", help="Also write a page that draws the trellis.")
@lexicon_option
@encoding_option
@overwrite_option
def explain(
    text: Sequence[str],
    name: str,
    n_best: int,
    html: Path | None,
    lexicon: Path | None,
    encoding: str,
    overwrite: bool,
) -> None:
    """Show each word's candidates, their evidence, and the best paths.

    \b
    Examples:
      tagger explain "They can fish."
      tagger explain "They can fish." --n-best 5 --html trellis.html
    """
    from tagger.evaluation import explanation
    from tagger.system.atomic import atomic_write
    from tagger.system.replacing import check_report_output

    check_report_output(html, [name, lexicon], overwrite=overwrite)
    tagger = load_model(name, lexicon, encoding)
    explanations = explanation.explain(tagger, " ".join(text), n_best)
    if not explanations:
        raise TaggerError('no words to explain; give a sentence, such as "They can fish."')
    if html:
        from tagger.pages.trellis import trellis_page

        page = trellis_page(explanations, tagger.name, tagger.parameters.language)
        with atomic_write(html) as file:
            file.write(page.encode(errors="replace"))
    print("\n\n\n".join(sentence.to_text() for sentence in explanations))
