"""Where tagged blocks go: into one stream or one file. result_folder.py has the third way."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Protocol

from tagger.api import Tagger
from tagger.files.inputs import Input
from tagger.files.job import Job, Options, Result
from tagger.formats.compression import compressed
from tagger.system.atomic import atomic_write
from tagger.system.errors import raise_all
from tagger.system.journal import Entry, Journal
from tagger.system.replacing import digest, has_content, kept_from_partial, would_be_lost

logger = logging.getLogger(__name__)

Results = Callable[[Iterable[Input]], Iterator[Result]]  # tags these inputs
Problems = dict[Input, str]


class Destination(Protocol):
    @property
    def is_live(self) -> bool:
        """Whether someone may be waiting for each block."""

    def job_for(self, model: Tagger, options: Options, inputs: Sequence[Input]) -> Job: ...

    def fill(self, job: Job, inputs: Sequence[Input], tag: Results, problems: Problems) -> None:
        """Write the results. An input that fails, here or in `tag`, is entered in `problems`."""


class Output:
    """One file's worth of results."""

    def __init__(self, file: BinaryIO, job: Job, inputs: Sequence[Input]) -> None:
        self._file, self._job = file, job
        title = "Tagged text" if job.names_files or not inputs[0].is_file else inputs[0].name
        self._joiner = job.options.writer_for(inputs).joiner(title)
        self._first: Result | None = None
        self._current: Input | None = None

    def add(self, result: Result) -> str | None:
        """Returns the reason if it does not belong with the earlier results."""
        written, before = result.written, b""
        if self._first is None:
            self._first = result
            before = self._joiner.start() + written.header.encode()
        elif list(written.headings) != list(self._first.written.headings):
            problem = f"its columns are not those of {self._first.input.name}"
            return f"{result.input.name}: {problem}; give each its own file with -o FOLDER/"
        if result.input != self._current and written.body and not written.body.isspace():
            self._current = result.input
            before += self._joiner.heading(self._job.style_for(result.input), written)
        self._write(before)
        self._write(self._joiner.add(written))
        return None

    def finish(self) -> None:
        self._write(self._joiner.start() * (self._first is None) + self._joiner.end())

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:  # Unbuffered standard output takes what fits, and complains only next time.
            rest = rest[self._file.write(rest) :]


@dataclass(frozen=True)
class Stream:
    """Each block is written as soon as it is tagged. Several files, or a folder's, are named."""

    file: BinaryIO
    is_live: bool = True

    @staticmethod
    def job_for(model: Tagger, options: Options, inputs: Sequence[Input]) -> Job:
        names_files = len(inputs) > 1 or any(each.is_in_folder for each in inputs)
        if not options.writer:  # Inputs of several kinds get one format.
            options = replace(options, format=options.writer_for(inputs).name)
        return Job(model, options, names_files)

    def fill(self, job: Job, inputs: Sequence[Input], tag: Results, problems: Problems) -> None:
        output = Output(self.file, job, inputs)
        for result in tag(inputs):
            if problem := output.add(result):
                problems[result.input] = problem
            if self.is_live:
                self.file.flush()
        if len(problems) == len(inputs):
            raise_all(list(problems.values()))
        output.finish()
        if self.is_live:
            self.file.flush()


@dataclass(frozen=True)
class OneFile:
    """It takes the old file's place once it is whole, and is compressed if its name says so."""

    path: Path
    input_folders: Sequence[Path] = ()
    overwrite: bool = False
    job_for = staticmethod(Stream.job_for)

    @property
    def is_live(self) -> bool:
        return self.path.exists() and not self.path.is_file()

    def fill(self, job: Job, inputs: Sequence[Input], tag: Results, problems: Problems) -> None:
        with atomic_write(self.path) as draft:
            with compressed(draft, self.path) as file:
                Stream(file, self.is_live).fill(job, inputs, tag, problems)
            if job.options.least_sure and self._would_change(draft):
                raise would_be_lost(self.path, "may hold corrections")
            if problems and self._would_change(draft):
                logger.warning(kept_from_partial(self.path))
                raise_all(list(problems.values()))
        place = self.path.resolve()
        if place.is_file() and any(place.is_relative_to(f.resolve()) for f in self.input_folders):
            # The next run on that folder must not take this result for input.
            Journal(place.parent).add(Entry(place.name, digest(place), "."))

    def _would_change(self, draft: BinaryIO) -> bool:
        """Whether the old file is protected, and differs from the draft."""
        if self.overwrite or not has_content(self.path):
            return False
        draft.flush()
        return digest(Path(draft.name)) != digest(self.path)
