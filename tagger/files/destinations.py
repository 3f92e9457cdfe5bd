"""Where tagged blocks go: into one stream or one file. result_folder.py has the third way."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from tagger.files.inputs import Input
from tagger.files.job import Job
from tagger.files.run import Run
from tagger.formats.compression import compressed
from tagger.formats.earlier_output import is_listing, reads_as
from tagger.system.atomic import atomic_write
from tagger.system.journal import Entry, Journal
from tagger.system.replacing import digest, has_content, kept_from_partial, would_be_lost

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stream:
    """Each block is written as soon as it is tagged."""

    file: BinaryIO

    def fill(self, run: Run, inputs: Sequence[Input]) -> None:
        for piece in run.output(inputs, run.results(inputs, is_live=True)):
            rest = memoryview(piece)
            while rest:  # On a full disk an unbuffered write takes a part, and only the next fails.
                rest = rest[self.file.write(rest) :]
            self.file.flush()


@dataclass(frozen=True)
class OneFile:
    """It takes the old file's place once it is whole, and is compressed if its name says so.

    An old file that must be kept is still no obstacle to a result with the same bytes. So a command
    can always be run again, even if its result is not to be told from a user's own text.
    """

    path: Path
    input_folders: Sequence[Path] = ()
    overwrite: bool = False

    def fill(self, run: Run, inputs: Sequence[Input]) -> None:
        path = self.path
        if path.exists() and not path.is_file():  # a device or a pipe
            with atomic_write(path) as device, compressed(device, path) as file:
                return Stream(file).fill(run, inputs)
        is_guarded = has_content(path) and not self.overwrite
        reason = self._reason_to_keep(run.job, inputs) if is_guarded else None
        with atomic_write(path) as draft:
            with compressed(draft, path) as file:
                for piece in run.output(inputs, run.results(inputs)):
                    file.write(piece)
                    if reason and draft.tell() > path.stat().st_size:  # They differ already.
                        raise would_be_lost(path, reason)
            draft.flush()
            if len(run.problems) == len(inputs):
                run.raise_problems(inputs)
            if is_guarded and (reason or run.problems) and digest(Path(draft.name)) != digest(path):
                if reason:
                    raise would_be_lost(path, reason)
                logger.warning(kept_from_partial(path))
                run.raise_problems(inputs)
        place = path.resolve()
        if any(place.is_relative_to(folder.resolve()) for folder in self.input_folders):
            # The next run on that folder must not take this result for input.
            Journal(place.parent).add(Entry(place.name, digest(place), "."))

    def _reason_to_keep(self, job: Job, inputs: Sequence[Input]) -> str | None:
        name = job.options.writer_for(inputs).name
        if job.options.writer:
            is_earlier_result = is_listing(self.path)
        else:
            is_earlier_result = reads_as(self.path, name, inputs[0].choice, job.tags)
        if not is_earlier_result:
            return f"is not an earlier result in the format {name}"
        return "may hold corrections" if job.options.least_sure else None
