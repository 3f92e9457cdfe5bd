"""A worker's share: from one block of input to its bytes of output."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.formats import writers
from tagger.formats.batches import read_batches
from tagger.formats.blocks import Block
from tagger.formats.decoding import BYTE_ORDER_MARK, split_lines
from tagger.formats.html import sentences_html
from tagger.formats.inputs import Input
from tagger.formats.shards import Shard
from tagger.formats.tagsets import conllu_tagset
from tagger.model import Tagger
from tagger.pipeline.decisions import decide

FORMATS = ("slash", "tsv", "conllu", "jsonl", "html")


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
    results = []
    for block in shard.blocks:
        counts = Counter(characters=block.length)
        try:
            output, problem = _tag_block(job, block, counts), None
        except TaggerError as error:
            output, problem = b"", str(error)
        results.append(Tagged(block.input, block.offset, block.is_last, output, counts, problem))
    return results


def _tag_block(job: Job, block: Block, counts: Counter[str]) -> bytes:
    model, options, names_files = job
    format_, text = options.format_for([block.input]), block.text()
    tagset = conllu_tagset(model.tagset, model.tags)
    retags = format_ == block.input.kind == "conllu"
    lines = split_lines(text) if retags else []
    output = BytesIO()
    offsets = format_ == "jsonl"
    for batch in read_batches(block, text, model.tokenizer, tagset=tagset, offsets=offsets):
        tags, confidence, others = decide(
            model,
            batch,
            counts,
            keep_tags=options.keep_tags,
            confidence=options.confidence or format_ == "html",
            alternatives=format_ == "jsonl",
        )
        if retags:
            counts[f"replaced {tagset}"] += sum(
                old not in (None, new) for old, new in zip(batch.given, tags, strict=True)
            )
            indices = (line - block.line for line in batch.lines)
            writers.retag_conllu(lines, indices, tags, confidence, tagset=tagset)
            continue
        if format_ == "slash":
            try:
                writers.refuse_unfit_for_slash(set(tags) if options.keep_tags else ())
                piece = writers.slash(batch.sentences, tags)
            except TaggerError as error:
                raise TaggerError(f"{block.input.name}: {error}") from None
        elif format_ == "tsv":
            piece = writers.tsv(batch.sentences, tags, confidence)
        elif format_ == "conllu":
            running = text if block.input.kind in ("text", "lines") else None
            piece = writers.conllu(batch.sentences, tags, confidence, tagset=tagset, text=running)
        elif format_ == "jsonl":
            file = block.input.name if names_files else None
            piece = writers.jsonl(
                batch.sentences, tags, confidence, others, offset=block.offset, file=file
            )
        else:
            piece = sentences_html(batch.sentences.words, tags, batch.sentences.lengths, confidence)
        output.write(piece.encode(errors="replace"))
    if retags:
        return (_joinable(lines, block) if names_files else "".join(lines)).encode(errors="replace")
    if format_ == "tsv" and block.ends_between_rows:
        return output.getvalue()[:-1]  # The input has no blank line here, so rows stay aligned.
    return output.getvalue()


def _joinable(lines: list[str], block: Block) -> str:
    """CoNLL-U that another file can follow: no byte-order mark, and a blank line at the end."""
    text = "".join(lines).removeprefix(BYTE_ORDER_MARK)
    if block.is_last and lines and lines[-1].strip():
        text += "\n" if text.endswith("\n") else "\n\n"
    return text
