"""A worker's share: from blocks of input to their bytes of output."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

from tagger.api import Tagger
from tagger.errors import TaggerError
from tagger.files.batches import Batch, read_batches
from tagger.files.blocks import Block
from tagger.files.decisions import Decisions, decide
from tagger.files.inputs import Input
from tagger.files.shards import Shard
from tagger.formats import writers
from tagger.formats.decoding import BYTE_ORDER_MARK, split_lines
from tagger.formats.html import sentences_html
from tagger.formats.tagsets import conllu_tagset
from tagger.text.sentences import Sentences

FORMATS = ("slash", "tsv", "conllu", "jsonl", "html")

_GROUP_TOKENS = 10_000


@dataclass(frozen=True, kw_only=True)
class Options:
    format: str | None = None  # None follows the input
    confidence: bool = False
    keep_tags: bool = False

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise TaggerError(f"unknown format {self.format!r}; choose from {', '.join(FORMATS)}")
        if self.format == "slash" and self.confidence:
            raise TaggerError("word/TAG has no place for confidence; use --format tsv or jsonl")

    def format_for(self, inputs: Sequence[Input]) -> str:
        kinds = {each.kind for each in inputs}
        if self.format:
            return self.format
        if "conllu" in kinds:  # No other format would keep its other columns.
            return "conllu"
        return "tsv" if self.confidence or "tsv" in kinds else "slash"


class Job(NamedTuple):
    """What every worker needs."""

    model: Tagger
    options: Options
    names_files: bool = False


class Tagged(NamedTuple):
    input: Input
    offset: int
    is_last: bool
    output: bytes
    counts: Counter[str]
    problem: str | None = None


def tag_shard(job: Job, shard: Shard) -> list[Tagged]:
    model, options, _ = job
    drafts = [_Draft(job, block) for block in shard.blocks]
    for group in _groups((draft, batch) for draft in drafts for batch in draft.batches()):
        owners, batches = zip(*group, strict=True)
        decided = decide(
            model,
            batches,
            owners[0].counts,
            keep_tags=options.keep_tags,
            confidence=options.confidence or options.format == "html",
            alternatives=options.format == "jsonl",
        )
        for draft, batch, decisions in zip(owners, batches, decided, strict=True):
            draft.add(batch, decisions)
    return [draft.finish() for draft in drafts]


class _Draft:
    """One block's output as it grows. A problem with it is kept, and stops no other block."""

    def __init__(self, job: Job, block: Block) -> None:
        self.counts = Counter(characters=block.length)
        self._job, self._block = job, block
        self._format = job.options.format_for([block.input])
        self._tagset = conllu_tagset(job.model.tagset, job.model.tags)
        self._retags = self._format == block.input.kind == "conllu"
        self._text = ""
        self._lines: list[str] = []  # of CoNLL-U that is tagged in place
        self._output = BytesIO()
        self._problem: str | None = None

    def batches(self) -> Iterator[Batch]:
        try:
            self._text = self._block.text()
            self._lines = split_lines(self._text) if self._retags else []
            yield from read_batches(
                self._block,
                self._text,
                self._job.model.tokenizer,
                tagset=self._tagset,
                offsets=self._format == "jsonl",
            )
        except TaggerError as error:
            self._problem = self._problem or str(error)

    def add(self, batch: Batch, decisions: Decisions) -> None:
        tags, confidence, _ = decisions
        if self._retags:
            self.counts[f"replaced {self._tagset}"] += sum(
                old not in (None, new) for old, new in zip(batch.given, tags, strict=True)
            )
            indices = (line - self._block.line for line in batch.lines)
            writers.retag_conllu(self._lines, indices, tags, confidence, tagset=self._tagset)
            return
        try:
            self._output.write(self._written(batch.sentences, decisions).encode(errors="replace"))
        except TaggerError as error:
            self._problem = self._problem or f"{self._block.input.name}: {error}"

    def finish(self) -> Tagged:
        block, output = self._block, self._output.getvalue()
        if self._retags:
            text = _joinable(self._lines, block) if self._job.names_files else "".join(self._lines)
            output = text.encode(errors="replace")
        elif self._format == "tsv" and block.ends_between_rows:
            output = output[:-1]  # The input has no blank line here, so rows stay aligned.
        return Tagged(block.input, block.offset, block.is_last, output, self.counts, self._problem)

    def _written(self, sentences: Sentences, decisions: Decisions) -> str:
        block, (tags, confidence, others) = self._block, decisions
        if self._format == "slash":
            writers.refuse_unfit_for_slash(set(tags) if self._job.options.keep_tags else ())
            return writers.slash(sentences, tags)
        if self._format == "tsv":
            return writers.tsv(sentences, tags, confidence)
        if self._format == "conllu":
            running = self._text if block.input.kind in ("text", "lines") else None
            return writers.conllu(sentences, tags, confidence, tagset=self._tagset, text=running)
        if self._format == "jsonl":
            name = block.input.name if self._job.names_files else None
            return writers.jsonl(
                sentences, tags, confidence, others, offset=block.offset, file=name
            )
        return sentences_html(sentences.words, tags, sentences.lengths, confidence)


def _groups(batches: Iterable[tuple[_Draft, Batch]]) -> Iterator[list[tuple[_Draft, Batch]]]:
    """Small files go to the model together, as each call costs as much as a thousand tokens."""
    group, tokens = [], 0
    for draft, batch in batches:
        group.append((draft, batch))
        tokens += len(batch.sentences.words)
        if tokens >= _GROUP_TOKENS:
            yield group
            group, tokens = [], 0
    if group:
        yield group


def _joinable(lines: list[str], block: Block) -> str:
    """CoNLL-U that another file can follow: no byte-order mark, and a blank line at the end."""
    text = "".join(lines).removeprefix(BYTE_ORDER_MARK)
    if block.is_last and lines and lines[-1].strip():
        text += "\n" if text.endswith("\n") else "\n\n"
    return text
