"""`tagger info`"""

import json
import textwrap
from typing import Annotated, Any

import typer

from tagger.cli.options import ModelOption, load_model

_LABELS = {
    "states": "hidden states",
    "words": "labelled words",
    "unlabeled_words": "unlabelled words",
    "file_bytes": "file size",
}


def info(
    model: ModelOption = "en-penn",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show what a model is, what it was trained on, and its size.

    \b
    Examples:
      tagger info
      tagger info -m brown.tagger --json
    """
    from tagger.model.loading import model_path

    facts = load_model(model).describe() | {"file_bytes": model_path(model).stat().st_size}
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    tags = facts.pop("tags")
    facts |= {
        "tagset": facts["tagset"] or "its corpus's own",
        "file_bytes": f"{facts['file_bytes'] / 1e6:.2f} MB",
        "tags": f"{len(tags):,}: {' '.join(tags)}",
    }
    for key, value in facts.items():
        label = f"{_label(key):<19} "
        print(label + f"\n{' ' * len(label)}".join(_lines(value)))


def _label(key: str) -> str:
    return _LABELS.get(key, key.replace("_", " "))


def _lines(value: Any) -> list[str]:
    return textwrap.wrap(_in_words(value), 78, break_long_words=False, break_on_hyphens=False)


def _in_words(value: Any) -> str:
    match value:
        case None | []:
            return "none"
        case list():
            return ("; " if isinstance(value[0], dict) else ", ").join(map(_in_words, value))
        case dict():
            return ", ".join(f"{_label(key)} {_in_words(part)}" for key, part in value.items())
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
    return str(value)
