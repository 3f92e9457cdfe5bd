"""Where tagged blocks go: into one stream or one file. result_folder.py has the third way."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Protocol

from tagger.files.inputs import Input
from tagger.files.job import BlockResult, Job
from tagger.files.run import Run
from tagger.formats.compression import compressed
from tagger.system.atomic import atomic_write
from tagger.system.errors import raise_all
from tagger.system.journal import Entry, Journal
from tagger.system.replacing import digest, has_content, kept_from_partial, would_be_lost

logger = logging.getLogger(__name__)


class Destination(Protocol):
    @property
    def is_live(self) -> bool:
        """Whether someone may be waiting for each block."""

    def adapt(self, job: Job, inputs: Sequence[Input]) -> Job:
        """The job with the settings that follow from where its results go."""

    def fill(self, run: Run, inputs: Sequence[Input]) -> None:
        """Write the results. An input that fails is entered in the run's `problems`."""


class Output:
    """One file's worth of results."""

    def __init__(self, file: BinaryIO, job: Job, inputs: Sequence[Input]) -> None:
        self._file, self._job = file, job
        title = "Tagged text" if job.names_files or not inputs[0].is_file else inputs[0].name
        self._joiner = job.options.writer_for(inputs).joiner(title)
        self._first: BlockResult | None = None
        self._current: Input | None = None

    def add(self, result: BlockResult) -> str | None:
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
        if self._first is None:
            self._write(self._joiner.start())
        self._write(self._joiner.end())

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:  # On a full disk an unbuffered write takes a part, and only the next fails.
            rest = rest[self._file.write(rest) :]


@dataclass(frozen=True)
class Stream:
    """Each block is written as soon as it is tagged. Several files, or a folder's, are named."""

    file: BinaryIO
    is_live: bool = True

    @staticmethod
    def adapt(job: Job, inputs: Sequence[Input]) -> Job:
        options = job.options
        if not options.writer:  # Inputs of several kinds get one format.
            options = replace(options, format=options.writer_for(inputs).name)
        names_files = len(inputs) > 1 or any(each.is_in_folder for each in inputs)
        return job._replace(options=options, names_files=names_files)

    def fill(self, run: Run, inputs: Sequence[Input]) -> None:
        output = Output(self.file, run.job, inputs)
        for result in run.results(inputs):
            if problem := output.add(result):
                run.problems[result.input.source] = problem
            if self.is_live:
                self.file.flush()
        if len(run.problems) == len(inputs):
            raise_all(list(run.problems.values()))
        output.finish()
        if self.is_live:
            self.file.flush()


@dataclass(frozen=True)
class OneFile:
    """It takes the old file's place once it is whole, and is compressed if its name says so."""

    path: Path
    input_folders: Sequence[Path] = ()
    overwrite: bool = False
    adapt = staticmethod(Stream.adapt)

    @property
    def is_live(self) -> bool:
        return self.path.exists() and not self.path.is_file()

    def fill(self, run: Run, inputs: Sequence[Input]) -> None:
        with atomic_write(self.path) as draft:
            with compressed(draft, self.path) as file:
                Stream(file, self.is_live).fill(run, inputs)
            if run.job.options.least_sure and self._would_change(draft):
                raise would_be_lost(self.path, "may hold corrections")
            if run.problems and self._would_change(draft):
                logger.warning(kept_from_partial(self.path))
                raise_all(list(run.problems.values()))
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
