"""Unlabelled text in pieces that any worker can read, as often as it needs to."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.files.batches import read_batches
from tagger.files.blocks import BLOCK_CHARACTERS, Block, Extent, read_blocks
from tagger.files.inputs import Input, find_inputs
from tagger.formats.folders import raise_all
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

SHARD_CHARACTERS = 4 * BLOCK_CHARACTERS

_FILE_CHARACTERS = 1000  # opening a file takes about as long as tagging this many


class Shard(NamedTuple):
    blocks: tuple[Block, ...]

    def sentences(self, tokenizer: Tokenizer) -> Iterator[Sentences]:
        """Bounded batches. Input that is already tokens comes without offsets."""
        for block in self.blocks:
            yield from (batch.sentences for batch in read_batches(block, block.text(), tokenizer))


def pack(blocks: Iterable[Block], size: int) -> Iterator[Shard]:
    """Shards of about `size` characters. A block from a pipe goes at once, as more may not come."""
    held: list[Block] = []
    total = 0
    for block in blocks:
        held.append(block)
        total += block.length + _FILE_CHARACTERS
        if total > 0.9 * size or (isinstance(block.content, str) and not block.is_last):
            yield Shard(tuple(held))
            held, total = [], 0
    if held:
        yield Shard(tuple(held))


@contextmanager
def unlabeled_shards(
    sources: Sequence[str],
    *,
    kind: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
) -> Iterator[list[Shard]]:
    """Shards of files, folders, corpus names and "-". What can be read only once is spooled.

    A file that cannot be read is left out, and raises its error once the block has done its work.
    """
    inputs = find_inputs(sources, kind=kind, encoding=encoding)
    with TemporaryDirectory(prefix="tagger-") as folder:
        blocks = _spooled((b for each in inputs for b in read_blocks(each, eager=False)), folder)
        problems = {b.input: str(b.content) for b in blocks if isinstance(b.content, TaggerError)}
        if (blocks := [block for block in blocks if block.input not in problems]) or not problems:
            yield list(pack(blocks, SHARD_CHARACTERS))
    raise_all(list(problems.values()))


@contextmanager
def spooled_shards(sentences: Iterable[Sequence[str]]) -> Iterator[list[Shard]]:
    """Shards that give back exactly these sentences, from temporary files."""
    with TemporaryDirectory(prefix="tagger-") as folder:
        yield list(pack(_spooled(_json_blocks(sentences), folder), SHARD_CHARACTERS))


def _spooled(blocks: Iterable[Block], folder: str) -> list[Block]:
    kept = []
    for number, block in enumerate(blocks):
        if block.content == "":
            continue
        if isinstance(block.content, str):
            path = Path(folder, str(number))
            # The leading line end keeps any text from passing for the start of a PDF file.
            path.write_bytes(b"\n" + block.content.encode())
            block = block._replace(content=Extent(path, "utf-8", skip=1))
        kept.append(block)
    return kept


def _json_blocks(sentences: Iterable[Sequence[str]]) -> Iterator[Block]:
    source = Input("the unlabelled sentences", "json", "utf-8", "")
    lines, length = [], 0
    for number, sentence in enumerate(sentences, 1):
        words = [] if isinstance(sentence, str) else list(sentence)
        if isinstance(sentence, str) or not all(isinstance(word, str) for word in words):
            raise TaggerError(f"unlabelled sentence {number}: expected a list of words, as strings")
        lines.append(json.dumps(words) + "\n")
        length += len(lines[-1])
        if length >= BLOCK_CHARACTERS:
            yield Block(source, "".join(lines), length)
            lines, length = [], 0
    yield Block(source, "".join(lines), length)
