"""Unlabelled text in pieces that any worker can read, as often as it needs to."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tagger.files.blocks import InputBlock, in_shards, listed_blocks, read_blocks
from tagger.files.inputs import CORPUS, Input, find_inputs
from tagger.formats.compression import compression_of
from tagger.formats.encodings import marked_encoding
from tagger.formats.format import Format
from tagger.formats.passage import Block
from tagger.system.errors import TaggerError, message_of, raise_all
from tagger.system.replacing import has_content, kept_from_partial
from tagger.text.sentences import Sentences
from tagger.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

SHARD_BLOCKS = 8


class StoredBlock(NamedTuple):
    """Where the text of a block is, as UTF-8: in its own file, or in a temporary one."""

    input: Input
    reader: Format
    path: Path
    start: int
    size: int  # in bytes
    emptied: Block  # without its text

    def load(self) -> Block:
        try:
            with self.path.open("rb") as file:
                file.seek(self.start)
                data = file.read(self.size)
        except OSError as error:
            raise TaggerError(f"{message_of(error)}; every worker must see this path") from None
        if len(data) < self.size:
            raise TaggerError(f"{self.input.name}: it changed while it was read; run this again")
        return self.emptied._replace(text=data.decode(errors="replace"))


class Shard(NamedTuple):
    blocks: tuple[StoredBlock, ...]

    def sentences(self, tokenizer: Tokenizer) -> Iterator[Sentences]:
        """A block at a time. Input that is already tokens may come without offsets."""
        for each in self.blocks:
            yield each.reader.read(each.load(), tokenizer).sentences


@contextmanager
def unlabeled_shards(
    sources: Sequence[str],
    *,
    kind: str | None = None,
    encoding: str = "utf-8",
    word_column: str | None = None,
    text_column: str | None = None,
    protected: Path | None = None,
) -> Iterator[list[Shard]]:
    """Shards of files, folders, corpus names and "-".

    A file that cannot be read is left out. Its error is raised once the `with` has done its work,
    or at once if that work would replace an earlier result at `protected`.
    """
    inputs = find_inputs(
        sources, kind=kind, encoding=encoding, word_column=word_column, text_column=text_column
    )
    problems: dict[Input, str] = {}

    def sound_blocks() -> Iterator[InputBlock]:
        for each in (block for one in inputs for block in read_blocks(one, None, eager=False)):
            if problem := each.problem or _problem_in(each):
                problems.setdefault(each.input, problem)
            else:
                yield each

    with _stored(sound_blocks()) as shards:
        if problems and protected and has_content(protected):
            logger.warning(kept_from_partial(protected))
        elif len(problems) < len(inputs):
            kept = (tuple(b for b in shard.blocks if b.input not in problems) for shard in shards)
            yield [Shard(blocks) for blocks in kept if blocks]
    raise_all(list(problems.values()))


@contextmanager
def spooled_shards(sentences: Iterable[Sequence[str]]) -> Iterator[list[Shard]]:
    """Shards that give back exactly these sentences, from a temporary file."""

    def checked() -> Iterator[tuple[list[str], list[None]]]:
        for number, sentence in enumerate(sentences, 1):
            words = [] if isinstance(sentence, str) else list(sentence)
            if isinstance(sentence, str) or not all(isinstance(word, str) for word in words):
                problem = "expected a list of words, as strings"
                raise TaggerError(f"unlabelled sentence {number}: {problem}")
            yield words, []

    with _stored(listed_blocks(Input("the unlabelled sentences", CORPUS), checked())) as shards:
        yield shards


def _problem_in(each: InputBlock) -> str | None:
    """A broken row must show now, and not when half of the work is done."""
    try:
        each.reader.check_rows(each.block)
    except TaggerError as error:
        return str(error)
    return None


@contextmanager
def _stored(blocks: Iterable[InputBlock]) -> Iterator[list[Shard]]:
    """A plain file in UTF-8 is read again where it is. Other input goes to a temporary file."""

    def stored(run: list[InputBlock]) -> Iterator[StoredBlock]:
        for input_, reader, block, *_ in run:
            data = block.text.encode(errors="replace")
            if input_ not in ends and _is_utf_8(input_):
                ends[input_] = len((reader.byte_order_mark + reader.header).encode())
            if input_ in ends:
                path, start = input_.path, ends[input_]
                ends[input_] += len(data)
            else:
                path, start = Path(spool.name), spool.tell()
                spool.write(data)
            yield StoredBlock(input_, reader, path, start, len(data), block._replace(text=""))

    ends: dict[Input, int] = {}  # of the files that stay where they are: the bytes passed so far
    with TemporaryDirectory(prefix="tagger-") as folder:
        with Path(folder, "spool").open("wb") as spool:
            filled = (each for each in blocks if each.block.text)
            shards = [Shard(tuple(stored(run))) for run in in_shards(filled, SHARD_BLOCKS)]
        yield shards


def _is_utf_8(input_: Input) -> bool:
    if not input_.is_file or compression_of(input_.source):
        return False
    with input_.path.open("rb") as file:
        return marked_encoding(file.read(4), input_.encoding) == "utf-8"
