"""What a run of `tagger tag` is asked to do, and what comes of each block."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from tagger.api import Tagger
from tagger.files.inputs import CORPUS, Input
from tagger.formats.earlier_output import reads_as
from tagger.formats.format import Format, Joiner, Style, Written
from tagger.formats.kinds import READERS, WRITERS
from tagger.formats.parsed import ANNOTATIONS
from tagger.formats.passage import Tagged
from tagger.system.errors import TaggerError
from tagger.system.replacing import Replaceable

logger = logging.getLogger(__name__)

_KEPT_FORMATS = ("conllu", "vertical", "jsonl", "csv", "tsv")  # No other would hold all they have.


class Writer(Protocol):
    """What turns tagged blocks into output. Each `Format` class is one, and explains the parts.

    It is pickled for workers, and its `repr` tells a rerun whether the settings have changed.
    """

    @property
    def name(self) -> str: ...
    @property
    def suffixes(self) -> tuple[str, ...]: ...
    @property
    def needs_offsets(self) -> bool: ...
    @property
    def needs_confidence(self) -> bool: ...
    @property
    def is_nested(self) -> bool: ...
    @property
    def joiner(self) -> Callable[[str], Joiner]: ...
    def fields(
        self, asked: Sequence[str], available: Sequence[str], source: Format
    ) -> list[str]: ...
    def check(self, tags: Iterable[str], confidence: bool, fields: Sequence[str]) -> None: ...
    def write(self, tagged: Tagged, style: Style, source: Format) -> Written: ...


class CustomWriter(Writer, Protocol):
    """A writer of something other than tagged text, such as a concordance."""

    def wrote(self, path: Path) -> bool:
        """Whether this file is an earlier output, which a new one may replace."""


@dataclass(frozen=True, kw_only=True)
class Options:
    format: str | None = None  # None follows the input
    writer: CustomWriter | None = None  # in place of a format
    confidence: bool = False
    keep_tags: bool = False
    fields: tuple[str, ...] = ()
    least_sure: int | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *WRITERS):
            raise TaggerError(f"unknown format {self.format!r}; choose from {', '.join(WRITERS)}")
        if unknown := [name for name in self.fields if name not in ANNOTATIONS]:
            raise TaggerError(f"unknown field {unknown[0]!r}; choose from {', '.join(ANNOTATIONS)}")

    def writer_for(self, inputs: Sequence[Input]) -> Writer:
        if self.writer:
            return self.writer
        kinds = {each.kind for each in inputs}
        if self.least_sure:  # They are to be corrected, so each token needs a row.
            kinds -= {"jsonl", "csv"}
        needs_columns = self.confidence or self.fields or self.least_sure
        plain = "tsv" if needs_columns else "underscore" if kinds == {"underscore"} else "slash"
        return WRITERS[self.format or next((k for k in _KEPT_FORMATS if k in kinds), plain)]

    def replaceable(self, inputs: Sequence[Input]) -> Replaceable:
        """The files that one file of results for these inputs may replace."""
        if self.writer:
            return Replaceable("an earlier result of this kind", self.writer.wrote)
        name = self.writer_for(inputs).name
        includes = partial(reads_as, format_name=name, choice=inputs[0].choice)
        return Replaceable(f"an earlier result in the format {name}", includes)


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
        for each in {each.kind: each for each in inputs}.values():
            options.writer_for([each]).check(model.tags, options.confidence, options.fields)
        kinds = {each.kind or "text" for each in inputs}
        has_tags = any(kind == CORPUS or READERS[kind].has_tags for kind in kinds)
        if options.keep_tags and not (has_tags or options.writer):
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
