"""A model's fact sheet: what it learnt from, who made that, and which labels are a model's."""

import csv
import re
import textwrap
from pathlib import Path

from scripts.build.languages import Language
from tagger import Tagger

_GITHUB = re.compile(r"(?:github:|(?<=; )|(?<=, ))([\w.-]+/[\w.-]+)")


def fact_sheet(language: Language, model: Tagger, data: Path) -> str:
    facts = model.describe()
    teacher = f" It scores {language.teacher:.2f} on UPOS." if language.teacher else ""
    treebanks = [
        [f"[UD {name}](https://github.com/UniversalDependencies/UD_{name})", *rest]
        for name, *rest in language.treebanks
    ]
    precedence = ""
    if language.main_ids:
        features = (
            "follow the first one's" if language.converts_features else "are the first one's alone"
        )
        precedence = (
            f" The treebanks' conventions differ, so the features {features}, and "
            "its lemmas overrule the others'."
        )
    parts = [
        f"# {language.name}: `{language.code}.tagger`",
        f"It gives {', '.join(model.columns)}. [The page on all the models](README.md) says how "
        "they were made, what they hold, and how to pass them on. "
        f"The licence is [{facts['licence']}](LICENSE.txt).",
        "## Labelled by people",
        f"{facts['tokens']:,} tokens in {facts['sentences']:,} sentences, from these parts of "
        f"Universal Dependencies, without their trees. {language.changes}{precedence}",
        _table(["treebank", "parts", "by", "licence"], treebanks),
        "## Labelled by a model",
        f"{facts['silver_tokens']:,} tokens of silver text. No person has checked their tags or "
        f"features, which are from [a transformer](README.md#the-labelling-model).{teacher}",
        _table(["text", "tokens", "source", "by", "terms"], _silver_rows(language, data)),
    ]
    if language.made_up_posts:
        parts.append(
            "That text has hardly any mentions or hashtags. So the sentences that have one were "
            f"dropped, and {language.made_up_posts:,} others were given made-up ones, "
            "labelled as proper nouns."
        )
    if language.dictionary:
        parts += [
            "## Dictionary",
            f"Its lemmas also draw on {language.dictionary}. The open classes were selected and "
            "given UD's tags. Missing forms were made by rule, and a model added up to thirty "
            "words. [The notices](NOTICE.txt) have the full credits.",
        ]
    wrap = textwrap.TextWrapper(110, break_long_words=False, break_on_hyphens=False).fill
    return "\n\n".join(part if part[0] == "|" else wrap(part) for part in parts) + "\n"


def _silver_rows(language: Language, data: Path) -> list[list[str]]:
    with (data / "SOURCES.tsv").open(encoding="utf-8", newline="") as file:
        sources = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
    rows = []
    for path in language.silver_paths(data):  # A file without its credits is an error.
        row = sources[f"{language.code}/silver/{path.name.partition('.')[0]}"]
        source = row["source"]
        if "github:" in source:
            source = _GITHUB.sub(r"[\1](https://github.com/\1)", source)
        credit = row["credit"].replace("see README.md", "the treebanks' authors, as above")
        terms = row["terms"].replace("notices/", "[the notices](NOTICE.txt)")
        rows.append([row["genre"], f"{int(row['tokens']):,}", source, credit, terms])
    return rows


def _table(headings: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in [headings, *rows]]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])
