"""Cutting inputs into blocks, handing those to workers, and taking their results back in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from tagger.files.block_tagging import decode_passage, read_block, tag_block, tag_blocks
from tagger.files.blocks import InputBlock, in_shards, read_blocks
from tagger.files.inputs import Input
from tagger.files.job import BlockResult, Job
from tagger.files.languages import check_english, with_language
from tagger.files.least_sure import Doubts, LeastSure, doubts_of
from tagger.files.tally import Tally
from tagger.files.workers import Workers
from tagger.formats.passage import Block, Passage
from tagger.system.errors import TaggerError


@dataclass
class Run:
    """A job under way."""

    job: Job
    workers: Workers
    count: Callable[[Tally], object]  # is told of each piece of work that is done
    is_live: bool = False  # someone may be waiting for each block
    stops_at_problem: bool = False
    problems: dict[str, str] = field(default_factory=dict)  # why inputs failed, by their `source`

    def results(self, inputs: Iterable[Input]) -> Iterator[BlockResult]:
        """A result for each block. An input that fails is entered in `problems`, and ends there."""
        blocks = chain.from_iterable(map(self._blocks, inputs))
        shards = in_shards(blocks, self.workers.blocks_per_task)
        if self.job.options.least_sure:
            results = self._least_sure(shards)
        else:
            results = chain.from_iterable(self.workers.map(tag_blocks, self.job, shards))
        for result in results:
            if result.problem:
                if self.stops_at_problem:
                    raise TaggerError(result.problem)
                self.problems.setdefault(result.input.source, result.problem)
            if result.input.source not in self.problems:
                self.count(result.tally)
                yield result

    def _blocks(self, input_: Input) -> Iterator[InputBlock]:
        eager = self.is_live and not self.job.options.least_sure
        if self.job.model is None:  # One paragraph is too little to choose a whole pipe's model by.
            eager = eager and bool(input_.kind in ("csv", "jsonl") or input_.choice.text_column)
        blocks = read_blocks(input_, self.job.tag_column, eager=eager)
        for each in blocks if self.job.model else with_language(blocks):
            if input_.source in self.problems:
                return
            yield each

    def _least_sure(self, shards: Iterable[list[InputBlock]]) -> Iterator[BlockResult]:
        job = self.job
        assert job.model
        choice = LeastSure[tuple[InputBlock, Passage]](job.model, job.options.least_sure or 0)
        for each, doubts, sentences, tally in chain.from_iterable(
            self.workers.map(_weigh_blocks, job, shards)
        ):
            if doubts is None:
                yield tag_block(job, each)
            elif each.input.source not in self.problems:
                choice.add(doubts, [(each, sentence) for sentence in sentences])
                self.count(tally)
        for each, sentence in choice.chosen():
            yield tag_block(job, each, sentence)


class _Weighed(NamedTuple):
    """What --least-sure needs to know of a block."""

    emptied: InputBlock  # without its text, which would be kept in memory with each sentence
    doubts: Doubts | None  # None if the block has a problem
    sentences: list[Passage]
    tally: Tally


def _weigh_blocks(job: Job, blocks: Sequence[InputBlock]) -> list[_Weighed]:
    return [_weigh_block(job, each) for each in blocks]


def _weigh_block(job: Job, each: InputBlock) -> _Weighed:
    assert job.model
    emptied = each._replace(block=Block("", is_last=False), opening=None)
    tally = Tally(characters=len(each.block.text))
    try:
        if each.problem:
            raise TaggerError(each.problem)
        passage = read_block(job, job.model, each)
        decoding = decode_passage(job, job.model, passage, confidence=True)
        if job.is_default_model:
            foreign = check_english(job.model, each, passage, decoding.familiar)
            tally.add_foreign_records(each.input.name, foreign)
    except TaggerError as error:
        return _Weighed(emptied._replace(problem=str(error)), None, [], tally)
    doubts = doubts_of(passage.sentences.keys, passage.lengths.tolist(), decoding)
    return _Weighed(emptied, doubts, each.reader.apart(passage), tally)
