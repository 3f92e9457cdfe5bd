"""A job under way: its blocks go out to the workers, and their results become output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from tagger.files.block_tagging import tag_blocks
from tagger.files.blocks import InputBlock, in_shards, read_blocks
from tagger.files.first_run import compile_side_by_side
from tagger.files.inputs import Input
from tagger.files.job import BlockResult, Job
from tagger.files.languages import with_language
from tagger.files.least_sure import LeastSure
from tagger.files.tally import Tally
from tagger.files.workers import LocalWorkers, Workers
from tagger.system.errors import TaggerError, raise_all


@dataclass
class Run:
    job: Job
    workers: Workers
    count: Callable[[Tally], object]  # is told of each piece of work that is done
    stops_at_problem: bool = False
    problems: dict[str, str] = field(default_factory=dict)  # why inputs failed, by their `source`

    def results(self, inputs: Iterable[Input], *, is_live: bool = False) -> Iterator[BlockResult]:
        """A result for each block. An input that fails is entered in `problems`, and ends there.

        `is_live` means that someone may be waiting for each result.
        """
        job = self.job
        eager = is_live and not job.options.least_sure
        blocks = chain.from_iterable(self._blocks(each, eager=eager) for each in inputs)
        shards = in_shards(self._ready_for(blocks), self.workers.blocks_per_task)
        results = self._checked(chain.from_iterable(self.workers.map(tag_blocks, job, shards)))
        if not (job.model and job.options.least_sure):
            return results
        least_sure = LeastSure[InputBlock](job.model, job.options.least_sure)
        for result in results:
            assert result.candidates
            least_sure.add(*result.candidates)
        return self._checked(tag_blocks(job, least_sure.chosen()))

    def output(self, inputs: Sequence[Input], results: Iterable[BlockResult]) -> Iterator[bytes]:
        """The one file that the results of these inputs make, piece by piece."""
        title = "Tagged text" if self.job.names_files or not inputs[0].is_file else inputs[0].name
        joiner = self.job.options.writer_for(inputs).joiner(title)
        first = current = headings = None
        for result in results:
            written = result.written
            if not (written.header or written.body):  # An empty file fits with any columns.
                continue
            if first is None:
                first, headings = result.input, list(written.headings)
                yield joiner.start() + written.header.encode()
            elif list(written.headings) != headings:
                self.problems[result.input.source] = (
                    f"{result.input.name}: its columns are not those of {first.name}; "
                    "give each its own file with -o FOLDER/"
                )
                continue
            if result.input != current and written.body and not written.body.isspace():
                current = result.input
                yield joiner.heading(self.job.style_for(current), written)
            yield joiner.add(written)
        if any(each.source not in self.problems for each in inputs):
            yield (b"" if first else joiner.start()) + joiner.end()

    def raise_problems(self, inputs: Sequence[Input]) -> None:
        raise_all([self.problems[each.source] for each in inputs if each.source in self.problems])

    def _ready_for(self, blocks: Iterator[InputBlock]) -> Iterator[InputBlock]:
        """Compile once there is a sound block, so that no refusal has to wait for that."""
        job, workers = self.job, self.workers
        for first in islice(blocks, 1):
            if (
                isinstance(workers, LocalWorkers)
                and workers.forks
                and job.model
                and not first.problem
            ):
                fields = set(job.fields_for(first)) - job.model.parameters.labels.columns.keys()
                compile_side_by_side(job.model, needs_morphology=bool(fields))
            yield first
        yield from blocks

    def _blocks(self, input_: Input, *, eager: bool) -> Iterator[InputBlock]:
        if self.job.model is None:  # One paragraph is too little to choose a whole pipe's model by.
            eager = eager and bool(input_.kind in ("csv", "jsonl") or input_.choice.text_column)
        blocks = read_blocks(input_, self.job.tag_column, eager=eager)
        for each in blocks if self.job.model else with_language(blocks):
            if input_.source in self.problems:
                return
            yield each

    def _checked(self, results: Iterable[BlockResult]) -> Iterator[BlockResult]:
        """Take note of problems and counts, and pass on the results of inputs that are sound."""
        for result in results:
            if result.problem:
                if self.stops_at_problem:
                    raise TaggerError(result.problem)
                self.problems.setdefault(result.input.source, result.problem)
            if result.input.source not in self.problems:
                self.count(result.tally)
                yield result
