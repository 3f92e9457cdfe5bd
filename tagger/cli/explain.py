"""`tagger explain`"""

from pathlib import Path
from typing import Annotated

import typer

from tagger.cli.options import (
    EncodingOption,
    LexiconOption,
    ModelOption,
    OverwriteOption,
    load_model,
)
from tagger.system.errors import TaggerError


def explain(
    text: Annotated[
        list[str], typer.Argument(metavar="TEXT", help="A sentence or a few, in quotes.")
    ],
    model: ModelOption = "en-penn",
    n_best: Annotated[
        int, typer.Option(metavar="K", min=1, max=1000, help="How many of the best paths to show.")
    ] = 3,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page that draws the trellis.")
    ] = None,
    lexicon: LexiconOption = None,
    encoding: EncodingOption = "utf-8",
    overwrite: OverwriteOption = False,
) -> None:
    """Show each word's candidate tags, the evidence for them, and the best paths.

    \b
    Examples:
      tagger explain "They can fish."
      tagger explain "They can fish." --n-best 5 --html trellis.html
    """
    from tagger.evaluation import explanation
    from tagger.system.atomic import atomic_write
    from tagger.system.replacing import check_report_output

    check_report_output(html, [model, lexicon], overwrite=overwrite)
    tagger = load_model(model, lexicon, encoding)
    explanations = explanation.explain(tagger, " ".join(text), n_best)
    if not explanations:
        raise TaggerError('no words to explain; give a sentence, such as "They can fish."')
    if html:
        from tagger.pages.trellis import trellis_page

        page = trellis_page(explanations, tagger.name, tagger.parameters.language)
        with atomic_write(html) as file:
            file.write(page.encode(errors="replace"))
    print("\n\n\n".join(sentence.to_text() for sentence in explanations))
