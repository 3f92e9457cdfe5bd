"""What a run of `tagger tag` is asked to do, and what comes of each block."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tagger.api import Tagger
from tagger.files.inputs import CORPUS, Input
from tagger.formats.format import Format, Style, Written
from tagger.formats.kinds import READERS, WRITERS
from tagger.formats.parsed import ANNOTATIONS
from tagger.system.errors import TaggerError

logger = logging.getLogger(__name__)

_KEPT_FORMATS = ("conllu", "vertical", "jsonl", "csv", "tsv")  # No other would hold all they have.


@dataclass(frozen=True, kw_only=True)
class Options:
    format: str | None = None  # None follows the input
    confidence: bool = False
    keep_tags: bool = False
    fields: tuple[str, ...] = ()
    least_sure: int | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *WRITERS):
            raise TaggerError(f"unknown format {self.format!r}; choose from {', '.join(WRITERS)}")
        if unknown := [name for name in self.fields if name not in ANNOTATIONS]:
            raise TaggerError(f"unknown field {unknown[0]!r}; choose from {', '.join(ANNOTATIONS)}")

    def writer_for(self, inputs: Sequence[Input]) -> type[Format]:
        kinds = {each.kind for each in inputs}
        if self.least_sure:  # They are to be corrected, so each token needs a row.
            kinds -= {"jsonl", "csv"}
        needs_columns = self.confidence or self.fields or self.least_sure
        plain = "tsv" if needs_columns else "underscore" if kinds == {"underscore"} else "slash"
        return WRITERS[self.format or next((k for k in _KEPT_FORMATS if k in kinds), plain)]


class Job(NamedTuple):
    """What every worker needs."""

    model: Tagger
    options: Options
    names_files: bool = False  # several inputs share one output
    prefixes_ids: bool = False  # each input has its own output in a folder

    def check(self, inputs: Sequence[Input]) -> None:
        """Refuse what cannot work, before anything is written."""
        model, options = self.model, self.options
        if missing := [name for name in options.fields if name not in model.columns]:
            raise TaggerError(
                f"the model {model.name} has no {missing[0]}, only {', '.join(model.columns)}; "
                "train one on a corpus that has that column"
            )
        for writer in {options.writer_for([each]) for each in inputs}:
            writer.check(model.tags, options.confidence, options.fields)
        kinds = {each.kind or "text" for each in inputs}
        if options.keep_tags and not any(k == CORPUS or READERS[k].has_tags for k in kinds):
            raise TaggerError("--keep-tags needs input with tags; give it CoNLL-U or a .tsv file")

    def style_for(self, input_: Input) -> Style:
        prefix = f"{input_.relative}-" if self.prefixes_ids else ""
        return Style(input_.name, self.names_files, prefix, self.options.keep_tags)


@dataclass
class Tally:
    """What the user may have to be told."""

    characters: int = 0
    words: int = 0  # in a sample
    familiar: int = 0  # of those, to the model
    replaced: Counter[str] = field(default_factory=Counter)
    foreign_tags: set[str] = field(default_factory=set)  # kept, though the model lacks them

    def add(self, other: "Tally") -> None:
        self.words += other.words
        self.familiar += other.familiar
        self.replaced += other.replaced
        self.foreign_tags |= other.foreign_tags

    def warn_if_foreign(self, model: Tagger, least_words: int) -> bool:
        unknown = self.words - self.familiar
        if self.words < least_words or 2 * unknown <= self.words:
            return False
        # Good-Turing: in its own language a model meets new words as often as it met words once.
        uses = [count for word, count in model.vocabulary.items() if word.isalpha()]
        expected = uses.count(1) / max(sum(uses), 1)
        if unknown / self.words > (1 + expected) / 2 and expected**unknown < 0.01:
            logger.warning(
                f"most words ({unknown / self.words:.0%}) are unknown to the model {model.name}; "
                "for another language, train a model and give it with -m"
            )
        return True

    def report_given_tags(self) -> None:
        for column, count in self.replaced.items():
            noun = {"tag": "tag", "upos": "UPOS tag", "xpos": "XPOS tag", "lemma": "lemma"}
            what = noun.get(column, f"{column.upper()} value") + "s" * (count > 1)
            logger.warning(f"replaced {count:,} {what}; --keep-tags fills only those that are _")
        if foreign := sorted(self.foreign_tags):
            logger.warning(f"kept tags that the model lacks: {', '.join(foreign[:20])}")


class Result(NamedTuple):
    """What came of a block."""

    input: Input
    is_last: bool
    written: Written
    tally: Tally
    problem: str | None = None
