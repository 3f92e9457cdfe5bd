"""`tagger info`"""

import csv
import json
import logging
import sys
import textwrap
from typing import TYPE_CHECKING, Any

import click

from tagger.cli.command import Command
from tagger.cli.options import load_model, model_option
from tagger.system.errors import TaggerError

if TYPE_CHECKING:
    from tagger.api import Tagger

logger = logging.getLogger(__name__)

MATRICES = ("A", "B", "pi")
_LABELS = {
    "states": "hidden states",
    "words": "labelled words",
    "unlabeled_words": "unlabelled words",
    "file_bytes": "file size",
}


@click.command(cls=Command)
@model_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option(
    "--matrix", metavar="NAME", help="Print A, B or pi of the plain HMM over the tags, as CSV."
)
def info(name: str, as_json: bool, matrix: str | None) -> None:
    """Show what a model is, what it was trained on, and its size.

    \b
    Examples:
      tagger info
      tagger info -m brown.tagger --json
      tagger info -m brown.tagger --matrix A > A.csv
    """
    from tagger.api.loading import model_path

    if matrix:
        if matrix not in MATRICES or as_json:
            raise TaggerError(f"--matrix takes one of {', '.join(MATRICES)}, and no --json")
        _print_matrix(load_model(name), matrix)
        return
    facts = load_model(name).describe()
    facts["file_bytes"] = model_path(name).stat().st_size
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    tags, size = facts.pop("tags"), facts.pop("file_bytes")
    facts |= {
        "tagset": facts["tagset"] or "its corpus's own",
        "refined": "\n".join(map(_refinement, facts["refined"])) or "no",
        "updated": "\n".join(map(_update, facts.get("updated", []))) or "no",
        "file_bytes": f"{size / 1e6:.2f} MB",
        "tags": f"{len(tags):,}: {' '.join(tags)}",
    }
    for key, value in facts.items():
        label = f"{_LABELS.get(key, key.replace('_', ' ')):<19} "
        print(label + f"\n{' ' * len(label)}".join(_lines(_in_words(value))))


def _print_matrix(model: "Tagger", name: str) -> None:
    """B has a row for each word, since a spreadsheet has too few columns for a vocabulary."""
    from tagger.formats.delimited import defused

    if model.parameters.smoothing.add_k is None:
        logger.warning("this leaves out the model's sub-states, its guesser and its correction")
    hmm = model.to_hmm()
    corner, labels, headings, table = {
        "A": ("from", hmm.states, hmm.states, hmm.transitions),
        "B": ("word", hmm.symbols, hmm.states, hmm.emissions.T),
        "pi": ("tag", hmm.states, ["probability"], hmm.start[:, None]),
    }[name]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([corner, *map(defused, headings)])
    for label, row in zip(labels, table, strict=True):
        writer.writerow([defused(label), *(f"{p:.10g}" for p in row.tolist())])


def _update(entry: dict[str, Any]) -> str:
    corpus = ", ".join(map(str, entry["corpus"])) or "unnamed sentences"
    replaced = f", {entry['replaced']:,} of them corrected again" * bool(entry["replaced"])
    sentences = f"{entry['sentences']:,} sentence{'s' * (entry['sentences'] != 1)}"
    return f"with {corpus} ({entry['tokens']:,} tagged tokens in {sentences}{replaced})"


def _refinement(entry: dict[str, Any]) -> str:
    steps = {0: "no step", 1: "1 step"}.get(entry["steps"], f"{entry['steps']} steps")
    text = ", ".join(map(str, entry["text"])) or "unnamed text"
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
