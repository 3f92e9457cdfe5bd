"""`tagger models`"""

import click

from tagger.cli.command import Command


@click.command(cls=Command)
def models() -> None:
    """List the bundled models, which -m takes by name.

    \b
    Example:
      tagger models
    """
    from tagger.api.bundled import BUNDLED, DEFAULT, PRETRAINED
    from tagger.api.detection import language_name
    from tagger.modelfile.archive import read_metadata

    rows = [["name", "language", "tag", "columns", "size", "licence"]]
    for name, model in BUNDLED.items():
        facts = read_metadata(model.path)
        rows.append([
            name,
            language_name(model.language),
            model.tag_column,
            ",".join(facts["all_columns"]),
            f"{model.path.stat().st_size / 1e6:4.1f} MB",
            facts.get("licence") or "not recorded",
        ])  # fmt: skip
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(f"\nThe default is {DEFAULT}. The names of one language share one file.")
    print(f"Each language has a fact sheet in {PRETRAINED}")
