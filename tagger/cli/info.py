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
    from tagger.api.loading import model_path

    facts = load_model(model).describe()
    facts["file_bytes"] = model_path(model).stat().st_size
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    tags = facts.pop("tags")
    facts |= {
        "tagset": facts["tagset"] or "its corpus's own",
        "refined": "\n".join(map(_refinement, facts["refined"])) or "no",
        "file_bytes": f"{facts['file_bytes'] / 1e6:.2f} MB",
        "tags": f"{len(tags):,}: {' '.join(tags)}",
    }
    for key, value in facts.items():
        label = f"{_LABELS.get(key, key.replace('_', ' ')):<19} "
        print(label + f"\n{' ' * len(label)}".join(_lines(_in_words(value))))


def _refinement(entry: dict[str, Any]) -> str:
    steps = {0: "no step", 1: "1 step"}.get(entry["steps"], f"{entry['steps']} steps")
    text = ", ".join(entry["text"]) or "unnamed text"
    return f"on {text} ({entry['tokens']:,} tokens): {entry['method']} Baum-Welch, {steps} kept"


def _lines(text: str) -> list[str]:
    wrapper = textwrap.TextWrapper(78, break_long_words=False, break_on_hyphens=False)
    return [line for paragraph in text.splitlines() for line in wrapper.wrap(paragraph)]


def _in_words(value: Any) -> str:
    match value:
        case None | []:
            return "not recorded"
        case list():
            return ", ".join(map(_in_words, value))
        case int():
            return f"{value:,}"
    return str(value)
