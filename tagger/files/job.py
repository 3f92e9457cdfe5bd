"""What a run of `tagger tag` is asked to do, and what comes of each block."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from tagger.api import Tagger
from tagger.api.bundled import BUNDLED, LANGUAGES, checksum_of
from tagger.files.blocks import InputBlock
from tagger.files.inputs import CORPUS, Input
from tagger.files.least_sure import BatchUncertainty
from tagger.files.tally import Tally
from tagger.formats.format import Format, Style, Written
from tagger.formats.kinds import READERS, WRITERS
from tagger.formats.parsed import ANNOTATIONS
from tagger.model.labels import UPOS
from tagger.system.errors import TaggerError

if TYPE_CHECKING:
    from tagger.files.search import Search

# Input in these formats is by default written in the same, since no other would hold all of it.
_KEPT_FORMATS = ("conllu", "vertical", "jsonl", "csv", "tsv")

# What turns tagged blocks into output. A search has the attributes and methods of a format's class.
Writer: TypeAlias = "type[Format] | Search"


@dataclass(frozen=True, kw_only=True)
class Options:
    format: str | None = None  # None follows the input
    writer: "Search | None" = None  # for `tagger find`, in place of a format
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
        if self.least_sure:  # The sentences are to be corrected, so each token needs a row.
            kinds -= {"jsonl", "csv"}
        needs_columns = self.confidence or self.fields or self.least_sure
        plain = "tsv" if needs_columns else "underscore" if kinds == {"underscore"} else "slash"
        return WRITERS[self.format or next((k for k in _KEPT_FORMATS if k in kinds), plain)]


class Job(NamedTuple):
    """What every worker needs."""

    model: Tagger | None  # None for -m auto, which gives each file or record its language's model
    options: Options
    is_default_model: bool = False  # The user chose none, so text in another language is refused.
    names_files: bool = False  # several inputs share one output
    prefixes_ids: bool = False  # each input has its own output in a folder

    @property
    def tags(self) -> Sequence[str]:
        return self.model.tags if self.model else sorted(UPOS)

    @property
    def tag_column(self) -> str:
        return self.model.tag_column if self.model else "upos"

    @property
    def columns(self) -> Sequence[str]:
        return self.model.columns if self.model else ANNOTATIONS

    @property
    def fingerprint(self) -> object:
        """Equal for two jobs only if their models tag alike."""
        if self.model:
            return self.model.fingerprint
        return [checksum_of(BUNDLED[language]) for language in LANGUAGES]

    def check(self, inputs: Sequence[Input]) -> None:
        """Refuse what cannot work, before anything is written."""
        model, options = self.model, self.options
        if model is None and options.least_sure:
            raise TaggerError("--least-sure finds what one model should learn; name it with -m")
        if model:
            model.require_columns(options.fields)
        for each in {each.kind: each for each in inputs}.values():
            options.writer_for([each]).check(self.tags, options.confidence, options.fields)
        kinds = {each.kind or "text" for each in inputs}
        has_tags = any(kind == CORPUS or READERS[kind].has_tags for kind in kinds)
        if options.keep_tags and not (has_tags or options.writer):
            raise TaggerError("--keep-tags needs input with tags; give it CoNLL-U or a .tsv file")

    def style_for(self, input_: Input) -> Style:
        prefix = f"{input_.relative}-" if self.prefixes_ids else ""
        return Style(input_.name, self.names_files, prefix, self.options.keep_tags)

    def fields_for(self, each: InputBlock) -> list[str]:
        writer = self.options.writer_for([each.input])
        return writer.fields(self.options.fields, self.columns, each.reader)

    def needs_confidence(self, each: InputBlock) -> bool:
        return self.options.confidence or self.options.writer_for([each.input]).needs_confidence

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (tuple(self), None if self.model else self.fingerprint)


def _unpickled(fields: tuple[Any, ...], bundled: object) -> Job:
    """With -m auto a worker loads its own bundled models, which must be those of the command."""
    job = Job(*fields)
    if job.model is None and job.fingerprint != bundled:
        raise TaggerError(
            "a worker's bundled models are not those of this machine; "
            "install the same release of hmm-tagger on every machine"
        )
    return job


class BlockResult(NamedTuple):
    input: Input
    tally: Tally
    written: Written = Written(b"")
    problem: str | None = None
    # For --least-sure, before anything is written: the block's doubts, and each of its sentences.
    candidates: tuple[BatchUncertainty, list[InputBlock]] | None = None
