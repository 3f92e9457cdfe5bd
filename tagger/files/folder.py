"""Tagging into a folder that mirrors the input, so that an interrupted run can go on.

The folder's hidden records hold a journal of the finished files, and the finished parts of large
files. Both are filed under a digest of the input's bytes, the model and the options.
"""

import hashlib
import json
import logging
import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from tagger.api import Tagger
from tagger.atomic import atomic_write
from tagger.errors import TaggerError
from tagger.files.blocks import BLOCK_CHARACTERS, Block, read_blocks
from tagger.files.inputs import Input
from tagger.files.results import Progress, check_job, tag_blocks
from tagger.files.stream import open_output
from tagger.files.tagging import Job, Options, Tagged
from tagger.files.workers import LocalWorkers, Workers
from tagger.formats.folders import RECORDS, identity

logger = logging.getLogger(__name__)

SUFFIXES = {"slash": ".txt", "tsv": ".tsv", "conllu": ".conllu", "jsonl": ".jsonl", "html": ".html"}


def tag_to_folder(
    model: Tagger,
    inputs: Sequence[Input],
    folder: Path,
    options: Options | None = None,
    *,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> None:
    """One file of results for each input. What an earlier run has finished is skipped."""
    job = Job(model, options or Options())
    check_job(job, inputs)
    results = _Results(job, inputs, folder)
    blocks = (block for each in inputs for block in results.unfinished_blocks(each))
    try:
        for tagged in tag_blocks(
            job, blocks, workers or LocalWorkers(), progress, files=len(inputs)
        ):
            results.store(tagged)
    finally:
        if skipped := " and ".join(
            f"{n:,} {what}{'s' * (n > 1)}" for what, n in results.skipped.items()
        ):
            logger.warning(f"{folder}: skipped {skipped} that an earlier run had finished")


class _Results:
    def __init__(self, job: Job, inputs: Sequence[Input], folder: Path) -> None:
        self.skipped: Counter[str] = Counter()
        self._folder, self._options = folder, job.options
        self._names = _output_names(inputs, job.options, folder)
        self._settings = (
            job.model.fingerprint,
            job.options,
            version("hmm-tagger"),
            BLOCK_CHARACTERS,
        )
        self._digests: dict[Input, str] = {}
        (folder / RECORDS).mkdir(parents=True, exist_ok=True)
        self._journal = folder / RECORDS / "finished"
        self._journal.touch()
        self._finished = set(self._journal.read_bytes().splitlines())

    def unfinished_blocks(self, input_: Input) -> Iterator[Block]:
        self._digests[input_] = self._digest(input_)
        if self._entry(input_) in self._finished:
            self.skipped["file"] += 1
            return
        for block in read_blocks(input_, eager=False):
            # The last block is never a part: its arrival is the signal to join them.
            if block.is_last or not self._part(input_, block.offset).exists():
                yield block
            else:
                self.skipped["part"] += 1

    def store(self, tagged: Tagged) -> None:
        part = self._part(tagged.input, tagged.offset)
        if not tagged.is_last:
            part.parent.mkdir(exist_ok=True)
            with atomic_write(part) as file:
                file.write(tagged.output)
            return
        path = self._folder / self._names[tagged.input]
        path.parent.mkdir(parents=True, exist_ok=True)
        format_ = self._options.format_for([tagged.input])
        with atomic_write(path) as file, open_output(file, format_) as output:
            pattern = f"{self._digests[tagged.input]}-*"
            for earlier in sorted(part.parent.glob(pattern)) if tagged.offset else []:
                output.write(earlier.read_bytes())
            output.write(tagged.output)
        with self._journal.open("ab") as journal:
            journal.write(b"\n" + self._entry(tagged.input))  # a torn entry spoils no other
        shutil.rmtree(part.parent, ignore_errors=True)

    def _digest(self, input_: Input) -> str:
        content = os.urandom(16)  # What cannot be read twice matches no earlier run.
        if input_.is_file:
            with suppress(OSError), Path(input_.source).open("rb") as file:
                content = hashlib.file_digest(file, "sha256").digest()
        return _short_hash((content, input_.kind, input_.encoding, self._settings))

    def _entry(self, input_: Input) -> bytes:
        """The journal's line for this input, and for its result as it now stands."""
        name = self._names[input_]
        status = path.stat() if (path := self._folder / name).exists() else None
        state = status and (status.st_size, status.st_mtime_ns)
        return json.dumps([name, self._digests[input_], state]).encode()

    def _part(self, input_: Input, offset: int) -> Path:
        parts = self._folder / RECORDS / _short_hash(self._names[input_])
        return parts / f"{self._digests[input_]}-{offset:016}"


def _output_names(inputs: Sequence[Input], options: Options, folder: Path) -> dict[Input, str]:
    """notes.txt becomes notes.tsv, or notes.txt.tsv if another file would get that name too."""

    def name(input_: Input, *, keep_suffix: bool) -> str:
        stem, dot, suffix = input_.relative.rpartition(".")
        keep_suffix = keep_suffix or dot + suffix.lower() not in SUFFIXES.values()
        return (input_.relative if keep_suffix else stem) + SUFFIXES[options.format_for([input_])]

    short = {each: name(each, keep_suffix=False) for each in inputs}
    uses = Counter(short.values())
    names = {each: name(each, keep_suffix=uses[short[each]] > 1) for each in inputs}
    sources = {identity(Path(each.source)) for each in inputs if each.is_file}
    owners: dict[str, Input] = {}
    for each, output in names.items():
        path = folder / output
        if (owner := owners.setdefault(output, each)) != each:
            problem = f"{owner.name} and {each.name} would both be written to {path}"
            raise TaggerError(f"{problem}; give the folder that holds them both")
        if path.exists() and identity(path) in sources:
            raise TaggerError(f"{path} is an input and would be overwritten; choose another -o")
    return names


def _short_hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]
