"""A worker's share: from one block of input to its bytes of output."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from tagger.errors import TaggerError
from tagger.formats import writers
from tagger.formats.batches import Batch, read_batches
from tagger.formats.blocks import Block
from tagger.formats.decoding import BYTE_ORDER_MARK, split_lines
from tagger.formats.inputs import Input
from tagger.formats.shards import Shard
from tagger.formats.tagsets import conllu_tagset
from tagger.model import Decoding, Tagger

FORMATS = ("slash", "tsv", "conllu", "jsonl", "html")

_SAMPLED_TOKENS = 500  # of each batch, to see how many words the model knows
_LEAST_ALTERNATIVE = 0.001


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
    pieces = []
    offsets = format_ == "jsonl"
    for batch in read_batches(block, text, model.tokenizer, tagset=tagset, offsets=offsets):
        decoding, tags, confidence = _decode(job, batch, format_, counts)
        if retags:
            counts[f"replaced {tagset}"] += sum(
                old not in (None, new) for old, new in zip(batch.given, tags, strict=True)
            )
            indices = (line - block.line for line in batch.lines)
            writers.retag_conllu(lines, indices, tags, confidence, tagset=tagset)
            continue
        if format_ == "slash":
            try:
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
            others = _alternatives(decoding, tags)
            piece = writers.jsonl(
                batch.sentences, tags, confidence, others, offset=block.offset, file=file
            )
        else:
            from tagger.formats.html import sentences_html

            piece = sentences_html(batch.sentences.words, tags, batch.sentences.lengths, confidence)
        pieces.append(piece.encode(errors="replace"))
    if retags:
        return (_joinable(lines, block) if names_files else "".join(lines)).encode(errors="replace")
    return b"".join(pieces)


def _decode(
    job: Job, batch: Batch, format_: str, counts: Counter[str]
) -> tuple[Decoding, list[str], list[float] | None]:
    model, options, _ = job
    given = {i: tag for i, tag in enumerate(batch.given) if tag} if options.keep_tags else {}
    known = set(model.tags) if given else set()
    decoding = model.decode(
        batch.sentences.keys,
        batch.sentences.lengths,
        fixed={index: (tag,) for index, tag in given.items() if tag in known} or None,
        confidence=options.confidence or format_ == "html",
    )
    tags = decoding.tags
    confidence = None if decoding.confidence is None else decoding.confidence.tolist()
    for index, tag in given.items():
        if tag not in known:  # It is kept all the same, but cannot guide its neighbours.
            tags[index] = tag
            counts[f"foreign {tag}"] += 1
            if format_ == "slash":
                writers.refuse_unfit_for_slash([tag])
            if confidence:
                confidence[index] = 1.0

    are_words = list(map(str.isalpha, batch.sentences.words[:_SAMPLED_TOKENS]))
    counts["words"] += sum(are_words)
    counts["familiar"] += sum(compress(decoding.familiar[:_SAMPLED_TOKENS].tolist(), are_words))
    return decoding, tags, confidence


def _alternatives(decoding: Decoding, tags: Sequence[str]) -> dict[int, writers.Ranking]:
    if decoding.confidence is None:
        return {}
    return {
        index: [
            (tag, probability)
            for tag, probability in decoding.alternatives(index)
            if tag != tags[index] and probability >= _LEAST_ALTERNATIVE
        ]
        for index in np.flatnonzero(decoding.confidence <= 1 - _LEAST_ALTERNATIVE).tolist()
    }


def _joinable(lines: list[str], block: Block) -> str:
    """CoNLL-U that another file can follow: no byte-order mark, and a blank line at the end."""
    text = "".join(lines).removeprefix(BYTE_ORDER_MARK)
    if block.is_last and lines and lines[-1].strip():
        text += "\n" if text.endswith("\n") else "\n\n"
    return text
